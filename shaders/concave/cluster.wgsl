// Merges a linked list of triangle contacts into a few clusters, by their normals. No triangle contact is dropped.
//
// Each cluster starts from a seed: the deepest triangle contact whose normal is unlike those of all the seeds before.
// Later seeds have to be more unlike, so that the many tilts of a floor cannot use up the clusters that a wall needs.
// Every triangle contact joins its most similar seed, and the seed's points become four that span those of the cluster.
#import common/tick
#import geometry/outline
#import types/concave

#column read_write triangle_contacts: TriangleContact

const MAX_CLUSTERS: u32 = 6u;
// The similarity of two triangle contacts is the cosine between their normals, less this if their materials differ.
const OTHER_MATERIAL: f32 = 0.002;
// These two lie outside the range of any true similarity.
const ABOVE_ANY_SIMILARITY: f32 = 2.0;
const BELOW_ANY_SIMILARITY: f32 = -2.0;
// The nth seed's similarity to each seed before it has to be under the nth of these. Nothing passes the last.
const MAX_SEED_SIMILARITY = array(ABOVE_ANY_SIMILARITY, 0.999, 0.999, 0.99, 0.9, 0.7, -FAR);
// These are in slops: the least width that a point has to add to a merged patch. The first applies if any of the
// cluster's patches has an area. It only guards against rounding, because a needle's true patch can be arbitrarily
// narrow.
const MIN_WIDTH_WITH_AREA: f32 = 0.004;
const MIN_WIDTH_WITHOUT_AREA: f32 = 0.4;
// A second merge has to give this many times the area of the first, so that rounding does not get to decide a tie.
const MIN_AREA_GAIN: f32 = 1.02;

// Triangle contacts that are linked by `next`.
struct ContactList {
    first: u32,
    last: u32,
    length: u32,
}

const EMPTY_LIST = ContactList(NONE, NONE, 0u);

fn single_list(contact: u32) -> ContactList {
    return ContactList(contact, contact, 1u);
}

// Links the end of one list to the start of another. The result still has to be terminated.
fn concatenate(a: ContactList, b: ContactList) -> ContactList {
    if a.last != NONE && b.first != NONE {
        set_triangle_contacts_next(a.last, b.first);
    }
    let first = select(a.first, b.first, a.first == NONE);
    let last = select(b.last, a.last, b.last == NONE);
    return ContactList(first, last, a.length + b.length);
}

fn terminate(list: ContactList) -> ContactList {
    if list.last != NONE {
        set_triangle_contacts_next(list.last, NONE);
    }
    return list;
}

// Assigns to `seed` each triangle contact that is more similar to it than to any seed before. Returns the next seed,
// which is the deepest whose best similarity is still under `max_similarity`, or NONE. The first call has no seed, and
// clears the assignments.
fn assign_and_find_seed(first: u32, seed: u32, max_similarity: f32) -> u32 {
    let normal = triangle_contacts_contact_patch_normal(select(seed, first, seed == NONE));
    let material = triangle_contacts_contact_patch_material(select(seed, first, seed == NONE));
    var next_seed = NONE;
    var min_gap = FAR;
    var contact = first;
    loop {
        let cosine = dot(triangle_contacts_contact_patch_normal(contact), normal);
        let has_other_material = any(triangle_contacts_contact_patch_material(contact) != material);
        var to_seed = cosine - OTHER_MATERIAL * f32(has_other_material);
        to_seed = select(to_seed, ABOVE_ANY_SIMILARITY, contact == seed);
        to_seed = select(to_seed, BELOW_ANY_SIMILARITY, seed == NONE);
        var best_similarity = triangle_contacts_similarity(contact);
        if seed == NONE || to_seed > best_similarity {
            best_similarity = to_seed;
            set_triangle_contacts_similarity(contact, to_seed);
            set_triangle_contacts_seed(contact, seed);
        }
        let gap = triangle_contacts_contact_patch_gaps(contact).x;
        if best_similarity < max_similarity && (gap < min_gap || next_seed == NONE) {
            next_seed = contact;
            min_gap = gap;
        }
        contact = triangle_contacts_next(contact);
        if contact == NONE {
            break;
        }
    }
    return next_seed;
}

struct ClusterPoints {
    reduced: ReducedPoints,
    // Whether any of the cluster's patches has three points or more.
    has_area: bool,
}

// Reduces the points of a seed's cluster to four, each as (x, y) in `frame` and its gap.
fn cluster_points(first: u32, seed: u32, frame: mat3x3f, heading: vec2f) -> ClusterPoints {
    var outline = empty_outline(heading);
    var has_area = false;
    var contact = first;
    loop {
        if triangle_contacts_seed(contact) == seed {
            let member = triangle_contacts_contact_patch(contact);
            let points = transformed(Points(member.xs, member.ys, member.zs), transpose(frame), vec3(0.0));
            // An unused point repeats the first, and so adds nothing.
            let is_used = vec4(0u, 1u, 2u, 3u) < vec4(member.count);
            let gaps = select(member.gaps.xxxx, member.gaps, is_used);
            let xs = select(points.xs.xxxx, points.xs, is_used);
            let ys = select(points.ys.xxxx, points.ys, is_used);
            outline = add_point(outline, vec3(xs.x, ys.x, gaps.x));
            outline = add_point(outline, vec3(xs.y, ys.y, gaps.y));
            outline = add_point(outline, vec3(xs.z, ys.z, gaps.z));
            outline = add_point(outline, vec3(xs.w, ys.w, gaps.w));
            has_area |= member.count >= 3u;
        }
        contact = triangle_contacts_next(contact);
        if contact == NONE {
            break;
        }
    }
    let min_width = select(MIN_WIDTH_WITHOUT_AREA, MIN_WIDTH_WITH_AREA, has_area) * tick.slop;
    return ClusterPoints(reduce(outline, min_width), has_area);
}

// Measures the triangle of the first three reduced points, which spans at least half the area of all four.
fn proportions_of(points: Points) -> Proportions {
    let second = vec2(points.xs.y - points.xs.x, points.ys.y - points.ys.x);
    let third = vec2(points.xs.z - points.xs.x, points.ys.z - points.ys.x);
    var proportions = with_side(Proportions(), vec2(0.0), second);
    proportions = with_side(proportions, second, third);
    return with_side(proportions, third, vec2(0.0));
}

// Returns twice the area that the fourth point adds to that triangle.
fn twice_area_of_fourth(reduced: ReducedPoints) -> f32 {
    let xs = reduced.points.xs;
    let ys = reduced.points.ys;
    let inside = inside_areas(reduced.points, vec2(xs.x, ys.x), vec2(xs.y, ys.y), vec2(xs.z, ys.z)).w;
    return select(0.0, -inside, reduced.count == 4u);
}

// Replaces a seed's points with four that span those of its whole cluster.
fn merge_into_seed(first: u32, seed: u32) {
    let own = triangle_contacts_contact_patch(seed);
    let frame = frame_around(own.normal);
    var reduced: ReducedPoints;
    var heading = FIXED_HEADING;
    var area_to_beat = -1.0;
    // A patch that turns out to be slim may have lost a blunt corner, and is merged a second time along its length.
    for (var iteration = 0u; iteration < 2u; iteration++) {
        let found = cluster_points(first, seed, frame, heading);
        let proportions = proportions_of(found.reduced.points);
        let area = abs(proportions.twice_area) + twice_area_of_fourth(found.reduced);
        if area > area_to_beat {
            reduced = found.reduced;
        }
        if !found.has_area || !is_slim(proportions) {
            break;
        }
        heading = proportions.longest_side;
        area_to_beat = MIN_AREA_GAIN * area;
    }
    // Each point is put at its own gap above the seed's plane.
    let plane_height = dot(vec3(own.xs.x, own.ys.x, own.zs.x), own.normal) - own.gaps.x;
    let points = transformed(reduced.points, frame, own.normal * plane_height);
    set_triangle_contacts_contact_patch(seed, ContactPatch(
        own.normal,
        own.time,
        points.xs,
        points.ys,
        points.zs,
        reduced.points.zs,
        own.material,
        reduced.count,
    ));
}

// Merges a terminated list, and returns the list of its seeds.
fn merge_clusters(list: ContactList) -> ContactList {
    if list.length <= 1u {
        return list;
    }
    var seeds: array<u32, MAX_CLUSTERS>;
    var max_similarities = MAX_SEED_SIMILARITY;
    var seed_count = 0u;
    var seed = NONE;
    loop {
        seed = assign_and_find_seed(list.first, seed, max_similarities[seed_count]);
        if seed != NONE {
            seeds[seed_count] = seed;
            seed_count++;
        }
        if seed == NONE {
            break;
        }
    }
    // Merging follows the old links, so all of it is done before the seeds are linked to each other.
    var index = 0u;
    loop {
        merge_into_seed(list.first, seeds[index]);
        index++;
        if index >= seed_count {
            break;
        }
    }
    var clusters = EMPTY_LIST;
    for (index = 0u; index < seed_count; index++) {
        clusters = concatenate(clusters, single_list(seeds[index]));
    }
    return terminate(clusters);
}
