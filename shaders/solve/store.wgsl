// One invocation per manifold that was solved, after the last substep. Keeps the results for the next tick's warm
// start. While it has them at hand, it also makes the tests that decide most events: whether the shapes pushed on each
// other, and whether that was a hit.
//
// Reads the row with its impulses and extras. Writes the manifold's impulses, in world axes, the index of its row, and
// the flags that tell later stages what the solver found. `solve/flag_overload` reads the bodies too.
#import common/counters
#import common/for_each
#import constraint/impact
#import solve/flag_overload
#import types/layout

#column read constraints: Constraint
#column read bucket_rows: Bucket
#column read rows: PackedRow
#column read impulses: Impulses
#column read extras: ContactExtras
#column read_write manifolds: Manifold

const OUTCOME_FLAGS: u32 = MANIFOLD_EMBEDDED | MANIFOLD_DRIVEN | MANIFOLD_PUSHED | MANIFOLD_HIT
    | MANIFOLD_OVERLOADED | MANIFOLD_OF_STACK | MANIFOLD_IN_ZONE;

fn item_count() -> u32 {
    return count(CONSTRAINTS);
}

fn is_hit(slot: u32, index: u32) -> bool {
    let speeds = arriving_speeds(unpacked_row(rows_at(index)), manifolds_body_a(slot), manifolds_body_b(slot));
    return greatest4(speeds) > manifolds_hit_speed(slot);
}

fn run(item: u32) {
    let constraint = constraints_at(item);
    let slot = constraint.slot;
    let index = bucket_rows_contacts(constraint.bucket).x + constraint.rank;
    let frame = frame_around(unpacked_row_normal(rows_normal(index)));
    let accumulated = impulses_at(index);
    set_manifolds_normal_impulses(slot, accumulated.normal);
    set_manifolds_friction_impulse(slot, frame * vec3(accumulated.friction, 0.0));
    set_manifolds_twist_impulse(slot, accumulated.twist);
    set_manifolds_row(slot, index);
    if CONTACT_EXTRAS {
        set_manifolds_rolling_impulse(slot, frame * vec3(extras_rolling(index), 0.0));
    }

    let old_flags = manifolds_flags(slot);
    let tag = rows_tag(index);
    var flags = old_flags & ~OUTCOME_FLAGS;
    flags |= select(0u, MANIFOLD_EMBEDDED, has(tag, ROW_EMBEDDED));
    flags |= select(0u, MANIFOLD_DRIVEN, has(tag, ROW_DRIVEN));
    if accumulated.total > 0.0 {
        // `solve/prepare` has ruled most hits out, while it had the bodies at hand.
        flags |= MANIFOLD_PUSHED | select(0u, MANIFOLD_HIT, has(flags, MANIFOLD_MAY_HIT) && is_hit(slot, index));
    }
    flags |= overload_flags(slot, old_flags, frame[2], sum4(accumulated.normal));
    if flags != old_flags {
        set_manifolds_flags(slot, flags);
    }
}
