//! Small scenes, and ways to run them.

use std::sync::OnceLock;

pub use talus_physics::glam::{DVec3, Mat3, Quat, Vec3};
pub use talus_physics::*;

pub const G: f32 = 10.0;
pub const DT: f32 = 1.0 / 60.0;

/// The device that the tests share. Each kernel is compiled when a test first needs it, and the idle world in the
/// third place keeps the kernels alive from one test to the next.
pub fn device() -> &'static (wgpu::Device, wgpu::Queue, World) {
    static DEVICE: OnceLock<(wgpu::Device, wgpu::Queue, World)> = OnceLock::new();
    DEVICE.get_or_init(|| {
        let (device, queue) = pollster::block_on(request_device(&AdapterChoice::Fastest)).unwrap();
        let idle_world = World::new(&device, &queue, config()).unwrap();
        (device, queue, idle_world)
    })
}

/// A device as an application would request it, with changes to the limits. It compiles its kernels anew, which
/// takes seconds on a software driver.
pub fn own_device(change: impl FnOnce(&mut wgpu::Limits)) -> (wgpu::Device, wgpu::Queue) {
    own_device_with_flags(wgpu::InstanceFlags::empty(), change)
}

/// As `own_device`, from an instance with these flags.
pub fn own_device_with_flags(
    flags: wgpu::InstanceFlags,
    change: impl FnOnce(&mut wgpu::Limits),
) -> (wgpu::Device, wgpu::Queue) {
    let adapter = adapter(flags);
    let mut descriptor = wgpu::DeviceDescriptor { required_limits: required_limits(&adapter), ..Default::default() };
    change(&mut descriptor.required_limits);
    pollster::block_on(adapter.request_device(&descriptor)).unwrap()
}

/// A world whose bindings hold 64 KiB, and whose buffers hold 128 KiB: about 900 bodies, 4,000 pairs or 370 manifolds.
pub fn world_on_a_small_device(config: WorldConfig) -> World {
    // The idle world keeps the device and its compiled kernels from one test to the next.
    static IDLE_WORLD: OnceLock<World> = OnceLock::new();
    let idle_world = IDLE_WORLD.get_or_init(|| {
        let (device, queue) = own_device(make_small);
        World::new(&device, &queue, config).unwrap()
    });
    World::new(idle_world.device(), idle_world.queue(), config).unwrap()
}

pub fn make_small(limits: &mut wgpu::Limits) {
    limits.max_storage_buffer_binding_size = 1 << 16;
    limits.max_buffer_size = 1 << 17;
}

/// A device with the features that Talus can use, and with changes to the limits.
pub fn featured_device(change: impl FnOnce(&mut wgpu::Limits)) -> (wgpu::Device, wgpu::Queue) {
    let adapter = adapter(wgpu::InstanceFlags::empty());
    let mut descriptor = wgpu::DeviceDescriptor {
        required_features: optional_features(&adapter),
        required_limits: required_limits(&adapter),
        ..Default::default()
    };
    change(&mut descriptor.required_limits);
    pollster::block_on(adapter.request_device(&descriptor)).unwrap()
}

fn adapter(flags: wgpu::InstanceFlags) -> wgpu::Adapter {
    let descriptor = wgpu::InstanceDescriptor { flags, ..wgpu::InstanceDescriptor::new_without_display_handle() };
    pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&Default::default())).unwrap()
}

/// Without sleep, which would hide a body that fails to rest.
pub fn config() -> WorldConfig {
    WorldConfig::default().with_gravity([0.0, -G, 0.0]).with_sleep(false)
}

pub fn sleepy() -> WorldConfig {
    let mut config = config().with_sleep(true);
    config.sleep_events = true;
    config
}

pub fn minimal() -> WorldConfig {
    let mut config = config();
    config.minimal_capacity = true;
    config
}

pub fn world_with(config: WorldConfig) -> World {
    World::new(&device().0, &device().1, config).unwrap()
}

pub fn weightless() -> World {
    world_with(config().with_gravity(Vec3::ZERO))
}

pub fn grounded(config: WorldConfig) -> World {
    let mut world = world_with(config);
    world.add_floor();
    world
}

pub fn prism(radius: f32, height: f32, sides: u32) -> Geometry {
    let corner = |i: u32| Vec3::new(radius, ((i % 2) as f32 - 0.5) * height, 0.0);
    let turn = |i: u32| Quat::from_rotation_y((i / 2) as f32 * std::f32::consts::TAU / sides as f32);
    Geometry::convex_hull((0..2 * sides).map(|i| turn(i) * corner(i))).unwrap()
}

/// A body that is known to be mirrored.
#[derive(Clone, Copy, Debug)]
pub struct Seen<'a>(pub BodyRef<'a>);

impl<'a> std::ops::Deref for Seen<'a> {
    type Target = BodyRef<'a>;

    fn deref(&self) -> &BodyRef<'a> {
        &self.0
    }
}

macro_rules! unwrapped {
    ($($name:ident: $type:ty),*) => {
        impl Seen<'_> {
            $(pub fn $name(self) -> $type {
                self.0.$name().unwrap()
            })*
        }
    };
}

unwrapped!(position: DVec3, rotation: Quat, interpolated_pose: Pose, velocity: Vec3, angular_velocity: Vec3);
unwrapped!(is_asleep: bool, is_frozen: bool);

/// Fails if a body is frozen. The library stops a body whose numbers overflow, so a blow-up would otherwise pass for
/// rest.
#[track_caller]
pub fn assert_none_frozen(world: &World) {
    assert_none_frozen_except(world, &[]);
}

#[track_caller]
fn assert_none_frozen_except(world: &World, allowed: &[BodyId]) {
    // Only an event tells of an unmirrored body, and only the mirror tells of one whose event has been drained.
    let mut frozen = internals::frozen_bodies(world);
    for body in world.bodies() {
        if body.is_mirrored() && body.is_frozen().unwrap() {
            frozen.push(body.id());
        }
    }
    for id in frozen {
        assert!(allowed.contains(&id), "{id} is frozen as of tick {}", world.finished_tick());
    }
}

/// Every method that runs ticks or waits for them fails on a frozen body, and leaves the events undrained.
pub trait Shorthand {
    fn shape_of(&mut self, geometry: Geometry) -> Shape;
    fn add(&mut self, body: Body) -> BodyId;
    fn get(&self, id: BodyId) -> Seen<'_>;
    fn edit(&mut self, id: BodyId) -> BodyMut<'_>;
    /// Runs one tick, and returns its number.
    fn tick(&mut self) -> u64;
    fn run(&mut self, ticks: u32);
    /// Runs ticks in which these bodies, and no others, may be frozen.
    fn run_allowing_frozen(&mut self, ticks: u32, allowed: &[BodyId]);
    /// Runs ticks, and reads a value after each.
    fn sample<T>(&mut self, ticks: u32, read: impl FnMut(&World) -> T) -> Vec<T>;
    /// Waits until a tick that was submitted has been taken in.
    fn wait_for(&mut self, tick: u64);
    /// Records a tick into an encoder of its own.
    fn record(&mut self) -> wgpu::CommandBuffer;
    fn top_speed(&self) -> f32;
    fn join(&mut self, joint: Joint) -> JointId;
    fn state(&self, id: JointId) -> JointState;
    /// Submits a tick, and waits until only so many are in flight.
    fn step_ahead(&mut self, in_flight: u64);
    fn events(&mut self) -> Vec<EventKind>;
    /// The bits of every body's pose and velocities.
    fn bits(&self) -> Vec<u64>;

    /// With its top at y = 0.
    fn add_floor(&mut self) -> BodyId {
        let slab = self.shape_of(Geometry::cuboid([200.0, 1.0, 200.0]));
        self.add(Body::fixed().at([0.0, -0.5, 0.0]).with(slab))
    }

    /// A tonne.
    fn cube(&mut self) -> Shape {
        self.shape_of(Geometry::cuboid(Vec3::ONE))
    }

    /// A dynamic cube of a tonne, whose moments are all 1000 / 6.
    fn add_cube(&mut self, at: [f64; 3]) -> BodyId {
        let cube = self.cube();
        self.add(Body::dynamic().at(at).with(cube))
    }

    fn ball(&mut self) -> Shape {
        self.shape_of(Geometry::sphere(0.5))
    }
}

impl Shorthand for World {
    fn shape_of(&mut self, geometry: Geometry) -> Shape {
        Shape::new(self.add_geometry(geometry).unwrap())
    }

    fn add(&mut self, body: Body) -> BodyId {
        self.add_body(body).unwrap()
    }

    fn get(&self, id: BodyId) -> Seen<'_> {
        Seen(self.body(id).unwrap())
    }

    fn edit(&mut self, id: BodyId) -> BodyMut<'_> {
        self.body_mut(id).unwrap()
    }

    #[track_caller]
    fn tick(&mut self) -> u64 {
        self.run(1);
        self.finished_tick()
    }

    #[track_caller]
    fn run(&mut self, ticks: u32) {
        self.run_allowing_frozen(ticks, &[]);
    }

    #[track_caller]
    fn run_allowing_frozen(&mut self, ticks: u32, allowed: &[BodyId]) {
        for _ in 0..ticks {
            self.step().unwrap();
            assert_none_frozen_except(self, allowed);
        }
    }

    #[track_caller]
    fn sample<T>(&mut self, ticks: u32, mut read: impl FnMut(&World) -> T) -> Vec<T> {
        let mut values = Vec::new();
        for _ in 0..ticks {
            self.tick();
            values.push(read(self));
        }
        values
    }

    #[track_caller]
    fn wait_for(&mut self, tick: u64) {
        self.wait(tick).unwrap();
        assert_none_frozen(self);
    }

    fn record(&mut self) -> wgpu::CommandBuffer {
        let mut encoder = self.device().create_command_encoder(&Default::default());
        self.record_step(&mut encoder).unwrap();
        encoder.finish()
    }

    fn events(&mut self) -> Vec<EventKind> {
        self.drain_events().map(|event| event.kind).collect()
    }

    fn join(&mut self, joint: Joint) -> JointId {
        self.add_joint(joint).unwrap()
    }

    fn state(&self, id: JointId) -> JointState {
        self.joint(id).unwrap().state().unwrap()
    }

    #[track_caller]
    fn step_ahead(&mut self, in_flight: u64) {
        let commands = self.record();
        self.queue().submit([commands]);
        self.wait_for(self.recorded_tick().saturating_sub(in_flight));
    }

    fn top_speed(&self) -> f32 {
        self.bodies().map(Seen).map(|body| body.velocity().length()).fold(0.0, f32::max)
    }

    fn bits(&self) -> Vec<u64> {
        let singles = |b: Seen<'_>| {
            [&b.rotation().to_array()[..], &b.velocity().to_array(), &b.angular_velocity().to_array()].concat()
        };
        let numbers = self
            .bodies()
            .map(Seen)
            .flat_map(|b| b.position().to_array().into_iter().chain(singles(b).into_iter().map(f64::from)));
        numbers.map(f64::to_bits).collect()
    }
}

#[track_caller]
pub fn assert_near(value: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let value = value.into();
    let expected = expected.into();
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_close(value: impl Into<DVec3>, expected: [f64; 3], tolerance: f64) {
    let value = value.into();
    assert!(value.distance(expected.into()) <= tolerance, "{value} is not within {tolerance} of {expected:?}");
}

pub fn random_rotation(rng: &mut fastrand::Rng) -> Quat {
    Quat::from_array([(); 4].map(|()| rng.f32() - 0.5)).normalize()
}

/// Every kind of shape, of about this size.
pub fn assortment(world: &mut World, size: f32) -> [Shape; 5] {
    let end = Vec3::X * 0.3 * size;
    let geometries = [
        Geometry::sphere(0.5 * size),
        Geometry::cuboid(Vec3::splat(0.8 * size)),
        Geometry::capsule(-end, end, 0.25 * size),
        prism(0.45 * size, 0.6 * size, 6),
        Geometry::cuboid(Vec3::splat(0.5 * size)).rounded(0.15 * size),
    ];
    geometries.map(|geometry| world.shape_of(geometry))
}

pub fn buffer_of<T: bytemuck::Pod>(contents: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let descriptor = wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(contents),
        usage: usage | wgpu::BufferUsages::COPY_SRC,
    };
    wgpu::util::DeviceExt::create_buffer_init(&device().0, &descriptor)
}

pub fn read_back<T: bytemuck::Pod + Send>(buffer: &wgpu::Buffer) -> Vec<T> {
    let (device, queue, _) = device();
    let (sender, receiver) = std::sync::mpsc::channel();
    wgpu::util::DownloadBuffer::read_buffer(device, queue, &buffer.slice(..), move |bytes| {
        sender.send(bytemuck::pod_collect_to_vec(&bytes.unwrap())).unwrap()
    });
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    receiver.recv().unwrap()
}

/// A user's kernel.
pub fn pipeline_of(kernel: &str) -> wgpu::ComputePipeline {
    let source = wgpu::ShaderSource::Wgsl([WGSL, kernel].concat().into());
    let module = &device().0.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    device().0.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

/// One workgroup.
pub fn dispatch(encoder: &mut wgpu::CommandEncoder, pipeline: &wgpu::ComputePipeline, buffers: &[&wgpu::Buffer]) {
    begin_pass(encoder, pipeline, buffers).dispatch_workgroups(1, 1, 1);
}

/// A pass with the buffers bound in their order.
pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    pipeline: &wgpu::ComputePipeline,
    buffers: &[&wgpu::Buffer],
) -> wgpu::ComputePass<'a> {
    let entries: Vec<_> = (0..)
        .zip(buffers)
        .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
        .collect();
    let group = device().0.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &entries,
    });
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass
}

pub fn weighing(mass: f32) -> MassOverride {
    MassOverride::default().with_mass(mass)
}
