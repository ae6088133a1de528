// Solves all the joints of a mechanism at once, for `solve/zones`.
//
// An *attempt* applies the impulses to the links, writes each row's equation in the mode that the row is now in, and
// solves those exactly. It is repeated while that leaves a row in another mode, a link too light or too fast, or a
// joint past its strength. The factors are kept for as long as the matrix stays the same, which is from a relax pass to
// the next pass.
#import joints/mechanism/breaking
#import joints/mechanism/elimination
#import joints/mechanism/equations
#import joints/mechanism/links

#column read zone_mechanisms: Texel

// An attempt cuts down the joints that can bear less than this multiple of the fraction that the weakest can.
const NEARLY_WEAKEST: f32 = 1.1;
// An attempt that moves a link too fast is repeated with corrections that would move it at this fraction of the limit.
const CAUTION: f32 = 0.5;
// If that leaves more than this fraction of the haste, a blow or a drive is moving the link.
const LASTING_HASTE: f32 = 0.8;

fn linearize(mechanism: Mechanism, visit: ZoneVisit, invocation: u32) {
    let cleared = select(0u, mechanism.joint_count, visit.solver_pass == PASS_WARM_START);
    for (var joint = invocation; joint < cleared; joint += ZONE_GROUP_SIZE) {
        clear_absent_joint(mechanism, joint);
    }
    for (var joint = invocation; joint < mechanism.joint_count; joint += ZONE_GROUP_SIZE) {
        linearize_joint(mechanism, joint, visit.is_first_substep);
    }
}

fn apply_impulses(mechanism: Mechanism, visit: ZoneVisit, update: LinkUpdate, invocation: u32) -> Findings {
    for (var link = invocation; link < mechanism.link_count; link += ZONE_GROUP_SIZE) {
        let outcome = update_link(mechanism, link, visit, update);
        note_flags(select(0u, NEEDS_FACTORS | IS_UNSETTLED, outcome.is_changed));
        note_haste(outcome.haste * f32(update.has_changes & is_biased_pass()));
    }
    if JOINT_EXTRAS {
        let measured = select(0u, mechanism.joint_count, update.has_changes);
        for (var joint = invocation; joint < measured; joint += ZONE_GROUP_SIZE) {
            note_bearable(measure_load(mechanism, joint));
        }
    }
    return take_findings(invocation);
}

// Cuts down the joints that can bear less than `threshold` of their loads, writes the equations, and returns the flags
// of the findings.
fn put_all_equations(mechanism: Mechanism, heaviest: f32, threshold: f32, trust: f32, invocation: u32) -> u32 {
    for (var joint = invocation; joint < mechanism.joint_count; joint += ZONE_GROUP_SIZE) {
        if JOINT_EXTRAS && threshold > 0.0 {
            cut_down_if_past(mechanism, joint, threshold);
        }
        note_flags(put_equations(mechanism, joint, heaviest, trust));
    }
    return take_findings(invocation).flags;
}

// Only the weakest joints are cut down, for as long as there are attempts left to see what that does to the others.
fn threshold_for_cutting(bearable: f32, attempts_left: u32) -> f32 {
    let threshold = select(1.0, min(NEARLY_WEAKEST * bearable + TINY, 1.0), attempts_left > 2u);
    return select(0.0, threshold, bearable < 1.0);
}

// How much of the corrections of errors the attempts ask for.
struct Trust {
    fraction: f32,
    // The haste that last lowered the fraction, or zero once that has been found not to help.
    haste: f32,
}

fn trust_after(trust: Trust, haste: f32) -> Trust {
    if haste <= 1.0 || trust.haste == 0.0 {
        return trust;
    }
    if haste > LASTING_HASTE * trust.haste {
        return Trust(min(trust.fraction * trust.haste / CAUTION, 1.0), 0.0);
    }
    return Trust(trust.fraction * CAUTION / haste, haste);
}

fn solve_mechanism(index: u32, visit: ZoneVisit, invocation: u32) {
    let mechanism = mechanism_of(zone_mechanisms_at(index).words);
    let is_warming = visit.solver_pass == PASS_WARM_START;
    if visit.is_first_sweep {
        linearize(mechanism, visit, invocation);
    }
    // This is a barrier, and also gives the findings their first values.
    take_findings(invocation);

    let has_moved = visit.is_first_sweep && (visit.solver_pass == PASS_RELAX || visit.is_first_substep);
    var trust = Trust(1.0, FAR);
    // A round applies the changes of the attempt before it, and then makes another if that is called for.
    var round = 0u;
    loop {
        let is_first = round == 0u;
        let may_attempt = round < visit.attempts && !is_warming;
        let update = LinkUpdate(!is_first, is_first && visit.is_first_sweep, is_first && has_moved, may_attempt);
        let found = apply_impulses(mechanism, visit, update, invocation);
        let earlier_trust = trust.fraction;
        trust = trust_after(trust, found.haste);
        let is_hasty = trust.fraction != earlier_trust;
        var flags = found.flags | select(0u, IS_UNSETTLED, is_first || is_hasty || found.bearable < 1.0);
        if may_attempt && (JOINT_EXTRAS || flags != 0u) {
            let threshold = threshold_for_cutting(found.bearable, visit.attempts - round);
            flags |= put_all_equations(mechanism, visit.heaviest, threshold, trust.fraction, invocation);
        }
        let attempts_again = may_attempt && has(flags, IS_UNSETTLED);
        if attempts_again {
            if has(flags, NEEDS_FACTORS) {
                factor(mechanism, invocation);
            }
            substitute(mechanism, invocation);
        }
        round++;
        if !attempts_again {
            break;
        }
    }

    let closes_load = visit.solver_pass == PASS_RELAX || (JOINT_EXTRAS && !is_warming);
    let closed = select(0u, mechanism.joint_count, visit.is_last_sweep && closes_load);
    for (var joint = invocation; joint < closed; joint += ZONE_GROUP_SIZE) {
        close_load(mechanism, joint);
    }
}
