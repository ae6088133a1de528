//! The user's own passes after a tick.

use wgpu::BufferUsages as Usages;

use crate::support::*;

/// The hits and the contacts that each tick has room for in the logs.
const ROOM: usize = 128;
const TICKS: usize = 24;

/// A `TalusHit`.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
struct LoggedHit {
    point: Vec3,
    speed: f32,
    normal: Vec3,
    impulse: f32,
    shapes: [u32; 2],
    bodies: [u32; 2],
    triangle: u32,
    padding: [u32; 3],
}

/// A `TalusContact`.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
struct LoggedContact {
    center: Vec3,
    point_count: u32,
    normal: Vec3,
    force: f32,
    friction: Vec3,
    triangle: u32,
    shapes: [u32; 2],
    bodies: [u32; 2],
    points: [[f32; 4]; 4],
}

/// Copies one of a tick's lists to that tick's part of a log, and counts the entries that it has seen in each tick.
struct Log {
    pipeline: wgpu::ComputePipeline,
    entries: wgpu::Buffer,
    counts: wgpu::Buffer,
}

impl Log {
    fn new(list: &str, element: &str) -> Self {
        let pipeline = pipeline_of(&format!(
            "@group(0) @binding(0) var<uniform> events: TalusEvents;
            @group(0) @binding(1) var<storage> list: array<{element}>;
            @group(0) @binding(2) var<storage, read_write> log: array<{element}>;
            @group(0) @binding(3) var<storage, read_write> counts: array<atomic<u32>>;
            @compute @workgroup_size(TALUS_GROUP_SIZE) fn main(@builtin(global_invocation_id) id: vec3u) {{
                if id.x < events.{list} {{
                    log[events.number * {ROOM}u + id.x] = list[id.x];
                    atomicAdd(&counts[events.number], 1u);
                }}
            }}"
        ));
        let entries = buffer_of(&vec![[0_u32; 32]; ROOM * (TICKS + 1)], Usages::STORAGE);
        Self { pipeline, entries, counts: buffer_of(&[0_u32; TICKS + 1], Usages::STORAGE) }
    }

    /// `choose` gives the list and its dispatch.
    fn follow(&self, world: &mut World, origin: DVec3, choose: fn(EventBuffers<'_>) -> [&wgpu::Buffer; 2]) {
        let (pipeline, log, counts) = (self.pipeline.clone(), self.entries.clone(), self.counts.clone());
        let pass = move |encoder: &mut wgpu::CommandEncoder, buffers: EventBuffers<'_>| {
            let [list, dispatch] = choose(buffers);
            let mut pass = begin_pass(encoder, &pipeline, &[buffers.events, list, &log, &counts]);
            pass.dispatch_workgroups_indirect(dispatch, 0);
        };
        world.after_tick(origin, pass).unwrap();
    }

    /// Each entry with its tick.
    fn read<T: bytemuck::Pod + Send>(&self) -> Vec<(u64, T)> {
        let entries = read_back::<T>(&self.entries);
        let mut all = Vec::new();
        for (tick, count) in read_back::<u32>(&self.counts).into_iter().enumerate() {
            all.extend(entries[tick * ROOM..][..count as usize].iter().map(|&entry| (tick as u64, entry)));
        }
        all
    }
}

/// Has 100 balls strike a floor, 70 of them at once. The buffers start empty, so ticks stall and are recorded again.
fn hail(origin: DVec3, keeps_hits: bool) -> (Vec<(u64, LoggedHit)>, Vec<Event>, u32) {
    let mut world = world_with(minimal());
    let ball = world.ball().hit_events(Some(1.0));
    for index in 0..100_u32 {
        let height = 0.8 + 0.05 * f64::from(index.saturating_sub(69));
        let position = DVec3::new(2.0 * f64::from(index % 10), height, 2.0 * f64::from(index / 10));
        world.add(Body::dynamic().at(origin + position).velocity([0.0, -6.0, 0.0]).with(ball));
        // Some balls come before the floor, and some after it.
        if index == 50 {
            let floor = world.shape_of(Geometry::cuboid([60.0, 1.0, 60.0]));
            world.add(Body::fixed().at(origin - 0.5 * DVec3::Y).with(floor));
        }
    }
    let log = Log::new("hits", "TalusHit");
    for _ in 0..TICKS {
        log.follow(&mut world, origin, |buffers| [buffers.hits, buffers.hit_dispatch]);
        if keeps_hits {
            world.keep_hits_on_gpu();
        }
        world.step_ahead(4);
    }
    world.wait_for(TICKS as u64);
    let stalls = world.recent_stats().map(|stats| stats.stalls).sum();
    (log.read(), world.drain_events().collect(), stalls)
}

#[test]
fn a_pass_sees_each_hit_once_and_in_the_order_of_the_events_although_ticks_stall() {
    let origin = DVec3::new(3e6, 0.0, -2e6);
    let (logged, events, stalls) = hail(origin, false);
    assert!(stalls > 3);
    assert_eq!((logged.len(), events.len()), (100, 100));
    for ((tick, seen), event) in logged.iter().zip(events) {
        let EventKind::Hit(hit) = event.kind else { panic!("{event:?}") };
        assert_eq!((*tick, seen.shapes), (event.tick, [hit.a.id.index(), hit.b.id.index()]));
        assert_eq!((seen.bodies, seen.triangle), ([hit.a.body.id.index(), hit.b.body.id.index()], u32::MAX));
        assert_eq!((seen.speed, seen.impulse, seen.normal), (hit.speed, hit.impulse, hit.normal));
        assert_close(seen.point, (hit.point - origin).into(), 1e-4);
    }
}

#[test]
fn hits_that_are_kept_on_the_gpu_reach_the_pass_and_raise_no_events() {
    let (kept, events, _) = hail(DVec3::ZERO, true);
    assert_eq!(events, []);
    assert_eq!(format!("{kept:?}"), format!("{:?}", hail(DVec3::ZERO, false).0));
}

#[test]
fn a_pass_reads_the_contact_that_bears_a_cubes_weight() {
    let mut world = grounded(config());
    let cube = world.cube();
    let id = world.add(Body::dynamic().at([3.0, 0.5, 0.0]).stream_contacts(true).with(cube));
    let log = Log::new("contacts", "TalusContact");
    for _ in 0..TICKS {
        log.follow(&mut world, DVec3::X, |buffers| [buffers.contacts, buffers.contact_dispatch]);
        world.step_ahead(3);
    }
    world.wait_for(TICKS as u64);
    let logged = log.read::<LoggedContact>();
    assert!(logged.iter().map(|&(tick, _)| tick).eq(1..=TICKS as u64));
    let (_, last) = logged[TICKS - 1];
    assert_eq!((last.point_count, last.bodies), (4, [0, id.index()]));
    assert_close(last.center, [2.0, 0.0, 0.0], 0.01);
    assert_close(last.normal, [0.0, 1.0, 0.0], 1e-4);
    assert_near(last.force, 1000.0 * G, 100.0);
    for (point, [x, y, z, force]) in world.contacts().next().unwrap().points().iter().zip(last.points) {
        assert_close(point.position - DVec3::X, [x, y, z].map(f64::from), 1e-5);
        assert_eq!(point.force, force);
    }
}

#[test]
fn a_pass_takes_effect_once_in_every_tick_of_a_world_at_rest_and_changes_nothing() {
    let pipeline = pipeline_of(
        "@group(0) @binding(0) var<uniform> events: TalusEvents;
        @group(0) @binding(1) var<storage, read_write> runs: array<u32>;
        @compute @workgroup_size(1) fn main() { runs[events.number] += events.takes_effect + events.hits; }",
    );
    let runs = buffer_of(&[0_u32; 61], Usages::STORAGE);
    let mut worlds = [(); 2].map(|()| grounded(sleepy()));
    for (world, has_pass) in worlds.iter_mut().zip([true, false]) {
        let cube = world.add_cube([0.0, 0.5, 0.0]);
        for _ in 0..60 {
            let (pipeline, runs) = (pipeline.clone(), runs.clone());
            if has_pass {
                let pass = move |encoder: &mut _, buffers: EventBuffers<'_>| {
                    dispatch(encoder, &pipeline, &[buffers.events, &runs]);
                };
                world.after_tick(DVec3::ZERO, pass).unwrap();
                assert!(world.after_tick(DVec3::X, |_, _| {}).unwrap_err().to_string().contains("origin"));
            }
            world.tick();
        }
        assert!(world.get(cube).is_asleep());
    }
    assert_eq!(read_back::<u32>(&runs)[1..], [1; 60]);
    assert_eq!(worlds[0].bits(), worlds[1].bits());
}
