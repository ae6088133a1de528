// Merges a chain of facets into a few, by their normals. Every facet goes into one of them.
//
// Seeds are taken deepest first, each unlike all before it. The later ones have to be more unlike, so
// that the many tilts of a floor cannot crowd out a wall.
#import common/tick
#import geometry/outline
#import types/level

#column read_write triangle_contacts: TriangleContact

const MOST_CLUSTERS: u32 = 6u;
// For each seed, the cosine to the others that it has to be under.
const UNLIKE = array(2.0, 0.999, 0.999, 0.99, 0.9, 0.7, -FAR);
// What another material takes off that cosine.
const OTHER_MATERIAL: f32 = 0.002;
// In slops: the least width of a merged patch that has an area.
const NARROWEST: f32 = 0.004;
// A second merge counts if it gives this many times the area. It has ties, which rounding should not get to decide.
const WIDER: f32 = 1.25;

struct Chain {
    first: u32,
    last: u32,
    length: u32,
}

const NO_CHAIN = Chain(NONE, NONE, 0u);

fn joined(a: Chain, b: Chain) -> Chain {
    if a.last != NONE && b.first != NONE {
        set_triangle_contacts_next(a.last, b.first);
    }
    return Chain(select(a.first, b.first, a.first == NONE), select(b.last, a.last, b.last == NONE), a.length + b.length);
}

fn ended(chain: Chain) -> Chain {
    if chain.last != NONE {
        set_triangle_contacts_next(chain.last, NONE);
    }
    return chain;
}

// Gives `seed` the facets that are most like it, and returns the deepest whose likeness is still under `bar`.
fn next_seed(first: u32, seed: u32, bar: f32) -> u32 {
    let normal = triangle_contacts_imprint_normal(select(seed, first, seed == NONE));
    let material = triangle_contacts_imprint_material(select(seed, first, seed == NONE));
    var best = NONE;
    var least = FAR;
    var facet = first;
    loop {
        let own = dot(triangle_contacts_imprint_normal(facet), normal) - OTHER_MATERIAL * f32(any(triangle_contacts_imprint_material(facet) != material));
        let likeness = select(select(own, 2.0, facet == seed), -2.0, seed == NONE);
        var greatest = triangle_contacts_likeness(facet);
        if seed == NONE || likeness > greatest {
            greatest = likeness;
            set_triangle_contacts_likeness(facet, likeness);
            set_triangle_contacts_seed(facet, seed);
        }
        let gap = triangle_contacts_imprint_gaps(facet).x;
        if greatest < bar && (gap < least || best == NONE) {
            best = facet;
            least = gap;
        }
        facet = triangle_contacts_next(facet);
        if facet == NONE {
            break;
        }
    }
    return best;
}

// The points of all of a seed's facets, reduced to four.
struct Merged {
    reduced: Reduced,
    // Whether any of the facets has an area.
    has_area: bool,
}

fn merged(first: u32, seed: u32, frame: mat3x3f, heading: vec2f) -> Merged {
    var outline = empty_outline(heading);
    var has_area = false;
    var facet = first;
    loop {
        if triangle_contacts_seed(facet) == seed {
            let imprint = triangle_contacts_imprint(facet);
            let points = transformed(Points(imprint.xs, imprint.ys, imprint.zs), transpose(frame), vec3(0.0));
            let gaps = select(imprint.gaps.xxxx, imprint.gaps, vec4(0u, 1u, 2u, 3u) < vec4(imprint.count));
            let xs = select(points.xs.xxxx, points.xs, vec4(0u, 1u, 2u, 3u) < vec4(imprint.count));
            let ys = select(points.ys.xxxx, points.ys, vec4(0u, 1u, 2u, 3u) < vec4(imprint.count));
            outline = add_point(add_point(outline, vec3(xs.x, ys.x, gaps.x)), vec3(xs.y, ys.y, gaps.y));
            outline = add_point(add_point(outline, vec3(xs.z, ys.z, gaps.z)), vec3(xs.w, ys.w, gaps.w));
            has_area |= imprint.count >= 3u;
        }
        facet = triangle_contacts_next(facet);
        if facet == NONE {
            break;
        }
    }
    // The patch of a needle is narrower than any fixed length, so only rounding sets the least width that counts.
    return Merged(reduce(outline, select(0.4, NARROWEST, has_area) * tick.slop), has_area);
}

// Of the triangle of the first three points, which spans at least half of their area.
fn proportions_of(points: Points) -> Proportions {
    let second = vec2(points.xs.y - points.xs.x, points.ys.y - points.ys.x);
    let third = vec2(points.xs.z - points.xs.x, points.ys.z - points.ys.x);
    return with_side(with_side(with_side(Proportions(), vec2(0.0), second), second, third), third, vec2(0.0));
}

// Replaces a seed's points with four that span those of all its facets.
fn absorb(first: u32, seed: u32) {
    let own = triangle_contacts_imprint(seed);
    let frame = frame_around(own.normal);
    var reduced: Reduced;
    var heading = FIXED_HEADING;
    var area_to_beat = -1.0;
    // A patch that turns out to be slim may have lost a blunt corner, and is merged again along its length.
    for (var round = 0u; round < 2u; round++) {
        let found = merged(first, seed, frame, heading);
        let proportions = proportions_of(found.reduced.points);
        if abs(proportions.twice_area) > area_to_beat {
            reduced = found.reduced;
        }
        if !found.has_area || !is_slim(proportions) {
            break;
        }
        heading = proportions.longest_side;
        area_to_beat = WIDER * abs(proportions.twice_area);
    }
    let plane = dot(vec3(own.xs.x, own.ys.x, own.zs.x), own.normal) - own.gaps.x;
    let points = transformed(reduced.points, frame, own.normal * plane);
    set_triangle_contacts_imprint(seed, ContactPatch(own.normal, own.time, points.xs, points.ys, points.zs, reduced.points.zs, own.material, reduced.count));
}

fn clustered(chain: Chain) -> Chain {
    if chain.length <= 1u {
        return chain;
    }
    var seeds: array<u32, MOST_CLUSTERS>;
    var bars = UNLIKE;
    var found = 0u;
    var seed = NONE;
    loop {
        seed = next_seed(chain.first, seed, bars[found]);
        if seed != NONE {
            seeds[found] = seed;
            found++;
        }
        if seed == NONE {
            break;
        }
    }
    var index = 0u;
    loop {
        absorb(chain.first, seeds[index]);
        index++;
        if index >= found {
            break;
        }
    }
    var clusters = NO_CHAIN;
    for (index = 0u; index < found; index++) {
        clusters = joined(clusters, Chain(seeds[index], seeds[index], 1u));
    }
    return ended(clusters);
}
