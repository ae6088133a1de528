// The bodies as a pass of the solver sees them.
//
// A pass names a body by a *handle*, and reaches it only through the functions that both `constraint/column_bodies` and
// `constraint/group_bodies` define. A kernel imports one of the two, and so decides where its bodies are kept.
#import common/counts
#import common/inertia
#import types/scratch

#column read_write motions: Motion
#column read start_states: StartState

// The `SolverPass` that is running.
var<private> solver_pass: u32;
// How many substeps the bodies have moved through. Only a kernel with WHOLE_TICK keeps count.
var<private> substeps_moved: u32;

// How far a body has moved and turned since the tick began, with the packed pseudo-velocity that is stored beside that.
struct Travel {
    linear: vec3f,
    angular: vec3f,
    pseudo_velocity: u32,
}

fn is_warm_start() -> bool {
    return WARM_START | (WHOLE_TICK & (solver_pass == PASS_WARM_START));
}

// The biased pass comes before the bodies move, and the relax pass after.
fn is_biased_pass() -> bool {
    return solver_pass == PASS_BIASED;
}

fn is_relax_pass() -> bool {
    return solver_pass == PASS_RELAX;
}

fn travel_in_column(slot: u32) -> Travel {
    return Travel(motions_delta_position(slot), motions_delta_angle(slot), motions_pseudo_velocity(slot));
}
