// The schedule for a colour: no two of its constraints share a dynamic body, so each has its bodies to itself.
#import solve/bodies

fn split_of(body: u32, inverse_mass: f32, other_inverse_mass: f32) -> f32 {
    return 1.0;
}

fn commit(body: u32, before: Twist, after: Twist, split: f32) {
    motions[body].linear = after.linear;
    motions[body].angular = after.angular;
}
