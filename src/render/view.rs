//! Where a world is seen from, and what of it.

use glam::camera::rh::{proj::directx as projection, view::look_at_mat4};
use glam::{DMat4, DVec3, Mat4, Vec2, Vec3};

use super::shadows::SHADOW_SIZE;
use super::{Layers, Tint};
use crate::base::check;
use crate::base::error::Result;
use crate::model::{BodyType, MirrorStatus, Model};
use crate::query::Ray;
use crate::schema::{Camera, Viewpoint};
use crate::world::World;

const FIELD_OF_VIEW: f32 = 0.6;
pub const SKY: [f32; 4] = [0.62, 0.72, 0.84, 1.0];

/// A camera, and what it shows. The y axis is up. The default is 1280 by 720, from above and to one side, with the
/// dynamic bodies in view and any static wall in front of them cut away. A planar world is seen from the front, in
/// parallel projection and with outlines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct View {
    pub(crate) size: (u32, u32),
    pub(crate) eye_and_target: Option<(DVec3, DVec3)>,
    cuts_walls: bool,
    projection: Option<DMat4>,
    pub(crate) layers: Layers,
    pub(crate) tint: Tint,
    pub(crate) force_scale: f32,
    pub(crate) world: u32,
    /// Whether it was framed in a planar world.
    pub(crate) is_flat: bool,
}

impl Default for View {
    fn default() -> Self {
        Self {
            size: (1280, 720),
            eye_and_target: None,
            cuts_walls: true,
            projection: None,
            layers: Layers::default(),
            tint: Tint::default(),
            force_scale: 1e-4,
            world: 0,
            is_flat: false,
        }
    }
}

fn turned(eye: Vec3) -> Mat4 {
    look_at_mat4(eye, Vec3::ZERO, if eye.normalize().y.abs() > 0.999 { Vec3::NEG_Z } else { Vec3::Y })
}

impl View {
    /// The size in pixels.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: (width, height), ..self }
    }

    /// Its width and height.
    pub fn pixels(&self) -> (u32, u32) {
        self.size
    }

    /// Looks from `eye` at `target`, and cuts nothing away. Shadows fall within about that distance of the target.
    pub fn looking(self, eye: impl Into<DVec3>, target: impl Into<DVec3>) -> Self {
        Self { eye_and_target: Some((eye.into(), target.into())), cuts_walls: false, ..self }
    }

    /// Fixes the default camera where the bodies now are. Otherwise it follows them, which costs the host a pass over them.
    pub fn framing(self, world: &World) -> Self {
        Self {
            eye_and_target: Some(self.eye_and_target.unwrap_or_else(|| framing(&world.model, self.aspect()))),
            is_flat: world.config().planar,
            ..self
        }
    }

    /// Your own matrix from world space to clip space, for a camera that is [`looking`](Self::looking) as given.
    pub fn projection(self, world_to_clip: DMat4) -> Self {
        Self { projection: Some(world_to_clip), ..self }
    }

    /// Sets what is drawn.
    pub fn layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Sets what the colours of bodies tell.
    pub fn tint(self, tint: Tint) -> Self {
        Self { tint, ..self }
    }

    /// Which world of a batch it shows. The default is the first.
    pub fn in_world(self, world: u32) -> Self {
        Self { world, ..self }
    }

    /// The length that a newton is drawn with. The default of 0.0001 gives the weight of a tonne a metre.
    pub fn force_scale(self, metres: f32) -> Self {
        Self { force_scale: metres, ..self }
    }

    /// The ray through a pixel of its own projection, counted from the top left. None until it has an eye.
    pub fn ray(&self, pixel: impl Into<Vec2>) -> Option<Ray> {
        let ((eye, target), size) = (self.eye_and_target?, glam::uvec2(self.size.0, self.size.1).as_vec2());
        let slope = (2.0 * pixel.into() - size) / size.y * (0.5 * FIELD_OF_VIEW).tan();
        if self.is_flat {
            let across = (slope * Vec2::new(1.0, -1.0)).as_dvec2() * eye.distance(target);
            return Some(Ray::new(
                (target.truncate() + across).extend(eye.distance(target)),
                Vec3::NEG_Z,
                f32::INFINITY,
            ));
        }
        let direction =
            turned((eye - target).as_vec3()).transpose().transform_vector3(Vec3::new(slope.x, -slope.y, -1.0));
        Some(Ray::new(eye, direction.normalize(), f32::INFINITY))
    }

    fn aspect(&self) -> f32 {
        self.size.0.max(1) as f32 / self.size.1.max(1) as f32
    }

    pub(super) fn checked_size(&self, most: u32) -> Result<(u32, u32)> {
        Ok((check::within("width", self.size.0, 1..=most)?, check::within("height", self.size.1, 1..=most)?))
    }

    pub(super) fn camera(&self, model: &Model, alpha: f32) -> Result<Camera> {
        let (eye, target) = match self.eye_and_target {
            Some((eye, target)) => (model.cells.check("eye", eye)?, model.cells.check("target", target)?),
            None => framing(model, self.aspect()),
        };
        let eye = (eye - target).as_vec3();
        let distance = eye.length();
        if distance < 1e-6 {
            return Err(check::invalid("eye", target.to_array(), "away from the target"));
        }
        let half = distance * (0.5 * FIELD_OF_VIEW).tan() * Vec2::new(self.aspect(), 1.0);
        let (eye, lens, layers) = match model.config.planar {
            // Chains are seen only as lines.
            true => (
                Vec3::Z * distance,
                projection::orthographic(-half.x, half.x, -half.y, half.y, 1e3 * distance, -1e3 * distance),
                self.layers | Layers::SHAPES,
            ),
            false => (
                eye,
                projection::perspective_infinite_reverse(FIELD_OF_VIEW, self.aspect(), 0.01 * distance),
                self.layers,
            ),
        };
        let own = lens * turned(eye);
        let to_screen = self.projection.map_or(own, |given| (given * DMat4::from_translation(target)).as_mat4());
        if !to_screen.is_finite() {
            return Err(check::invalid("projection", self.projection, "finite"));
        }
        let (sun, reach, tick) = (
            if model.config.planar { Vec3::new(-0.2, 0.5, 0.8) } else { Vec3::new(-0.45, 0.8, 0.4) }.normalize(),
            0.8 * distance,
            model.next_params(),
        );
        let sun_lens = projection::orthographic(-reach, reach, -reach, reach, 0.0, 6.0 * reach);
        Ok(Camera {
            to_screen: to_screen.to_cols_array(),
            to_sun: (sun_lens * turned(sun * 3.0 * reach)).to_cols_array(),
            origin: Viewpoint::at(model.cells, target)?,
            sun,
            tile: (distance / 16.0).log2().round().exp2().min(0.5 * model.cells.size()),
            eye,
            haze_distance: 6.0 * distance,
            sky: SKY,
            shadow_texel: 2.0 * reach / SHADOW_SIZE as f32,
            layers: layers.0,
            world: model.check_world(self.world)?,
            worlds: model.config.worlds,
            tint: self.tint as u32,
            cuts_walls: u32::from(self.cuts_walls && !model.config.planar),
            force_scale: check::not_negative("force_scale", self.force_scale)?,
            dt: tick.dt,
            substep: tick.substep,
            slop: tick.slop,
            lag: (1.0 - alpha) * tick.dt,
            tick: (model.next_tick - 1) as u32,
        })
    }
}

/// An eye and a target that show the dynamic shapes, or all if there are none, but for a few strays.
fn framing(model: &Model, aspect: f32) -> (DVec3, DVec3) {
    let is_dynamic = |body: u32| {
        model.bodies[body].body_type == BodyType::Dynamic && model.mirror_status_of(body) == MirrorStatus::Current
    };
    let has_dynamic = model.shapes.iter().any(|(_, record)| is_dynamic(record.body));
    let (mut lowers, mut uppers) = (Vec::new(), Vec::new());
    for (_, record) in model.shapes.iter().filter(|(_, record)| is_dynamic(record.body) == has_dynamic) {
        let (shape, cooked) = (&record.shape, model.cooked_of(&record.shape));
        let (center, extent) = model.box_of(shape);
        let center = model.mirror.bodies[record.body as usize].pose.transform_point(center);
        lowers.push(center - f64::from(extent.length() + cooked.radius));
        uppers.push(center + f64::from(extent.length() + cooked.radius));
    }
    let (lower, upper) =
        (quantile(&mut lowers, 0.01).unwrap_or(-DVec3::ONE), quantile(&mut uppers, 0.99).unwrap_or(DVec3::ONE));
    let (lower, upper) = if model.config.planar { (lower.with_z(0.0), upper.with_z(0.0)) } else { (lower, upper) };
    let distance = 0.45 * lower.distance(upper) / f64::from((0.5 * FIELD_OF_VIEW).tan() * aspect.min(1.0));
    let target = lower.midpoint(upper);
    (target + DVec3::new(0.5, 0.55, 0.8).normalize() * distance, target)
}

fn quantile(points: &mut [DVec3], fraction: f64) -> Option<DVec3> {
    let index = (points.len().checked_sub(1)? as f64 * fraction).round() as usize;
    Some([0, 1, 2].map(|axis| points.select_nth_unstable_by(index, |a, b| a[axis].total_cmp(&b[axis])).1[axis]).into())
}
