//! A world's poses, shapes and particles at the end of a tick. The poses are read from the GPU, so bodies that are not
//! mirrored are included.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId, ParticlesId, ShapeId};
use crate::base::math::Pose;
use crate::gpu::WaitMode;
use crate::model::{MirrorStatus, Model};
use crate::schema::{self, BodyFlags};
use crate::shape::CookedShape;
use crate::world::World;

pub struct Sample {
    pub tick: u64,
    /// The body in each slot.
    bodies: Vec<Option<SampledBody>>,
    pub shapes: Vec<SampledShape>,
    pub sets: Vec<SampledSet>,
}

#[derive(Clone)]
struct SampledBody {
    id: BodyId,
    pose: Pose,
    was_teleported: bool,
}

/// A shape that is not a sensor.
pub struct SampledShape {
    pub id: ShapeId,
    pub body: BodyId,
    pub geometry: GeometryId,
    pub cooked: Arc<CookedShape>,
    /// The translation, rotation and scale of its core in its body.
    pub placement: (Vec3, Quat, Vec3),
}

pub struct SampledSet {
    pub id: ParticlesId,
    pub origin: DVec3,
    pub radius: f32,
    pub is_fluid: bool,
    pub triangles: Arc<Vec<[u32; 3]>>,
    pub particles: Vec<schema::Particle>,
}

impl SampledSet {
    /// The particles, `alpha` of the way to where they are in the next sample's sets.
    pub fn particles_toward<'a>(&'a self, next: &'a [Self], alpha: f64) -> impl Iterator<Item = schema::Particle> + 'a {
        let later = next.iter().find(|later| later.id == self.id).unwrap_or(self);
        self.particles.iter().map(move |particle| {
            let place = later.particles.binary_search_by_key(&particle.id, |later| later.id);
            let to = place.map_or(particle, |place| &later.particles[place]);
            let position = particle.position.as_dvec3().lerp(to.position.as_dvec3(), alpha).as_vec3();
            schema::Particle { position, velocity: particle.velocity.lerp(to.velocity, alpha as f32), ..*particle }
        })
    }
}

impl Sample {
    /// Waits for the GPU, and reads the world. Whatever has been added since the last tick is included as it was given.
    pub async fn of(world: &mut World, wait_mode: WaitMode) -> Result<Self> {
        world.settle(wait_mode).await?;
        let bodies = sample_bodies(world, wait_mode).await?;
        let shapes = sample_shapes(&world.model, &bodies);
        let sets = sample_sets(world, wait_mode).await?;
        Ok(Self { tick: world.recorded_tick(), bodies, shapes, sets })
    }

    /// The bodies' poses, `alpha` of the way to those in the next sample. A body that has been removed or teleported by
    /// then keeps its pose from this sample.
    pub fn bodies_toward(&self, next: &Self, alpha: f64) -> impl Iterator<Item = (BodyId, Pose)> {
        self.bodies.iter().flatten().map(move |body| match next.bodies.get(body.id.index() as usize) {
            Some(Some(later)) if later.id == body.id && !later.was_teleported => {
                (body.id, body.pose.lerp(later.pose, alpha))
            }
            _ => (body.id, body.pose),
        })
    }
}

/// Only the selected world of a batch is baked.
fn is_shown(model: &Model, slot: u32) -> bool {
    model.world_of(slot) == model.selected_world()
}

async fn sample_bodies(world: &World, wait_mode: WaitMode) -> Result<Vec<Option<SampledBody>>> {
    let model = &world.model;
    let on_gpu = world.pipeline.read_column(schema::column::BODIES, model.bodies().slot_count(), wait_mode).await?;
    let not_yet_uploaded: HashSet<u32> = model.edit_queue().reset_slots().collect();
    let mut bodies = vec![None; on_gpu.len()];
    for (slot, _) in model.bodies().iter() {
        if model.mirror().status(slot) == MirrorStatus::Gone || !is_shown(model, slot) {
            continue;
        }
        let pose_of =
            |body: schema::Body| Pose::new(model.cells().join(body.cell, body.offset), Quat::from_array(body.rotation));
        let mut body = on_gpu[slot as usize];
        let mut pose = pose_of(body);
        if not_yet_uploaded.contains(&slot) {
            pose = model.mirrored(slot).pose;
        } else if body.flags.contains(BodyFlags::CARRIED) {
            body = on_gpu[body.island as usize];
            pose = pose_of(body) * pose;
        }
        let was_teleported = body.flags.contains(BodyFlags::JUMPED);
        bodies[slot as usize] = Some(SampledBody { id: model.bodies().id_at(slot), pose, was_teleported });
    }
    Ok(bodies)
}

fn sample_shapes(model: &Model, bodies: &[Option<SampledBody>]) -> Vec<SampledShape> {
    let mut cooked_shapes = HashMap::new();
    for (slot, record) in model.geometries().iter() {
        cooked_shapes.insert(slot, Arc::new(record.cooked.clone()));
    }
    let mut shapes = Vec::new();
    for (slot, record) in model.shapes().iter() {
        let Some(body) = &bodies[record.body as usize] else { continue };
        if record.shape.is_sensor || model.is_whole(record.body) || !model.bodies()[record.body].is_enabled {
            continue;
        }
        let schema::Shape { position, rotation, .. } = model.gpu_shape(slot);
        let geometry = record.shape.geometry;
        shapes.push(SampledShape {
            id: model.shapes().id_at(slot),
            body: body.id,
            geometry,
            cooked: cooked_shapes[&geometry.index()].clone(),
            placement: (position, Quat::from_array(rotation), record.shape.scale),
        });
    }
    shapes
}

async fn sample_sets(world: &World, wait_mode: WaitMode) -> Result<Vec<SampledSet>> {
    let model = &world.model;
    let mut sets = Vec::new();
    for (slot, set) in model.particles().iter().filter(|&(slot, _)| is_shown(model, slot)) {
        let id = model.particles().id_at(slot);
        let mut particles = world.pipeline.read_particles(id, set, wait_mode).await?.unwrap_or_default().particles;
        particles.extend(&set.given);
        sets.push(SampledSet {
            id,
            origin: set.origin(),
            radius: set.matter.radius,
            is_fluid: set.matter.kind == crate::particles::Kind::Fluid,
            triangles: set.tears.triangles().clone(),
            particles,
        });
    }
    Ok(sets)
}
