//! A rope or a chain of capsules.

use glam::{DVec3, Quat, Vec3};

use super::{Assembler, Assembly, End, MAX_PIECES};
use crate::base::check;
use crate::base::error::Result;
use crate::model::{Body, Joint};
use crate::shape::Geometry;
use crate::world::World;

/// A rope or a chain of capsules along a polyline, for [`World::add_rope`].
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Rope {
    points: Vec<DVec3>,
    radius: f32,
    link_length: f32,
    density: f32,
    ends: [End; 2],
    max_twist: Option<f32>,
    break_force: Option<f32>,
}

impl Rope {
    /// A rope with a radius of 5 cm, links of about 40 cm and a density of 1,000 kg/m³, which is pinned at its start
    /// alone.
    pub fn new(points: impl IntoIterator<Item = impl Into<DVec3>>) -> Self {
        let points = points.into_iter().map(Into::into).collect();
        let ends = [End::Pinned, End::Free];
        Self { points, radius: 0.05, link_length: 0.4, density: 1000.0, ends, max_twist: None, break_force: None }
    }

    /// Sets its radius.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets the length of a link. Each segment of the polyline is cut into equal links of about this length.
    pub fn link_length(self, link_length: f32) -> Self {
        Self { link_length, ..self }
    }

    /// Sets its density.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Sets what holds its start and its end.
    pub fn ends(self, start: End, end: End) -> Self {
        Self { ends: [start, end], ..self }
    }

    /// Makes it a chain, in which each link can twist against the next by at most this angle.
    pub fn max_twist(self, angle: f32) -> Self {
        Self { max_twist: Some(angle), ..self }
    }

    /// Sets the force at which any of its joints breaks.
    pub fn break_force(self, newtons: f32) -> Self {
        Self { break_force: Some(newtons), ..self }
    }

    /// The ends of each segment of the polyline that has a length, and its number of links.
    fn segments(&self) -> Result<Vec<([DVec3; 2], u32)>> {
        let link = f64::from(check::size("link_length", self.link_length)?);
        let mut segments = Vec::new();
        for &[from, to] in self.points.array_windows() {
            if from != to {
                let links = (from.distance(to) / link).round() as u32;
                segments.push(([from, to], links.max(1)));
            }
        }
        if segments.is_empty() {
            return Err(check::invalid("the rope's points", &self.points, "at least two that differ"));
        }
        let links = segments.iter().fold(0_u32, |sum, &(_, links)| sum.saturating_add(links));
        check::within("the number of links", links, 1..=MAX_PIECES)?;
        Ok(segments)
    }
}

impl World {
    /// Adds a rope as a group. Its bodies and joints run from its start to its end.
    pub fn add_rope(&mut self, name: &str, rope: &Rope) -> Result<Assembly> {
        self.assemble_rope(Some(name), rope)
    }

    /// Does as [`add_rope`](Self::add_rope) [without a name](Assembly#without-a-name), so that nothing is left
    /// of the rope once its bodies are gone.
    pub fn add_unnamed_rope(&mut self, rope: &Rope) -> Result<Assembly> {
        self.assemble_rope(None, rope)
    }

    pub(crate) fn assemble_rope(&mut self, name: Option<&str>, rope: &Rope) -> Result<Assembly> {
        for &point in &rope.points {
            self.model.cells().check("a rope's point", point)?;
        }
        let segments = rope.segments()?;
        for end in rope.ends {
            end.check(self)?;
        }
        Assembler::build(self, name, |assembler| {
            // Each gap between links has a position, and the direction of the rope there.
            let ([_, first_corner], _) = segments[0];
            let mut gaps = vec![(rope.points[0], (first_corner - rope.points[0]).as_vec3())];
            for &([from, to], links) in &segments {
                let along = ((to - from) / f64::from(links)).as_vec3();
                let end = Vec3::Y * (0.5 * along.length() - rope.radius).max(0.0);
                let link = assembler.shape(Geometry::capsule(-end, end, rope.radius))?.density(rope.density);
                let at = |place: f64| from.lerp(to, place / f64::from(links));
                for index in (0..links).map(f64::from) {
                    // Without damping, nothing would stop a link from spinning about its own axis.
                    let body = Body::dynamic().angular_damping(0.5).gyroscopic(false).with(link);
                    assembler
                        .add(body.at(at(index + 0.5)).rotation(Quat::from_rotation_arc(Vec3::Y, along.normalize())))?;
                    gaps.push((at(index + 1.0), along));
                }
            }
            assembler.chain(rope.ends, |a, b, gap| {
                let (anchor, direction) = gaps[gap];
                let joint = Joint::spherical(a, b, anchor).axis(direction);
                let joint = rope.max_twist.map_or(joint, |angle| joint.limits(-angle, angle));
                rope.break_force.map_or(joint, |force| joint.break_force(force))
            })
        })
    }
}
