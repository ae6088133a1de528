//! Every begin gets exactly one end, whatever is restored.

use std::collections::BTreeSet;

use crate::support::*;

const BALLS: u32 = 8;

/// Two shapes, and whether the first is a sensor.
type Pair = (ShapeId, ShapeId, bool);

/// The events that stand, as a game would keep them.
#[derive(Default)]
struct Ledger(Vec<Event>);

impl Ledger {
    /// Takes in the world's events, and returns what has begun and not ended.
    #[track_caller]
    fn open(&mut self, world: &mut World) -> BTreeSet<Pair> {
        for event in world.drain_events() {
            match event.kind {
                EventKind::Rewind => self.0.retain(|earlier| earlier.tick < event.tick),
                _ => self.0.push(event),
            }
        }
        assert!(self.0.is_sorted_by_key(|event| event.tick));
        let mut open = BTreeSet::new();
        for event in &self.0 {
            let is_paired = match event.kind {
                EventKind::ContactBegin(a, b) => open.insert((a.id, b.id, false)),
                EventKind::SensorBegin(a, b) => open.insert((a.id, b.id, true)),
                EventKind::ContactEnd(a, b) => open.remove(&(a.id, b.id, false)),
                EventKind::SensorEnd(a, b) => open.remove(&(a.id, b.id, true)),
                _ => true,
            };
            assert!(is_paired, "{event:?} has no partner");
        }
        open
    }
}

/// Each ball is on the floor, in the sensor, or in the air, by its height.
const HEIGHTS: [f64; 3] = [0.5, 10.0, 20.0];

/// With a floor in slot 0, and a sensor in slot 1.
fn arena() -> World {
    let mut config = sleepy().with_gravity(Vec3::ZERO);
    config.rollback_ticks = 4;
    let mut world = grounded(config);
    let sensor = world.shape_of(Geometry::cuboid([200.0, 2.0, 200.0])).sensor(true);
    world.add(Body::fixed().at([0.0, HEIGHTS[1], 0.0]).with(sensor));
    _ = world.ball();
    world
}

fn ball_at(place: u32, height: f64) -> Body {
    let ball = Shape::new(GeometryId::from(2)).contact_events(true);
    Body::dynamic().at([2.0 * f64::from(place % 90) - 90.0, height, 2.0 * f64::from(place / 90)]).with(ball)
}

/// Moves, replaces or adds a few balls, and runs a tick.
fn play(world: &mut World, rng: &mut fastrand::Rng) {
    for _ in 0..3 {
        let place = rng.u32(..BALLS);
        let height = HEIGHTS[rng.usize(..3)];
        let there = world.bodies().find(|body| body.user_data() == u64::from(place + 1)).map(|body| body.id());
        match there {
            Some(id) if rng.bool() => {
                let position = world.get(id).position().with_y(height);
                world.edit(id).set_position(position).unwrap();
            }
            _ => {
                world.remove_bodies(there.as_slice()).unwrap();
                world.add(ball_at(place, height).user_data(u64::from(place + 1)));
            }
        }
    }
    world.tick();
}

/// From where the balls are.
fn touching(world: &World) -> BTreeSet<Pair> {
    let mut pairs = BTreeSet::new();
    for ball in world.bodies().skip(2).map(Seen) {
        let shape = ball.shapes().next().unwrap();
        let height = ball.position().y;
        if height < 15.0 {
            let is_sensor = height > 5.0;
            pairs.insert((ShapeId::from(u64::from(is_sensor)), shape, is_sensor));
        }
    }
    pairs
}

#[test]
fn what_has_begun_is_what_touches_after_earlier_later_same_tick_and_foreign_snapshots() {
    let mut rng = fastrand::Rng::with_seed(16);
    let mut world = arena();
    let mut stranger = arena();
    let mut ledger = Ledger::default();
    let mut snapshots = Vec::new();
    for _ in 0..8 {
        play(&mut stranger, &mut rng);
        snapshots.push(Snapshot::from_bytes(&stranger.snapshot().unwrap().to_bytes()).unwrap());
    }
    let mut orders_with_amends = BTreeSet::new();
    for _ in 0..30 {
        for _ in 0..rng.u32(1..4) {
            play(&mut world, &mut rng);
        }
        if rng.u32(..3) == 0 {
            world.rollback(rng.u64(world.kept_ticks().unwrap())).unwrap();
        }
        assert_eq!(ledger.open(&mut world), touching(&world));
        snapshots.push(world.snapshot().unwrap());

        if rng.u32(..4) == 0 {
            // Its report is never taken in.
            world.remove_body(world.bodies().last().unwrap().id()).unwrap();
            drop(world.record());
        }
        let snapshot = &snapshots[rng.usize(..snapshots.len())];
        let order = snapshot.tick().cmp(&world.finished_tick());
        let kept = ledger.0.iter().filter(|event| event.tick <= snapshot.tick()).count();
        world.restore(snapshot).unwrap();
        assert_eq!(ledger.open(&mut world), touching(&world), "{order:?}");
        assert!(ledger.0.len() >= kept, "events from before the snapshot were cancelled");
        if ledger.0.len() > kept {
            orders_with_amends.insert(order);
        }
    }
    assert_eq!(orders_with_amends.len(), 3);

    let balls: Vec<_> = world.bodies().skip(2).map(|body| body.id()).collect();
    world.remove_bodies(&balls).unwrap();
    world.tick();
    assert!(ledger.open(&mut world).is_empty());
}

#[test]
fn beyond_the_log_an_own_snapshot_cancels_only_what_followed_it_and_a_foreign_one_all() {
    let [(mut world, own), (_, foreign)] = [HEIGHTS[0], HEIGHTS[1]].map(|height| {
        let mut world = arena();
        world.add(ball_at(0, height));
        world.tick();
        let snapshot = Snapshot::from_bytes(&world.snapshot().unwrap().to_bytes()).unwrap();
        (world, snapshot)
    });
    let mut ledger = Ledger::default();
    for (snapshot, first_cancelled, amends) in [(own, 2, 0), (foreign, 0, 1)] {
        // A thousand balls enter or leave the sensor in each tick.
        let balls = world.add_bodies((1..=1000).map(|place| ball_at(place, HEIGHTS[2]))).unwrap();
        for tick in 0..18 {
            for &ball in &balls {
                world.edit(ball).translate([0.0, if tick % 2 == 0 { -10.0 } else { 10.0 }, 0.0]).unwrap();
            }
            world.step().unwrap();
        }
        ledger.open(&mut world);
        world.restore(&snapshot).unwrap();
        let events: Vec<_> = world.drain_events().collect();
        assert_eq!((events[0].kind, events[0].tick, events.len() - 1), (EventKind::Rewind, first_cancelled, amends));
        ledger.0.retain(|event| event.tick < first_cancelled);
        ledger.0.extend(&events[1..]);
        assert_eq!(ledger.open(&mut world), touching(&world));
    }
}

#[test]
fn after_a_burst_a_later_snapshot_starts_the_events_afresh_unless_a_snapshot_was_taken_since() {
    let with_burst = || {
        let mut world = arena();
        world.add_bodies((0..1100).map(|place| ball_at(place, HEIGHTS[1]))).unwrap();
        world.tick();
        world
    };
    let mut ahead = with_burst();
    ahead.remove_body(ahead.bodies().last().unwrap().id()).unwrap();
    ahead.tick();
    let later = ahead.snapshot().unwrap();
    for takes_snapshot in [false, true] {
        let mut world = with_burst();
        let mut ledger = Ledger::default();
        assert!(ledger.open(&mut world).len() > 1024);
        if takes_snapshot {
            world.snapshot().unwrap();
        }
        world.restore(&later).unwrap();
        assert_eq!(ledger.open(&mut world), touching(&world));
        assert_eq!(ledger.0.iter().any(|event| event.tick == 1), takes_snapshot);
    }
}
