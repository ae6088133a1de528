//! What can be seen of a world at the end of a tick, whether or not it is mirrored.

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId, ParticlesId, ShapeId};
use crate::base::math::Pose;
use crate::gpu::WaitMode;
use crate::model::MirrorStatus;
use crate::particles::FabricTopology;
use crate::schema;
use crate::shape::CookedShape;
use crate::world::World;

pub struct Sample {
    pub tick: u64,
    /// The id and the pose of the body in each slot, and whether it was teleported to that pose.
    bodies: Vec<Option<(BodyId, Pose, bool)>>,
    pub shapes: Vec<SampledShape>,
    pub sets: Vec<SampledSet>,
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
    pub topology: Arc<FabricTopology>,
    pub particles: Vec<schema::Particle>,
}

impl Sample {
    /// Waits for the GPU, and reads the world. Whatever has been added since the last tick is included as it was given.
    pub async fn of(world: &mut World, wait_mode: WaitMode) -> Result<Self> {
        world.settle(wait_mode).await?;
        let (model, pipeline) = (&world.model, &world.pipeline);
        let on_gpu: Vec<schema::Body> =
            pipeline.read_column(schema::column::BODIES, model.bodies().slot_count(), wait_mode).await?;
        let mut bodies = vec![None; on_gpu.len()];
        let is_shown = |slot| model.world_of(slot) == model.selected_world();
        let unsent: std::collections::HashSet<_> = model.reset_slots().collect();
        for (slot, _) in model
            .bodies()
            .iter()
            .filter(|&(slot, _)| model.mirror_status_of(slot) != MirrorStatus::Gone && is_shown(slot))
        {
            let schema::Body { cell, offset, rotation, flags, .. } = on_gpu[slot as usize];
            let pose = Pose::new(model.cells().join(cell, offset), Quat::from_array(rotation));
            let pose = if unsent.contains(&slot) { model.mirror().body(slot).pose } else { pose };
            bodies[slot as usize] = Some((model.bodies().id_at(slot), pose, flags & schema::BODY_JUMPED != 0));
        }

        let cooked_shapes: std::collections::HashMap<_, _> =
            model.geometries().iter().map(|(slot, record)| (slot, Arc::new(record.cooked.clone()))).collect();
        let solids = model
            .shapes()
            .iter()
            .filter(|(_, record)| !record.shape.is_sensor && model.bodies()[record.body].is_enabled);
        let shapes = solids.filter_map(|(slot, record)| {
            let (schema::Shape { position, rotation, scale, .. }, geometry) =
                (model.gpu_shape(slot), record.shape.geometry);
            let (body, ..) = bodies[record.body as usize]?;
            let placement = (position, Quat::from_array(rotation), scale);
            Some(SampledShape {
                id: model.shapes().id_at(slot),
                body,
                geometry,
                cooked: cooked_shapes[&geometry.index()].clone(),
                placement,
            })
        });

        let mut read = pipeline.read_sets(model, wait_mode).await?;
        let sets = model.particles().iter().filter(|&(slot, _)| is_shown(slot)).map(|(slot, set)| {
            let id = model.particles().id_at(slot);
            let mut particles = read
                .iter_mut()
                .find(|read| read.set == id)
                .map_or(Vec::new(), |read| std::mem::take(&mut read.particles));
            particles.extend(&set.given);
            SampledSet {
                id,
                origin: set.origin(),
                radius: set.matter.radius,
                topology: set.topology.clone(),
                particles,
            }
        });
        Ok(Self { tick: world.recorded_tick(), shapes: shapes.collect(), sets: sets.collect(), bodies })
    }

    /// The bodies' poses, `alpha` of the way to those in the next sample.
    pub fn bodies_toward(&self, next: &Self, alpha: f64) -> impl Iterator<Item = (BodyId, Pose)> {
        self.bodies.iter().flatten().map(move |&(id, pose, _)| match next.bodies.get(id.index() as usize) {
            Some(&Some((same, to, false))) if same == id => (id, pose.lerp(to, alpha)),
            _ => (id, pose),
        })
    }
}
