// Shares a blow out among the pieces under it. A manifold has at most four points, but a face that lies on an outline
// presses on all the pieces between those. So each point's impulse is split into samples, which lie part of the way to
// each of the points. A sample only chooses a piece, and its impulse still acts at its own point.
#import common/counts
#import geometry/fracture

#column read blows: Blow
#column read stress_tests: StressTest

const SAMPLES: u32 = 16u;

struct Sample {
    // The impulse on body b, in world axes.
    impulse: vec3f,
    // Where it acts, and where its piece is looked for, from the centre of mass of body a.
    point: vec3f,
    site: vec3f,
}

fn item_count() -> u32 {
    return count(BLOWS);
}

fn point_of_blow(blow: Blow, index: u32) -> vec3f {
    return vec3(blow.xs[index], blow.ys[index], blow.zs[index]);
}

// On a rectangle the sites form an even grid of four by four, which stops a little short of the edges.
fn sample_of(blow: Blow, index: u32) -> Sample {
    let point = point_of_blow(blow, index / 4u);
    let middle = 0.25 * vec3(sum4(blow.xs), sum4(blow.ys), sum4(blow.zs));
    let site = 0.5 * point + 0.25 * point_of_blow(blow, index % 4u) + 0.25 * middle;
    return Sample(0.25 * blow.shares[index / 4u] * blow.impulse, point, site);
}

// Takes a point of a blow into the fracture's frame of body a, which is side 0, or of body b.
fn in_fracture(blow: Blow, side: u32, test: StressTest, point: vec3f) -> vec3f {
    return test.center + rotate(conjugate(test.rotation), point + f32(side) * blow.to_b);
}

fn struck_piece(blow: Blow, side: u32, test: StressTest, breakable: Breakable, sample: Sample) -> u32 {
    if blow.numbers[side] != NONE {
        return blow.numbers[side];
    }
    return piece_at_point(breakable, in_fracture(blow, side, test, sample.site) * breakable.axes);
}
