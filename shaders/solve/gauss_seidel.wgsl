// The schedule for a colour: no two of its rows share a dynamic body, so each has its bodies to itself.
#import solve/rows

fn splits(row: Row, inverse_masses: vec2f) -> vec2f {
    return vec2(1.0);
}

fn commit(body: u32, before: Side, after: Side, split: f32) {
    motions[body].linear = after.linear;
    motions[body].angular = after.angular;
}
