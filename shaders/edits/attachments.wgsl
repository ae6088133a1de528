// One invocation per rider, after the edits. Aims it at where a point of its carrier will be when the tick
// ends, which the host, being behind, cannot know. No rider is a carrier.
#import common/counts
#import common/for_each
#import common/position
#import types/joint

#buffer read riders: array<Attachment>
#column read bodies: Body
#column read_write motions: Motion

fn item_count() -> u32 {
    return arrayLength(&riders);
}

fn run(item: u32) {
    let rider = riders[item];
    let body = bodies_at(rider.body);
    let carrier = bodies_at(rider.carrier);
    let motion = motions_at(rider.carrier);
    let lever = rotate(rotation_by(motion.angular * tick.dt), rotate(carrier.rotation, rider.point) - carrier.arm);
    if has(body.flags, BODY_AIMED) && has(carrier.flags, BODY_DYNAMIC | BODY_KINEMATIC) {
        set_motions_linear(rider.body, (between(body, carrier) + carrier.arm + lever) / tick.dt + motion.linear);
    }
}
