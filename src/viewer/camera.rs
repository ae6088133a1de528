//! The viewer's camera, which circles a target.

use glam::{DQuat, DVec2, DVec3, Vec2};

use crate::{Layers, Ray, Tint, View, World};

/// How far the camera orbits, in radians for each pixel that the pointer moves.
const ORBIT_RATE: f64 = 0.006;
/// The steepest angle of the camera above or below its target, in radians. It stays short of the poles.
const MAX_PITCH: f64 = 1.5;
/// The height of the view at the target, over the camera's distance, for the default field of view of 0.6 rad. Panning
/// by it keeps the scene under the pointer.
const VIEW_HEIGHT: f64 = 0.6;
/// One line of the wheel multiplies the camera's distance by this.
const ZOOM_PER_LINE: f64 = 0.9;
const DISTANCES: std::ops::Range<f64> = 1e-3..1e6;

/// A view that has been framed, and so always has an eye and a target.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    view: View,
    /// Whether the view was framed in a planar world, which is seen from the front.
    is_planar: bool,
}

impl Camera {
    pub fn new(view: View, world: &World) -> Self {
        Self { view: view.framing(world), is_planar: world.config().planar }
    }

    pub fn view(&self) -> View {
        self.view
    }

    pub fn is_planar(&self) -> bool {
        self.is_planar
    }

    pub fn eye_and_target(&self) -> (DVec3, DVec3) {
        self.view.eye_and_target().expect("the view has been framed")
    }

    pub fn ray(&self, pixel: Vec2) -> Ray {
        self.view.ray(pixel).expect("the view has been framed")
    }

    /// Moves a point into the plane of a planar world. In any other world the point stays where it is.
    pub fn flatten(&self, point: DVec3) -> DVec3 {
        if self.is_planar { point.with_z(0.0) } else { point }
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        self.view = self.view.size(width.max(1), height.max(1));
    }

    pub fn set_layers(&mut self, layers: Layers) {
        self.view = self.view.layers(layers);
    }

    pub fn set_tint(&mut self, tint: Tint) {
        self.view = self.view.tint(tint);
    }

    pub fn zoom(&mut self, lines: f32) {
        let (eye, target) = self.eye_and_target();
        let distance = eye.distance(target) * ZOOM_PER_LINE.powf(lines.into());
        if DISTANCES.contains(&distance) {
            self.view = self.view.moved_to(target + (eye - target).normalize() * distance, target);
        }
    }

    /// Moves the target to `focus`, and the eye along with it.
    pub fn follow(&mut self, focus: DVec3) {
        let (eye, target) = self.eye_and_target();
        self.view = self.view.moved_to(eye + focus - target, focus);
    }

    /// Swings the eye about the target, for a move of the pointer in pixels.
    pub fn orbit(&mut self, pixels: DVec2) {
        let (_, target) = self.eye_and_target();
        let (back, right) = self.back_and_right();
        let pitch = back.normalize().y.asin();
        let rise = (pitch + ORBIT_RATE * pixels.y).clamp(-MAX_PITCH, MAX_PITCH) - pitch;
        let rotation = DQuat::from_rotation_y(-ORBIT_RATE * pixels.x) * DQuat::from_axis_angle(right, -rise);
        self.view = self.view.moved_to(target + rotation * back, target);
    }

    /// Slides the eye and the target across the view, for a move of the pointer in pixels.
    pub fn pan(&mut self, pixels: DVec2) {
        let (eye, target) = self.eye_and_target();
        let (back, right) = self.back_and_right();
        let (_, height) = self.view.pixels();
        let step = (back.cross(right) * pixels.y - right * back.length() * pixels.x) * VIEW_HEIGHT / f64::from(height);
        self.view = self.view.moved_to(eye + step, target + step);
    }

    /// The vector from the target to where the scene is seen from, and the unit vector to the right of the view.
    fn back_and_right(&self) -> (DVec3, DVec3) {
        let (eye, target) = self.eye_and_target();
        let back = if self.is_planar { DVec3::Z * eye.distance(target) } else { eye - target };
        (back, DVec3::Y.cross(back).normalize_or(DVec3::X))
    }
}
