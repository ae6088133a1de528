use std::collections::BTreeSet;
use std::sync::Arc;

use crate::gpu::{Binding, ShaderPath, shader};
use crate::model::config::WorldConfig;
use crate::model::{Body, Shape};
use crate::render;
use crate::schema::library::library;
use crate::schema::{self, switch};
use crate::shape::Geometry;
use crate::stages;
use crate::testing::gpu_text;
use crate::world::{Kernels, World};

fn sources() -> Vec<String> {
    stages::kernels()
        .into_iter()
        .chain(crate::gpu::own_kernels())
        .map(gpu_text)
        .chain(render::sources().into_iter().map(|(_, source)| source))
        .collect()
}

#[test]
fn every_kernel_is_valid_within_the_limits_that_a_device_is_checked_for() {
    use wgpu::{BindingType, BufferBindingType};
    let limits = crate::gpu::least_limits(&wgpu::Limits::default());
    assert!(limits.check_limits(&wgpu::Limits::default()));
    for kernel in stages::kernels() {
        let (module, info) = kernel
            .assemble(library(), ShaderPath::Gpu)
            .and_then(|source| source.parse())
            .unwrap_or_else(|error| panic!("{error}"));
        let (mut storage, mut uniform, mut sampled, mut written) = (0, 0, 0, 0);
        for binding in Binding::all_in(&module, &info) {
            assert!(binding.entry.binding < limits.max_bindings_per_bind_group, "{kernel:?}");
            match binding.entry.ty {
                BindingType::Buffer { ty: BufferBindingType::Uniform, min_binding_size, .. } => {
                    assert!(min_binding_size.unwrap().get() <= limits.max_uniform_buffer_binding_size, "{kernel:?}");
                    uniform += 1;
                }
                BindingType::Buffer { .. } => storage += 1,
                BindingType::StorageTexture { .. } => written += 1,
                _ => sampled += 1,
            }
        }
        assert!(storage <= limits.max_storage_buffers_per_shader_stage, "{kernel:?} binds {storage}");
        assert!(uniform <= limits.max_uniform_buffers_per_shader_stage, "{kernel:?} has {uniform} uniforms");
        assert!(sampled <= limits.max_sampled_textures_per_shader_stage, "{kernel:?} reads {sampled}");
        assert!(written <= limits.max_storage_textures_per_shader_stage, "{kernel:?} writes {written}");

        let shared = module.global_variables.iter().filter(|(_, global)| global.space == naga::AddressSpace::WorkGroup);
        let shared: u32 = shared.map(|(_, global)| module.types[global.ty].inner.size(module.to_ctx())).sum();
        assert!(shared <= limits.max_compute_workgroup_storage_size, "{kernel:?} shares {shared} bytes");
        let [invocations, 1, 1] = module.entry_points[0].workgroup_size else { panic!("{kernel:?} is not one row") };
        assert!(invocations <= limits.max_compute_invocations_per_workgroup, "{kernel:?}");
    }
}

#[test]
fn every_kernel_is_valid_on_the_software_path_within_its_storage_textures() {
    for kernel in stages::kernels() {
        let parsed = kernel.assemble(library(), ShaderPath::Software).and_then(|source| source.parse());
        let (module, info) = parsed.unwrap_or_else(|error| panic!("{error}"));
        let is_texture = |binding: &&Binding| matches!(binding.entry.ty, wgpu::BindingType::StorageTexture { .. });
        let textures = Binding::all_in(&module, &info).iter().filter(is_texture).count();
        assert!(textures as u32 <= crate::gpu::STORAGE_TEXTURES, "{kernel:?} binds {textures}");
    }
}

#[test]
fn every_kernel_can_log_its_accesses() {
    for kernel in stages::kernels().into_iter().map(|kernel| kernel.logging_accesses()) {
        let (module, info) = kernel.module(&kernel.assemble(library(), ShaderPath::Gpu).unwrap());
        let has_log = Binding::all_in(&module, &info).iter().any(|binding| binding.name == "access_log");
        // Only columns and buffers are logged, and this one kernel has neither.
        assert_eq!(has_log, kernel.name() != "control/migrate_texture", "{kernel:?}");
    }
}

#[test]
fn every_shader_translates_to_spir_v_msl_and_hlsl() {
    use naga30::back::{hlsl, msl, spv};
    use naga30::valid::{Capabilities, ValidationFlags, Validator};
    let portable = sources().into_iter().map(|source| (source, Capabilities::empty()));
    let with_subgroups = stages::kernels().into_iter().filter(|kernel| kernel.for_subgroups() != *kernel);
    for (source, needs) in
        portable.chain(with_subgroups.map(|kernel| (gpu_text(kernel.for_subgroups()), Capabilities::SUBGROUP)))
    {
        let module = naga30::front::wgsl::parse_str(&source).unwrap();
        let info = Validator::new(ValidationFlags::all(), needs).validate(&module).unwrap();
        assert!(spv::write_vec(&module, &info, &Default::default(), None).unwrap().len() > 5);
        let options = msl::Options { lang_version: (2, 4), ..Default::default() };
        let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        let direct = hlsl::Writer::new(String::new(), &Default::default(), &Default::default())
            .write(&module, &info, None)
            .unwrap();
        assert!(
            metal.entry_point_names.iter().all(Result::is_ok) && direct.entry_point_names.iter().all(Result::is_ok)
        );
    }
}

fn files_below(path: &std::path::Path) -> usize {
    std::fs::read_dir(path).map_or(1, |entries| entries.map(|entry| files_below(&entry.unwrap().path())).sum())
}

#[test]
fn every_shader_file_is_part_of_a_kernel() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders");
    assert_eq!(files_below(folder.as_ref()), shader::files().len());
    let drawn: Vec<_> = render::sources().into_iter().map(|(name, _)| name).collect();
    // The recorder adds these files to a kernel that counts its work.
    let implied = ["common/work_counters", "common/access_log"];
    let kernels =
        format!("{:?} {drawn:?} {:?} {implied:?}", stages::kernels(), crate::gpu::own_kernels().collect::<Vec<_>>());
    let generated = schema::type_files();
    let mut texts: Vec<&str> = shader::files().iter().map(|&(_, text)| text).collect();
    texts.extend(generated.iter().map(|(_, text)| text.as_str()));
    for (name, _) in shader::files() {
        let is_imported = texts.iter().any(|text| text.lines().any(|line| line == format!("#import {name}")));
        assert!(is_imported || kernels.contains(&format!("{name:?}")), "{name} is never used");
    }
}

#[test]
fn every_kernel_says_what_an_invocation_is_and_what_it_reads_and_writes() {
    let mut unclear = BTreeSet::new();
    for kernel in stages::kernels() {
        let (_, text) = shader::files().iter().find(|(name, _)| *name == kernel.name()).unwrap();
        let header = text.lines().take_while(|line| line.starts_with("//")).collect::<String>().to_lowercase();
        let names_its_unit = header.contains("invocation") || header.contains("workgroup");
        if !(names_its_unit && header.contains("reads") && header.contains("writes")) {
            unclear.insert(kernel.name());
        }
    }
    assert!(unclear.is_empty(), "{unclear:#?}");
}

#[test]
fn the_kernel_in_the_guide_compiles() {
    let guide = include_str!("../../../docs/contributing.md");
    let (_, rest) = guide.split_once("```wgsl").unwrap();
    let (example, _) = rest.split_once("```").unwrap();
    let library = crate::schema::library::with_files(vec![("example".into(), example.into())]);
    for path in [ShaderPath::Gpu, ShaderPath::Software] {
        let parsed = library.assemble(&["example"], 0, path).and_then(|source| source.parse());
        parsed.unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn a_batch_dispatches_only_the_features_that_it_has_declared() {
    let features =
        [switch::CONTACT_EXTRAS, switch::PARTICLE_COUPLING, switch::SEPARATE_START, switch::CURVED, switch::CONCAVE];
    for (declared, is_compiled_in) in [(crate::BatchFeatures::NONE, false), (crate::BatchFeatures::ALL, true)] {
        let mut world = crate::testing::world(WorldConfig::default().with_worlds(2).with_batch_features(declared));
        let cube = world.add_geometry(Geometry::cuboid([1.0; 3])).unwrap();
        world.add_body(Body::dynamic().with(Shape::new(cube))).unwrap();
        // Only the sweep against obstacles has a variant for concave shapes in a world that holds none.
        world.add_body(Body::fixed().at([0.0, -9.0, 0.0]).with(Shape::new(cube))).unwrap();
        crate::testing::DISPATCHED.take();
        crate::testing::step(&mut world);
        let dispatched = crate::testing::DISPATCHED.take();
        for feature in features {
            assert_eq!(dispatched.iter().any(|&kernel| kernel == kernel.switched(feature, true)), is_compiled_in);
        }
    }
}

#[test]
fn worlds_share_kernels_on_one_device_and_compile_only_what_they_use() {
    let mut world = World::headless(WorldConfig::default().with_sleep(false)).unwrap();
    let cube = world.add_geometry(Geometry::cuboid([1.0; 3])).unwrap();
    world.add_body(Body::dynamic().with(Shape::new(cube))).unwrap();
    crate::testing::step(&mut world);
    let compiled = |world: &World| {
        world.pipeline.gpu().compiled_kernels().iter().map(|k| format!("{k:?}")).collect::<BTreeSet<_>>()
    };
    for unused in [
        "narrow/simple",
        "narrow/cores",
        "_hulls",
        "narrow/round",
        "solve/restitution",
        "events/",
        "fields/",
        "rays/",
        "wake/",
        "islands/",
        "concave/",
        "joints",
        "exchange/",
        "transforms/",
        "digest",
    ] {
        assert!(!compiled(&world).iter().any(|kernel| kernel.contains(unused)), "{unused} was compiled");
    }
    for kernel in world.pipeline.gpu().compiled_kernels() {
        let features = [
            switch::CONTACT_EXTRAS,
            switch::JOINT_EXTRAS,
            switch::GENERAL_JOINTS,
            switch::FABRIC,
            switch::PARTICLE_COUPLING,
            switch::SEPARATE_START,
            switch::CURVED,
            switch::CONCAVE,
            switch::TUMBLES,
        ];
        assert_eq!(kernel, features.into_iter().fold(kernel, |kernel, feature| kernel.switched(feature, false)));
    }

    let sibling = World::new(world.device(), world.queue(), WorldConfig::default()).unwrap();
    let stranger = World::headless(WorldConfig::default()).unwrap();
    assert!(Arc::ptr_eq(world.pipeline.gpu(), sibling.pipeline.gpu()));
    assert!(!Arc::ptr_eq(world.pipeline.gpu(), stranger.pipeline.gpu()));

    let _kernels = Kernels::compile(world.device(), world.queue()).unwrap();
    assert_eq!(compiled(&sibling).len(), stages::kernels().len());
    assert!(compiled(&stranger).is_empty());
}
