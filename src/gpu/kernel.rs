//! A compute kernel: the description of one variant, and the pipeline that is compiled from it.

use std::borrow::Cow;

use super::binding::Binding;
use super::device::Gpu;
use super::dispatch::Launch;
use super::shader::{self, Library, ShaderError, ShaderPath, Source, Switch};
use super::{access_log, work_counters};

/// One variant of a kernel. It is a small value, by which a device finds the compiled pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    file: &'static str,
    /// A second file, which supplies functions that the first calls.
    partner: Option<&'static str>,
    /// The file that takes the partner's place on a device with subgroups. It has to give the same bits.
    subgroup_partner: Option<&'static str>,
    /// A bit for each [`Switch`] that is on.
    switches: u32,
    counts_work: bool,
    logs_accesses: bool,
}

/// A kernel's pipeline, with what a dispatch has to know about it.
pub struct Compiled {
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
    pub bindings: Vec<Binding>,
    /// Whether the kernel binds the [`Launch`], and so needs a dynamic offset.
    pub has_launch: bool,
    /// Whether the kernel reads `num_workgroups`, which rules out an indirect dispatch.
    pub reads_group_count: bool,
}

impl Kernel {
    /// Describes the kernel in a file such as `parallel/sort_count`, with every switch off.
    pub const fn new(file: &'static str) -> Self {
        Self { file, partner: None, subgroup_partner: None, switches: 0, counts_work: false, logs_accesses: false }
    }

    /// Returns the name of the kernel's file, which all its variants share.
    pub fn name(&self) -> &'static str {
        self.file
    }

    /// Returns the variant that counts its loads, stores and loop iterations: see `work_counters`.
    pub fn counting_work(self) -> Self {
        Self { counts_work: true, ..self }
    }

    /// Returns the variant that counts its work, and also logs each of its accesses: see `traffic`.
    pub fn logging_accesses(self) -> Self {
        Self { counts_work: true, logs_accesses: true, ..self }
    }

    /// Adds a second file, which supplies functions that the first calls.
    pub const fn joined(self, partner: &'static str) -> Self {
        Self { partner: Some(partner), ..self }
    }

    /// Names the file that takes the partner's place on a device with subgroups.
    pub const fn or_with_subgroups(self, partner: &'static str) -> Self {
        Self { subgroup_partner: Some(partner), ..self }
    }

    /// Returns the variant that a device with subgroups runs in place of this one.
    pub fn for_subgroups(self) -> Self {
        Self { partner: self.subgroup_partner.or(self.partner), ..self }
    }

    pub const fn switched(self, switch: Switch, is_on: bool) -> Self {
        let switches = if is_on { self.switches | switch.bit() } else { self.switches & !switch.bit() };
        Self { switches, ..self }
    }

    /// Returns the variant with a switch off, and the variant with it on.
    pub const fn variants(self, switch: Switch) -> [Self; 2] {
        [self.switched(switch, false), self.switched(switch, true)]
    }

    /// Lists the variants with every combination of some switches.
    pub fn combinations(self, switches: &[Switch]) -> Vec<Self> {
        let mut kernels = vec![self];
        for &switch in switches {
            kernels = kernels.into_iter().flat_map(|kernel| kernel.variants(switch)).collect();
        }
        kernels
    }

    /// Lists the files that the variant is assembled from.
    fn files(&self) -> Vec<&'static str> {
        let mut files = Vec::new();
        if self.counts_work {
            files.push(work_counters::HOOKS_FILE);
        }
        if self.logs_accesses {
            files.push(access_log::HOOKS_FILE);
        }
        files.push(self.file);
        files.extend(self.partner);
        files
    }

    /// Lists the variant's files, and then the switches that are on.
    #[cfg(any(test, feature = "cli"))]
    pub fn parts(&self, library: &Library) -> Vec<&'static str> {
        let mut parts = self.files();
        for (name, switch) in library.switches() {
            if self.switches & switch.bit() != 0 {
                parts.push(name);
            }
        }
        parts
    }

    pub fn assemble(&self, library: &Library, path: ShaderPath) -> Result<Source, ShaderError> {
        library.assemble(&self.files(), self.switches, path)
    }

    /// Parses and validates the variant's source, and adds any calls that count its work.
    ///
    /// # Panics
    /// If the shader has a fault. Shaders are part of the crate and a test parses every one, so that is a bug.
    pub fn module(&self, source: &Source) -> (naga::Module, naga::valid::ModuleInfo) {
        let (mut module, mut info) = source.parse().unwrap_or_else(|error| panic!("{error}"));
        if self.counts_work {
            module = work_counters::instrumented(source, &module, &info);
            info = shader::validate(&module).expect("the work counters add only calls");
        }
        (module, info)
    }

    pub(super) fn compile(&self, gpu: &Gpu) -> Compiled {
        let source = self.assemble(gpu.library, gpu.tuning.shader_path).unwrap_or_else(|error| panic!("{error}"));
        let (module, info) = self.module(&source);
        let bindings = Binding::all_in(&module, &info);
        let has_launch = bindings.iter().any(|binding| binding.name == Launch::BINDING);
        let group_count = Some(naga::Binding::BuiltIn(naga::BuiltIn::NumWorkGroups));
        let arguments = &module.entry_points[0].function.arguments;
        let reads_group_count = arguments.iter().any(|argument| argument.binding == group_count);

        let device = &gpu.device;
        let label = Some(self.file);
        let entries: Vec<_> = bindings.iter().map(|binding| binding.entry).collect();
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let layouts = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };
        // The calls that count work are in the module alone, and not in the text.
        let source =
            if self.counts_work { wgpu::ShaderSource::Naga(Cow::Owned(module)) } else { source.for_device(module) };
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&layouts)),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: gpu.pipeline_cache().as_ref(),
        });
        Compiled { pipeline, layout, bindings, has_launch, reads_group_count }
    }
}
