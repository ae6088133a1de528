//! The volumes that draw lists are culled against.

use glam::{DMat4, DVec3, DVec4, Vec4Swizzles};

use crate::base::check;
use crate::base::error::Result;
use crate::model::Model;
use crate::schema::{CullingPlanes, NONE};

/// What a camera or a light can see: the space inside up to six planes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Frustum {
    planes: [DVec4; 6],
    world: Option<u32>,
}

impl Frustum {
    /// Culls nothing.
    pub const EVERYTHING: Self = Self { planes: [DVec4::ZERO; 6], world: None };

    /// The view of a matrix from world space to wgpu's clip space. The projection can be perspective or orthographic,
    /// and its depth can be reversed or infinite.
    pub fn new(world_to_clip: DMat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| world_to_clip.row(row));
        Self::from_planes([w + x, w - x, w + y, w - y, z, w - z])
    }

    /// The points `p` in world space at which `plane.xyz · p + plane.w` is not negative for any plane. A plane that is
    /// all zero culls nothing, which suits the near plane of a shadow map.
    pub fn from_planes(planes: [DVec4; 6]) -> Self {
        Self { planes, world: None }
    }

    /// Lists the shapes of only one world of a batch.
    pub fn in_world(self, world: u32) -> Self {
        Self { world: Some(world), ..self }
    }

    /// The planes with unit normals, and with their distances counted from `origin`.
    pub(super) fn on_gpu(self, model: &Model, origin: DVec3) -> Result<CullingPlanes> {
        let world = self.world.map_or(Ok(NONE), |world| model.check_world(world))?;
        let mut record = CullingPlanes { world, ..Default::default() };
        for (plane, stored) in self.planes.iter().zip(&mut record.planes) {
            if !plane.is_finite() {
                return Err(check::invalid("a plane of the frustum", plane.to_array(), "finite"));
            }
            // The far plane of an infinite projection has no normal.
            if let Some(normal) = plane.xyz().try_normalize() {
                let distance = normal.dot(origin) + plane.w / plane.xyz().length();
                let distance = distance.clamp(f32::MIN.into(), f32::MAX.into());
                *stored = normal.extend(distance).as_vec4().to_array();
            }
        }
        Ok(record)
    }
}
