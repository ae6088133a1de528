//! A shattering, a drive and a walk, with ticks in flight, under rollback, in a new process and in a recording.

use crate::breaking::{fractured, fragment_count};
use crate::cars::{controls, launch};
use crate::support::*;
use crate::walkers::character;

const TICKS: u64 = 90;
/// Names the folder of a saved game for the process that takes it up.
const SAVED_GAME: &str = "TALUS_TEST_SAVED_GAME";

#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Game {
    heroes: [Character; 2],
    car: Car,
    wall: BodyId,
    pellet: GeometryId,
    crates: GeometryId,
}

fn design() -> CarDesign {
    let mut design = CarDesign::default();
    design.anti_roll = [8000.0; 2];
    design
}

fn start(mut config: WorldConfig) -> (World, Game) {
    (config.hashes, config.rollback_ticks) = (true, 8);
    let mut world = grounded(config.with_sleep(true));
    let shape = fractured(&mut world, [5.0, 2.0, 0.2], 40).events(true);
    let wall = Body::fixed().at([0.0, 1.0, 5.0]).with(shape).breakable(Breakable::new(4e4).debris(40.0, 0.6));
    let fracture = Fracture::voronoi(&Geometry::cuboid([0.8; 3]), &Voronoi::new(8)).unwrap();
    let game = Game {
        heroes: [character(&mut world, Some(80.0), [5.0, 0.0, 0.0]), character(&mut world, None, [-30.0, 0.0, 0.0])],
        car: world.add_car("car", &design(), Pose::new([0.0, 0.3, 0.0], Quat::IDENTITY)).unwrap(),
        wall: world.add(wall),
        pellet: world.add_geometry(Geometry::sphere(0.05)).unwrap(),
        crates: world.add_fracture(fracture).unwrap(),
    };
    launch(&mut world, &game.car, 12.0);
    (world, game)
}

impl Game {
    /// Makes the edits of the next tick, and submits it.
    fn play(&mut self, world: &mut World, in_flight: u64) {
        let tick = world.recorded_tick();
        self.car.control(world, controls(1.0, 0.0, 0.0, 0.002 * tick as f32)).unwrap();
        for hero in &mut self.heroes {
            hero.set_heading(0.02 * tick as f32).unwrap();
            if tick == 50 {
                hero.jump(3.0).unwrap();
            }
            hero.step(world, [0.0, 0.0, 3.0]).unwrap();
        }
        if tick.is_multiple_of(25) {
            let body = Body::dynamic().at([5.0, 0.4, 2.0 + 0.1 * tick as f64]).breakable(Breakable::new(2e4));
            world.add(body.with(Shape::new(self.crates).density(50.0)));
        }
        if tick.is_multiple_of(7) {
            let on_hit = if tick.is_multiple_of(2) { OnHit::Stick } else { OnHit::Remove };
            let shot = Body::dynamic().at([2.0 + 3.0 * (tick % 3 / 2) as f64, 0.6, 9.0]).velocity([0.0, 0.0, -50.0]);
            world.add(shot.with(Shape::new(self.pellet)).on_hit(on_hit));
        }
        if tick == 40 {
            world.detonate(Explosion::new([5.0, 0.2, 3.5], 2.5, 3000.0)).unwrap();
        }
        world.step_ahead(in_flight);
    }

    fn play_to(&mut self, world: &mut World, tick: u64, in_flight: u64) {
        while world.recorded_tick() < tick {
            self.play(world, in_flight);
        }
        world.wait_for(tick);
    }
}

/// All that a game can read of the last tick.
fn outcome(world: &World) -> String {
    let carriers: Vec<_> = world.bodies().map(|body| (body.id(), body.carrier(), body.is_broken())).collect();
    format!("{:?} {:?} {carriers:?}", world.hash(world.finished_tick()), world.bits())
}

/// The outcome of each tick of a game in which nothing is in flight, and its events.
fn straight_run() -> (Vec<String>, Vec<Event>) {
    let (mut world, mut game) = start(config());
    let mut outcomes = vec![String::new()];
    for _ in 0..TICKS {
        game.play(&mut world, 0);
        outcomes.push(outcome(&world));
    }
    let events: Vec<_> = world.drain_events().collect();
    let breaks = events.iter().filter(|event| matches!(event.kind, EventKind::Fracture(body) if body.id != game.wall));
    assert!(world.get(game.wall).is_broken() && breaks.count() > 0);
    assert!(world.get(game.car.chassis()).position().z > 8.0 && game.heroes[0].position().z.abs() > 1.0);
    (outcomes, events)
}

#[test]
fn ticks_in_flight_and_growing_buffers_change_no_bit() {
    let (outcomes, events) = straight_run();
    let (mut world, mut game) = start(minimal());
    game.play_to(&mut world, 25, 5);
    assert!(fragment_count(&world, game.wall) > 5);
    game.play_to(&mut world, TICKS, 5);
    assert!(outcome(&world) == outcomes[TICKS as usize]);
    assert!(world.drain_events().eq(events));
}

#[test]
fn rolling_back_through_it_all_changes_no_bit() {
    let (outcomes, events) = straight_run();
    let (mut world, mut game) = start(config());
    let mut rng = fastrand::Rng::with_seed(5);
    game.play_to(&mut world, 1, 0);
    while world.recorded_tick() + 1 < TICKS {
        // The tick to go back to may itself still be in flight.
        game.play(&mut world, 3);
        let (tick, kept) = (world.recorded_tick(), game.clone());
        for _ in 0..rng.u32(1..7) {
            // These ticks go otherwise than the true ones.
            world.detonate(Explosion::new([0.0, 1.0, 4.0], 4.0, 500.0)).unwrap();
            game.play(&mut world, 3);
        }
        world.rollback(tick).unwrap();
        game = kept;
        game.play_to(&mut world, TICKS.min(tick + rng.u64(1..6)), 3);
        assert!(outcome(&world) == outcomes[world.finished_tick() as usize], "after tick {tick}");
    }
    game.play_to(&mut world, TICKS, 0);
    let mut standing: Vec<Event> = Vec::new();
    for event in world.drain_events() {
        match event.kind {
            EventKind::Rewind => standing.retain(|earlier| earlier.tick < event.tick),
            _ => standing.push(event),
        }
    }
    assert!(standing == events);
}

#[test]
fn a_snapshot_of_any_tick_goes_on_with_the_same_bits() {
    let (outcomes, _) = straight_run();
    let (mut world, mut game) = start(config());
    for tick in 0..TICKS {
        let snapshot = Snapshot::from_bytes(&world.snapshot().unwrap().to_bytes()).unwrap();
        if tick.is_multiple_of(2) {
            world = World::from_snapshot(&device().0, &device().1, &snapshot).unwrap();
        } else {
            world.restore(&snapshot).unwrap();
        }
        game.play(&mut world, 0);
        assert!(outcome(&world) == outcomes[tick as usize + 1], "after tick {tick}");
    }
}

#[test]
fn a_saved_game_goes_on_in_a_new_process_with_the_same_bits() {
    if let Some(folder) = std::env::var_os(SAVED_GAME).map(std::path::PathBuf::from) {
        let snapshot = Snapshot::load(folder.join("world")).unwrap();
        let mut world = World::from_snapshot(&device().0, &device().1, &snapshot).unwrap();
        let mut game: Game = serde_json::from_slice(&std::fs::read(folder.join("game")).unwrap()).unwrap();
        game.play_to(&mut world, TICKS, 3);
        return std::fs::write(folder.join("outcome"), outcome(&world)).unwrap();
    }
    let (mut world, mut game) = start(config());
    let folder = tempfile::tempdir().unwrap();
    game.play_to(&mut world, 16, 3);
    assert!(world.get(game.wall).is_broken());
    world.snapshot().unwrap().save(folder.path().join("world")).unwrap();
    std::fs::write(folder.path().join("game"), serde_json::to_vec(&game).unwrap()).unwrap();
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    let output = child.arg("a_saved_game_goes_on_in_a_new_process").env(SAVED_GAME, folder.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    game.play_to(&mut world, TICKS, 0);
    assert!(std::fs::read_to_string(folder.path().join("outcome")).unwrap() == outcome(&world));
}

#[test]
fn a_recording_replays_it_with_the_same_bits() {
    let (mut world, mut game) = start(config());
    world.start_recording().unwrap();
    _ = fractured(&mut world, [1.0; 3], 3);
    world.add_unnamed_car(&design(), Pose::new([20.0, 0.4, 0.0], Quat::IDENTITY)).unwrap();
    game.play_to(&mut world, TICKS, 3);
    let recording = Recording::from_bytes(&world.stop_recording().unwrap().unwrap().to_bytes()).unwrap();
    let mut replay = Replay::new(&device().0, &device().1, recording).unwrap();
    while replay.step().unwrap().is_some() {}
    assert_eq!(replay.first_difference(), None);
    assert!(outcome(replay.world()) == outcome(&world));
}
