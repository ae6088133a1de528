//! The camera's mathematics: the matrices of the eye and the sun, and where the default camera stands.
//!
//! The shaders work in `f32`, with positions counted from the point that the camera looks at. So a scene that is far
//! from the world's origin is drawn as precisely as one that is near it.

use glam::camera::rh::{proj::directx as projection, view::look_at_mat4};
use glam::{DMat4, DVec3, Mat4, Vec2, Vec3};

use super::View;
use super::shadows::SHADOW_SIZE;
use crate::base::check;
use crate::base::error::Result;
use crate::model::{BodyType, MirrorStatus, Model};
use crate::schema::{Camera, LayerFlags, Viewpoint};

/// The vertical field of view, in radians.
const FIELD_OF_VIEW: f32 = 0.6;
/// The directions from the target to the sun, in a 3D world and in a planar one, and to the default eye.
const TO_SUN: Vec3 = Vec3::new(-0.45, 0.8, 0.4);
const TO_PLANAR_SUN: Vec3 = Vec3::new(-0.2, 0.5, 0.8);
const TO_DEFAULT_EYE: DVec3 = DVec3::new(0.5, 0.55, 0.8);

// These lengths are multiples of the distance from the eye to the target, so a scene looks the same at any scale.
const NEAR_PLANE: f32 = 0.01;
const PLANAR_HALF_DEPTH: f32 = 1e3;
const SHADOW_RADIUS: f32 = 0.8;
const HAZE_DISTANCE: f32 = 6.0;
/// The rough width of a square of the checker pattern on static shapes.
const TILE_WIDTH: f32 = 1.0 / 16.0;

/// The default camera leaves out this share of the shapes at each end of each axis, so that a few strays do not make
/// the rest tiny.
const STRAYS: f64 = 0.01;
/// Half the default view's extent, as a share of the diagonal of the box that it frames.
const FRAMED_RADIUS: f64 = 0.45;

/// Half the height of the view, at a distance of one.
pub fn half_height() -> f32 {
    (0.5 * FIELD_OF_VIEW).tan()
}

/// The view matrix of an eye that looks at the origin. The y axis is up, unless the eye looks along it.
pub fn look_from(eye: Vec3) -> Mat4 {
    let up = if eye.normalize().y.abs() > 0.999 { Vec3::NEG_Z } else { Vec3::Y };
    look_at_mat4(eye, Vec3::ZERO, up)
}

/// The uniform for a frame that is `alpha` of the way through the last recorded tick.
pub fn uniform(view: &View, model: &Model, alpha: f32) -> Result<Camera> {
    let is_planar = model.config().planar;
    let (eye, target) = match view.eye_and_target() {
        Some((eye, target)) => (model.cells().check("eye", eye)?, model.cells().check("target", target)?),
        None => default_eye_and_target(model, view.aspect()),
    };
    let to_eye = (eye - target).as_vec3();
    let distance = to_eye.length();
    if distance < 1e-6 {
        return Err(check::invalid("eye", target.to_array(), "away from the target"));
    }
    let to_eye = if is_planar { Vec3::Z * distance } else { to_eye };
    let to_screen = match view.projection {
        Some(world_to_clip) => (world_to_clip * DMat4::from_translation(target)).as_mat4(),
        None => default_projection(is_planar, distance, view.aspect()) * look_from(to_eye),
    };
    if !to_screen.is_finite() {
        return Err(check::invalid("projection", view.projection, "finite"));
    }

    let sun = if is_planar { TO_PLANAR_SUN } else { TO_SUN }.normalize();
    let shadow_radius = SHADOW_RADIUS * distance;
    // A power of two that divides a cell keeps the tiles in place when the target crosses into another cell. The
    // pattern repeats every two tiles, so a tile is at most half a cell.
    let tile = (TILE_WIDTH * distance).log2().round().exp2().min(0.5 * model.cells().size());
    let params = model.next_params();
    Ok(Camera {
        to_screen: to_screen.to_cols_array(),
        to_sun: sun_projection(sun, shadow_radius).to_cols_array(),
        origin: Viewpoint::at(model.cells(), target)?,
        sun,
        tile,
        eye: to_eye,
        haze_distance: HAZE_DISTANCE * distance,
        sky: [View::SKY.r, View::SKY.g, View::SKY.b, View::SKY.a].map(|channel| channel as f32),
        shadow_texel: 2.0 * shadow_radius / SHADOW_SIZE as f32,
        layers: LayerFlags::from_bits_retain(view.layers_in(model).0),
        world: model.check_world(view.shown_world())?,
        worlds: model.config().worlds,
        tint: view.shown_tint().kind().into(),
        cuts_walls: u32::from(view.cuts_walls && !is_planar),
        force_scale: check::not_negative("force_scale", view.force_scale)?,
        dt: params.dt,
        substep: params.substep,
        slop: params.slop,
        lag: (1.0 - alpha) * params.dt,
        tick: (model.next_tick() - 1) as u32,
    })
}

/// The projection is orthographic in a planar world, and shows as much at the target as the perspective one would. Both
/// reverse depth, which keeps the perspective one precise out to the horizon.
fn default_projection(is_planar: bool, distance: f32, aspect: f32) -> Mat4 {
    if is_planar {
        let half_size = distance * half_height() * Vec2::new(aspect, 1.0);
        let half_depth = PLANAR_HALF_DEPTH * distance;
        projection::orthographic(-half_size.x, half_size.x, -half_size.y, half_size.y, half_depth, -half_depth)
    } else {
        projection::perspective_infinite_reverse(FIELD_OF_VIEW, aspect, NEAR_PLANE * distance)
    }
}

/// The shadow map covers a box about the target: `radius` to each side, and three times that along the light.
fn sun_projection(sun: Vec3, radius: f32) -> Mat4 {
    projection::orthographic(-radius, radius, -radius, radius, 0.0, 6.0 * radius) * look_from(sun * 3.0 * radius)
}

/// An eye and a target that show the mirrored dynamic shapes, or all shapes if there are none of those.
pub fn default_eye_and_target(model: &Model, aspect: f32) -> (DVec3, DVec3) {
    let is_dynamic = |body: u32| {
        model.bodies()[body].body_type == BodyType::Dynamic && model.mirror().status(body) == MirrorStatus::Current
    };
    let has_dynamic = model.shapes().iter().any(|(_, record)| is_dynamic(record.body));
    let mut lowers = Vec::new();
    let mut uppers = Vec::new();
    for (_, record) in model.shapes().iter() {
        if has_dynamic && !is_dynamic(record.body) {
            continue;
        }
        let (local_center, extent) = model.box_of(&record.shape);
        let center = model.mirrored(record.body).pose.transform_point(local_center);
        let radius = f64::from(extent.length() + model.cooked_of(&record.shape).radius);
        lowers.push(center - radius);
        uppers.push(center + radius);
    }
    let mut lower = quantile(&mut lowers, STRAYS).unwrap_or(-DVec3::ONE);
    let mut upper = quantile(&mut uppers, 1.0 - STRAYS).unwrap_or(DVec3::ONE);
    if model.config().planar {
        lower.z = 0.0;
        upper.z = 0.0;
    }
    let distance = FRAMED_RADIUS * lower.distance(upper) / f64::from(half_height() * aspect.min(1.0));
    let target = lower.midpoint(upper);
    (target + TO_DEFAULT_EYE.normalize() * distance, target)
}

/// On each axis, the coordinate that `fraction` of the points lie below. It is `None` if there are no points.
fn quantile(points: &mut [DVec3], fraction: f64) -> Option<DVec3> {
    let last = points.len().checked_sub(1)?;
    let index = (last as f64 * fraction).round() as usize;
    let mut result = DVec3::ZERO;
    for axis in 0..3 {
        let (_, point, _) = points.select_nth_unstable_by(index, |a, b| a[axis].total_cmp(&b[axis]));
        result[axis] = point[axis];
    }
    Some(result)
}
