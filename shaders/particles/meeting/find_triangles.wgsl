// One invocation per particle that is awake, once in each substep. Finds the nearest triangle of the fabrics among its
// partners. In a fold or between two sheets it then finds the nearest that lies in front of that one, and so on.
//
// Reads the particle's state, the partners' grids and their triangles. Writes the triangles that it meets, and counts
// each as a contact of the particle and of the corners.
#import common/counts
#import geometry/segment
#import particles/fabric/strands
#import particles/for_each_awake
#import particles/meeting/lists
#import particles/meeting/partners

#texture write met_triangles: MetTriangle

// A particle looks for triangles within this many of its spacings of a fabric's surface, beyond what the two travel.
const TRIANGLE_REACH: f32 = 1.0;
// No point of a triangle is further from its nearest corner than 0.58 of its longest edge. The rest allows for stretch.
const CORNER_REACH: f32 = 0.75;
// A search covers at most this many cells to each side.
const MAX_CELLS: f32 = 5.0;

// The planes of the triangles that have been kept, with positions counted from the particle. A point p is in front of
// one if dot(xyz, p) > w.
var<private> kept_planes: mat2x4f;
var<private> nearest: MetTriangle;
// The distance to the middle surface of the nearest, and to its outer surface.
var<private> nearest_distance: f32;
var<private> nearest_gap: f32;

// Tries the triangles that a vertex is a corner of. `center` is the particle, relative to the partner's origin.
fn try_fan(partner: u32, vertex: u32, center: vec3f, radius: f32) {
    let first_slot = sets_head_first_slot(partner);
    for (var strand = fabric_vertices_first_corner(vertex); strand < fabric_vertices_end(vertex); strand++) {
        let link = strand_of(partner, strand);
        let corners = vec3(vertex, first_slot + link.other, first_slot + link.third);
        let points = mat3x3(
            notes_start_position(corners.x) - center,
            notes_start_position(corners.y) - center,
            notes_start_position(corners.z) - center,
        );
        let weights = nearest_on_triangle(points, vec3(0.0));
        let offset = points * weights;
        if length(offset) - radius < nearest_gap && !is_torn(partner, strand) {
            let face_normal = direction_or(cross(points[1] - points[0], points[2] - points[0]), vec3(0.0, 1.0, 0.0));
            nearest = MetTriangle(corners, partner, weights, pack_plane_normal(direction_or(-offset, face_normal)));
            nearest_distance = length(offset);
            nearest_gap = nearest_distance - radius;
        }
    }
}

fn search_fabric(partner: u32, start: SubstepStart, own_travel: f32) {
    let other = sets_head(partner);
    let radius = 0.5 * other.spacing;
    let center = start.position - origin_of_set(partner);
    let other_travel = from_ordered_bits(surveys[partner].top_speed) * tick.substep;
    let reach = TRIANGLE_REACH * own.spacing + own_travel + other_travel;
    // The grid has the fabric's particles half a substep ahead.
    let slack = radius + CORNER_REACH * sets_longest_edge(partner) + 0.5 * other_travel;
    if !has(other.flags, SET_TRIANGLES) || !is_near_set(partner, center, reach + slack) {
        return;
    }
    if nearest.set_index == NONE {
        nearest_gap = reach;
    }

    let grid = grid_of(partner);
    let half_size = min(reach + slack, MAX_CELLS * grid.cell_width);
    let lowest = grid_cell_at(grid, center - half_size);
    let counts = grid_cell_at(grid, center + half_size) - lowest + 1;
    for (var i = 0; i < counts.x * counts.y * counts.z; i++) {
        let cell = lowest + vec3(i % counts.x, i / counts.x % counts.y, i / counts.x / counts.y);
        let span = bucket_spans[bucket_of_cell(grid, cell)];
        for (var rank = span.x; rank < min(span.y, span.x + MAX_CANDIDATES_PER_ROW); rank++) {
            let candidate = binned_at(rank);
            let offset = candidate.position - center;
            let heights = vec4(offset, -1.0) * kept_planes;
            if length(offset) < nearest_gap + slack && all(heights > vec2(0.5 * (radius + other_travel))) {
                try_fan(partner, candidate.slot, center, radius);
            }
        }
    }
}

fn run_particle(slot: u32) {
    let start = notes_start(slot);
    let own_travel = start.reach - RESTING_REACH * own.spacing;
    let range = sets_partners(own_set);
    kept_planes = mat2x4(vec4(0.0, 0.0, 0.0, -FAR), vec4(0.0, 0.0, 0.0, -FAR));
    for (var found = 0u; found < MET_TRIANGLES; found++) {
        nearest = MetTriangle(vec3(0u), NONE, vec3(0.0), 0u);
        for (var i = range.x; i < range.y; i++) {
            search_fabric(partners[i], start, own_travel);
        }
        set_met_triangles(MET_TRIANGLES * slot + found, nearest);
        if nearest.set_index == NONE {
            break;
        }
        kept_planes = mat2x4(vec4(unpack_plane_normal(nearest.normal), -nearest_distance), kept_planes[0]);
        count_contact(slot);
        for (var corner = 0u; corner < 3u; corner++) {
            if nearest.weights[corner] > 0.0 {
                count_contact(nearest.corners[corner]);
            }
        }
    }
}
