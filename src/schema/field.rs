//! Fields: effects on the bodies and particles within a region.

use glam::{IVec3, Vec3};

use super::Subject;
use super::shared::{Word, shared_flags, shared_kind, shared_structs};
use super::stored::{stored_flags, stored_record};

pub(super) const SUBJECT: Subject =
    Subject { file: "gameplay", structs: STRUCTS, constants: &[FieldKind::wgsl, FieldFlags::wgsl, FieldPass::wgsl] };

shared_kind! {
    /// What a field does, and so what its strength means.
    #[derive(serde::Serialize, serde::Deserialize)]
    enum FieldKind as FIELD {
        /// The field does nothing. One that has been removed has this kind for a tick, to wake the bodies that it held.
        #[serde(rename = "Removed")]
        None,
        /// The field gives an outward impulse, whose strength is in N s.
        Explosion,
        /// The field gives an inward acceleration, whose strength is in m/s².
        Attractor,
        /// The field drags toward its velocity, with a strength in kg/s.
        Wind,
        /// The field removes what is in it.
        Kill,
        /// The field gives an outward impulse by area, whose strength is in N s/m².
        Blast,
        /// The field is water, and its strength is the height of its highest crest in m: see `WaterBox`.
        Water,
    }
}

shared_kind! {
    /// What a run of `fields/apply` does. The kernel gets it as `launch.mode`.
    enum FieldPass as FIELD_PASS {
        /// The fields act.
        Apply,
        /// The forces that they added are taken back, because the tick is skipped.
        UndoForces,
    }
}

shared_flags! {
    /// A field's options and state.
    struct FieldFlags as FIELD {
        /// The field acts everywhere but in its region.
        OUTSIDE,
        /// The strength falls linearly from the centre to zero at the radius.
        FADES,
        /// The field is new or has changed since the last tick, so the sleepers within it have to wake.
        CHANGED,
        /// Static shapes shield what lies behind them from the blast.
        SHIELDED,
        /// The field wakes only the bodies that have fallen asleep on particles.
        ON_PARTICLES,
        /// The field is water, or was.
        OF_WATER,
    }
    unions {
        /// A field with any of these is nothing to particles.
        FOR_BODIES = ON_PARTICLES | OF_WATER,
    }
}

shared_structs! { STRUCTS:
    /// An effect within a region, which is a box grown by a radius.
    struct Field {
        /// The cell of the region's centre.
        cell: IVec3,
        /// What the field does.
        kind: Word<FieldKind>,
        /// The offset of the region's centre from its cell, in m.
        offset: Vec3,
        /// The field's options and state.
        flags: FieldFlags,
        /// The rotation from the box's frame to world axes.
        rotation: [f32; 4],
        /// Half the size of the box, in m.
        extent: Vec3,
        /// The radius that the box is grown by, in m.
        radius: f32,
        /// The velocity of a wind, in m/s and world axes.
        velocity: Vec3,
        /// The size of the effect, in the unit that its kind gives.
        strength: f32,
        /// The collision categories that the field acts on, as bits.
        mask: u32,
        .._end,
    }
}

stored_flags! {
    FieldFlags {
        "outside" => OUTSIDE,
        "fades" => FADES,
        "changed" => CHANGED,
        "shielded" => SHIELDED,
        "on_particles" => ON_PARTICLES,
        "water" => OF_WATER,
    }
}

stored_record! {
    Field {
        "kind" => kind: FieldKind,
        "flags" => flags: FieldFlags,
        "cell" => cell: IVec3,
        "offset" => offset: Vec3,
        "rotation" => rotation: [f32; 4],
        "extent" => extent: Vec3,
        "radius" => radius: f32,
        "velocity" => velocity: Vec3,
        "strength" => strength: f32,
        "mask" => mask: u32 = u32::MAX,
    }
    derived { _end }
}
