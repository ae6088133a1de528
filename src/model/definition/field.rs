//! Force fields and kill regions.

use glam::{DVec3, Quat, Vec3};

use super::Water;
use crate::base::check;
use crate::base::error::Result;
use crate::base::math::{Cells, Pose};
use crate::schema::{self, FieldFlags, FieldKind};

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
    pub const EVERYWHERE: Self = Self { pose: Pose::IDENTITY, size: None, radius: None, is_outside: false };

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

    /// The centre of a ball or a box, and the rotation of a box.
    pub fn pose(self) -> Pose {
        self.pose
    }

    /// The full edge lengths, if this is a box.
    pub fn size(self) -> Option<Vec3> {
        self.size
    }

    /// The radius, if this is a ball.
    pub fn radius(self) -> Option<f32> {
        self.radius
    }

    /// Whether the region is all that lies [outside](Self::outside) its ball or box.
    pub fn is_outside(self) -> bool {
        self.is_outside
    }
}

/// The definition of a field, for [`World::add_field`](crate::World::add_field). In every tick a field acts on the
/// awake dynamic bodies and the particles in its region. A body that comes to rest in a field can sleep, as it can
/// under gravity.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct Field {
    kind: FieldKind,
    region: Region,
    strength: f32,
    velocity: Vec3,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mask: Option<u32>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_shielded: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    water: Option<Water>,
}

impl Field {
    fn new(kind: FieldKind, region: Region, strength: f32) -> Self {
        Self { kind, region, strength, velocity: Vec3::ZERO, mask: None, is_shielded: false, water: None }
    }

    /// Accelerates the bodies within `radius` toward a point, by so many m/s². A negative acceleration repels them.
    pub fn attractor(center: impl Into<DVec3>, radius: f32, acceleration: f32) -> Self {
        Self::new(FieldKind::Attractor, Region::sphere(center, radius), acceleration)
    }

    /// Pushes a body with `drag` newtons for each m/s by which its velocity differs from the wind's.
    pub fn wind(region: Region, velocity: impl Into<Vec3>, drag: f32) -> Self {
        Self { velocity: velocity.into(), ..Self::new(FieldKind::Wind, region, drag) }
    }

    /// Removes bodies, each with [`EventKind::Removed`](crate::EventKind::Removed).
    pub fn kill(region: Region) -> Self {
        Self::new(FieldKind::Kill, region, 0.0)
    }

    /// Floats bodies, and drags them along. Unlike any other field it acts on each part of a body that is in it, and
    /// not on particles.
    pub fn water(water: Water) -> Self {
        let region = Region::cuboid(water.pose, water.size);
        Self { water: Some(water), ..Self::new(FieldKind::Water, region, water.highest_crest()) }
    }

    /// Limits the field to the bodies that have a solid shape whose category shares a bit with `mask`, and likewise to
    /// particles. By default it acts on all.
    pub fn mask(self, mask: u32) -> Self {
        Self { mask: Some(mask).filter(|&mask| mask != u32::MAX), ..self }
    }

    /// The categories that it acts on.
    pub fn categories(self) -> u32 {
        self.mask.unwrap_or(u32::MAX)
    }

    /// The region that the field acts in.
    pub fn region(self) -> Region {
        self.region
    }

    /// The acceleration in m/s², if this is an [attractor](Self::attractor).
    pub fn acceleration(self) -> Option<f32> {
        (self.kind == FieldKind::Attractor).then_some(self.strength)
    }

    /// The velocity, if this is a [wind](Self::wind).
    pub fn wind_velocity(self) -> Option<Vec3> {
        (self.kind == FieldKind::Wind).then_some(self.velocity)
    }

    /// The drag in N·s/m, if this is a [wind](Self::wind).
    pub fn drag(self) -> Option<f32> {
        (self.kind == FieldKind::Wind).then_some(self.strength)
    }

    /// Whether this is a [kill region](Self::kill).
    pub fn kills(self) -> bool {
        self.kind == FieldKind::Kill
    }

    /// The water, if this is [water](Self::water).
    pub fn as_water(self) -> Option<Water> {
        self.water
    }

    pub(crate) fn explosion(center: DVec3, radius: f32, impulse: f32) -> Self {
        Self { kind: FieldKind::Explosion, ..Self::attractor(center, radius, impulse) }
    }

    pub(super) fn blast(center: DVec3, radius: f32, impulse_per_area: f32, is_shielded: bool) -> Self {
        Self { is_shielded, ..Self::new(FieldKind::Blast, Region::sphere(center, radius), impulse_per_area) }
    }

    pub(crate) fn checked(self, cells: Cells) -> Result<schema::Field> {
        let Region { pose, size, radius, is_outside } = self.region;
        let (cell, offset) = cells.split(cells.check("center", pose.position)?);
        let length = |name, value| check::within(name, value, f32::MIN_POSITIVE..=1e12);
        for edge in size.iter().flat_map(Vec3::to_array) {
            length("size", edge)?;
        }
        self.water.iter().try_for_each(Water::check)?;
        let strength = match self.kind {
            FieldKind::Wind => check::not_negative("drag", self.strength)?,
            FieldKind::Explosion => check::coefficient("impulse", self.strength)?,
            FieldKind::Blast => check::coefficient("impulse_per_area", self.strength)?,
            FieldKind::Water => check::not_negative("the sum of the waves' amplitudes", self.strength)?,
            _ => check::coefficient("acceleration", self.strength)?,
        };
        let rotation = check::rotation(pose.rotation)?;
        // The GPU's region is a box that is grown by a radius. All of space is a point with an endless radius.
        let radius = match radius {
            Some(radius) => length("radius", radius)?,
            None if size.is_some() => 0.0,
            None => f32::MAX,
        };
        Ok(schema::Field {
            cell,
            kind: self.kind.into(),
            offset,
            flags: FieldFlags::OUTSIDE.when(is_outside)
                | FieldFlags::FADES.when(matches!(self.kind, FieldKind::Explosion | FieldKind::Blast))
                | FieldFlags::SHIELDED.when(self.is_shielded)
                | FieldFlags::OF_WATER.when(self.water.is_some()),
            rotation: rotation.to_array(),
            extent: 0.5 * size.unwrap_or_default(),
            radius,
            velocity: check::local("wind velocity", self.velocity)?,
            strength,
            mask: self.categories(),
            ..schema::Field::default()
        })
    }

    /// The definition that `checked` turned into this record.
    pub(crate) fn from_gpu(field: &schema::Field, water: Option<Water>, cells: Cells) -> Self {
        let region = Region {
            pose: Pose::new(cells.join(field.cell, field.offset), Quat::from_array(field.rotation)),
            size: (field.extent != Vec3::ZERO).then_some(2.0 * field.extent),
            radius: (field.radius > 0.0 && field.radius < f32::MAX).then_some(field.radius),
            is_outside: field.flags.contains(FieldFlags::OUTSIDE),
        };
        Self { velocity: field.velocity, water, ..Self::new(field.kind.get(), region, field.strength) }.mask(field.mask)
    }
}
