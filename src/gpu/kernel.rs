//! A compute kernel: its description, and its pipeline with the bindings that naga finds in it.

use std::borrow::Cow;

use super::Gpu;
use super::shader::{self, Library, ShaderError, ShaderPath, Source};

/// The name of the one binding with a dynamic offset.
pub const LAUNCH: &str = "launch";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    file: &'static str,
    /// A second file, which supplies functions that the first calls.
    partner: Option<&'static str>,
    /// What takes the partner's place on a device with subgroups, and gives the same bits.
    subgroup_partner: Option<&'static str>,
    /// By `Switch`, whether that feature is compiled in.
    switches: [bool; SWITCHES.len()],
    is_metered: bool,
}

/// A feature that shaders test a boolean constant for. Variants may round differently, so only what a world holds may
/// choose between them, and never what the host observes of it.
#[derive(Clone, Copy)]
pub enum Switch {
    /// For contacts: rolling resistance and conveyors. For joints: all but a plain, unbreakable ball and socket.
    /// For bodies: the pushes of particles, and a gravity for each world. For particles: a fabric.
    Extras,
    /// Cylinders and cones.
    Curved,
    Concave,
    /// The warm start, for a kernel that is the other passes too.
    WarmStart,
    /// Several colours or rounds in one dispatch: see shaders/common/in_turn.wgsl.
    InTurn,
    /// Gyroscopic torque.
    Tumbles,
}

pub(super) const SWITCHES: [&str; 6] = ["EXTRAS", "CURVED", "CONCAVE", "WARM_START", "IN_TURN", "TUMBLES"];

pub struct Binding {
    pub name: String,
    pub entry: wgpu::BindGroupLayoutEntry,
}

impl Binding {
    pub fn is_written(&self) -> bool {
        match self.entry.ty {
            wgpu::BindingType::Buffer { ty, .. } => ty == wgpu::BufferBindingType::Storage { read_only: false },
            wgpu::BindingType::StorageTexture { access, .. } => access != wgpu::StorageTextureAccess::ReadOnly,
            _ => false,
        }
    }
}

pub struct Compiled {
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
    pub bindings: Vec<Binding>,
    pub has_launch: bool,
    /// Whether it reads `num_workgroups`, which rules out an indirect dispatch.
    pub reads_group_count: bool,
}

impl Kernel {
    pub const fn new(file: &'static str) -> Self {
        Self { file, partner: None, subgroup_partner: None, switches: [false; SWITCHES.len()], is_metered: false }
    }

    pub fn name(&self) -> &'static str {
        self.file
    }

    /// A variant that counts its work: see `meter`.
    pub fn metered(self) -> Self {
        Self { is_metered: true, ..self }
    }

    pub const fn joined(self, partner: &'static str) -> Self {
        Self { partner: Some(partner), ..self }
    }

    pub const fn or_with_subgroups(self, partner: &'static str) -> Self {
        Self { subgroup_partner: Some(partner), ..self }
    }

    /// What a device with subgroups runs for it.
    pub fn for_subgroups(self) -> Self {
        Self { partner: self.subgroup_partner.or(self.partner), ..self }
    }

    pub const fn switched(mut self, switch: Switch, is_on: bool) -> Self {
        self.switches[switch as usize] = is_on;
        self
    }

    /// With a feature and without it.
    pub const fn variants(self, switch: Switch) -> [Self; 2] {
        [self.switched(switch, false), self.switched(switch, true)]
    }

    #[cfg(test)]
    pub fn source(&self, is_lowered: bool) -> String {
        self.assemble(shader::library(), if is_lowered { ShaderPath::Software } else { ShaderPath::Gpu }).unwrap().text
    }

    pub fn assemble(&self, library: &Library, path: ShaderPath) -> Result<Source, ShaderError> {
        let mut files = Vec::new();
        if self.is_metered {
            files.push("common/meter");
        }
        files.push(self.file);
        files.extend(self.partner);
        let switches = (0..SWITCHES.len()).filter(|&index| self.switches[index]).map(|index| 1 << index).sum();
        library.assemble(&files, switches, path)
    }

    /// What the entry points reach of the first group.
    pub fn bindings(module: &naga::Module, info: &naga::valid::ModuleInfo) -> Vec<Binding> {
        let is_reached = |handle: naga::Handle<naga::GlobalVariable>| {
            (0..module.entry_points.len()).any(|entry| !info.get_entry_point(entry)[handle].is_empty())
        };
        let used = module.global_variables.iter().filter(|&(handle, _)| is_reached(handle));
        let binding = |global: &naga::GlobalVariable| {
            let name = global.name.clone()?;
            let inner = &module.types[global.ty].inner;
            let buffer = |ty| wgpu::BindingType::Buffer {
                ty,
                has_dynamic_offset: name == LAUNCH,
                min_binding_size: wgpu::BufferSize::new(inner.size(module.to_ctx()).into()),
            };
            let view_dimension = wgpu::TextureViewDimension::D2;
            let ty = match (global.space, inner) {
                (_, naga::TypeInner::Image { class: naga::ImageClass::Storage { access, .. }, .. }) => {
                    let access = match *access {
                        naga::StorageAccess::LOAD => wgpu::StorageTextureAccess::ReadOnly,
                        naga::StorageAccess::STORE => wgpu::StorageTextureAccess::WriteOnly,
                        _ => wgpu::StorageTextureAccess::ReadWrite,
                    };
                    wgpu::BindingType::StorageTexture { access, format: super::sheet::FORMAT, view_dimension }
                }
                (_, naga::TypeInner::Image { .. }) => {
                    let sample_type = wgpu::TextureSampleType::Uint;
                    wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }
                }
                (naga::AddressSpace::Storage { access }, _) => {
                    buffer(wgpu::BufferBindingType::Storage { read_only: !access.contains(naga::StorageAccess::STORE) })
                }
                _ => buffer(wgpu::BufferBindingType::Uniform),
            };
            let entry = wgpu::BindGroupLayoutEntry {
                binding: global.binding.as_ref().filter(|place| place.group == 0)?.binding,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty,
                count: None,
            };
            Some(Binding { name, entry })
        };
        used.filter_map(|(_, global)| binding(global)).collect()
    }

    pub(super) fn compile(&self, gpu: &Gpu) -> Compiled {
        let device = &gpu.device;
        let label = Some(self.file);
        // Shaders are part of the crate, and a test parses every one, so a fault in one is a bug.
        let source =
            self.assemble(shader::library(), gpu.tuning.shader_path()).unwrap_or_else(|error| panic!("{error}"));
        let (mut module, mut info) = source.parse().unwrap_or_else(|error| panic!("{error}"));
        if self.is_metered {
            module = super::meter::metered(&source, &module, &info);
            info = shader::validate(&module).expect("the meter adds only calls");
        }
        let bindings = Self::bindings(&module, &info);
        let group_count = Some(naga::Binding::BuiltIn(naga::BuiltIn::NumWorkGroups));
        let arguments = &module.entry_points[0].function.arguments;
        let reads_group_count = arguments.iter().any(|argument| argument.binding == group_count);
        let entries: Vec<_> = bindings.iter().map(|binding| binding.entry).collect();
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let source =
            if self.is_metered { wgpu::ShaderSource::Naga(Cow::Owned(module)) } else { source.for_device(module) };
        let layouts = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };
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
        let has_launch = bindings.iter().any(|binding| binding.name == LAUNCH);
        Compiled { pipeline, layout, bindings, has_launch, reads_group_count }
    }
}
