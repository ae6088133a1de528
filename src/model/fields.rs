//! Force fields and kill boxes.

use glam::{DVec3, Quat, Vec3};

use crate::base::arena::Arena;
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::FieldId;
use crate::base::math::{Cells, Pose};
use crate::schema::{self, FieldFlags, FieldKind};

/// Every awake body is tested against every field.
pub const MOST_FIELDS: usize = 256;

/// A part of space. A body is in it when its centre of mass is.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct Region {
    pose: Pose,
    size: Option<Vec3>,
    radius: Option<f32>,
    is_outside: bool,
}

impl Region {
    /// All of space.
    pub const EVERYWHERE: Self = Self {
        pose: Pose { position: DVec3::ZERO, rotation: Quat::IDENTITY },
        size: None,
        radius: None,
        is_outside: false,
    };

    /// A ball.
    pub fn sphere(center: impl Into<DVec3>, radius: f32) -> Self {
        Self { pose: Pose::new(center, Quat::IDENTITY), radius: Some(radius), ..Self::EVERYWHERE }
    }

    /// A box with these full edge lengths.
    pub fn cuboid(pose: Pose, size: impl Into<Vec3>) -> Self {
        Self { pose, size: Some(size.into()), ..Self::EVERYWHERE }
    }

    /// All that is not in this one.
    pub fn outside(self) -> Self {
        Self { is_outside: !self.is_outside, ..self }
    }
}

/// Something that the GPU does in every tick to the dynamic bodies in a region, for
/// [`World::add_field`](crate::World::add_field). As under gravity, a body that it holds still can sleep.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct Field {
    #[serde(with = "crate::persist::stored::field_kind")]
    kind: FieldKind,
    region: Region,
    strength: f32,
    velocity: Vec3,
}

impl Field {
    /// Accelerates the bodies within `radius` toward a point, by so many m/s². Negative repels.
    pub fn attractor(center: impl Into<DVec3>, radius: f32, acceleration: f32) -> Self {
        Self {
            kind: FieldKind::Attractor,
            region: Region::sphere(center, radius),
            strength: acceleration,
            velocity: Vec3::ZERO,
        }
    }

    /// Pushes a body with `drag` newtons for each m/s by which its velocity differs from the wind's.
    pub fn wind(region: Region, velocity: impl Into<Vec3>, drag: f32) -> Self {
        Self { kind: FieldKind::Wind, region, strength: drag, velocity: velocity.into() }
    }

    /// Removes bodies, each with [`EventKind::Removed`](crate::EventKind::Removed).
    pub fn kill(region: Region) -> Self {
        Self { kind: FieldKind::Kill, region, strength: 0.0, velocity: Vec3::ZERO }
    }

    pub(crate) fn explosion(center: DVec3, radius: f32, impulse: f32) -> Self {
        Self { kind: FieldKind::Explosion, ..Self::attractor(center, radius, impulse) }
    }

    pub(crate) fn checked(self, cells: Cells) -> Result<schema::Field> {
        let Region { pose, size, radius, is_outside } = self.region;
        let (cell, offset) = cells.split(cells.check("center", pose.position)?);
        let length = |name, value| check::within(name, value, f32::MIN_POSITIVE..=1e12);
        size.iter().flat_map(Vec3::to_array).try_for_each(|edge| length("size", edge).map(drop))?;
        let strength = match self.kind {
            FieldKind::Wind => check::not_negative("drag", self.strength)?,
            FieldKind::Explosion => check::coefficient("impulse", self.strength)?,
            _ => check::coefficient("acceleration", self.strength)?,
        };
        Ok(schema::Field {
            cell,
            kind: self.kind.into(),
            offset,
            flags: FieldFlags::OUTSIDE.when(is_outside) | FieldFlags::FADES.when(self.kind == FieldKind::Explosion),
            rotation: check::rotation(pose.rotation)?.to_array(),
            extent: 0.5 * size.unwrap_or_default(),
            radius: radius
                .map_or(Ok(if size.is_some() { 0.0 } else { f32::MAX }), |radius| length("radius", radius))?,
            velocity: check::local("wind velocity", self.velocity)?,
            strength,
        })
    }
}

#[derive(Clone)]
pub struct Fields {
    /// Each with `FieldFlags::CHANGED` until a tick has had it.
    pub persistent: Arena<FieldId, schema::Field>,
    /// For the next tick alone: explosions, and the regions that fields have left.
    /// Each with its world.
    pub passing: Vec<(u32, schema::Field)>,
    worlds: u32,
    /// Whether the last upload is out of date.
    pub is_stale: bool,
}

fn changed(field: schema::Field) -> schema::Field {
    schema::Field { flags: field.flags | FieldFlags::CHANGED, ..field }
}

impl Fields {
    pub fn new(tag: u16, worlds: u32) -> Self {
        Self { persistent: Arena::with_worlds(tag, worlds), passing: Vec::new(), worlds, is_stale: false }
    }

    fn check_room(&self, world: u32) -> Result<()> {
        let fields = self.list_of(world).into_iter().filter(|field| field.kind != FieldKind::None).count();
        check::within("the number of fields and explosions", fields + 1, 1..=MOST_FIELDS).map(drop)
    }

    pub fn add(&mut self, world: u32, field: schema::Field) -> Result<FieldId> {
        self.check_room(world)?;
        self.is_stale = true;
        Ok(self.persistent.insert_in(world, changed(field)))
    }

    pub fn add_passing(&mut self, world: u32, field: schema::Field) -> Result<()> {
        self.check_room(world)?;
        self.is_stale = true;
        self.passing.push((world, changed(field)));
        Ok(())
    }

    /// Replaces or removes a field. What the old one held has to wake, if a tick ever had it.
    pub fn replace(&mut self, slot: u32, field: Option<schema::Field>) {
        let old = match field {
            Some(field) => std::mem::replace(&mut self.persistent[slot], changed(field)),
            None => self.persistent.remove(slot),
        };
        if !old.flags.contains(FieldFlags::CHANGED) {
            self.passing.push((slot % self.worlds, changed(schema::Field { kind: FieldKind::None.into(), ..old })));
        }
        self.is_stale = true;
    }

    pub fn list_of(&self, world: u32) -> Vec<schema::Field> {
        let persistent = (world..self.persistent.slot_count())
            .step_by(self.worlds as usize)
            .filter_map(|slot| self.persistent.get(slot));
        persistent
            .chain(self.passing.iter().filter(|(own, _)| *own == world).map(|(_, field)| field))
            .copied()
            .collect()
    }

    /// Those of all the worlds, which take turns. One that has run out has blanks.
    pub fn list(&self) -> Vec<schema::Field> {
        let (mut list, mut lengths) = (Vec::new(), std::collections::HashMap::<_, u32>::new());
        for (world, field) in
            self.persistent.iter().map(|(slot, &field)| (slot % self.worlds, field)).chain(self.passing.iter().copied())
        {
            let length = *lengths.entry(world).and_modify(|length| *length += 1).or_insert(1);
            list.resize(list.len().max((length * self.worlds) as usize), schema::Field::default());
            list[((length - 1) * self.worlds + world) as usize] = field;
        }
        list
    }

    pub fn mark_sent(&mut self) {
        self.persistent.slots().into_iter().for_each(|slot| self.persistent[slot].flags &= !FieldFlags::CHANGED);
        self.is_stale = !std::mem::take(&mut self.passing).is_empty();
    }
}
