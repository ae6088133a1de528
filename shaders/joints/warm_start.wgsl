// The pass that applies the last tick's impulses, in the first substep.
#import joints/rows

fn apply(s: Subject, p: Progress) -> Progress {
    return caught_up(s, factors_of(s.lock, s.masses), Progress(p.velocities, Sides(), p.held, false));
}
