// One invocation per joint of the bucket `launch.index`, in the first substep alone. A bucket holds the joints of one
// colour, or those that are solved by Jacobi iteration. Applies the last tick's accumulated impulses along the joint's
// current Jacobians.
//
// Reads the joint and its bodies. Writes the bodies' velocities, and the joint's record of the impulses that it has
// applied to them, which `joints/joint_pass` explains.
#import joints/joint_pass

fn solve_joint(context: JointContext, state: SolveState) -> SolveState {
    let nothing_applied = SolveState(state.velocities, PairVector(), state.accumulated, false);
    return relinearized(context, effective_mass_of(context.equality, context.inverse_masses), nothing_applied);
}
