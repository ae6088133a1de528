//! Records dispatches into an encoder, binding each kernel's buffers by name.

use std::collections::HashMap;
use std::sync::Arc;

use super::kernel::{Compiled, LAUNCH};
use super::replicas::Replicas;
use super::{Buffer, Columns, Gauge, Gpu, Kernel, Pass, Profile, Store, sheet};
use crate::base::error::{Error, Result};
use crate::schema::{ALIASES, GROUP_SIZE, Launch, MAX_GROUPS};

/// The size of a dispatch.
#[derive(Clone, Copy)]
pub enum Size {
    Groups(u32),
    /// About this many invocations, of a kernel that strides.
    Items(u32),
    /// From this entry of the column `launches`.
    Counted(u32),
}

/// Which way round the columns that trade places are: in an odd tick, and a bit for each relay.
type Arrangement = (bool, u32);

/// Resources by the names that a kernel binds them under.
type Resources<'a> = [(&'a str, wgpu::BindingResource<'a>)];

/// The bind groups of kernels that bind nothing but columns.
#[derive(Default)]
pub struct BindGroups {
    version: u64,
    groups: HashMap<(Kernel, Arrangement), (Arc<Compiled>, wgpu::BindGroup)>,
    /// In the order of their bits.
    relays: Vec<&'static str>,
}

pub struct Recorder<'a> {
    pub gpu: &'a Gpu,
    pub columns: &'a Columns,
    pub is_odd: bool,
    traded_relays: u32,
    cache: &'a mut BindGroups,
    encoder: &'a mut wgpu::CommandEncoder,
    /// Stages that are not timed share one of these, since each costs command buffers.
    compute_pass: Option<wgpu::ComputePass<'static>>,
    stage: &'static str,
    /// Whether the next dispatch belongs to the last of `passes`.
    is_in_pass: bool,
    passes: Vec<Pass>,
    pub gauge: Option<&'a mut Gauge>,
    replicas: Replicas,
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
            traded_relays: 0,
            cache,
            encoder,
            compute_pass: None,
            stage: "",
            is_in_pass: false,
            passes: Vec::new(),
            gauge: None,
            replicas: Replicas::default(),
            failure: None,
        }
    }

    /// What follows is measured, and shown by graphics debuggers, under this name.
    pub fn begin_stage(&mut self, name: &'static str) {
        self.stage = name;
        self.is_in_pass = false;
    }

    /// For commands that cannot go in a pass.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.compute_pass = None;
        self.is_in_pass = false;
        self.encoder
    }

    fn open_pass(&mut self, kernel: Kernel) {
        let is_alone = self.gauge.as_ref().is_some_and(|gauge| gauge.profile == Profile::Kernels);
        if self.is_in_pass && !is_alone {
            return;
        }
        let name = if is_alone { kernel.name() } else { self.stage };
        self.passes.push(Pass { name, dispatches: 0 });
        self.is_in_pass = true;
        let timestamp_writes = self.gauge.as_mut().and_then(|gauge| gauge.time_next_pass());
        match &mut self.compute_pass {
            Some(open) if timestamp_writes.is_none() => open.insert_debug_marker(name),
            open => {
                // The last pass has to end before the next can begin.
                *open = None;
                let descriptor = wgpu::ComputePassDescriptor { label: Some(name), timestamp_writes };
                *open = Some(self.encoder.begin_compute_pass(&descriptor).forget_lifetime());
                #[cfg(test)]
                crate::testing::COMPUTE_PASSES.set(crate::testing::COMPUTE_PASSES.get() + 1);
            }
        }
    }

    /// What goes by a name in this tick.
    pub fn column(&self, name: &str) -> wgpu::BindingResource<'a> {
        self.columns.store(name, self.is_odd).binding()
    }

    /// What has been written to a [relay](super::Column::relay) is read from now on.
    pub fn hand_over(&mut self, relay: &'static str) {
        if !self.cache.relays.contains(&relay) {
            self.cache.relays.push(relay);
        }
        self.traded_relays ^= self.bit_of(relay);
    }

    fn bit_of(&self, relay: &str) -> u32 {
        self.cache.relays.iter().position(|&known| known == relay).map_or(0, |place| 1 << place)
    }

    fn store(&self, binding: &str) -> &'a Store {
        let name = sheet::column_of(binding).unwrap_or(binding);
        let name = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, column)| column);
        let is_traded = self.traded_relays & self.bit_of(name) != 0;
        let spare = self.columns.spare_of(name).filter(|_| is_traded != binding.ends_with(sheet::WRITTEN));
        self.columns.store(spare.unwrap_or(name), self.is_odd)
    }

    pub fn run(&mut self, kernel: Kernel, size: Size) {
        self.run_with(kernel, size, Launch::default(), &[]);
    }

    pub fn run_at(&mut self, kernel: Kernel, size: Size, index: u32) {
        self.run_with(kernel, size, Launch { index, mode: 0 }, &[]);
    }

    /// `extras` are bound in preference to columns.
    pub fn run_with(&mut self, kernel: Kernel, size: Size, launch: Launch, extras: &[(&str, &Buffer)]) {
        let extras: Vec<_> = extras.iter().map(|&(name, buffer)| (name, buffer.as_entire_binding())).collect();
        self.run_bound(kernel, size, launch, &extras);
    }

    pub fn run_bound(&mut self, kernel: Kernel, size: Size, launch: Launch, extras: &Resources<'_>) {
        if self.failure.is_some() {
            return;
        }
        self.open_pass(kernel);
        let last = self.passes.len() - 1;
        self.passes[last].dispatches += 1;
        let metered = match self.gauge.as_ref().and_then(|gauge| gauge.meter(last)) {
            Some((meter, offset)) => {
                self.dispatch_metered(kernel, size, launch, extras, meter.slice(offset..offset + 16))
            }
            None => Ok(()),
        };
        self.failure = metered.and_then(|()| self.dispatch(kernel, size, launch, extras)).err();
    }

    /// Counts a kernel's work. The metered variant is other code, which may round differently, so it writes only to
    /// replicas of what the kernel itself is about to write.
    fn dispatch_metered(
        &mut self,
        kernel: Kernel,
        size: Size,
        launch: Launch,
        extras: &Resources<'_>,
        meter: wgpu::BufferSlice<'_>,
    ) -> Result<()> {
        let compiled = self.gpu.compiled(&kernel)?;
        let mut replicas = Vec::new();
        for binding in compiled.bindings.iter().filter(|binding| binding.is_written()) {
            let original = self.resource(&binding.name, extras);
            let (replica, copier) = self.replicas.of(self.gpu, &binding.name, &original)?;
            let items = Size::Items((replica.bytes() / 16) as u32);
            self.dispatch(copier, items, launch, &[("original", original), ("replica", replica.binding())])?;
            replicas.push((binding.name.as_str(), replica));
        }
        let mut resources = vec![("meter", meter.try_into().expect("the slice is not empty"))];
        resources.extend(replicas.iter().map(|(name, replica)| (*name, replica.binding())));
        resources.extend_from_slice(extras);
        self.dispatch(kernel.metered(), size, launch, &resources)
    }

    fn dispatch(&mut self, kernel: Kernel, size: Size, launch: Launch, extras: &Resources<'_>) -> Result<()> {
        let (compiled, group) = self.bind(kernel, extras)?;
        #[cfg(test)]
        crate::testing::DISPATCHED.with_borrow_mut(|kernels| kernels.insert(kernel));
        let pass = self.compute_pass.as_mut().expect("a pass has been opened");
        pass.set_pipeline(&compiled.pipeline);
        pass.set_bind_group(0, &group, compiled.has_launch.then(|| Gpu::launch_offset(launch)).as_slice());
        match size {
            Size::Groups(groups) => pass.dispatch_workgroups(groups, 1, 1),
            Size::Items(items) => {
                assert!(compiled.reads_group_count, "{kernel:?} does not stride");
                pass.dispatch_workgroups(items.div_ceil(GROUP_SIZE).clamp(1, MAX_GROUPS), 1, 1);
            }
            Size::Counted(entry) => {
                // Without wgpu's validation of indirect calls, Direct3D 12 would give it zero for `num_workgroups`.
                assert!(!compiled.reads_group_count, "{kernel:?} cannot be dispatched indirectly");
                pass.dispatch_workgroups_indirect(self.columns.get("launches", false), 16 * u64::from(entry));
            }
        }
        Ok(())
    }

    /// What a kernel binds under a name: the first of the extras that has it, or else a column.
    fn resource<'r>(&self, name: &str, extras: &Resources<'r>) -> wgpu::BindingResource<'r>
    where
        'a: 'r,
    {
        match extras.iter().find(|(extra, _)| *extra == name) {
            Some((_, resource)) => resource.clone(),
            None if name == LAUNCH => self.gpu.launches.slice(..16).try_into().expect("the slice is not empty"),
            None => self.store(name).binding(),
        }
    }

    fn bind(&mut self, kernel: Kernel, extras: &Resources<'_>) -> Result<(Arc<Compiled>, wgpu::BindGroup)> {
        let key = (kernel, (self.is_odd, self.traded_relays));
        if let Some(bound) = self.cache.groups.get(&key).filter(|_| extras.is_empty()) {
            return Ok(bound.clone());
        }
        let compiled = self.gpu.compiled(&kernel)?;
        let mut entries = Vec::new();
        for binding in &compiled.bindings {
            let resource = self.resource(&binding.name, extras);
            entries.push(wgpu::BindGroupEntry { binding: binding.entry.binding, resource });
        }
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &compiled.layout, entries: &entries };
        let bound = (compiled.clone(), self.gpu.device.create_bind_group(&descriptor));
        if extras.is_empty() {
            self.cache.groups.insert(key, bound.clone());
        }
        Ok(bound)
    }

    pub fn finish(self) -> Result<Vec<Pass>> {
        self.failure.map_or(Ok(self.passes), Err)
    }
}
