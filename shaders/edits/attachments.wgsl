// One invocation per rider, after the edits. Aims it at where a point of its carrier will be when the tick
// ends, which the host, being behind, cannot know. No rider is a carrier.
#import common/counts
#import common/for_each
#import common/position
#import types/joint

var<storage> riders: array<Attachment>;
var<storage> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;

fn item_count() -> u32 {
    return arrayLength(&riders);
}

fn run(item: u32) {
    let rider = riders[item];
    let body = bodies[rider.body];
    let carrier = bodies[rider.carrier];
    let motion = motions[rider.carrier];
    let lever = rotate(rotation_by(motion.angular * tick.dt), rotate(carrier.rotation, rider.point) - carrier.arm);
    if has(body.flags, BODY_AIMED) && has(carrier.flags, BODY_DYNAMIC | BODY_KINEMATIC) {
        motions[rider.body].linear = (between(body, carrier) + carrier.arm + lever) / tick.dt + motion.linear;
    }
}
