// Questions about a body that its flags answer.
#import common/math

fn is_awake(flags: u32) -> bool {
    return has(flags, BODY_DYNAMIC | BODY_KINEMATIC) && !has(flags, BODY_ASLEEP);
}

fn is_dynamic_sleeper(flags: u32) -> bool {
    return (flags & (BODY_DYNAMIC | BODY_ASLEEP)) == (BODY_DYNAMIC | BODY_ASLEEP);
}

// Whether impulses move the body. A frozen body, or one that is about to sleep, is held still.
fn is_pushable(flags: u32) -> bool {
    return (flags & (BODY_DYNAMIC | BODY_FROZEN | BODY_READY_TO_SLEEP)) == BODY_DYNAMIC;
}
