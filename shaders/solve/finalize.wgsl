// One invocation per active body, after the last substep. Applies the tick's rotation to the body. The position is
// left to `finish/bodies`, since continuous collision may still shorten the body's path.
//
// Reads the body's delta rotation. Writes its rotation, or clears the displacement of a body that is not awake.
#import common/counts
#import common/for_each
#import common/state
#import types/body
#import types/scratch

#column read listed_bodies: u32
#column read_write delta_rotations: DeltaRotation
#column read_write bodies: Body
#column read_write motions: Motion

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let change = delta_rotations_at(slot).change;
    if !is_awake(bodies_flags(slot)) {
        // A body that has just been disabled keeps its velocity, but must not move.
        set_motions_delta_position(slot, vec3(0.0));
        set_motions_delta_angle(slot, vec3(0.0));
        // If no kernel has moved the loose bodies, the other side of the ping-pong pair has yet to be cleared.
        set_delta_rotations(slot, DeltaRotation());
    } else if any(change != vec4(0.0)) {
        set_bodies_rotation(slot, normalize(compose(change + IDENTITY, bodies_rotation(slot))));
    }
}
