//! Steel rains on an anvil, and its hits throw sparks. The hits never reach the host: a pass after each tick notes
//! them, and a pass before the next makes particles of them.
//!
//!     cargo run --release --features viewer --example sparks

use talus_physics::viewer::{self, Game, Viewer};
use talus_physics::*;

/// Only this many of a tick's hits are kept, which are the strongest.
const MOST_HITS: u32 = 16;
const SPARKS_A_HIT: u32 = 32;
const SOURCE_BYTES: u64 = 32;

const SOURCE: &str = "struct Source { point: vec3f, speed: f32, normal: vec3f, tick: u32 }";

const NOTE_HITS: &str = "
    @group(0) @binding(0) var<uniform> events: TalusEvents;
    @group(0) @binding(1) var<storage> hits: array<TalusHit>;
    @group(0) @binding(2) var<storage, read_write> sources: array<Source>;

    @compute @workgroup_size(TALUS_GROUP_SIZE) fn main(@builtin(global_invocation_id) id: vec3u) {
        if id.x < events.hits {
            let hit = hits[id.x];
            sources[id.x] = Source(hit.point, hit.speed, hit.normal, events.number);
        }
    }";

const THROW_SPARKS: &str = "
    @group(0) @binding(0) var<uniform> tick: TalusParticleTick;
    @group(0) @binding(1) var<storage, read_write> births: array<TalusBirth>;
    @group(0) @binding(2) var<storage> sources: array<Source>;

    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
        let source = sources[id.x % arrayLength(&sources)];
        // A source that the last tick did not write is an old one.
        if id.x >= tick.births || source.tick + 1u != tick.number || source.speed == 0.0 {
            return;
        }
        // Sparks leave in all directions along the surface, and a little upward.
        let seed = f32(id.x + 1u + tick.number % 64u);
        let scatter = 2.0 * fract(100.0 * sin(seed * vec3(1.3, 7.9, 3.7))) - 1.0;
        let along_surface = scatter - source.normal * dot(scatter, source.normal);
        births[id.x].is_born = 1u;
        births[id.x].position = source.point + vec3(0.0, 0.05, 0.0);
        births[id.x].velocity = source.speed * (0.6 * along_surface + vec3(0.0, 0.25 + 0.2 * scatter.y, 0.0));
    }";

struct Forge {
    ingot: Shape,
    sparks: ParticlesId,
    sources: wgpu::Buffer,
    note_hits: wgpu::ComputePipeline,
    throw_sparks: wgpu::ComputePipeline,
}

impl Forge {
    fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<(World, Self)> {
        let mut world = World::new(device, queue, WorldConfig::default().with_strongest_hits(MOST_HITS))?;
        let floor = Shape::new(world.add_geometry(Geometry::cuboid([30.0, 1.0, 30.0]))?);
        let anvil = Shape::new(world.add_geometry(Geometry::cuboid([2.0, 1.0, 1.2]))?).at([0.0, 1.0, 0.0]);
        world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(floor).with(anvil))?;
        let ingot = Shape::new(world.add_geometry(Geometry::cuboid([0.6, 0.3, 0.3]))?);
        let sources = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("sources of sparks"),
            size: u64::from(MOST_HITS) * SOURCE_BYTES,
            usage: wgpu::BufferUsages::STORAGE,
            mapped_at_creation: false,
        });
        let forge = Self {
            ingot: ingot.density(7800.0).restitution(0.3).hit_events(Some(3.0)),
            sparks: world.add_particles(Matter::debris(0.025).restitution(0.4))?,
            sources,
            note_hits: pipeline(device, NOTE_HITS),
            throw_sparks: pipeline(device, THROW_SPARKS),
        };
        Ok((world, forge))
    }
}

impl Game for Forge {
    fn tick(&mut self, world: &mut World) -> Result<()> {
        let tick = world.recorded_tick();
        if tick.is_multiple_of(15) {
            let (x, z) = (tick as f64).sin_cos();
            let ingot = Body::dynamic().at([x, 6.0, 0.5 * z]).angular_velocity([3.0, 1.0, 2.0]);
            world.add_body(ingot.lifetime(6.0).with(self.ingot))?;
        }

        // The set's origin is that of its first template, so here it is the world's, as that of the hits is.
        let mut sparks = world.particles_mut(self.sparks)?;
        sparks.allow_births(Particle::at([0.0; 3]).lifetime(0.8), MOST_HITS * SPARKS_A_HIT)?;
        let (pipeline, sources) = (self.throw_sparks.clone(), self.sources.clone());
        sparks.before_tick(move |encoder, ParticlePassBuffers { device, birth_room, tick, births, .. }| {
            let mut pass = begin_pass(device, encoder, &pipeline, [tick, births, &sources]);
            pass.dispatch_workgroups(birth_room.div_ceil(64), 1, 1);
        });

        world.keep_hits_on_gpu();
        let (pipeline, sources) = (self.note_hits.clone(), self.sources.clone());
        world.after_tick([0.0; 3], move |encoder, EventBuffers { device, events, hits, hit_dispatch, .. }| {
            let mut pass = begin_pass(device, encoder, &pipeline, [events, hits, &sources]);
            pass.dispatch_workgroups_indirect(hit_dispatch, 0);
        })
    }
}

fn pipeline(device: &wgpu::Device, kernel: &str) -> wgpu::ComputePipeline {
    let source = wgpu::ShaderSource::Wgsl([WGSL, SOURCE, kernel].concat().into());
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

/// Begins a pass with the buffers bound in their order.
fn begin_pass<'a>(
    device: &wgpu::Device,
    encoder: &'a mut wgpu::CommandEncoder,
    pipeline: &wgpu::ComputePipeline,
    buffers: [&wgpu::Buffer; 3],
) -> wgpu::ComputePass<'a> {
    let entry = |(binding, buffer): (u32, _)| wgpu::BindGroupEntry {
        binding,
        resource: wgpu::Buffer::as_entire_binding(buffer),
    };
    let entries: Vec<_> = (0..).zip(buffers).map(entry).collect();
    let layout = &pipeline.get_bind_group_layout(0);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass
}

fn main() -> Result<()> {
    viewer::run("Sparks", |device, queue| {
        let (world, forge) = Forge::new(device, queue)?;
        Viewer::new(world, View::default().looking([5.0, 4.0, 8.0], [0.0, 1.2, 0.0]), forge)
    })
}

#[test]
fn the_first_hit_throws_its_sparks_once_and_raises_no_event() -> Result<()> {
    let (device, queue) = pollster::block_on(request_device(&AdapterChoice::Fastest))?;
    let (mut world, mut forge) = Forge::new(&device, &queue)?;
    // The first ingot falls about 4.8 m to the anvil, which takes a second.
    while world.particles(forge.sparks)?.count() == 0 && world.recorded_tick() < 70 {
        forge.tick(&mut world)?;
        world.step()?;
    }
    assert!(world.recorded_tick() > 50);
    assert_eq!(world.particles(forge.sparks)?.count(), SPARKS_A_HIT);
    assert_eq!(world.drain_events().count(), 0);

    let read = world.particles_mut(forge.sparks)?.read();
    world.step()?;
    for spark in read.particles().expect("its tick has finished") {
        assert!(spark.position.distance([0.0, 1.0, 0.5].into()) < 1.0, "{spark:?} is not at the anvil");
    }
    Ok(())
}
