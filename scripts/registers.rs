//! The program behind `scripts/registers`. It compiles kernels with a Vulkan driver, and prints the driver's statistics.

#![allow(
    unsafe_code,
    reason = "wgpu gives no pipeline statistics, and cannot open a device that has no card behind it"
)]

use std::error::Error;

use ash::khr::pipeline_executable_properties as executables;
use ash::vk;
use naga30::valid::{Capabilities, ValidationFlags, Validator};
use naga30::{AddressSpace, ImageClass, Module, TypeInner};
use talus_physics::kernel_listing::{kernel_names, kernel_source};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The statistics that are printed, by the driver's names for them.
const COLUMNS: [&str; 5] = ["VGPRs", "SGPRs", "Spilled VGPRs", "Scratch size", "Instructions"];

/// A device that only compiles. Nothing that it makes is destroyed, since the program ends soon.
struct Compiler {
    _library: ash::Entry,
    device: ash::Device,
    executables: executables::Device,
}

impl Compiler {
    fn new() -> Result<Self> {
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions = [executables::NAME.as_ptr()];
        let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
        let mut statistics =
            vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default().pipeline_executable_info(true);
        let device_info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut statistics);
        // SAFETY: The descriptions outlive the calls, and the library outlives the device.
        unsafe {
            let library = ash::Entry::load()?;
            let instance_info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = library.create_instance(&instance_info, None)?;
            let card = *instance.enumerate_physical_devices()?.first().ok_or("the driver offers no device")?;
            let device = instance.create_device(card, &device_info, None)?;
            Ok(Self { executables: executables::Device::new(&instance, &device), device, _library: library })
        }
    }

    /// Compiles a kernel, and returns its value for each of `COLUMNS`.
    fn statistics(&self, wgsl: &str) -> Result<Vec<u64>> {
        let module = naga30::front::wgsl::parse_str(wgsl)?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
        let options = naga30::back::spv::Options {
            lang_version: (1, 3),
            zero_initialize_workgroup_memory: naga30::back::spv::ZeroInitializeWorkgroupMemoryMode::None,
            ..Default::default()
        };
        let code = naga30::back::spv::write_vec(&module, &info, &options, None)?;
        let bindings = bindings_of(&module);
        // SAFETY: naga has validated the code, and the layout has each of its bindings. Every statistic that is read is
        // an unsigned integer.
        unsafe {
            let device = &self.device;
            let set_info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let sets = [device.create_descriptor_set_layout(&set_info, None)?];
            let layout =
                device.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&sets), None)?;
            let shader = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(shader)
                .name(c"main");
            let pipeline_info = vk::ComputePipelineCreateInfo::default()
                .flags(vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR)
                .stage(stage)
                .layout(layout);
            let pipelines = device.create_compute_pipelines(vk::PipelineCache::null(), &[pipeline_info], None);
            let executable =
                vk::PipelineExecutableInfoKHR::default().pipeline(pipelines.map_err(|(_, error)| error)?[0]);
            let all = self.executables.get_pipeline_executable_statistics(&executable)?;
            let mut values = Vec::new();
            for name in COLUMNS {
                let found =
                    all.iter().find(|one| one.name_as_c_str().is_ok_and(|own| own.to_bytes() == name.as_bytes()));
                values.push(found.ok_or(format!("the driver has no statistic called {name}"))?.value.u64);
            }
            Ok(values)
        }
    }
}

fn bindings_of(module: &Module) -> Vec<vk::DescriptorSetLayoutBinding<'static>> {
    let mut bindings = Vec::new();
    for (_, global) in module.global_variables.iter() {
        let Some(place) = &global.binding else { continue };
        let kind = match (global.space, &module.types[global.ty].inner) {
            (AddressSpace::Uniform, _) => vk::DescriptorType::UNIFORM_BUFFER,
            (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => vk::DescriptorType::STORAGE_IMAGE,
            (_, TypeInner::Image { .. }) => vk::DescriptorType::SAMPLED_IMAGE,
            _ => vk::DescriptorType::STORAGE_BUFFER,
        };
        let binding = vk::DescriptorSetLayoutBinding::default().binding(place.binding).descriptor_type(kind);
        bindings.push(binding.descriptor_count(1).stage_flags(vk::ShaderStageFlags::COMPUTE));
    }
    bindings
}

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let compiler = Compiler::new()?;
    let spills = COLUMNS.iter().position(|&name| name == "Spilled VGPRs").expect("it is a column");
    println!("{}  kernel", COLUMNS.map(|name| format!("{name:>14}")).concat());
    let mut spilling = Vec::new();
    for name in kernel_names() {
        if wanted.is_empty() || wanted.iter().any(|part| name.contains(part)) {
            let values = compiler.statistics(&kernel_source(&name, false)?)?;
            println!("{}  {name}", values.iter().map(|value| format!("{value:>14}")).collect::<String>());
            if values[spills] > 0 {
                spilling.push(name);
            }
        }
    }
    if spilling.is_empty() { Ok(()) } else { Err(format!("these kernels spill: {}", spilling.join(", ")).into()) }
}
