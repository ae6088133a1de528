// Passes the tick's predicate on to the user's passes over one set. It runs as one invocation, which reads the
// predicate and the set's status, and writes `particle_tick`. The counts there are zero unless this attempt at the tick
// is the one that is due.
#import common/counts
#import particles/user_pass/request

#buffer read_write statuses: array<SetStatus>
#buffer read_write particle_tick: TalusParticleTick

@compute @workgroup_size(1)
fn main() {
    let counts = vec2(statuses[request.set_index].draw.y, request.birth_room) * count(RUNNING);
    particle_tick = TalusParticleTick(counts.x, counts.y, tick.number + 1u, tick.dt);
}
