// One invocation per particle that is awake, once in each substep. Lists the particles of its partners that will be
// near it half way through the substep: see `particles/meeting/lists`.
//
// Reads the particle's state and the partners' grids. Writes its list, and counts each pair that may touch as a contact
// of both particles.
#import common/counts
#import particles/for_each_awake
#import particles/meeting/lists
#import particles/meeting/partners

#texture write met_particles: Neighbors

// A pair with a fluid in it is listed within this many of the larger spacing, which no grid's cells are smaller than.
const FLUID_MEETING_RANGE: f32 = 1.5;
// Any other pair is listed, and any pair counts as a contact, within this multiple of the distance at which it touches.
const CONTACT_MARGIN: f32 = 1.4;

var<private> listed: u32;
var<private> latest: vec4u;

fn append_meeting(slot: u32, other_slot: u32) {
    latest = select(latest, vec4(other_slot), component_mask(listed % 4u));
    listed++;
    if listed % 4u == 0u {
        set_met_particles(MEETING_TEXELS * slot + listed / 4u - 1u, Neighbors(latest));
        latest = vec4(NONE);
    }
}

// `position` is relative to the partner's origin.
fn search_partner(slot: u32, partner: u32, position: vec3f) {
    let other = sets_head(partner);
    let contact_range = CONTACT_MARGIN * 0.5 * (own.spacing + other.spacing);
    let has_fluid = own.kind == MATTER_FLUID || other.kind == MATTER_FLUID;
    let range = select(contact_range, FLUID_MEETING_RANGE * other.spacing, has_fluid);
    if has(other.flags, SET_TRIANGLES) || !is_near_set(partner, position, range) {
        return;
    }
    let grid = grid_of(partner);
    let home = grid_cell_at(grid, position);
    for (var row = 0; row < ROWS; row++) {
        let span = span_of_row(grid, home, row);
        for (var rank = span.x; rank < span.y && listed < MAX_MEETINGS; rank++) {
            let candidate = candidate_at(grid, rank);
            let gap = distance(candidate.position, position);
            if gap < range {
                append_meeting(slot, candidate.slot);
            }
            if gap < contact_range && other.kind != MATTER_FLUID {
                count_contact(slot);
                count_contact(candidate.slot);
            }
        }
    }
}

fn run_particle(slot: u32) {
    listed = 0u;
    latest = vec4(NONE);
    let position = notes_start_position(slot) + 0.5 * tick.substep * states_motion_velocity(slot);
    let range = sets_partners(own_set);
    for (var i = range.x; i < range.y; i++) {
        search_partner(slot, partners[i], position - origin_of_set(partners[i]));
    }
    if listed < MAX_MEETINGS {
        set_met_particles(MEETING_TEXELS * slot + listed / 4u, Neighbors(latest));
    }
}
