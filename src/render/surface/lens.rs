//! The rays of a camera, and the water fields that it sees.

use std::f64::consts::TAU;

use glam::{DMat4, DVec3, DVec4, Mat4};

use crate::base::check;
use crate::base::error::Result;
use crate::model::Model;
use crate::schema::{Camera, Lake, Lens};

/// The time that moves the ripples starts again after this many seconds, so that it keeps its precision.
const RIPPLE_PERIOD: f64 = 600.0;

/// Works the rays out from the matrix alone, so they hold for any projection, parallel or reversed.
pub fn lens(camera: &Camera, model: &Model, size: (u32, u32), time: f64, lakes: u32) -> Result<Lens> {
    let from_screen = Mat4::from_cols_array(&camera.to_screen).as_dmat4().inverse();
    let point = |x: f64, y: f64, z: f64| from_screen.project_point3(DVec3::new(x, y, z));
    let eye = camera.eye.as_dvec3();
    let middle = point(0.0, 0.0, 0.5);
    let normal = (point(1.0, 0.0, 0.5) - middle).cross(point(0.0, 1.0, 0.5) - middle).normalize();
    let forward = normal * normal.dot(-eye).signum();

    let [right, top, center] = [(1.0, 0.0), (0.0, 1.0), (0.0, 0.0)].map(|(x, y)| {
        let on_ray = point(x, y, 0.5);
        let along = point(x, y, 0.25) - on_ray;
        let step = along / along.dot(forward);
        [on_ray - step * (on_ray - eye).dot(forward), step]
    });
    let [ray_origins, ray_steps] = [0, 1].map(|part| {
        let [x, y, z] = [right[part] - center[part], top[part] - center[part], center[part]].map(|v| v.extend(0.0));
        DMat4::from_cols(x, y, z, DVec4::ZERO).as_mat4()
    });
    if !ray_origins.is_finite() || !ray_steps.is_finite() {
        return Err(check::invalid("projection", camera.to_screen, "invertible"));
    }
    Ok(Lens {
        from_screen: from_screen.as_mat4().to_cols_array(),
        ray_origins: ray_origins.to_cols_array(),
        ray_steps: ray_steps.to_cols_array(),
        forward: forward.as_vec3(),
        length_unit: model.config().length_unit,
        size: [size.0 as f32, size.1 as f32],
        time: time.rem_euclid(RIPPLE_PERIOD) as f32,
        lakes,
    })
}

/// The water fields of one world of a batch, counted from `origin`.
pub fn lakes(model: &Model, world: u32, origin: DVec3, time: f64) -> Vec<Lake> {
    let mut lakes = Vec::new();
    for (_, water) in model.fields().waters().iter().filter(|&(&slot, _)| model.world_of(slot) == world) {
        lakes.push(Lake {
            rotation: water.rotation().as_quat().to_array(),
            center: (water.pose.position - origin).as_vec3(),
            highest_crest: water.highest_crest(),
            extent: 0.5 * water.size,
            amplitudes: water.of_waves(|wave| wave.amplitude()),
            along_x: water.of_waves(|wave| wave.wave_vector().x as f32),
            along_z: water.of_waves(|wave| wave.wave_vector().y as f32),
            angles: water.of_waves(|wave| wave.angle_at(water.across(origin), time).rem_euclid(TAU) as f32),
            ..Lake::default()
        });
    }
    lakes
}
