//! Where a picture is taken from.

use glam::camera::rh::{proj::directx as projection, view::look_at_mat4};
use glam::{DVec3, IVec3, Vec3};

use crate::layout::shared_structs;
use crate::model::{Model, Sight};
use crate::{BodyType, Result, check};

const FIELD_OF_VIEW: f32 = 0.6;
pub const SHADOW_SIZE: u32 = 2048;
pub const SKY: [f32; 4] = [0.62, 0.72, 0.84, 1.0];

/// The camera and size of a [`Picture`](crate::Picture). The y axis is up. The default is 1280 by 720,
/// from above and to one side, with the dynamic bodies in view and any static wall in front of them cut away.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct View {
    size: (u32, u32),
    eye_and_target: Option<(DVec3, DVec3)>,
}

impl Default for View {
    fn default() -> Self {
        Self { size: (1280, 720), eye_and_target: None }
    }
}

shared_structs! { CAMERA_LAYOUTS:
    /// Positions are relative to the target, which is at `cell` and `offset`.
    struct Camera {
        to_screen: [f32; 16],
        to_sun: [f32; 16],
        cell: IVec3,
        cell_size: f32,
        offset: Vec3,
        /// The width of a shadow texel in metres.
        shadow_texel: f32,
        sun: Vec3,
        /// The width of the tiles on static shapes.
        tile: f32,
        eye: Vec3,
        haze_distance: f32,
        sky: [f32; 4],
    }
}

impl View {
    /// The size in pixels.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: (width, height), ..self }
    }

    /// Looks from `eye` at `target`.
    pub fn looking(self, eye: impl Into<DVec3>, target: impl Into<DVec3>) -> Self {
        Self { eye_and_target: Some((eye.into(), target.into())), ..self }
    }

    pub(super) fn checked_size(&self, most: u32) -> Result<(u32, u32)> {
        Ok((check::within("width", self.size.0, 1..=most)?, check::within("height", self.size.1, 1..=most)?))
    }

    /// Whether the default view leaves a shape out: a static slab that rises above the target, with the
    /// eye on one side of its plane and the target on the other.
    pub(super) fn cuts_away(&self, camera: &Camera, model: &Model, slot: u32) -> bool {
        let record = &model.shapes[slot];
        let (shape, form) = (&record.shape, model.form_of(&record.shape));
        let pose = model.mirror.bodies[record.body as usize].pose;
        let center = pose.transform_point(model.box_of(shape).0);
        let center = (center - model.cells.join(camera.cell, camera.offset)).as_vec3();
        let rotation = pose.rotation * shape.rotation * form.rotation;
        let half = form.extent + form.radius;
        let thinnest = half.min_position();
        let is_wall = 3.0 * half[thinnest] < half[(thinnest + 1) % 3].min(half[(thinnest + 2) % 3]);
        let normal = rotation * Vec3::AXES[thinnest];
        let is_between = center.dot(normal) * (center - camera.eye).dot(normal) < 0.0;
        let is_tall = center.y + (glam::Mat3::from_quat(rotation).abs() * half).y > 0.0;
        let is_static = model.bodies[record.body].body_type == BodyType::Static;
        self.eye_and_target.is_none() && is_static && form.level.is_none() && is_wall && is_between && is_tall
    }

    pub(super) fn camera(&self, model: &Model) -> Result<Camera> {
        let aspect = self.size.0 as f32 / self.size.1 as f32;
        let (eye, target) = match self.eye_and_target {
            Some((eye, target)) => (model.cells.check("eye", eye)?, model.cells.check("target", target)?),
            None => framing(model, aspect),
        };
        let eye = (eye - target).as_vec3();
        let distance = eye.length();
        if distance < 1e-6 {
            return Err(check::invalid("eye", target.to_array(), "away from the target"));
        }
        let up = if eye.normalize().y.abs() > 0.999 { Vec3::NEG_Z } else { Vec3::Y };
        let lens = projection::perspective_infinite_reverse(FIELD_OF_VIEW, aspect, 0.01 * distance);
        let (sun, reach) = (Vec3::new(-0.45, 0.8, 0.4).normalize(), 0.8 * distance);
        let sun_lens = projection::orthographic(-reach, reach, -reach, reach, 0.0, 6.0 * reach);
        let (cell, offset) = model.cells.split(target);
        Ok(Camera {
            to_screen: (lens * look_at_mat4(eye, Vec3::ZERO, up)).to_cols_array(),
            to_sun: (sun_lens * look_at_mat4(sun * 3.0 * reach, Vec3::ZERO, Vec3::Y)).to_cols_array(),
            cell,
            cell_size: model.cells.size(),
            offset,
            shadow_texel: 2.0 * reach / SHADOW_SIZE as f32,
            sun,
            tile: (distance / 16.0).log2().round().exp2(),
            eye,
            haze_distance: 6.0 * distance,
            sky: SKY,
        })
    }
}

/// An eye and a target that show the dynamic shapes, or all if there are none, but for a few strays.
fn framing(model: &Model, aspect: f32) -> (DVec3, DVec3) {
    let is_dynamic =
        |body: u32| model.bodies[body].body_type == BodyType::Dynamic && model.sight_of(body) == Sight::Current;
    let has_dynamic = model.shapes.iter().any(|(_, record)| is_dynamic(record.body));
    let (mut lowers, mut uppers) = (Vec::new(), Vec::new());
    for (_, record) in model.shapes.iter().filter(|(_, record)| is_dynamic(record.body) == has_dynamic) {
        let (shape, form) = (&record.shape, model.form_of(&record.shape));
        let (center, extent) = model.box_of(shape);
        let center = model.mirror.bodies[record.body as usize].pose.transform_point(center);
        lowers.push(center - f64::from(extent.length() + form.radius));
        uppers.push(center + f64::from(extent.length() + form.radius));
    }
    let (lower, upper) =
        (quantile(&mut lowers, 0.01).unwrap_or(-DVec3::ONE), quantile(&mut uppers, 0.99).unwrap_or(DVec3::ONE));
    let distance = 0.45 * lower.distance(upper) / f64::from((0.5 * FIELD_OF_VIEW).tan() * aspect.min(1.0));
    let target = lower.midpoint(upper);
    (target + DVec3::new(0.5, 0.55, 0.8).normalize() * distance, target)
}

fn quantile(points: &mut [DVec3], fraction: f64) -> Option<DVec3> {
    let index = (points.len().checked_sub(1)? as f64 * fraction).round() as usize;
    Some([0, 1, 2].map(|axis| points.select_nth_unstable_by(index, |a, b| a[axis].total_cmp(&b[axis])).1[axis]).into())
}
