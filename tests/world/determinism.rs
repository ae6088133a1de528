//! The same input gives the same bits, however the ticks are run.

use std::time::Duration;

use crate::support::*;

const TICKS: u64 = 90;

/// A heap that bodies enter and leave, with edits before every tick that depend on its number alone.
struct Game {
    world: World,
    shapes: [Shape; 5],
    ids: Vec<BodyId>,
}

impl Game {
    fn new(config: WorldConfig) -> Self {
        Self::in_world(world_with(config))
    }

    fn in_world(mut world: World) -> Self {
        world.add_floor();
        let shapes = assortment(&mut world, 1.0);
        let tray = world.shape_of(Geometry::cuboid([8.0, 0.3, 8.0]));
        world.add(Body::dynamic().at([0.0, 0.15, 0.0]).with(tray));
        Self { world, shapes, ids: Vec::new() }
    }

    fn edit(&mut self) {
        let tick = self.world.recorded_tick();
        let mut rng = fastrand::Rng::with_seed(tick);
        for _ in 0..if tick.is_multiple_of(30) { 60 } else { 3 } {
            let place = [6.0 * rng.f64() - 3.0, 0.8 + 2.0 * rng.f64(), 6.0 * rng.f64() - 3.0];
            let shape =
                self.shapes[rng.usize(..5)].restitution(0.3).rolling_resistance(if tick > 40 { 0.05 } else { 0.0 });
            self.ids.push(self.world.add(Body::dynamic().at(place).rotation(random_rotation(&mut rng)).with(shape)));
        }
        self.world.remove_body(self.ids.swap_remove(rng.usize(..self.ids.len()))).unwrap();
        self.world.edit(self.ids[rng.usize(..self.ids.len())]).apply_impulse([900.0, 0.0, 0.0]).unwrap();
        self.world.edit(self.ids[rng.usize(..self.ids.len())]).apply_force([0.0, 9e4, 0.0]).unwrap();
    }

    fn record(&mut self) -> wgpu::CommandBuffer {
        self.edit();
        self.world.record()
    }

    /// Calls `drive` until every tick is recorded, and asserts that the end is that of blocking steps.
    #[track_caller]
    fn assert_same(mut self, mut drive: impl FnMut(&mut Self)) {
        static BLOCKING: std::sync::OnceLock<Vec<u64>> = std::sync::OnceLock::new();
        let blocking = BLOCKING.get_or_init(|| {
            let mut game = Self::new(config());
            for _ in 0..TICKS {
                game.step();
            }
            let stats = game.world.stats();
            assert!(stats.contacts > 200 && stats.uncolored > 0, "{stats:?}");
            game.world.bits()
        });
        while self.world.recorded_tick() < TICKS {
            drive(&mut self);
        }
        self.world.wait_for(TICKS);
        assert_eq!(self.world.finished_tick(), TICKS);
        assert!(self.world.bits() == *blocking);
    }

    fn step(&mut self) {
        self.edit();
        self.world.tick();
    }
}

#[test]
fn buffers_that_grow_from_nothing_change_no_bit() {
    let mut stalls = 0;
    Game::new(minimal()).assert_same(|game| {
        game.step();
        stalls += game.world.stats().stalls;
    });
    assert!(stalls > 20);
}

#[test]
fn reserved_room_prevents_stalls_and_changes_no_bit() {
    let mut game = Game::new(config());
    game.world.reserve(Capacity::for_heap(2000)).unwrap();
    assert_eq!(game.world.capacity(), Capacity::for_heap(2000));
    game.assert_same(|game| {
        game.step();
        assert_eq!(game.world.stats().stalls, 0);
    });
}

#[test]
fn async_steps_change_no_bit() {
    Game::new(minimal()).assert_same(|game| {
        game.edit();
        pollster::block_on(game.world.step_async()).unwrap();
        assert_none_frozen(&game.world);
    });
}

#[test]
fn kernels_compiled_meanwhile_on_another_thread_change_no_bit() {
    let (device, queue) = own_device(|_| ());
    let game = Game::in_world(World::new(&device, &queue, config()).unwrap());
    std::thread::scope(|scope| {
        scope.spawn(|| drop(pollster::block_on(Kernels::compile_async(&device, &queue)).unwrap()));
        game.assert_same(Game::step);
    });
}

#[test]
fn many_ticks_in_flight_change_no_bit() {
    let mut rng = fastrand::Rng::with_seed(21);
    for config in [config(), minimal()] {
        Game::new(config).assert_same(|game| {
            let ticks = rng.u64(1..8).min(TICKS - game.world.recorded_tick());
            let commands: Vec<_> = (0..ticks).map(|_| game.record()).collect();
            game.world.queue().submit(commands);
            game.world.wait_for(game.world.recorded_tick().saturating_sub(rng.u64(0..20)));
        });
    }
}

#[test]
fn encoders_that_are_dropped_late_or_out_of_order_change_no_bit() {
    let mut rng = fastrand::Rng::with_seed(22);
    let mut held = Vec::new();
    Game::new(minimal()).assert_same(|game| {
        let queue = game.world.queue().clone();
        let [first, second, third] = [(); 3].map(|()| game.record());
        match rng.u32(..3) {
            0 => drop(queue.submit([third, second, first])),
            1 => {
                drop(second);
                queue.submit([first, third]);
            }
            _ => {
                // By the time that these are submitted, their ticks have been run and the buffers have grown.
                drop(first);
                queue.submit(std::mem::replace(&mut held, vec![third, second]));
            }
        }
        game.world.wait_for(game.world.recorded_tick() - rng.u64(..2));
    });
}

#[test]
fn the_frame_rate_changes_no_bit() {
    for frames_a_second in [30, 60, 144] {
        Game::new(config()).assert_same(|game| {
            let frame = game.world.begin_frame(Duration::from_secs(1) / frames_a_second);
            let mut encoder = game.world.device().create_command_encoder(&Default::default());
            for _ in 0..u64::from(frame.steps).min(TICKS - game.world.recorded_tick()) {
                game.edit();
                game.world.record_step(&mut encoder).unwrap();
            }
            game.world.queue().submit([encoder.finish()]);
            game.world.poll().unwrap();
            game.world.wait_for(game.world.recorded_tick().saturating_sub(6));
        });
    }
}
