//! Random play, run with blocking steps and again under random delays at minimal capacity.

use std::collections::HashSet;

use crate::support::*;

const TICKS: u64 = 260;

/// Everything that a game could see of a run. Ids are compared as they print, which leaves out their world.
#[derive(PartialEq)]
struct Outcome {
    ids: Vec<String>,
    events: Vec<String>,
    rays: Vec<String>,
    bits: Vec<u64>,
}

struct Player {
    rng: fastrand::Rng,
    shapes: [Shape; 5],
    group: GroupId,
    /// Whatever it has made and not itself removed. It never looks at a result, so some are dead or stale.
    bodies: Vec<BodyId>,
    ids: Vec<String>,
    batches: Vec<RayBatch>,
}

impl Player {
    fn place(&mut self) -> DVec3 {
        DVec3::new(12.0 * self.rng.f64() - 6.0, 0.6 + self.rng.f64(), 12.0 * self.rng.f64() - 6.0)
    }

    fn shape(&mut self) -> Shape {
        let shape = self.shapes[self.rng.usize(..5)].rolling_resistance(0.3).events(self.rng.bool());
        shape.sensor(self.rng.f32() < 0.1).category(self.rng.u32(1..4))
    }

    fn spawn(&mut self, world: &mut World) {
        let body_type =
            [BodyType::Static, BodyType::Kinematic].get(self.rng.usize(..12)).copied().unwrap_or(BodyType::Dynamic);
        let body = Body::new(body_type)
            .at(self.place())
            .with(self.shape())
            .asleep(self.rng.f32() < 0.2)
            .mirrored(self.rng.f32() < 0.9);
        let body = match self.rng.u32(..6) {
            0 => body.lifetime(self.rng.f32()),
            1 => body.group(self.group),
            _ => body,
        };
        self.bodies.push(world.add(body));
        self.ids.push(self.bodies[self.bodies.len() - 1].to_string());
    }

    fn edit(&mut self, world: &mut World) -> Result<()> {
        let [index, other] = [(); 2].map(|()| self.rng.usize(..self.bodies.len()));
        let id = self.bodies[index];
        let place = self.place();
        let shape = self.shape();
        let flag = self.rng.bool();
        let first_shape = world.body_mut(id)?.get().shapes().next();
        match (self.rng.u32(..14), first_shape) {
            (0, _) => world.remove_body(self.bodies.swap_remove(index))?,
            (1, _) => world.body_mut(id)?.set_position(place)?,
            (2, _) => world.body_mut(id)?.apply_impulse([900.0, 600.0, 0.0])?,
            (3, _) => world.body_mut(id)?.set_enabled(flag),
            (4, _) => world.body_mut(id)?.set_body_type(if flag { BodyType::Dynamic } else { BodyType::Kinematic })?,
            (5, _) => world.body_mut(id)?.sleep(),
            (6, _) => world.body_mut(id)?.set_mirrored(flag),
            (7, _) => world.body_mut(id)?.set_stream_contacts(flag),
            (8, _) => world.set_pair_ignored(id, self.bodies[other], flag)?,
            (9, _) => world.explode(place, 1.5, 2000.0)?,
            (10, _) => world.set_group_collides(self.group, flag)?,
            (11, Some(old)) => world.remove_shape(old)?,
            (12, Some(old)) => world.shape_mut(old)?.set_definition(shape.mask(self.rng.u32(1..4)))?,
            _ => self.ids.push(world.add_shape(id, shape.at([0.5, 0.0, 0.0]))?.to_string()),
        }
        Ok(())
    }

    fn play(&mut self, world: &mut World) {
        // The lulls let islands sleep.
        for _ in 0..if world.recorded_tick() % 120 < 60 { 2 } else { usize::from(self.rng.f32() < 0.1) } {
            self.spawn(world);
            let refusal = self.edit(world).err();
            self.ids.extend(refusal.map(|error| error.to_string()));
        }
        if self.rng.f32() < 0.2 {
            let rays: Vec<_> = (0..20).map(|_| Ray::new(self.place(), [1.0, -0.1, 0.3], 20.0)).collect();
            self.batches.push(world.cast_rays(&rays, RayBatchOptions::default()).unwrap());
        }
    }
}

fn assert_balanced(events: &[Event]) {
    let mut open = HashSet::new();
    for event in events {
        let is_in_order = match event.kind {
            EventKind::ContactBegin(a, b) => open.insert((false, a.id, b.id)),
            EventKind::ContactEnd(a, b) => open.remove(&(false, a.id, b.id)),
            EventKind::SensorBegin(a, b) => open.insert((true, a.id, b.id)),
            EventKind::SensorEnd(a, b) => open.remove(&(true, a.id, b.id)),
            _ => true,
        };
        assert!(is_in_order, "{event:?}");
    }
    assert!(open.is_empty() && events.is_sorted_by_key(|event| event.tick), "{open:?}");
}

fn run(seed: u64, mut delays: Option<fastrand::Rng>) -> Outcome {
    let mut config = sleepy();
    config.minimal_capacity = delays.is_some();
    let mut world = grounded(config);
    world.add_field(Field::kill(Region::cuboid(Pose::new([5.0, 0.0, 0.0], Quat::IDENTITY), [3.0, 1.4, 20.0]))).unwrap();
    let shapes = assortment(&mut world, 1.0);
    let group = world.add_group("group").unwrap();
    let mut player = Player {
        rng: fastrand::Rng::with_seed(seed),
        shapes,
        group,
        bodies: Vec::new(),
        ids: Vec::new(),
        batches: Vec::new(),
    };

    let mut unsubmitted = Vec::new();
    for tick in 1..=TICKS {
        player.play(&mut world);
        unsubmitted.push(world.record());
        let delay = delays.as_mut().map_or(0, |rng| rng.u64(..25));
        if tick - world.finished_tick() > delay || tick == TICKS {
            world.queue().submit(unsubmitted.drain(..));
            world.wait_for(if tick == TICKS { tick } else { tick - delay });
        }
    }
    for id in world.bodies().map(|body| body.id()).collect::<Vec<_>>() {
        world.edit(id).set_mirrored(true);
    }
    world.tick();
    let bits = world.bits();
    world.remove_bodies(&world.bodies().map(|body| body.id()).collect::<Vec<_>>()).unwrap();
    world.tick();

    let events: Vec<_> = world.drain_events().collect();
    assert_balanced(&events);
    assert_eq!(world.contacts().count(), 0);
    let events: Vec<_> = events.iter().map(|event| format!("{event:?}")).collect();
    for kind in ["ContactBegin", "SensorBegin", "Hit", "Sleep", "Wake", "Removed"] {
        assert!(events.iter().filter(|event| event.contains(kind)).count() > 10, "too few of {kind}");
    }
    Outcome {
        ids: player.ids,
        events,
        rays: player.batches.iter().map(|batch| format!("{:?}", batch.hits().unwrap())).collect(),
        bits,
    }
}

#[test]
fn random_play_gives_the_same_events_ids_and_bits_under_any_delay() {
    for seed in 0..3 {
        let blocking = run(seed, None);
        let delayed = run(seed, Some(fastrand::Rng::with_seed(100 + seed)));
        assert_eq!(blocking.events.iter().zip(&delayed.events).find(|(a, b)| a != b), None, "seed {seed}");
        assert!(blocking == delayed, "seed {seed}");
    }
}
