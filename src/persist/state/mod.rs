//! The GPU's half of a snapshot: what the ticks so far have made of the definitions.
//!
//! Each subject has one file, with its stored form and the functions that read it from the columns, write it back and
//! check it. The stored forms hold logical state and no layout. Lists, the tree and the geometry pool are built afresh.
//!
//! Each GPU record is taken apart with all of its fields named, and never with `..`. So a new field does not compile
//! until someone has decided whether it is saved. A new field of a stored form needs `#[serde(default)]`, or older
//! files are refused.
//!
//! No tick may be in flight while the state is read or written.

mod actors;
mod bodies;
mod columns;
mod joints;
mod pairs;
mod particles;
mod shapes;

use columns::{ColumnReader, ColumnWriter};
use serde::{Deserialize, Serialize};

use crate::base::check;
use crate::base::error::Result;
use crate::gpu::WaitMode;
use crate::model::{Model, TouchingPair};
use crate::pipeline::Pipeline;
use crate::schema::{Counter, column};

/// The bodies, shapes and joints are indexed by slot.
#[derive(Serialize, Deserialize)]
pub struct State {
    bodies: Vec<bodies::StoredBodyState>,
    shapes: Vec<shapes::StoredShapeState>,
    joints: Vec<joints::StoredJointState>,
    pairs: Vec<pairs::StoredPair>,
    particles: Vec<particles::StoredSetState>,
    #[serde(default, skip_serializing_if = "actors::StoredActors::is_empty")]
    actors: actors::StoredActors,
}

impl State {
    /// Reads the state from a pipeline. `Pipeline::settle` has to have been called first.
    pub async fn read(pipeline: &Pipeline, model: &Model, wait_mode: WaitMode) -> Result<Self> {
        let mut reader = ColumnReader::new(pipeline, wait_mode);
        let counters = reader.read(column::COUNTERS, 1).await?[0];
        let bodies = bodies::read(&mut reader, model, &counters).await?;
        let state = Self {
            actors: actors::StoredActors::read(&mut reader, model, &bodies).await?,
            bodies,
            shapes: shapes::read(&mut reader, model).await?,
            joints: joints::read(&mut reader, model).await?,
            pairs: pairs::read(&mut reader, &counters).await?,
            particles: particles::read(pipeline, model, wait_mode).await?,
        };
        reader.finish();
        Ok(state)
    }

    /// Fills a new pipeline. The state has to have passed `check`, or to have been read from this model.
    pub fn write(&self, pipeline: &mut Pipeline, model: &Model) -> Result<()> {
        let room = [
            bodies::room(model, &self.bodies),
            shapes::room(model),
            joints::room(model),
            pairs::room(&self.pairs),
            self.actors.room(self.bodies.len()),
        ];
        pipeline.begin_restore(model.next_tick() - 1, &room.concat())?;

        let mut writer = ColumnWriter::new(pipeline);
        bodies::write(&mut writer, model, &self.bodies, &pairs::held_colors(&self.pairs, self.bodies.len()))?;
        shapes::write(&mut writer, model, &self.shapes, &self.bodies, &self.actors)?;
        self.actors.write(&mut writer, model, &self.bodies)?;
        joints::write(&mut writer, model, &self.joints)?;
        pairs::write(&mut writer, &self.pairs)?;
        let has_overloads = joints::has_overloads(&self.joints) || pairs::has_overloads(&self.pairs);
        writer.set_counter(Counter::HasOverloads, has_overloads.into());
        let counters = writer.finish()?;

        particles::write(pipeline, model, &self.particles)?;
        pipeline.finish_restore(counters)
    }

    /// Refuses a state from a file that names what its model does not have.
    pub fn check(&self, model: &Model) -> Result<()> {
        let counts = model.feature_counts();
        for (length, slots) in [
            (self.bodies.len(), counts.body_slots),
            (self.shapes.len(), counts.shape_slots),
            (self.joints.len(), counts.joint_slots),
        ] {
            check::within("the number of states", length, slots as usize..=slots as usize)?;
        }
        // Even an empty shape slot names a body's slot, so there has to be one.
        check::within("the number of bodies", counts.body_slots, counts.shape_slots.min(1)..=u32::MAX)?;
        bodies::check(model, &self.bodies)?;
        shapes::check(model, &self.shapes)?;
        self.actors.check(model, &self.bodies)?;
        pairs::check(model, &self.pairs)?;
        joints::check(model, &self.joints)?;
        particles::check(model, &self.particles)
    }

    /// The pairs whose contact or sensor overlap has begun and not yet ended.
    pub fn touching_pairs(&self) -> Vec<TouchingPair> {
        self.pairs.iter().filter_map(pairs::StoredPair::touching).collect()
    }
}
