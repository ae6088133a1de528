// The body that a fabric goes along with when that is teleported, and the rigid motions that move a whole fabric.
#import particles/fabric/pins

#buffer read_write statuses: array<SetStatus>

const NO_MOTION = RigidMotion(IDENTITY, vec3(0.0));
// The values of `SetMemory::carrier_absence`, besides zero.
const CARRIER_AWAY: u32 = 1u;
const CARRIER_BACK: u32 = 2u;

fn moved_point(motion: RigidMotion, point: vec3f) -> vec3f {
    return rotate(motion.rotation, point) + motion.translation;
}

// The motion `first` followed by `second`.
fn chained(second: RigidMotion, first: RigidMotion) -> RigidMotion {
    return RigidMotion(compose(second.rotation, first.rotation), moved_point(second, first.translation));
}

// The motion that takes a body from one pose to another.
fn motion_between(before: RigidMotion, after: RigidMotion) -> RigidMotion {
    let rotation = normalize(compose(after.rotation, conjugate(before.rotation)));
    return RigidMotion(rotation, after.translation - rotate(rotation, before.translation));
}

// The slot of the set's carrier, or NONE.
fn carrier_body() -> u32 {
    let index = sets_carrier_pin(own_set);
    if index == NONE || !is_holding(own_pin(index)) {
        return NONE;
    }
    return own_pin(index).body;
}
