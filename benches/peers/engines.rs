//! The two engines, with the same gravity, materials and substeps.

use rapier3d::prelude as rapier;
use talus_physics::glam::{Quat, Vec3};
use talus_physics::{Body, BodyId, Geometry, Joint, Mesh, Shape, World, WorldConfig};

use crate::scenes::{Part, Scene, prism};

const SLAB: Vec3 = Vec3::new(600.0, 1.0, 600.0);

pub trait Engine {
    const NAME: &str;
    fn new(scene: &Scene) -> Self;
    fn step(&mut self);
    /// Removes a part's body, and adds a new one.
    fn replace(&mut self, index: usize, part: Part);
    fn positions(&self) -> Vec<Vec3>;
}

/// The place and the turn of the floor, and of each wall.
fn slabs(scene: &Scene) -> impl Iterator<Item = (Vec3, Vec3)> {
    let wall =
        |half: f32, outward: Vec3| ((half + 0.5) * outward, Quat::from_rotation_arc(Vec3::Y, outward).to_scaled_axis());
    let walls = scene
        .pen
        .into_iter()
        .flat_map(move |half| [Vec3::X, Vec3::Z, -Vec3::X, -Vec3::Z].map(|outward| wall(half, outward)));
    walls.chain([(-0.5 * Vec3::Y, Vec3::ZERO)])
}

pub struct Talus {
    world: World,
    shapes: [Shape; 4],
    ids: Vec<BodyId>,
}

impl Talus {
    fn add(&mut self, Part { solid, at, turn }: Part) -> BodyId {
        self.world
            .add_body(Body::dynamic().at(at).rotation(Quat::from_scaled_axis(turn)).with(self.shapes[solid as usize]))
            .unwrap()
    }
}

impl Engine for Talus {
    const NAME: &str = "talus";

    fn new(scene: &Scene) -> Self {
        let mut world = World::headless(WorldConfig::default().with_sleep(scene.sleeps)).unwrap();
        let mut shape = |geometry| Shape::new(world.add_geometry(geometry).unwrap());
        let capsule = Geometry::capsule(-0.35 * Vec3::X, 0.35 * Vec3::X, 0.3);
        let shapes =
            [Geometry::cuboid(Vec3::ONE), Geometry::sphere(0.5), capsule, Geometry::convex_hull(prism()).unwrap()]
                .map(&mut shape);
        let slab = shape(Geometry::cuboid(SLAB));
        let hills = scene
            .hills
            .clone()
            .map(|(vertices, triangles)| shape(Geometry::mesh(&Mesh::new(vertices, triangles)).unwrap()));
        let fixed =
            slabs(scene).map(|(at, turn)| Body::fixed().at(at).rotation(Quat::from_scaled_axis(turn)).with(slab));
        world.add_bodies(fixed.chain(hills.map(|hills| Body::fixed().with(hills)))).unwrap();
        let mut engine = Self { world, shapes, ids: Vec::new() };
        engine.ids = scene.parts.iter().map(|&part| engine.add(part)).collect();
        let joint = |&(part, at, is_link): &(usize, Vec3, bool)| {
            Joint::spherical(is_link.then(|| engine.ids[part - 1]), engine.ids[part], at).mirrored(false)
        };
        engine.world.add_joints(scene.joints.iter().map(joint)).unwrap();
        engine
    }

    fn step(&mut self) {
        self.world.step().unwrap();
    }

    fn replace(&mut self, index: usize, part: Part) {
        self.world.remove_body(self.ids[index]).unwrap();
        self.ids[index] = self.add(part);
    }

    fn positions(&self) -> Vec<Vec3> {
        self.ids.iter().map(|&id| self.world.body(id).and_then(|body| body.position()).unwrap().as_vec3()).collect()
    }
}

pub struct Rapier {
    world: rapier::PhysicsWorld,
    shapes: [rapier::ColliderBuilder; 4],
    handles: Vec<rapier::RigidBodyHandle>,
    sleeps: bool,
}

fn theirs(vector: Vec3) -> rapier::Vector {
    vector.to_array().into()
}

impl Rapier {
    fn insert(
        &mut self,
        body: rapier::RigidBodyBuilder,
        (at, turn): (Vec3, Vec3),
        shape: rapier::ColliderBuilder,
    ) -> rapier::RigidBodyHandle {
        let handle = self.world.insert_body(body.translation(theirs(at)).rotation(theirs(turn)).can_sleep(self.sleeps));
        self.world.insert_collider(shape.friction(0.6).density(1000.0), Some(handle));
        handle
    }

    fn add(&mut self, Part { solid, at, turn }: Part) -> rapier::RigidBodyHandle {
        self.insert(rapier::RigidBodyBuilder::dynamic(), (at, turn), self.shapes[solid as usize].clone())
    }
}

impl Engine for Rapier {
    const NAME: &str = "rapier";

    fn new(scene: &Scene) -> Self {
        use rapier::{ColliderBuilder as Collider, RigidBodyBuilder as Builder};
        let hull = Collider::convex_hull(&prism().map(theirs).collect::<Vec<_>>()).unwrap();
        let shapes = [Collider::cuboid(0.5, 0.5, 0.5), Collider::ball(0.5), Collider::capsule_x(0.35, 0.3), hull];
        let mut engine = Self { world: rapier::PhysicsWorld::new(), shapes, handles: Vec::new(), sleeps: scene.sleeps };
        engine.world.integration_parameters.num_solver_iterations = WorldConfig::default().substeps as usize;
        for pose in slabs(scene) {
            engine.insert(Builder::fixed(), pose, Collider::cuboid(0.5 * SLAB.x, 0.5, 0.5 * SLAB.z));
        }
        if let Some((vertices, triangles)) = scene.hills.clone() {
            let hills = Collider::trimesh_with_flags(
                vertices.into_iter().map(theirs).collect(),
                triangles,
                rapier::TriMeshFlags::FIX_INTERNAL_EDGES,
            );
            engine.insert(Builder::fixed(), Default::default(), hills.unwrap());
        }
        engine.handles = scene.parts.iter().map(|&part| engine.add(part)).collect();
        let ground = engine.world.insert_body(Builder::fixed());
        for &(part, at, is_link) in &scene.joints {
            let (other, origin) =
                if is_link { (engine.handles[part - 1], scene.parts[part - 1].at) } else { (ground, Vec3::ZERO) };
            let joint = rapier::SphericalJointBuilder::new()
                .local_anchor1(theirs(at - origin))
                .local_anchor2(theirs(at - scene.parts[part].at));
            engine.world.insert_impulse_joint(other, engine.handles[part], joint.contacts_enabled(false));
        }
        engine
    }

    fn step(&mut self) {
        self.world.step();
    }

    fn replace(&mut self, index: usize, part: Part) {
        self.world.remove_body(self.handles[index]);
        self.handles[index] = self.add(part);
    }

    fn positions(&self) -> Vec<Vec3> {
        self.handles.iter().map(|&handle| self.world.bodies[handle].translation().to_array().into()).collect()
    }
}
