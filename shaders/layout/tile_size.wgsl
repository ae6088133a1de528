// The width of a tile's cell. It follows the geometric mean of the awake bodies' volumes, so that a cell which they
// fill without gaps just fits a group.
//
// A sum of floats would depend on its order. So each body's volume is counted in whole steps of its logarithm.
#import common/tick
#import types/body

const STEPS_PER_DOUBLING: f32 = 4.0;
// The volume of a cube that is as wide as the contact margin is this many doublings above that of step zero.
const DOUBLINGS_TO_MARGIN: f32 = 8.0;
const MAX_VOLUME_STEPS: f32 = 255.0;
// A cell has the volume of this many bodies. Cubes that are stacked in rows then lie five or so to its side.
const BODIES_PER_CELL: f32 = 132.0;
// A plate or a rod counts as at least this fraction of its reach thick, since its moments tell little of a thin side.
const MIN_THICKNESS: f32 = 0.05;

// The volume is that of the solid box which has the body's mass and moments. Such a box has a side a along its first
// axis with  a^2 = 6 (I_y + I_z - I_x) / m.
fn volume_steps(properties: Dynamics) -> u32 {
    let gyrations = properties.inverse_mass / max(properties.inverse_moments, vec3(TINY));
    let squared_sides = 6.0 * (gyrations.yzx + gyrations.zxy - gyrations);
    let reach = max(properties.reach, tick.margin);
    let sides = clamp(sqrt(max(squared_sides, vec3(0.0))), vec3(MIN_THICKNESS * reach), vec3(2.0 * reach));
    let doublings = dot(log2(sides / tick.margin), vec3(1.0)) + DOUBLINGS_TO_MARGIN;
    return u32(clamp(doublings * STEPS_PER_DOUBLING, 0.0, MAX_VOLUME_STEPS));
}

fn tile_width(sum_of_steps: u32, body_count: u32) -> f32 {
    let doublings = f32(sum_of_steps / max(body_count, 1u)) / STEPS_PER_DOUBLING - DOUBLINGS_TO_MARGIN;
    return tick.margin * exp2((doublings + log2(BODIES_PER_CELL)) / 3.0);
}
