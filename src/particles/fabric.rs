//! The definition of cloth, a rope or a soft body, and the points and triangles that it starts with.

use glam::{DVec3, Vec3};

use crate::base::check;
use crate::base::error::Result;
use crate::base::id::BodyId;
use crate::base::math::Pose;
use crate::shape::Mesh;

/// How a fabric's shape was given.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
enum FabricSource {
    Grid { corner: DVec3, edges: [Vec3; 2], count: [u32; 2] },
    Mesh { mesh: Mesh, pose: Pose },
    Line(Vec<DVec3>),
}

/// Particles that are linked into cloth, a rope or a soft body, for [`Matter::fabric`](crate::Matter::fabric).
///
/// The particles are numbered from 0, and last as long as their set. Each constructor takes the `mass` of the whole
/// fabric in kilograms, which the particles share equally.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct Fabric {
    #[serde(rename = "cut")]
    source: FabricSource,
    pub(crate) keeps_volume: bool,
    pub(crate) mass: f32,
    pub(crate) velocity: Vec3,
    pub(crate) stretch_compliance: f32,
    pub(crate) bend_compliance: f32,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) bend_stiffness: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tear_strain: Option<f32>,
    pub(crate) collides_with_itself: bool,
    /// The pinned particles. Each has a body and a point in that body's frame, or `None` to be held where it starts.
    pub(crate) pins: Vec<(u32, Option<(BodyId, Vec3)>)>,
}

fn is_zero(value: &f32) -> bool {
    *value == 0.0
}

/// Where a fabric's particles start, and its triangles. A rope has none.
pub struct RestShape {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Fabric {
    fn with_defaults(source: FabricSource, mass: f32) -> Self {
        Self {
            source,
            keeps_volume: false,
            mass,
            velocity: Vec3::ZERO,
            stretch_compliance: 0.0,
            bend_compliance: 1.0,
            bend_stiffness: 0.0,
            tear_strain: None,
            collides_with_itself: true,
            pins: Vec::new(),
        }
    }

    /// A sheet of cloth from a corner along two edges, with `count` particles along each. The numbers of the
    /// particles count along the first edge first.
    pub fn sheet(corner: impl Into<DVec3>, edges: [Vec3; 2], count: [u32; 2], mass: f32) -> Self {
        Self::with_defaults(FabricSource::Grid { corner: corner.into(), edges, count }, mass)
    }

    /// Cloth with a particle at each of a mesh's vertices, in the order of their first appearance in its list.
    /// Repeated vertices are one particle, and a vertex that no triangle uses gets no particle.
    pub fn cloth(mesh: Mesh, pose: Pose, mass: f32) -> Self {
        Self::with_defaults(FabricSource::Mesh { mesh, pose }, mass)
    }

    /// A closed mesh of [cloth](Self::cloth) that keeps its volume.
    pub fn soft_body(mesh: Mesh, pose: Pose, mass: f32) -> Self {
        Self { keeps_volume: true, stretch_compliance: 1e-3, bend_compliance: 1e-2, ..Self::cloth(mesh, pose, mass) }
    }

    /// A rope with a particle at each point.
    pub fn rope(points: impl IntoIterator<Item = impl Into<DVec3>>, mass: f32) -> Self {
        Self::with_defaults(FabricSource::Line(points.into_iter().map(Into::into).collect()), mass)
    }

    /// The initial velocity of every particle, in m/s.
    pub fn velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// The compliance of each link along an edge, in m/N. The default is 0, or 0.001 for a soft body.
    ///
    /// At 0 each particle is also tethered: it can get no further from its nearest pins than the length of the links
    /// between them. An [attached](Self::attach) particle counts as a pin for this only if none is [pinned](Self::pin).
    pub fn stretch_compliance(self, stretch_compliance: f32) -> Self {
        Self { stretch_compliance, ..self }
    }

    /// The compliance of the links that resist bending, in m/N. Each joins the far corners of two triangles that
    /// share an edge, or skips one particle of a rope. The default is 1, or 0.01 for a soft body.
    pub fn bend_compliance(self, bend_compliance: f32) -> Self {
        Self { bend_compliance, ..self }
    }

    /// The stiffness with which the fabric resists bending by angle. Unlike the links of
    /// [`bend_compliance`](Self::bend_compliance), which act as well, this holds a flat sheet flat. The default is 0.
    ///
    /// For cloth it is the flexural rigidity in N·m, and for a rope in N·m². A sheet of length L and of weight w for
    /// each square metre, clamped along one edge, sags by about wL⁴ / (8 × stiffness). The length of a step bounds how
    /// stiff it can be.
    pub fn bend_stiffness(self, bend_stiffness: f32) -> Self {
        Self { bend_stiffness, ..self }
    }

    /// Lets a link along an edge tear once it is stretched by more than this fraction of its length, with an
    /// [`EventKind::Tear`](crate::EventKind::Tear). The triangles on that edge go with it. By default nothing tears.
    ///
    /// A fabric that can tear has no tethers, so it stretches more under a load. A soft body cannot tear.
    pub fn tear_strain(self, strain: f32) -> Self {
        Self { tear_strain: Some(strain), ..self }
    }

    /// Whether the particles collide with each other, as they do by default.
    pub fn self_collision(self, collides_with_itself: bool) -> Self {
        Self { collides_with_itself, ..self }
    }

    /// Holds a particle where it starts, until [`move_pin`](crate::ParticlesMut::move_pin) takes it elsewhere.
    pub fn pin(mut self, particle: u32) -> Self {
        self.pins.push((particle, None));
        self
    }

    /// Holds a particle at a point in a body's own frame, for as long as the body lasts. The particle is free while
    /// the body is disabled.
    pub fn attach(mut self, particle: u32, body: BodyId, point: impl Into<Vec3>) -> Self {
        self.pins.push((particle, Some((body, point.into()))));
        self
    }

    /// An upper bound on the number of particles, which is cheap to check before any is made.
    pub(crate) fn size(&self) -> u64 {
        match &self.source {
            FabricSource::Grid { count: [across, along], .. } => u64::from(*across) * u64::from(*along),
            FabricSource::Mesh { mesh, .. } => mesh.vertices.len() as u64,
            FabricSource::Line(points) => points.len() as u64,
        }
    }

    /// Checks the definition, and works out its points and triangles.
    pub(crate) fn rest_shape(&self) -> Result<RestShape> {
        check::within("mass", self.mass, 1e-9..=1e9)?;
        check::local("velocity", self.velocity)?;
        check::not_negative("stretch_compliance", self.stretch_compliance)?;
        check::not_negative("bend_compliance", self.bend_compliance)?;
        check::not_negative("bend_stiffness", self.bend_stiffness)?;
        if let Some(strain) = self.tear_strain {
            check::within("tear_strain", strain, 1e-3..=1e3)?;
            if self.keeps_volume {
                return Err(check::invalid(
                    "tear_strain",
                    strain,
                    "left out for a soft body, which has to stay closed",
                ));
            }
        }
        match &self.source {
            &FabricSource::Grid { corner, edges, count } => grid(corner, edges, count),
            FabricSource::Mesh { mesh, pose } => {
                welded(mesh, Pose::new(pose.position, check::rotation(pose.rotation)?))
            }
            FabricSource::Line(points) => {
                check::within("the count of a rope's points", points.len(), 2..=usize::MAX)?;
                Ok(RestShape { points: points.clone(), triangles: Vec::new() })
            }
        }
    }
}

/// A grid of `across` by `along` points. The diagonals alternate, so that the cloth drapes alike in both directions.
fn grid(corner: DVec3, [u, v]: [Vec3; 2], [across, along]: [u32; 2]) -> Result<RestShape> {
    check::within("count", across.min(along), 2..=u32::MAX)?;
    check::direction("the cross product of a sheet's edges", u.cross(v))?;
    let fraction = |index: u32, count: u32| f64::from(index) / f64::from(count - 1);
    let mut points = Vec::new();
    for row in 0..along {
        for column in 0..across {
            points.push(corner + u.as_dvec3() * fraction(column, across) + v.as_dvec3() * fraction(row, along));
        }
    }
    let mut triangles = Vec::new();
    for row in 0..along - 1 {
        for column in 0..across - 1 {
            // These are the corners of one square, in order round it.
            let a = row * across + column;
            let b = a + 1;
            let c = b + across;
            let d = a + across;
            if (row + column).is_multiple_of(2) {
                triangles.extend([[a, b, c], [a, c, d]]);
            } else {
                triangles.extend([[a, b, d], [b, c, d]]);
            }
        }
    }
    Ok(RestShape { points, triangles })
}

/// A mesh with its repeated vertices merged, and numbered in the order of their first appearance in the user's list.
fn welded(mesh: &Mesh, pose: Pose) -> Result<RestShape> {
    mesh.check()?;
    let (vertices, mut triangles) = mesh.welded();
    let mut first_appearance = vec![u32::MAX; vertices.len()];
    for (&original, &welded) in mesh.triangles.iter().flatten().zip(triangles.iter().flatten()) {
        first_appearance[welded as usize] = first_appearance[welded as usize].min(original);
    }
    let mut order: Vec<_> = (0..vertices.len()).collect();
    order.sort_by_key(|&vertex| first_appearance[vertex]);
    let mut particle_of = vec![0; vertices.len()];
    for (particle, &vertex) in order.iter().enumerate() {
        particle_of[vertex] = particle as u32;
    }
    triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    check::within("the count of the mesh's triangles that have an area", triangles.len(), 1..=usize::MAX)?;
    Ok(RestShape {
        points: order.iter().map(|&vertex| pose.transform_point(vertices[vertex])).collect(),
        triangles: triangles.iter().map(|corners| corners.map(|vertex| particle_of[vertex as usize])).collect(),
    })
}
