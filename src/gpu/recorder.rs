//! Records dispatches into an encoder, and binds each kernel's resources by name.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::column::AnyColumn;
use super::columns::Columns;
use super::device::Gpu;
use super::dispatch::{GROUP_SIZE, Launch, MAX_GROUPS, Size};
use super::kernel::{Compiled, Kernel};
use super::profiler::{MeasuredPass, Profiler};
use super::replicas::Replicas;
use super::resource::Buffer;
use super::store::Store;
use super::texture_buffer::{self, TEXEL_BYTES};
use super::traffic::{self, TrafficBuffers};
use super::work_counters;
use crate::base::error::{Error, Result};
use crate::base::profile::Profile;

/// The size of one entry of the indirect arguments: three counts of workgroups, and a word of padding.
const INDIRECT_STRIDE: u64 = 16;

/// Resources by the names that a kernel binds them under.
type Resources<'a> = [(&'a str, wgpu::BindingResource<'a>)];

/// A kernel's pipeline, with a bind group for it.
type Bound = (Arc<Compiled>, wgpu::BindGroup);

/// Which double buffers and ping-pong pairs have traded places. Each arrangement needs its own bind groups.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Arrangement {
    is_odd: bool,
    swapped_pairs: u32,
}

/// A cache of the bind groups of kernels that bind nothing but columns.
#[derive(Default)]
pub struct BindGroups {
    /// The version of the columns that the groups were made from.
    version: u64,
    groups: HashMap<(Kernel, Arrangement), Bound>,
    /// The ping-pong pairs that have ever been swapped, in the order of their bits in `Arrangement::swapped_pairs`.
    ping_pong_pairs: Vec<AnyColumn>,
}

/// The bind groups of dispatches that bind the same resources in every tick. It belongs with those resources, so that
/// the groups go when they do.
#[derive(Default)]
pub struct KeptGroups(Mutex<KeptGroupMap>);

#[derive(Default)]
struct KeptGroupMap {
    /// The version of the columns that the groups were made from.
    version: u64,
    groups: HashMap<(Kernel, Arrangement, u32), Bound>,
}

/// Where a dispatch keeps its bind group, if it does. The number tells apart the lists of resources that one kernel is
/// given.
pub type Keep<'a> = Option<(&'a KeptGroups, u32)>;

/// Records the dispatches of one encoder. After a failure it ignores every dispatch, and `finish` returns the error.
pub struct Recorder<'a> {
    pub gpu: &'a Gpu,
    pub columns: &'a Columns,
    /// Whether the halves of every double buffer have traded places, as they do in an odd tick.
    pub is_odd: bool,
    pub profiler: Option<&'a mut Profiler>,
    /// A bit for each ping-pong pair whose textures have traded places.
    swapped_pairs: u32,
    cache: &'a mut BindGroups,
    encoder: &'a mut wgpu::CommandEncoder,
    /// Stages that are not timed share one compute pass, since each compute pass costs command buffers.
    compute_pass: Option<wgpu::ComputePass<'static>>,
    stage: &'static str,
    /// The runs of dispatches that are measured as one. Each is a stage, or with `Profile::Kernels` a single dispatch.
    passes: Vec<MeasuredPass>,
    /// Whether the next dispatch belongs to the last of `passes`.
    is_in_pass: bool,
    replicas: Replicas,
    /// These are made for the first dispatch whose traffic is counted.
    traffic_buffers: Option<TrafficBuffers>,
    failure: Option<Error>,
}

impl<'a> Recorder<'a> {
    pub fn new(
        gpu: &'a Gpu,
        columns: &'a Columns,
        cache: &'a mut BindGroups,
        encoder: &'a mut wgpu::CommandEncoder,
    ) -> Self {
        if cache.version != columns.version {
            *cache = BindGroups { version: columns.version, ..BindGroups::default() };
        }
        gpu.disposal.lease_for(encoder);
        Self {
            gpu,
            columns,
            is_odd: false,
            profiler: None,
            swapped_pairs: 0,
            cache,
            encoder,
            compute_pass: None,
            stage: "",
            passes: Vec::new(),
            is_in_pass: false,
            replicas: Replicas::default(),
            traffic_buffers: None,
            failure: None,
        }
    }

    /// Gives the dispatches that follow a name, under which they are measured and graphics debuggers show them.
    pub fn begin_stage(&mut self, name: &'static str) {
        self.stage = name;
    }

    /// Ends the compute pass and returns the encoder, for commands that cannot go in a pass.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.compute_pass = None;
        self.is_in_pass = false;
        self.encoder
    }

    /// Returns the resource that holds a column in this tick, to be bound under some other name.
    pub fn column(&self, column: impl Into<AnyColumn>) -> wgpu::BindingResource<'a> {
        self.columns.store(column, self.is_odd).binding()
    }

    /// Swaps the two textures of a ping-pong pair, so that later kernels read what earlier ones have written.
    pub fn swap(&mut self, column: impl Into<AnyColumn>) {
        let column = column.into();
        if !self.cache.ping_pong_pairs.contains(&column) {
            self.cache.ping_pong_pairs.push(column);
        }
        self.swapped_pairs ^= self.bit_of_pair(column);
    }

    /// Dispatches a kernel that binds nothing but columns.
    pub fn run(&mut self, kernel: Kernel, size: Size) {
        self.run_with(kernel, size, Launch::default(), &[]);
    }

    /// Dispatches a kernel that binds nothing but columns, with a `launch.index`.
    pub fn run_at(&mut self, kernel: Kernel, size: Size, index: u32) {
        self.run_with(kernel, size, Launch { index, mode: 0 }, &[]);
    }

    /// Dispatches a kernel. A binding gets the one of `buffers` that has its name, and otherwise a column.
    pub fn run_with(&mut self, kernel: Kernel, size: Size, launch: Launch, buffers: &[(&str, &Buffer)]) {
        let resources: Vec<_> = buffers.iter().map(|&(name, buffer)| (name, buffer.as_entire_binding())).collect();
        self.run_bound(kernel, size, launch, &resources);
    }

    /// Dispatches a kernel. A binding gets the one of `resources` that has its name, and otherwise a column.
    pub fn run_bound(&mut self, kernel: Kernel, size: Size, launch: Launch, resources: &Resources<'_>) {
        self.run_kept(kernel, size, launch, resources, None);
    }

    /// Does as [`run_bound`](Self::run_bound), but makes the bind group only if `keep` does not have it.
    pub fn run_kept(&mut self, kernel: Kernel, size: Size, launch: Launch, resources: &Resources<'_>, keep: Keep<'_>) {
        if cfg!(debug_assertions) {
            for &(name, _) in resources {
                self.columns.assert_no_clash(texture_buffer::column_of(name).unwrap_or(name));
            }
        }
        if self.failure.is_none() {
            self.failure = self.try_run(kernel, size, launch, resources, keep).err();
        }
    }

    /// Returns the passes that have been recorded, in the order of the profiler's readings.
    pub fn finish(self) -> Result<Vec<MeasuredPass>> {
        match self.failure {
            Some(error) => Err(error),
            None => Ok(self.passes),
        }
    }

    fn try_run(
        &mut self,
        kernel: Kernel,
        size: Size,
        launch: Launch,
        resources: &Resources<'_>,
        keep: Keep<'_>,
    ) -> Result<()> {
        self.open_pass(kernel);
        let pass = self.passes.len() - 1;
        self.passes[pass].dispatches += 1;
        if let Some((buffer, range)) = self.profiler.as_ref().and_then(|profiler| profiler.work_counters(pass)) {
            self.count_work(kernel, size, launch, resources, buffer.slice(range))?;
        }
        let bound = match keep {
            Some((kept, variant)) => self.bind_kept(kernel, resources, kept, variant)?,
            None => self.bind(kernel, resources)?,
        };
        self.dispatch_bound(kernel, size, launch, bound);
        Ok(())
    }

    /// Makes sure that a compute pass is open, and that the last of `passes` is the one that a kernel is measured in.
    fn open_pass(&mut self, kernel: Kernel) {
        let is_timed_alone = self.profiler.as_ref().is_some_and(|profiler| profiler.profile == Profile::Kernels);
        let is_same_stage = self.passes.last().is_some_and(|pass| pass.name == self.stage);
        if self.is_in_pass && is_same_stage && !is_timed_alone {
            return;
        }
        let name = if is_timed_alone { kernel.name() } else { self.stage };
        self.passes.push(MeasuredPass { name, dispatches: 0 });
        self.is_in_pass = true;
        let timestamp_writes = self.profiler.as_mut().and_then(|profiler| profiler.time_next_pass());
        if timestamp_writes.is_none()
            && let Some(compute_pass) = &mut self.compute_pass
        {
            compute_pass.insert_debug_marker(name);
            return;
        }
        // The last compute pass has to end before the next can begin.
        self.compute_pass = None;
        let descriptor = wgpu::ComputePassDescriptor { label: Some(name), timestamp_writes };
        self.compute_pass = Some(self.encoder.begin_compute_pass(&descriptor).forget_lifetime());
        #[cfg(test)]
        crate::testing::COMPUTE_PASSES.set(crate::testing::COMPUTE_PASSES.get() + 1);
    }

    /// Dispatches the variant of a kernel that counts its work. That variant is other code, which may round
    /// differently, so it writes only to replicas of what the kernel itself is about to write.
    fn count_work(
        &mut self,
        kernel: Kernel,
        size: Size,
        launch: Launch,
        resources: &Resources<'_>,
        counters: wgpu::BufferSlice<'_>,
    ) -> Result<()> {
        let compiled = self.gpu.compiled(&kernel)?;
        let mut replicas = Vec::new();
        for binding in compiled.bindings.iter().filter(|binding| binding.is_written()) {
            let original = self.resource(&binding.name, resources);
            let (replica, copier) = self.replicas.of(self.gpu, &binding.name, &original)?;
            let items = Size::Items((replica.bytes() / TEXEL_BYTES) as u32);
            self.dispatch(copier, items, launch, &[("original", original), ("replica", replica.binding())])?;
            replicas.push((binding.name.as_str(), replica));
        }
        // The first resource of a name is the one that is bound, so the replicas hide the originals.
        let mut bound = vec![(work_counters::BINDING, counters.try_into().expect("the slice is not empty"))];
        bound.extend(replicas.iter().map(|(name, replica)| (*name, replica.binding())));
        bound.extend_from_slice(resources);
        if self.profiler.as_ref().is_none_or(|profiler| profiler.profile != Profile::Traffic) {
            return self.dispatch(kernel.counting_work(), size, launch, &bound);
        }

        let traffic_buffers = match &self.traffic_buffers {
            Some(buffers) => buffers.clone(),
            None => self.traffic_buffers.insert(TrafficBuffers::new(self.gpu)?).clone(),
        };
        bound.extend(traffic_buffers.bindings());
        self.dispatch(kernel.logging_accesses(), size, launch, &bound)?;
        for (pass, size) in traffic::PASSES {
            self.dispatch(pass, size, launch, &bound)?;
        }
        Ok(())
    }

    fn dispatch(&mut self, kernel: Kernel, size: Size, launch: Launch, resources: &Resources<'_>) -> Result<()> {
        let bound = self.bind(kernel, resources)?;
        self.dispatch_bound(kernel, size, launch, bound);
        Ok(())
    }

    fn dispatch_bound(&mut self, kernel: Kernel, size: Size, launch: Launch, (compiled, group): Bound) {
        #[cfg(test)]
        crate::testing::DISPATCHED.with_borrow_mut(|kernels| kernels.insert(kernel));
        let pass = self.compute_pass.as_mut().expect("a pass has been opened");
        pass.set_pipeline(&compiled.pipeline);
        let dynamic_offsets: &[u32] = if compiled.has_launch { &[launch.offset()] } else { &[] };
        pass.set_bind_group(0, &group, dynamic_offsets);
        match size {
            Size::Groups(groups) => pass.dispatch_workgroups(groups, 1, 1),
            Size::Items(items) => {
                assert!(compiled.reads_group_count, "{kernel:?} does not stride");
                pass.dispatch_workgroups(items.div_ceil(GROUP_SIZE).clamp(1, MAX_GROUPS), 1, 1);
            }
            Size::Counted(entry) => {
                // Without wgpu's validation of indirect calls, Direct3D 12 would give it zero for `num_workgroups`.
                assert!(!compiled.reads_group_count, "{kernel:?} cannot be dispatched indirectly");
                pass.dispatch_workgroups_indirect(
                    self.columns.indirect_arguments(),
                    INDIRECT_STRIDE * u64::from(entry),
                );
            }
        }
    }

    fn arrangement(&self) -> Arrangement {
        Arrangement { is_odd: self.is_odd, swapped_pairs: self.swapped_pairs }
    }

    fn bind_kept(
        &mut self,
        kernel: Kernel,
        resources: &Resources<'_>,
        kept: &KeptGroups,
        variant: u32,
    ) -> Result<Bound> {
        let mut kept = kept.0.lock().unwrap_or_else(PoisonError::into_inner);
        if kept.version != self.columns.version {
            *kept = KeptGroupMap { version: self.columns.version, ..KeptGroupMap::default() };
        }
        let key = (kernel, self.arrangement(), variant);
        if let Some(bound) = kept.groups.get(&key) {
            return Ok(bound.clone());
        }
        let bound = self.bind(kernel, resources)?;
        kept.groups.insert(key, bound.clone());
        Ok(bound)
    }

    fn bind(&mut self, kernel: Kernel, resources: &Resources<'_>) -> Result<Bound> {
        let key = (kernel, self.arrangement());
        let binds_only_columns = resources.is_empty();
        if binds_only_columns && let Some(cached) = self.cache.groups.get(&key) {
            return Ok(cached.clone());
        }
        let compiled = self.gpu.compiled(&kernel)?;
        let mut entries = Vec::new();
        for binding in &compiled.bindings {
            let resource = self.resource(&binding.name, resources);
            entries.push(wgpu::BindGroupEntry { binding: binding.entry.binding, resource });
        }
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &compiled.layout, entries: &entries };
        #[cfg(test)]
        crate::testing::BIND_GROUPS.set(crate::testing::BIND_GROUPS.get() + 1);
        let bound = (compiled.clone(), self.gpu.device.create_bind_group(&descriptor));
        if binds_only_columns {
            self.cache.groups.insert(key, bound.clone());
        }
        Ok(bound)
    }

    /// Returns what a kernel binds under a name: the first of `resources` that has the name, or else a column.
    fn resource<'r>(&self, name: &str, resources: &Resources<'r>) -> wgpu::BindingResource<'r>
    where
        'a: 'r,
    {
        match resources.iter().find(|(given, _)| *given == name) {
            Some((_, resource)) => resource.clone(),
            None if name == Launch::BINDING => {
                self.gpu.launches.slice(..Launch::BOUND_BYTES).try_into().expect("the slice is not empty")
            }
            None => self.store(name).binding(),
        }
    }

    /// Returns the store of the column that a binding stands for. A ping-pong pair is read from its own texture and
    /// written to its spare, or the other way round while it is swapped.
    fn store(&self, binding: &str) -> &'a Store {
        let name = texture_buffer::column_of(binding).unwrap_or(binding);
        let column = self.columns.named(name).unwrap_or_else(|| panic!("nothing is bound under the name `{binding}`"));
        let is_swapped = self.swapped_pairs & self.bit_of_pair(column) != 0;
        let is_written = binding.ends_with(texture_buffer::WRITTEN);
        match self.columns.spare_of(column) {
            Some(spare) if is_swapped != is_written => self.columns.store(spare, self.is_odd),
            _ => self.columns.store(column, self.is_odd),
        }
    }

    /// Returns zero for a column that has never been swapped.
    fn bit_of_pair(&self, column: AnyColumn) -> u32 {
        self.cache.ping_pong_pairs.iter().position(|&known| known == column).map_or(0, |place| 1 << place)
    }
}
