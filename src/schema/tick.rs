use glam::Vec3;

use super::shared_structs;

shared_structs! { TICK_LAYOUTS:
    /// The springs of contacts: between dynamic bodies, and against one that cannot yield.
    struct Softness {
        /// The speed at which overlap is pushed out, per metre of it.
        bias_rate: f32,
        /// The speed that the spring gives way at, per impulse and unit of inverse mass.
        compliance: f32,
        static_bias_rate: f32,
        static_compliance: f32,
    }

    /// A tick's parameters. The tolerances are described in `config`.
    struct Tick {
        gravity: Vec3,
        dt: f32,
        softness: Softness,
        /// How many bodies, touches, hits and contacts this recording reads back.
        report_room: [u32; 4],
        substep: f32,
        cell_size: f32,
        slop: f32,
        margin: f32,
        fat_margin: f32,
        push_speed: f32,
        bounce_speed: f32,
        max_speed: f32,
        max_spin: f32,
        /// One if the tolerances changed, so that no pair's slack holds.
        reexamine: u32,
        /// How many ticks came before, modulo 2³².
        number: u32,
        /// Where this recording takes the tick up.
        phase: u32,
        /// Rises whenever ticks are recorded again, which voids their earlier recordings.
        epoch: u32,
        pair_capacity: u32,
        /// The most that the capacity could ever be on this device.
        pair_limit: u32,
        manifold_capacity: u32,
        leaf_count: u32,
        /// What the levels of the tree are laid out for.
        leaf_capacity: u32,
        /// The level of the root. Even, since a refit does two at a time.
        tree_height: u32,
        /// The leaves from here on are sorted in this tick.
        first_sorted: u32,
        /// The nodes over the leaves from here on are refitted, whether or not those moved.
        first_refitted: u32,
        /// The spacing of the grid that sort keys are taken on.
        grain: f32,
        touch: f32,
        sleep_speed: f32,
        may_sleep: u32,
        wake_all: u32,
        /// The flags of a body that get it reported even if it is hidden.
        announced: u32,
        /// How many hits to keep, or 0 for all.
        strongest_hits: u32,
        body_slots: u32,
        part_capacity: u32,
        triangle_contact_capacity: u32,
        has_sensors: u32,
        /// Where each lane's stretch of the joints' rows starts.
        joint_starts: [[u32; 4]; super::JOINT_BUCKETS.div_ceil(4) as usize],
        joint_slots: u32,
        joint_report_room: u32,
        /// What the gate knows the tick by. Unlike its number, this never comes round again after a rollback.
        serial: u32,
        /// The serial of the tick whose state it starts from, if it follows a rollback.
        rewinds_to: u32,
        is_hashed: u32,
        /// One if the tick before was not.
        rehash: u32,
        /// Slot `n` of any table is in world `n % worlds`.
        worlds: u32,
        /// A shelf of rows covers two to this power of body slots.
        bucket_bits: u32,
        touch_capacity: u32,
        hit_capacity: u32,
        contact_report_capacity: u32,
        _padding: u32,
    }

    /// Counts that stay as they are while the kernels that read them run.
    struct Sizes {
        /// The pairs that the tick began with, and those together with the ones that its search found.
        old_pairs: u32,
        all_pairs: u32,
        /// The lengths of five queues.
        concave_pairs: u32,
        large_hulls: u32,
        wide_queries: u32,
        long_rays: u32,
        swept_shapes: u32,
        /// How many of the tick's new manifolds take a freed slot, and where in the free list those slots start.
        recycled_manifolds: u32,
        first_recycled: u32,
        /// What to add to the number of any other new manifold to get its slot.
        first_new_manifold: u32,
    }

    /// What tells one dispatch of a kernel from another.
    struct Launch {
        /// A colour, a lane or the like. For work in turns: the first, plus `LAST_TURN` times the last.
        index: u32,
        mode: u32,
    }
}
