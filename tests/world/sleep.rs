//! Islands that sleep and wake.

use crate::support::*;

struct Stacks {
    world: World,
    floor: BodyId,
    /// From the bottom up.
    tall: Vec<BodyId>,
    other: BodyId,
}

/// Six boxes on a static plinth, and one apart, all asleep.
fn stacks() -> Stacks {
    let mut world = grounded(sleepy());
    let cube = world.cube();
    let floor = world.add(Body::fixed().at([0.0, 0.5, 0.0]).with(cube));
    let tall = world.add_bodies((0..6).map(|i| Body::dynamic().at([0.0, 1.5 + f64::from(i), 0.0]).with(cube))).unwrap();
    let other = world.add(Body::dynamic().at([9.0, 0.5, 0.0]).with(cube));
    world.run(80);
    assert_eq!((world.stats().awake_bodies, world.stats().pairs), (0, 0));
    let sleeps: Vec<_> =
        world.drain_events().filter(|e| matches!(e.kind, EventKind::Sleep(body) if body.id != other)).collect();
    assert!(sleeps.len() == 6 && sleeps.iter().all(|event| event.tick == sleeps[0].tick));
    Stacks { world, floor, tall, other }
}

/// How many bodies wake in the tick of an edit.
fn woken_by(edit: impl FnOnce(&mut Stacks)) -> usize {
    let mut stacks = stacks();
    edit(&mut stacks);
    stacks.world.tick();
    stacks.world.events().iter().filter(|kind| matches!(kind, EventKind::Wake(_))).count()
}

#[test]
fn any_edit_that_could_matter_wakes_the_whole_island_in_its_tick_and_no_other() {
    let shape_of = |s: &Stacks, body| s.world.get(body).shapes().next().unwrap();
    assert_eq!(woken_by(|_| ()), 0);
    assert_eq!(woken_by(|s| s.world.edit(s.tall[2]).set_user_data(1)), 0);
    assert_eq!(woken_by(|s| s.world.edit(s.other).wake()), 1);
    assert_eq!(woken_by(|s| s.world.edit(s.tall[5]).apply_force([1.0; 3]).unwrap()), 6);
    assert_eq!(woken_by(|s| s.world.edit(s.tall[0]).set_gravity_scale(2.0).unwrap()), 6);
    assert_eq!(woken_by(|s| s.world.edit(s.tall[3]).set_may_sleep(false)), 6);
    assert_eq!(woken_by(|s| s.world.remove_body(s.tall[3]).unwrap()), 5);
    assert_eq!(woken_by(|s| s.world.remove_body(s.floor).unwrap()), 6);
    assert_eq!(woken_by(|s| s.world.edit(s.floor).set_enabled(false)), 6);
    assert_eq!(woken_by(|s| s.world.edit(s.floor).translate([0.0, -0.01, 0.0]).unwrap()), 6);
    assert_eq!(woken_by(|s| s.world.shape_mut(shape_of(s, s.floor)).unwrap().set_category(0).unwrap()), 6);
    assert_eq!(woken_by(|s| s.world.shape_mut(shape_of(s, s.tall[1])).unwrap().set_friction(0.0).unwrap()), 6);
    assert_eq!(woken_by(|s| s.world.set_pair_ignored(s.floor, s.tall[0], true).unwrap()), 6);
    assert_eq!(woken_by(|s| s.world.set_gravity([0.0, -9.0, 0.0]).unwrap()), 7);
    assert_eq!(woken_by(|s| s.world.set_config(sleepy().with_sleep(false)).unwrap()), 7);
    let put = |s: &mut Stacks, body: Body| {
        let cube = s.world.cube();
        s.world.add(body.with(cube));
    };
    assert_eq!(woken_by(|s| put(s, Body::fixed().at([0.9, 4.0, 0.0]))), 6);
    assert_eq!(woken_by(|s| put(s, Body::fixed().at([1.04, 4.0, 0.0]))), 0);
}

#[test]
fn a_sleeper_that_is_struck_takes_the_blow_in_that_tick() {
    let mut world = world_with(sleepy().with_gravity(Vec3::ZERO));
    let ball = world.ball();
    let row =
        world.add_bodies((0..3).map(|i| Body::dynamic().at([f64::from(i), 0.0, 0.0]).asleep(true).with(ball))).unwrap();
    world.run(3);
    assert!(row.iter().all(|&id| world.get(id).is_asleep()));
    let cue = world.add(Body::dynamic().at([-1.01, 0.0, 0.0]).velocity([8.0, 0.0, 0.0]).with(ball));
    world.tick();
    assert_near(row.iter().chain([&cue]).map(|&id| world.get(id).velocity().x).sum::<f32>(), 8.0, 1e-4);
    assert!(world.get(row[2]).velocity().x > 1.0);
}

#[test]
fn a_slow_kinematic_push_or_conveyor_wakes_a_sleeper_and_keeps_it_awake() {
    let mut world = grounded(sleepy());
    let cube = world.cube();
    let pusher = world.add(Body::kinematic().at([-1.03, 0.5, 0.0]).with(cube));
    let pushed = world.add(Body::dynamic().at([0.0, 0.5, 0.0]).with(cube));
    let belt = world.add(Body::fixed().at([9.0, 0.5, 0.0]).with(cube));
    let carried = world.add(Body::dynamic().at([9.0, 1.5, 0.0]).with(cube));
    world.run(60);
    assert_eq!(world.stats().awake_bodies, 0);
    world.edit(pusher).set_velocity([0.02, 0.0, 0.0]).unwrap();
    let belt = world.get(belt).shapes().next().unwrap();
    world.shape_mut(belt).unwrap().set_surface_velocity([0.0, 0.0, 0.02]).unwrap();
    world.run(300);
    assert_near(world.get(pushed).position().x, 0.07, 0.002);
    assert_near(world.get(carried).position().z, 0.1, 0.002);
}

#[test]
fn each_body_has_its_own_say_in_sleep() {
    let mut world = world_with(sleepy().with_gravity(Vec3::ZERO));
    let ball = world.ball();
    let mut add = |x: f64, body: Body| world.add(body.at([x, 0.0, 0.0]).with(ball));
    let drifting = || Body::dynamic().velocity([0.0, 0.2, 0.0]);
    let [restless, neighbor] = [add(0.0, Body::dynamic().may_sleep(false)), add(1.0, Body::dynamic())];
    let [fast, lenient] = [add(5.0, drifting()), add(10.0, drifting().sleep_threshold(0.3))];
    let strict = add(15.0, Body::dynamic().velocity([0.0, 0.01, 0.0]).sleep_threshold(0.005));
    let spinning = add(20.0, Body::dynamic().angular_velocity([0.0, 0.2, 0.0]));
    world.run(60);
    let asleep = |world: &World| {
        [restless, neighbor, fast, lenient, strict, spinning].map(|id| u32::from(world.get(id).is_asleep()))
    };
    assert_eq!(asleep(&world), [0, 0, 0, 1, 0, 0]);

    for id in [neighbor, fast, spinning] {
        world.edit(id).sleep();
    }
    world.edit(spinning).wake();
    world.edit(lenient).wake();
    world.tick();
    assert_eq!((asleep(&world), world.get(fast).velocity()), ([0, 0, 1, 0, 0, 0], Vec3::ZERO));
    world.edit(restless).set_may_sleep(true);
    world.edit(strict).set_sleep_threshold(None).unwrap();
    world.run(45);
    assert_eq!(asleep(&world), [1; 6]);
}

#[test]
fn a_body_that_starts_asleep_hangs_until_it_is_woken() {
    let mut world = world_with(sleepy());
    let cube = world.cube();
    let ids = world.add_bodies([5.0, 6.0].map(|y| Body::dynamic().at([0.0, y, 0.0]).asleep(true).with(cube))).unwrap();
    world.run(30);
    assert_eq!((world.get(ids[0]).position().y, world.stats().awake_bodies), (5.0, 0));
    world.edit(ids[1]).wake();
    world.run(60);
    assert_near(world.get(ids[0]).position().y, 0.0, 0.03);
}

#[test]
fn a_disabled_body_is_not_there_and_comes_back_as_it_was() {
    let mut world = weightless();
    let ball = world.ball();
    let id = world.add(Body::dynamic().velocity([0.0, 0.0, 3.0]).enabled(false).with(ball));
    let passer = world.add(Body::dynamic().at([-2.0, 0.0, 0.0]).velocity([8.0, 0.0, 0.0]).with(ball));
    world.run(30);
    assert_eq!(
        (world.get(id).position(), world.get(passer).velocity().x, world.stats().awake_bodies),
        (DVec3::ZERO, 8.0, 1)
    );
    assert_eq!(world.queries().overlap_point([0.0; 3], QueryFilter::default()), Ok(vec![]));
    world.edit(id).set_enabled(true);
    world.run(20);
    assert_close(world.get(id).position(), [0.0, 0.0, 1.0], 1e-5);
}

#[test]
fn a_row_of_thousands_is_one_island() {
    let mut world = world_with(sleepy().with_gravity(Vec3::ZERO));
    let ball = world.ball();
    let row = world
        .add_bodies((0..5000).map(|i| Body::dynamic().at([f64::from(i), 0.0, 0.0]).asleep(true).with(ball)))
        .unwrap();
    world.run(2);
    assert_eq!(world.stats().awake_bodies, 0);
    world.edit(row[4321]).wake();
    world.tick();
    assert_eq!(world.stats().awake_bodies, 5000);
}
