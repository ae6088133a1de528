// One invocation per joint slot, and then one per manifold slot, after the solver and only in some ticks. Finds out
// whether the world still has an overload. The solver cannot tell, since a constraint keeps its flags while it sleeps.
//
// Reads the flags of the joint or the manifold. Writes the counters.
#import common/counters
#import common/for_each
#import types/contact
#import types/joint

#column read manifolds: Manifold
#column read joint_states: JointState

// There is nothing to do once an overload has been found, by the solver or here. Whether a workgroup sees another's
// find changes only the work, since HAS_OVERLOADS then ends as one either way.
fn item_count() -> u32 {
    return (tick.joint_slots + count(MANIFOLD_SLOTS)) * (1u - count(OVERLOADS));
}

fn is_flagged(item: u32) -> bool {
    if item < tick.joint_slots {
        return (joint_states_flags(item) & (JOINT_OVERLOADED | JOINT_BROKEN)) == JOINT_OVERLOADED;
    }
    return has(manifolds_flags(item - tick.joint_slots), MANIFOLD_OVERLOADED | MANIFOLD_OF_STACK);
}

// `control/end` sets HAS_OVERLOADS again if this tick has found any.
fn run(item: u32) {
    if item == 0u {
        set_count(HAS_OVERLOADS, 0u);
    }
    if is_flagged(item) {
        set_count(OVERLOADS, 1u);
    }
}
