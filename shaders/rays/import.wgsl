// One invocation per ray of a batch that comes from a user's buffer. It reads `given_rays`, and the batch's origin and
// options in `ray_template`, and writes `rays`. A ray that the host would have refused gets a mask of zero, and misses.
#import common/counters
#import common/for_each
#import common/tick
#import types/gameplay
#import types/public

#buffer read given_rays: array<TalusRay>
#buffer read ray_template: array<Ray>
#buffer read_write rays: array<Ray>

// The bits of positive infinity. As an integer, every negative number and every NaN is greater.
const INFINITY_BITS: u32 = 0x7f800000u;
// A direction counts as zero unless one of its components is larger than this.
const SHORTEST_DIRECTION: f32 = 1e-30;
// The components of a direction are cut down to this, since dividing by a larger number may give zero.
const LONGEST_DIRECTION: f32 = 1e30;
// An infinite reach is cut down to this many metres, as `Ray::checked` does on the host.
const LONGEST_REACH: f32 = 1e15;

fn item_count() -> u32 {
    return arrayLength(&rays);
}

fn run(item: u32) {
    let given = given_rays[item];
    var ray = ray_template[0];
    let offset = ray.offset + given.position;
    let cells = round(offset / tick.cell_size);
    let is_in_range = is_finite(offset) && largest(abs(vec3f(ray.cell) + cells)) <= f32(MAX_CELL);
    let direction = clamp(given.direction, vec3(-LONGEST_DIRECTION), vec3(LONGEST_DIRECTION));
    let scale = largest(abs(direction));
    let has_direction = is_finite(given.direction) && scale > SHORTEST_DIRECTION;
    let reach_bits = bitcast<u32>(given.reach);
    if is_in_range && has_direction && reach_bits <= INFINITY_BITS {
        ray.cell += vec3i(cells);
        ray.offset = offset - cells * tick.cell_size;
        ray.direction = normalize(direction / scale);
        ray.reach = select(min(given.reach, LONGEST_REACH), LONGEST_REACH, reach_bits == INFINITY_BITS);
    } else {
        ray.mask = 0u;
    }
    rays[item] = ray;
}
