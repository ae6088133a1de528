//! A bridge of hinged planks.

use glam::{DVec3, Mat3, Quat, Vec3};

use super::{Assembler, Assembly, End, MAX_PIECES};
use crate::base::check;
use crate::base::error::Result;
use crate::model::{Body, Joint};
use crate::shape::Geometry;
use crate::world::World;

/// The linear damping of a plank, in 1/s, which lets a bridge stop swinging.
const PLANK_DAMPING: f32 = 0.3;

/// Hinged planks that hang between two points, for [`World::add_bridge`]. The y axis is up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Bridge {
    from: DVec3,
    to: DVec3,
    planks: u32,
    width: f32,
    thickness: f32,
    sag: f32,
    density: f32,
    ends: [End; 2],
    break_force: Option<f32>,
}

impl Bridge {
    /// A bridge that is 2 m wide and 10 cm thick, has a density of 600 kg/m³, sags by a twentieth of its span, and is
    /// pinned at both ends.
    pub fn new(from: impl Into<DVec3>, to: impl Into<DVec3>, planks: u32) -> Self {
        let from = from.into();
        let to = to.into();
        let ends = [End::Pinned; 2];
        let sag = 0.05 * from.distance(to) as f32;
        Self { from, to, planks, width: 2.0, thickness: 0.1, sag, density: 600.0, ends, break_force: None }
    }

    /// Sets its width.
    pub fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// Sets its planks' thickness.
    pub fn thickness(self, thickness: f32) -> Self {
        Self { thickness, ..self }
    }

    /// Sets how far its middle hangs under the line between its ends. The less it sags, the harder it pulls on them.
    pub fn sag(self, sag: f32) -> Self {
        Self { sag, ..self }
    }

    /// Sets its planks' density.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Sets what holds its start and its end.
    pub fn ends(self, start: End, end: End) -> Self {
        Self { ends: [start, end], ..self }
    }

    /// Sets the force at which any of its hinges breaks.
    pub fn break_force(self, newtons: f32) -> Self {
        Self { break_force: Some(newtons), ..self }
    }

    /// The position of the hinge in a gap between planks. The hinges lie on a parabola.
    fn hinge(&self, gap: usize) -> DVec3 {
        let along = gap as f64 / f64::from(self.planks);
        self.from.lerp(self.to, along) - DVec3::Y * (4.0 * along * (1.0 - along) * f64::from(self.sag))
    }
}

impl World {
    /// Adds a bridge as a group. Its planks and hinges run from its start to its end.
    pub fn add_bridge(&mut self, name: &str, bridge: &Bridge) -> Result<Assembly> {
        self.assemble_bridge(Some(name), bridge)
    }

    /// Does as [`add_bridge`](Self::add_bridge) [without a name](Assembly#without-a-name), so that nothing is left
    /// of the bridge once its bodies are gone.
    pub fn add_unnamed_bridge(&mut self, bridge: &Bridge) -> Result<Assembly> {
        self.assemble_bridge(None, bridge)
    }

    pub(crate) fn assemble_bridge(&mut self, name: Option<&str>, bridge: &Bridge) -> Result<Assembly> {
        check::within("planks", bridge.planks, 1..=MAX_PIECES)?;
        check::not_negative("sag", bridge.sag)?;
        let across =
            check::direction("the bridge's span over the ground", (bridge.to - bridge.from).as_vec3().with_y(0.0))?
                .cross(Vec3::Y);
        for end in bridge.ends {
            end.check(self)?;
        }
        Assembler::build(self, name, |assembler| {
            for index in 0..bridge.planks as usize {
                let from = bridge.hinge(index);
                let to = bridge.hinge(index + 1);
                let (along, length) = (to - from).as_vec3().normalize_and_length();
                let plank = assembler
                    .shape(Geometry::cuboid([length, bridge.thickness, bridge.width]))?
                    .density(bridge.density);
                let rotation = Quat::from_mat3(&Mat3::from_cols(along, across.cross(along), across));
                assembler.add(
                    Body::dynamic().at(from.midpoint(to)).rotation(rotation).linear_damping(PLANK_DAMPING).with(plank),
                )?;
            }
            assembler.chain(bridge.ends, |a, b, gap| {
                let hinge = Joint::revolute(a, b, bridge.hinge(gap), across);
                bridge.break_force.map_or(hinge, |force| hinge.break_force(force))
            })
        })
    }
}
