// Lets a light fabric bear a heavy load.
//
// Whatever holds a particle is only as stiff as its mass over the squared step, so a gram of cloth gives way to a
// person. A particle of a pinned fabric that a load presses hard is therefore given more inertia, but no more weight.
// This is the selective mass scaling of explicit finite elements. It leaves every force at rest as it should be, and it
// adds about a hundredth of the load's own mass. A fabric that no pin holds keeps its true mass, since its momentum has
// to be conserved.
//
//   scale = (d / SOFT_PRESSING)^4 (1 + v / DAMPING_SPEED)
//
// Here d is how far loads move the particle in a pass, and v is how fast it gives way to them. That makes a stiffening
// spring with the damping of Hunt and Crossley (1975). A scale that lagged behind d would throw the load back higher
// than it came from.
#import particles/fabric/pins
#import particles/state

// The spacings by which a load may press a particle of its true mass in one pass.
const SOFT_PRESSING: f32 = 0.01;
// This is a fraction of the speed that a fall of half a spacing gives.
const DAMPING_SPEED: f32 = 0.5;
// The damping's factor stays between these two.
const DAMPING_FACTOR = vec2(0.02, 4.0);
// The mass changes in a pass by at most this factor.
const MASS_CHANGE: f32 = 1.6;
const MAX_MASS_SCALE: f32 = 1e4;

// A particle's velocity and mass for the next pass, after loads have moved it by `pressing`. A particle that gains mass
// keeps its momentum relative to its pin, and one that loses mass keeps its velocity, so neither gains energy.
fn with_loaded_mass(slot: u32, motion: ParticleVelocity, pressing: vec3f, distance: f32) -> ParticleVelocity {
    let plain_mass = sets_lightest(own_set);
    let pin = pin_of_tether(fabric_vertices_at(slot), 0u);
    var pin_velocity = vec3(0.0);
    if pin != NONE && own_pin(pin).body != NONE {
        pin_velocity = body_velocity_at(own_pin(pin).body, pin_position(own_pin(pin), 0.0));
    }
    let velocity = motion.velocity - pin_velocity;
    let damping_speed = DAMPING_SPEED * sqrt(10.0 * own.spacing);
    let yielding = dot(velocity, direction_or(pressing, vec3(0.0))) / damping_speed;
    let ratio = distance / (SOFT_PRESSING * own.spacing);
    let scale = ratio * ratio * ratio * ratio * clamp(1.0 + yielding, DAMPING_FACTOR.x, DAMPING_FACTOR.y);
    let most = select(1.0, MAX_MASS_SCALE, has(own.flags, SET_PINNED));
    let mass = clamp(plain_mass * clamp(scale, 1.0, most), motion.mass / MASS_CHANGE, motion.mass * MASS_CHANGE);
    return ParticleVelocity(pin_velocity + velocity * min(motion.mass / mass, 1.0), mass);
}
