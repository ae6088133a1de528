// One invocation per particle of a fluid, once in each substep: see `particles/fluid/wetting`. Adds the particle to the
// wetting of each body that it touches.
//
// The volume that the wet surface encloses is the sum of (x . n) A / 2 over its particles, where x and n are the level
// parts of the contact's position and normal, and A is a particle's area. By the divergence theorem a level face adds
// nothing to that, so the dry bottom of a crate is not missed. It is negative for a bucket, and large for a boat.
//
// Reads the particle's state and planes, and their bodies. Writes the bodies' wettings.
#import common/counts
#import common/ordered_bits
#import particles/body_state
#import particles/contact_planes
#import particles/fluid/wetting
#import particles/for_each_awake
#import particles/state

#column read dynamics: Dynamics
#buffer read_write coupling_impulses: array<CouplingImpulse>

// The particles of the first layer are within this many spacings of a shape.
const FIRST_LAYER: f32 = 0.9;
// The correction has faded out at this fraction of the speed that a fall of half a spacing gives.
const FADING_SPEED: f32 = 0.9;

fn wet_body(slot: u32, plane: ContactPlane, position: vec3f, height: f32) {
    let body = plane.body;
    let motion = states_motion(slot);
    let gravity = sets_gravity(own_set);
    let up = -normalize(gravity);
    let is_planar = has(own.flags, SET_PLANAR);
    let area = own.spacing * select(own.spacing, 1.0, is_planar);

    let normal = plane_normal(plane);
    let arm = position - normal * height - center_of_mass(body);
    let enclosed = (dot(arm, normal) - dot(arm, up) * dot(normal, up)) * area * select(0.5, 1.0, is_planar);
    atomicAdd(&wettings[body].enclosed, to_fixed(enclosed / unit_volume(dynamics_reach(body), is_planar)));

    let speed = length(motion.velocity - own.step * gravity) / (FADING_SPEED * sqrt(length(gravity) * own.spacing));
    atomicAdd(&wettings[body].speeds, u32(min(speed * SPEED_UNIT, MAX_SPEED_TERM)));
    atomicAdd(&wettings[body].particles, 1u);

    // Loading first spares most particles their turns at these words.
    let level = ordered_bits(dot(position - center_of_mass(body), up));
    if level > atomicLoad(&wettings[body].level) {
        atomicMax(&wettings[body].level, level);
    }
    let density = bitcast<u32>(abs(motion.mass) / (area * own.spacing));
    if density > atomicLoad(&wettings[body].density) {
        atomicMax(&wettings[body].density, density);
    }
    if bitcast<u32>(own.spacing) > atomicLoad(&wettings[body].spacing) {
        atomicMax(&wettings[body].spacing, bitcast<u32>(own.spacing));
        for (var axis = 0u; axis < 3u; axis++) {
            atomicStore(&wettings[body].gravity[axis], bitcast<u32>(gravity[axis]));
        }
    }
}

fn run_particle(slot: u32) {
    for (var i = 0u; i < CONTACT_PLANES && has(own.flags, SET_BUOYS); i++) {
        let plane = contact_plane_of(slot, i);
        if plane.body == NONE {
            // The planes of awake bodies come first.
            break;
        }
        let position = notes_start_position(slot);
        let height = height_over_plane(plane, position);
        if height < FIRST_LAYER * own.spacing && atomicLoad(&coupling_impulses[plane.body].load) > 0u {
            wet_body(slot, plane, position, height);
        }
    }
}
