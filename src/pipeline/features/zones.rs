//! Whether ticks are recorded with the zones' stage, and the plan of the mechanisms that such a tick needs.

use crate::base::error::Result;
use crate::gpu::{Gpu, Store};
use crate::model::JointGraph;
use crate::pipeline::growth::Tables;
use crate::schema::tables::Table;
use crate::schema::{Counter, Counters};
use crate::stages::TickInputs;
use crate::stages::zones::{Plan, Structures};

/// The stage is recorded for this many ticks after the last overload, so that one which comes and goes stalls only
/// once.
const TICKS_AFTER_OVERLOAD: u32 = 60;

struct UploadedPlan {
    graph: JointGraph,
    joint_slots: u32,
    texels: Store,
    workspace_texels: u32,
}

#[derive(Default)]
pub struct ZonePlanner {
    /// For how many more finished ticks overloads are expected.
    ticks_left: u32,
    uploaded: Option<UploadedPlan>,
    structures: Structures,
}

impl ZonePlanner {
    pub fn expects_overloads(&self) -> bool {
        self.ticks_left > 0
    }

    /// Learns from the counters of a tick that has finished or stalled, or of a restored world.
    pub fn observe(&mut self, counters: &Counters) {
        let has_overloads = counters[Counter::HasOverloads] == 1 || counters[Counter::Overloads] == 1;
        self.ticks_left = if has_overloads { TICKS_AFTER_OVERLOAD } else { self.ticks_left.saturating_sub(1) };
    }

    /// Gives a tick the plan and the room that its zones need, if it may have any.
    ///
    /// # Errors
    /// If the device has no room. The tick is then left without zones.
    pub fn provide_for(&mut self, gpu: &Gpu, tables: &mut Tables, inputs: &mut TickInputs) -> Result<()> {
        let may_have_zones = self.expects_overloads() || inputs.params.has_requests == 1;
        if !may_have_zones || inputs.has_zones() {
            return Ok(());
        }
        let plan = self.plan_for(gpu, tables, &inputs.joint_graph, inputs.params.joint_slots)?;
        let params = crate::schema::Tick { has_zones: 1, ..inputs.params };
        tables.make_room_for_zones(&inputs.feature_counts, &params, plan.workspace_texels)?;
        inputs.params = params;
        inputs.mechanisms = Some(plan.texels.clone());
        // The bodies of a zone belong to no group.
        inputs.plan.has_loose_constraints = true;
        Ok(())
    }

    /// Returns the plan of a graph, which is worked out and uploaded only if the graph has changed.
    fn plan_for(&mut self, gpu: &Gpu, tables: &Tables, graph: &JointGraph, joint_slots: u32) -> Result<&UploadedPlan> {
        let is_current = |plan: &UploadedPlan| plan.joint_slots == joint_slots && plan.graph.is_clone_of(graph);
        if let Some(plan) = self.uploaded.take().filter(is_current) {
            return Ok(self.uploaded.insert(plan));
        }
        let plan = Plan::new(graph, joint_slots, &self.structures, tables.limit(Table::Workspace));
        let texels = Store::Texture(gpu.texture_buffer("plan", size_of_val(plan.texels.as_slice()) as u64)?);
        texels.write(gpu, &plan.texels)?;
        self.structures = plan.structures;
        let workspace_texels = plan.workspace_texels;
        Ok(self.uploaded.insert(UploadedPlan { graph: graph.clone(), joint_slots, texels, workspace_texels }))
    }
}
