// One invocation per joint of the bucket `launch.index`, in the first substep alone. Applies the last tick's
// accumulated impulses along the joint's current Jacobians. Reads the joint and its bodies. Writes the bodies'
// velocities, and what the joint has applied.
#import joints/joint_pass

fn solve_joint(context: JointContext, state: SolveState) -> SolveState {
    let nothing_applied = SolveState(state.velocities, PairVector(), state.accumulated, false);
    return relinearized(context, effective_mass_of(context.equality, context.inverse_masses), nothing_applied);
}
