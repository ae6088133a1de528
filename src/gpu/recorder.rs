//! Records dispatches into an encoder, binding each kernel's buffers by name.

use std::collections::HashMap;
use std::sync::Arc;

use super::kernel::{Compiled, LAUNCH};
use super::{Columns, Gauge, Gpu, Kernel, Pass, Profile, Store, sheet};
use crate::layout::{ALIASES, GROUP_SIZE, Launch, MAX_GROUPS};
use crate::{Error, Result};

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
    pass: Option<wgpu::ComputePass<'static>>,
    /// The name of the open pass, or of the next.
    stage: &'static str,
    passes: Vec<Pass>,
    pub gauge: Option<&'a Gauge>,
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
        let (stage, passes) = ("", Vec::new());
        Self {
            gpu,
            columns,
            is_odd: false,
            traded_relays: 0,
            cache,
            encoder,
            pass: None,
            stage,
            passes,
            gauge: None,
            failure: None,
        }
    }

    /// What follows goes in a new compute pass, which profilers show under this name.
    pub fn begin_stage(&mut self, name: &'static str) {
        (self.pass, self.stage) = (None, name);
    }

    /// For commands that cannot go in a pass.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.pass = None;
        self.encoder
    }

    fn open_pass(&mut self, kernel: Kernel) {
        let is_alone = self.gauge.is_some_and(|gauge| gauge.profile == Profile::Kernels);
        if self.pass.is_none() || is_alone {
            let name = if is_alone { kernel.name() } else { self.stage };
            let timestamp_writes = self.gauge.and_then(|gauge| gauge.around(self.passes.len()));
            let descriptor = wgpu::ComputePassDescriptor { label: Some(name), timestamp_writes };
            self.pass = Some(self.encoder().begin_compute_pass(&descriptor).forget_lifetime());
            self.passes.push(Pass { name, dispatches: 0 });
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
    pub fn run_with(&mut self, kernel: Kernel, size: Size, launch: Launch, extras: &[(&str, &wgpu::Buffer)]) {
        let extras: Vec<_> = extras.iter().map(|&(name, buffer)| (name, buffer.as_entire_binding())).collect();
        self.run_bound(kernel, size, launch, &extras);
    }

    pub fn run_bound(
        &mut self,
        kernel: Kernel,
        size: Size,
        launch: Launch,
        extras: &[(&str, wgpu::BindingResource<'_>)],
    ) {
        self.open_pass(kernel);
        let last = self.passes.len() - 1;
        let bound = match self.gauge.and_then(|gauge| gauge.meter(last)) {
            Some(meter) => self.bind(kernel.metered(), &[extras, &[("meter", meter)]].concat()),
            None => self.bind(kernel, extras),
        };
        let (Some((compiled, group)), Some(pass)) = (bound, &mut self.pass) else { return };
        pass.set_pipeline(&compiled.pipeline);
        pass.set_bind_group(0, &group, compiled.has_launch.then(|| Gpu::launch_offset(launch)).as_slice());
        // Without wgpu's validation of indirect calls, Direct3D 12 gives such a kernel zero for `num_workgroups`.
        // Any other has to read it, since it may get fewer invocations than it has items.
        match size {
            Size::Counted(_) => assert!(!compiled.reads_group_count, "{kernel:?} cannot be dispatched indirectly"),
            Size::Items(_) => assert!(compiled.reads_group_count, "{kernel:?} does not stride"),
            Size::Groups(_) => {}
        }
        match size {
            Size::Groups(groups) => pass.dispatch_workgroups(groups, 1, 1),
            Size::Items(items) => pass.dispatch_workgroups(items.div_ceil(GROUP_SIZE).clamp(1, MAX_GROUPS), 1, 1),
            Size::Counted(entry) => {
                pass.dispatch_workgroups_indirect(self.columns.get("launches", false), 16 * u64::from(entry))
            }
        }
        self.passes[last].dispatches += 1;
    }

    /// The value, or else nothing and an error from `finish`.
    fn ok<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.failure = Some(error)).ok()
    }

    fn bind(
        &mut self,
        kernel: Kernel,
        extras: &[(&str, wgpu::BindingResource<'_>)],
    ) -> Option<(Arc<Compiled>, wgpu::BindGroup)> {
        if self.failure.is_some() {
            return None;
        }
        let key = (kernel, (self.is_odd, self.traded_relays));
        if let Some(bound) = self.cache.groups.get(&key).filter(|_| extras.is_empty()) {
            return Some(bound.clone());
        }
        let compiled = self.ok(self.gpu.compiled(&kernel))?;
        let resource = |name: &str| match extras.iter().find(|(extra, _)| *extra == name) {
            Some((_, resource)) => resource.clone(),
            None if name == LAUNCH => self.gpu.launches.slice(..16).try_into().expect("the slice is not empty"),
            None => self.store(name).binding(),
        };
        let entries = compiled
            .bindings
            .iter()
            .map(|b| wgpu::BindGroupEntry { binding: b.entry.binding, resource: resource(&b.name) });
        let descriptor =
            wgpu::BindGroupDescriptor { label: None, layout: &compiled.layout, entries: &entries.collect::<Vec<_>>() };
        let bound = (compiled.clone(), self.gpu.device.create_bind_group(&descriptor));
        if extras.is_empty() {
            self.cache.groups.insert(key, bound.clone());
        }
        Some(bound)
    }

    pub fn finish(self) -> Result<Vec<Pass>> {
        self.failure.map_or(Ok(self.passes), Err)
    }
}
