use glam::{DVec3, Vec3};

use crate::base::check;
use crate::base::error::Result;
use crate::base::id::BodyId;
use crate::base::math::Pose;
use crate::shape::Mesh;

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
enum Cut {
    Grid { corner: DVec3, edges: [Vec3; 2], count: [u32; 2] },
    Mesh { mesh: Mesh, pose: Pose },
    Line(Vec<DVec3>),
}

/// Particles that are linked, for [`Matter::fabric`](crate::Matter::fabric). They are numbered from 0, and last as long as their set.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct Fabric {
    cut: Cut,
    pub(crate) keeps_volume: bool,
    pub(crate) mass: f32,
    pub(crate) velocity: Vec3,
    pub(crate) stretch_compliance: f32,
    pub(crate) bend_compliance: f32,
    pub(crate) collides_with_itself: bool,
    /// Each is a particle, and a point of a body unless it is held where it starts.
    pub(crate) pins: Vec<(u32, Option<(BodyId, Vec3)>)>,
}

/// Where a fabric's particles start, and its triangles. A rope has none.
pub struct Pattern {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Fabric {
    fn of(cut: Cut, mass: f32) -> Self {
        Self {
            cut,
            keeps_volume: false,
            mass,
            velocity: Vec3::ZERO,
            stretch_compliance: 0.0,
            bend_compliance: 1.0,
            collides_with_itself: true,
            pins: Vec::new(),
        }
    }

    /// A sheet of cloth from a corner along two edges, with `count` particles along each. The first runs fastest.
    pub fn sheet(corner: impl Into<DVec3>, edges: [Vec3; 2], count: [u32; 2], mass: f32) -> Self {
        Self::of(Cut::Grid { corner: corner.into(), edges, count }, mass)
    }

    /// Cloth with a particle at each of a mesh's vertices, in the order of their first appearance in its list.
    /// Repeated vertices are one particle, and those that no triangle uses are none.
    pub fn cloth(mesh: Mesh, pose: Pose, mass: f32) -> Self {
        Self::of(Cut::Mesh { mesh, pose }, mass)
    }

    /// The same from a closed mesh, which keeps its volume.
    pub fn soft_body(mesh: Mesh, pose: Pose, mass: f32) -> Self {
        Self { keeps_volume: true, stretch_compliance: 1e-3, bend_compliance: 1e-2, ..Self::cloth(mesh, pose, mass) }
    }

    /// A rope with a particle at each point.
    pub fn rope(points: impl IntoIterator<Item = impl Into<DVec3>>, mass: f32) -> Self {
        Self::of(Cut::Line(points.into_iter().map(Into::into).collect()), mass)
    }

    /// That of all its particles as they start.
    pub fn velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// How far a link stretches, in m/N. At 0, which is the default but for a soft body's 0.001, every particle
    /// is also tethered to a pin.
    pub fn stretch_compliance(self, stretch_compliance: f32) -> Self {
        Self { stretch_compliance, ..self }
    }

    /// The same for the links that cross each fold. The default is 1, and for a soft body 0.01.
    pub fn bend_compliance(self, bend_compliance: f32) -> Self {
        Self { bend_compliance, ..self }
    }

    /// Whether its particles meet each other, as they do by default.
    pub fn self_collision(self, collides_with_itself: bool) -> Self {
        Self { collides_with_itself, ..self }
    }

    /// Holds a particle where it starts, until [`move_pin`](crate::ParticlesMut::move_pin) takes it elsewhere.
    pub fn pin(mut self, particle: u32) -> Self {
        self.pins.push((particle, None));
        self
    }

    /// Holds a particle at a point in a body's own frame, for as long as the body lasts.
    pub fn attach(mut self, particle: u32, body: BodyId, point: impl Into<Vec3>) -> Self {
        self.pins.push((particle, Some((body, point.into()))));
        self
    }

    /// It has no more particles than this.
    pub(crate) fn size(&self) -> u64 {
        match &self.cut {
            Cut::Grid { count: [across, along], .. } => u64::from(*across) * u64::from(*along),
            Cut::Mesh { mesh, .. } => mesh.vertices.len() as u64,
            Cut::Line(points) => points.len() as u64,
        }
    }

    pub(crate) fn pattern(&self) -> Result<Pattern> {
        check::within("mass", self.mass, 1e-9..=1e9)?;
        check::local("velocity", self.velocity)?;
        check::not_negative("stretch_compliance", self.stretch_compliance)?;
        check::not_negative("bend_compliance", self.bend_compliance)?;
        match &self.cut {
            &Cut::Grid { corner, edges, count } => grid(corner, edges, count),
            Cut::Mesh { mesh, pose } => welded(mesh, Pose::new(pose.position, check::rotation(pose.rotation)?)),
            Cut::Line(points) => {
                check::within("the count of a rope's points", points.len(), 2..=usize::MAX)?;
                Ok(Pattern { points: points.clone(), triangles: Vec::new() })
            }
        }
    }
}

/// The diagonals alternate, so that it drapes the same both ways.
fn grid(corner: DVec3, [u, v]: [Vec3; 2], [across, along]: [u32; 2]) -> Result<Pattern> {
    check::within("count", across.min(along), 2..=u32::MAX)?;
    check::direction("the cross product of a sheet's edges", u.cross(v))?;
    let part = |index: u32, count: u32| f64::from(index) / f64::from(count - 1);
    let point = |i| corner + u.as_dvec3() * part(i % across, across) + v.as_dvec3() * part(i / across, along);
    let halves = |a: u32| {
        let (b, c, d) = (a + 1, a + across + 1, a + across);
        if (a % across + a / across).is_multiple_of(2) { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
    };
    let cells = (0..across * (along - 1)).filter(|a| a % across < across - 1);
    Ok(Pattern { points: (0..across * along).map(point).collect(), triangles: cells.flat_map(halves).collect() })
}

fn welded(mesh: &Mesh, pose: Pose) -> Result<Pattern> {
    mesh.check()?;
    let (vertices, mut triangles) = mesh.welded();
    let mut first = vec![u32::MAX; vertices.len()];
    for (&old, &new) in mesh.triangles.iter().flatten().zip(triangles.iter().flatten()) {
        first[new as usize] = first[new as usize].min(old);
    }
    let mut order: Vec<_> = (0..vertices.len()).collect();
    order.sort_by_key(|&vertex| first[vertex]);
    order.iter().zip(0..).for_each(|(&vertex, place)| first[vertex] = place);
    triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    check::within("the count of the mesh's triangles that have an area", triangles.len(), 1..=usize::MAX)?;
    Ok(Pattern {
        points: order.iter().map(|&vertex| pose.transform_point(vertices[vertex])).collect(),
        triangles: triangles.iter().map(|corners| corners.map(|vertex| first[vertex as usize])).collect(),
    })
}
