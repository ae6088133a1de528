// The schedule for rows without a colour: each moves its share of a body, and the changes are summed.
#import common/load
#import solve/rows
#import solve/sums

var<storage, read_write> claims: array<Claims>;

fn splits(row: Row, inverse_masses: vec2f) -> vec2f {
    let whole = vec2(atomicLoad(&claims[row.body_a].load), atomicLoad(&claims[row.body_b].load));
    let own = vec2(load_on(inverse_masses.x, inverse_masses.y), load_on(inverse_masses.y, inverse_masses.x));
    return max(vec2f(whole) / vec2f(own), vec2(1.0));
}

fn commit(body: u32, before: Side, after: Side, split: f32) {
    let linear = (after.linear - before.linear) / split;
    let angular = (after.angular - before.angular) / split;
    for (var axis = 0u; axis < 3u; axis++) {
        add_to_sum(body, axis, linear[axis]);
        add_to_sum(body, 3u + axis, angular[axis]);
    }
}
