// One invocation per walker, after `walkers/footing`. Does what its floors cannot: lifts it onto a slope or a step that
// it has walked into, takes it down to ground that falls away, steers it in the air, makes it jump, and turns it.
//
// With a `launch.index` of zero it only reads bodies, and notes its findings in the walker's state. With one it acts on
// them. A walker may stand on another, whose body must not change while it is being read.
//
// Reads the walker's orders, its floor's body and the tree. Reads and writes its state, body, motion and load.
#import common/counts
#import common/for_each
#import common/state
#import geometry/ray_static

#buffer read walkers: array<Walker>
#buffer read_write walker_states: array<WalkerState>
#column read_write bodies: Body
#column read_write motions: Motion
#column read_write loads: Load
#column read dynamics: Dynamics

// A lift leaves the foot this many slops deep, so that the floor still bears the walker's weight.
const RESTING_DEPTH: f32 = 0.2;
// A walker is lifted or lowered at up to this many times the speed at which it walks.
const CLIMBING_RATE: f32 = 2.0;
// A walker that rises from its floor faster than this fraction of the fastest push-out has been thrown.
const THROWN_SPEED: f32 = 0.2;

fn item_count() -> u32 {
    return arrayLength(&walkers);
}

// How far the walker would have to go down to stand on static ground, or FAR if there is none within its reach.
fn drop_to_ground(walker: Walker, body: Body) -> f32 {
    let start = body.offset + walker.up * walker.radius;
    let reach = walker.radius / walker.min_floor_cosine + walker.snap_distance;
    let ray = Ray(body.cell, walker.mask, start, walker.body, -walker.up, reach, world_of(walker.body));
    let hit = cast_at_statics(ray);
    let cosine = dot(hit.normal, walker.up);
    let drop = hit.distance - walker.radius / max(cosine, walker.min_floor_cosine);
    let is_ground = hit.shape != NONE && cosine >= walker.min_floor_cosine && drop <= walker.snap_distance;
    return select(FAR, max(drop, 0.0), is_ground);
}

fn look(walker: Walker, body: Body) {
    let slot = walker.body;
    let floor = atomicLoad(&walker_states[slot].floor);
    let velocity = motions_linear(slot);
    if floor != 0u {
        let under = bodies_at(floor - 1u);
        let arm = between(under, body) - under.arm;
        let moving = motions_linear(floor - 1u) + cross(motions_angular(floor - 1u), arm);
        walker_states[slot].floor_velocity = f32(is_awake(under.flags)) * moving;
    }
    let relative = velocity - walker_states[slot].floor_velocity;
    let rising = dot(relative, walker.up);
    let most = CLIMBING_RATE * length(relative - walker.up * rising) * tick.dt + tick.margin;
    let depth = bitcast<f32>(atomicLoad(&walker_states[slot].depth));
    var is_grounded = floor != 0u && rising < tick.push_speed;
    var lift = select(0.0, min(depth - RESTING_DEPTH * tick.slop, most), depth > tick.slop);
    lift *= f32(atomicLoad(&walker_states[slot].has_ceiling) == 0u);
    let may_snap = walker_states[slot].is_grounded == 1u && rising < THROWN_SPEED * tick.push_speed;
    if floor == 0u && may_snap && !has(walker.flags, WALKER_SETS_VERTICAL) {
        let drop = drop_to_ground(walker, body);
        is_grounded = drop < FAR;
        lift = select(0.0, -min(drop, most), is_grounded);
    }
    walker_states[slot].is_grounded = u32(is_grounded);
    walker_states[slot].lift = lift;
}

// The spin that turns a walker toward its heading, as fast as it may.
fn turning_spin(walker: Walker, body: Body) -> vec3f {
    return clamp_length(turn_of(compose(walker.heading, conjugate(body.rotation))) / tick.dt, walker.turn_speed);
}

fn act(walker: Walker, body: Body) {
    let slot = walker.body;
    let has_floor = atomicLoad(&walker_states[slot].floor) != 0u;
    let is_grounded = walker_states[slot].is_grounded == 1u;
    let floor_velocity = walker_states[slot].floor_velocity;
    let mass = 1.0 / dynamics_inverse_mass(slot);
    var velocity = motions_linear(slot);
    var force = vec3(0.0);
    var rising = dot(velocity, walker.up);
    if is_grounded && !has_floor {
        rising = 0.0;
    }
    if has(walker.flags, WALKER_SETS_VERTICAL) {
        // The speed is to hold through the tick, as on a ladder, unless it is the floor that holds the walker up.
        rising = walker.vertical_speed;
        force -= walker.up * dot(walker.weight, walker.up) * f32(!is_grounded || rising > 0.0);
    } else if has(walker.flags, WALKER_JUMPS) && is_grounded {
        rising = walker.vertical_speed + dot(floor_velocity, walker.up);
    }
    let leaves = has(walker.flags, WALKER_SETS_VERTICAL | WALKER_JUMPS) && walker.vertical_speed > 0.0;
    if !is_grounded || !has_floor || leaves {
        let missing = walker.velocity + floor_velocity - velocity;
        force += clamp_length((missing - walker.up * dot(missing, walker.up)) * (mass / tick.dt), walker.strength);
    }
    velocity += walker.up * (rising - dot(velocity, walker.up));
    walker_states[slot].is_grounded = u32(is_grounded && !leaves);
    set_bodies_offset(slot, body.offset + walker.up * walker_states[slot].lift);
    set_motions_linear(slot, velocity);
    set_motions_angular(slot, turning_spin(walker, body));
    set_loads_force(slot, loads_force(slot) + force);
}

fn run(item: u32) {
    let walker = walkers[item];
    let body = bodies_at(walker.body);
    let is_active = is_pushable(body.flags) && is_awake(body.flags);
    if launch.index == 0u && (has(body.flags, BODY_TELEPORTED) || has(walker.flags, WALKER_IS_NEW)) {
        walker_states[walker.body].floor_velocity = vec3(0.0);
        walker_states[walker.body].is_grounded = 0u;
    }
    if is_active && launch.index == 0u {
        look(walker, body);
    } else if is_active {
        act(walker, body);
    }
    if launch.index == 1u {
        atomicStore(&walker_states[walker.body].floor, 0u);
        atomicStore(&walker_states[walker.body].depth, 0u);
        atomicStore(&walker_states[walker.body].has_ceiling, 0u);
    }
}
