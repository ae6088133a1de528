// One workgroup for a pool, at the start of the substep `launch.index`. Decides for each set whether it sleeps, how
// many steps it takes and whether it searches for neighbours. The sets of a family sleep and step together.
//
// Reads the sets' uploaded parameters, statuses and surveys. Writes the parameters with the decisions in them, and the
// pool's plan. In the first substep it also writes the families' decisions to the surveys, and clears the sensors.
#import common/counts
#import particles/pace
#import particles/rest

#uniform pool: PoolParams
#buffer read uploaded_sets: array<SetParams>
#buffer read_write statuses: array<SetStatus>
#buffer read_write surveys: array<SetSurvey>
#buffer read_write pool_plan: PoolPlan
#texture write sets: SetParams

// A calm set stays awake for this many seconds after any change, so that even a weak force can get it moving.
const QUIET_TIME: f32 = 0.3;
const MOST_SPARE_STEPS: f32 = 1.5;

var<workgroup> most_passes: atomic<u32>;
var<workgroup> sorted_slots: atomic<u32>;

// The steps that a set needs, with a fraction. Only a fluid's differ from its fewest.
fn needed_steps(index: u32) -> f32 {
    let limits = vec2f(vec2(uploaded_sets[index].min_steps, uploaded_sets[index].max_steps));
    return clamp(statuses[index].memory.needed_steps, limits.x, limits.y);
}

// Tells a set's family what the set needs in this tick.
fn vote(index: u32) {
    let is_calm = statuses[index].memory.is_calm == 1u && tick.may_sleep == 1u;
    let nearby = atomicExchange(&surveys[index].surroundings, 0u);
    let surroundings = surroundings_hash(nearby, statuses[index].draw.y, uploaded_sets[index].conditions);
    let is_unchanged = is_calm && surroundings == statuses[index].memory.surroundings && tick.wake_all == 0u;
    let is_quiet = is_unchanged && atomicLoad(&surveys[index].is_disturbed) == 0u;
    let quiet_time = select(0.0, min(statuses[index].memory.quiet_time + tick.dt, QUIET_TIME), is_quiet);
    statuses[index].memory.quiet_time = quiet_time;

    let family = uploaded_sets[index].family;
    if quiet_time < QUIET_TIME {
        atomicStore(&surveys[family].is_family_awake, 1u);
    }
    atomicMax(&surveys[family].family_steps, u32(ceil(needed_steps(index))));
}

// The substeps from one search for neighbours to the next. A set that others look into is binned in every one.
fn search_period(index: u32, head: SetHead) -> u32 {
    var halvings = SEARCH_HALVINGS;
    var faster = 0u;
    for (; halvings > 0u; halvings--) {
        faster += atomicLoad(&surveys[index].fast[halvings - 1u]);
        if faster > tolerated_strays(head) {
            break;
        }
    }
    return select(max(tick.substeps >> halvings, 1u), 1u, has(head.flags, SET_OBSTACLE));
}

fn plan_set(index: u32) {
    var params = uploaded_sets[index];
    params.head.population = statuses[index].draw.y;
    params.substep = launch.index;

    let steps = atomicLoad(&surveys[params.family].family_steps);
    let is_awake = atomicLoad(&surveys[params.family].is_family_awake) == 1u;
    params.head.step = tick.substep / f32(steps);
    params.head.passes = select(0u, steps * params.head.iterations, is_awake);
    // Stiffness grows with the square of the steps. This keeps it from jumping when a fluid takes one more,
    // and from growing far past its needs when its family takes many.
    let used_share = needed_steps(index) / max(ceil(needed_steps(index)), f32(steps) / MOST_SPARE_STEPS);
    params.stiffness = used_share * used_share * (1.0 - statuses[index].memory.easing);

    let period = search_period(index, params.head);
    params.lead_time = 0.5 * tick.substep * f32(min(period, tick.substeps - launch.index));
    if is_awake && launch.index % period == 0u && has(params.head.flags, SET_SEARCHED | SET_OBSTACLE) {
        params.head.flags |= SET_BINNING;
        atomicMax(&sorted_slots, pool.slots);
    }
    atomicMax(&most_passes, params.head.passes);
    set_sets(index, params);

    for (var word = 0u; word < BOUNDS_WORDS; word++) {
        atomicStore(&surveys[index].bounds[word], 0u);
    }
    // A sleeping set keeps its last counts.
    for (var sensor = 0u; sensor < params.sensors.y - params.sensors.x && is_awake && launch.index == 0u; sensor++) {
        atomicStore(&statuses[index].sensors[sensor], 0u);
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(local_invocation_index) invocation: u32) {
    let set_count = pool.sets * count(RUNNING);
    if invocation == 0u {
        atomicStore(&most_passes, 0u);
        atomicStore(&sorted_slots, 0u);
    }
    for (var index = invocation; index < set_count && launch.index == 0u; index += GROUP_SIZE) {
        vote(index);
    }
    workgroupBarrier();
    column_barrier();
    for (var index = invocation; index < set_count; index += GROUP_SIZE) {
        plan_set(index);
    }
    workgroupBarrier();
    if invocation == 0u {
        pool_plan = PoolPlan(atomicLoad(&sorted_slots), atomicLoad(&most_passes), vec2(0u));
    }
}
