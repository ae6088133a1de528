// The schedule for a colour: no two of its constraints share a dynamic body, so each has its bodies to itself.
#import constraint/bodies
#import solve/pseudo_velocity
#import solve/squeeze

fn split_of(body: u32, inverse_mass: f32, other_inverse_mass: f32) -> f32 {
    return 1.0;
}

fn commit(body: u32, before: Twist, after: Twist, split: f32) {
    set_motions_linear(body, after.linear);
    set_motions_angular(body, after.angular);
}

fn commit_pseudo_velocity(body: u32, word: u32, change: vec3f, flags: u32, split: f32) {
    set_motions_pseudo_velocity(body, changed_pseudo_velocity(word, change, flags));
}

fn commit_speed_limit(body: u32, speed: f32, squeezes: bool) {
    set_motions_speed_limit(body, raised_speed_limit(motions_speed_limit(body), speed, squeezes));
}
