// One invocation per active body, once the islands have been counted. A body of a small island stays in that cluster.
// Any other is *loose*, and goes through the substeps in its columns. If `launch.mode` is one, a loose dynamic body
// also enters its cell in each grid, unless it has a joint or belongs to a zone.
//
// Reads the body, its votes and its island's size. Writes its membership, the list of loose bodies and the sizes of its
// cells. The root of a small island writes the island's ticket.
#import common/due_items
#import layout/tickets
#import layout/tile_size
#import types/scratch

#column read listed_bodies: u32
#column read bodies: Body
#column read_write loose_bodies: u32
#buffer read_write claims: array<Claims>

// Cell numbers wrap round at this many, which keeps them within an integer however far out a body is.
const CELLS_PER_AXIS: f32 = 65536.0;
// The grids are shifted by this fraction of a cell, so that no border lies where a tidy scene has its bodies.
const GRID_OFFSET: f32 = 0.137;

// The sum of the bodies' steps of volume, and the number of those bodies.
var<workgroup> totals: vec2u;

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

// The grids are shifted against each other along the diagonal. So a contact that is shorter than the shift crosses a
// border of at most one grid along each axis, and few cross one of every grid.
fn cell_hash(position_in_cells: vec3f, grid: u32) -> u32 {
    let cell = floor(position_in_cells + (GRID_OFFSET + f32(grid) / f32(TILE_GRIDS)));
    let wrapped = vec3u(cell - CELLS_PER_AXIS * floor(cell / CELLS_PER_AXIS));
    return hash(hash(hash(wrapped.x) + wrapped.y) + wrapped.z);
}

// Two cells whose hashes give one number simply make one cluster. There are as many numbers as awake dynamic bodies, so
// that is rare, and depends on no capacity.
fn enter_cells(slot: u32) {
    let body = bodies_at(slot);
    let position = (vec3f(body.cell) * tick.cell_size + body.offset + body.arm) / tile_width(totals.x, totals.y);
    var cells = vec4(NONE);
    for (var grid = 0u; grid < TILE_GRIDS; grid++) {
        let family = ISLAND_FAMILY + 1u + grid;
        let cluster = cluster_index(family, cell_hash(position, grid) % totals.y);
        add_to_size(cluster, 1u);
        cells = select(cells, vec4(cluster), component_mask(family));
        atomicStore(&memberships[slot].ranks[family], NONE);
    }
    memberships[slot].clusters = cells;
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    let island = memberships[slot].clusters.x;
    // Most bodies of a large island came too late for a rank. They need not all ask one word for its size.
    if island != NONE && atomicLoad(&memberships[slot].ranks[ISLAND_FAMILY]) != NONE && fits(island) {
        if island == cluster_index(ISLAND_FAMILY, slot) {
            issue_ticket(island, atomicLoad(&clusters[island].size));
        }
        return;
    }
    set_loose_bodies(take_place(LOOSE_BODIES), slot);
    if island != NONE && launch.mode == 1u && !has(atomicLoad(&claims[slot].votes), VOTE_UNTILED) {
        enter_cells(slot);
    } else {
        memberships[slot].clusters = vec4(NONE);
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    // One invocation reads these counters for its workgroup, for the reason given in `common/due_items`.
    if invocation == 0u {
        totals = vec2(atomicLoad(&counters[VOLUME_STEPS]), atomicLoad(&counters[DYNAMIC_BODIES]));
    }
    workgroupBarrier();
    let items = due_items(invocation);
    for (var item = id.x; item < items; item += groups.x * GROUP_SIZE) {
        run(item);
    }
}
