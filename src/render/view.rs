//! Where a world is seen from, and what is shown of it.

use glam::{DMat4, DVec3, Vec2, Vec3};

use super::{Layers, Tint, camera};
use crate::model::Model;
use crate::query::Ray;
use crate::world::World;

/// A camera, and what it shows. The y axis is up. The default is 1280 by 720, from above and to one side, with the
/// dynamic bodies in view and any static wall in front of them cut away. A planar world is seen from the front, in
/// parallel projection and with outlines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct View {
    size: (u32, u32),
    /// It is `None` while the camera follows the bodies.
    eye_and_target: Option<(DVec3, DVec3)>,
    /// Whether static walls between the eye and the target are left out.
    pub(super) cuts_walls: bool,
    pub(super) projection: Option<DMat4>,
    layers: Layers,
    tint: Tint,
    pub(super) force_scale: f32,
    world: u32,
    /// Whether it was framed in a planar world.
    is_planar: bool,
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
            is_planar: false,
        }
    }
}

impl View {
    /// The linear colour that distant solids fade into. Clear your pass to it, and the ground meets the horizon
    /// without a seam.
    pub const SKY: wgpu::Color = wgpu::Color { r: 0.62, g: 0.72, b: 0.84, a: 1.0 };

    /// Sets the size in pixels.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: (width, height), ..self }
    }

    /// The width and the height in pixels.
    pub fn pixels(&self) -> (u32, u32) {
        self.size
    }

    /// Looks from `eye` at `target`, and cuts nothing away. Shadows are drawn only about as far from the target as the
    /// eye is.
    pub fn looking(self, eye: impl Into<DVec3>, target: impl Into<DVec3>) -> Self {
        Self { eye_and_target: Some((eye.into(), target.into())), cuts_walls: false, ..self }
    }

    /// Moves the camera, and changes nothing else. Unlike [`looking`](Self::looking), it lets a default camera go on
    /// cutting walls away.
    pub fn moved_to(self, eye: impl Into<DVec3>, target: impl Into<DVec3>) -> Self {
        Self { eye_and_target: Some((eye.into(), target.into())), ..self }
    }

    /// Where the camera stands, and the point that it looks at. It is `None` for a default camera, until that has been
    /// [framed](Self::framing).
    pub fn eye_and_target(&self) -> Option<(DVec3, DVec3)> {
        self.eye_and_target
    }

    /// Fixes the default camera where the bodies now are. Otherwise it follows them, which costs the host a pass over
    /// them in each frame.
    pub fn framing(self, world: &World) -> Self {
        let (eye, target) =
            self.eye_and_target.unwrap_or_else(|| camera::default_eye_and_target(world.model(), self.aspect()));
        Self { is_planar: world.config().planar, ..self.moved_to(eye, target) }
    }

    /// Sets your own matrix from world space to clip space. Give [`looking`](Self::looking) the same camera's eye and
    /// target.
    pub fn projection(self, world_to_clip: DMat4) -> Self {
        Self { projection: Some(world_to_clip), ..self }
    }

    /// Sets what is drawn.
    pub fn layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// The layers that are drawn.
    pub fn shown_layers(&self) -> Layers {
        self.layers
    }

    /// Sets what the colours of bodies tell.
    pub fn tint(self, tint: Tint) -> Self {
        Self { tint, ..self }
    }

    /// What the colours of bodies tell.
    pub fn shown_tint(&self) -> Tint {
        self.tint
    }

    /// Sets which world of a batch is shown. The default is the first.
    pub fn in_world(self, world: u32) -> Self {
        Self { world, ..self }
    }

    /// The world of a batch that is shown.
    pub fn shown_world(&self) -> u32 {
        self.world
    }

    /// Sets the length that a newton is drawn with. The default of 0.0001 draws the weight of a tonne a metre long.
    pub fn force_scale(self, metres: f32) -> Self {
        Self { force_scale: metres, ..self }
    }

    /// The ray through a pixel of the view's own projection, counted from the top left. It is `None` until the view
    /// has an eye.
    pub fn ray(&self, pixel: impl Into<Vec2>) -> Option<Ray> {
        let (eye, target) = self.eye_and_target?;
        let size = Vec2::new(self.size.0 as f32, self.size.1 as f32);
        // This is the pixel's place on a plane at a distance of one from the eye, with y up.
        let on_plane = (2.0 * pixel.into() - size) / size.y * camera::half_height() * Vec2::new(1.0, -1.0);
        if self.is_planar {
            let distance = eye.distance(target);
            let origin = (target.truncate() + on_plane.as_dvec2() * distance).extend(distance);
            return Some(Ray::new(origin, Vec3::NEG_Z, f32::INFINITY));
        }
        let eye_to_world = camera::look_from((eye - target).as_vec3()).transpose();
        let direction = eye_to_world.transform_vector3(on_plane.extend(-1.0));
        Some(Ray::new(eye, direction.normalize(), f32::INFINITY))
    }

    pub(super) fn aspect(&self) -> f32 {
        self.size.0.max(1) as f32 / self.size.1.max(1) as f32
    }

    /// The layers that are drawn of a world. A planar one always gets outlines, since its chains show only as lines.
    pub(super) fn layers_in(&self, model: &Model) -> Layers {
        if model.config().planar { self.layers | Layers::SHAPES } else { self.layers }
    }
}
