//! Waking among many sleepers, which goes by an index of what is at rest.

use crate::particle_support::*;

/// Columns of two cubes that sleep on a floor. The upper cube of every third hangs from a joint too.
fn sleeping_columns(mut config: WorldConfig, count: u32) -> (World, Vec<BodyId>) {
    config.hashes = true;
    let mut world = grounded(config);
    let cube = world.cube().events(true);
    let mut cubes = Vec::new();
    for column in 0..count {
        // Neighbours are near enough to pair, and do not touch.
        let (x, z) = (1.08 * f64::from(column % 64) - 40.0, 3.0 * f64::from(column / 64) - 90.0);
        cubes.extend([0.5, 1.5].map(|y| world.add(Body::dynamic().at([x, y, z]).asleep(true).with(cube))));
        if column % 3 == 0 {
            world.join(Joint::spherical(None, cubes[cubes.len() - 1], [x, 2.0, z]));
        }
    }
    // A new joint wakes its body.
    for &cube in &cubes {
        world.edit(cube).sleep();
    }
    world.run(5);
    assert_eq!(world.stats().awake_bodies, 0);
    (world, cubes)
}

/// What disturbs the first columns, beside edits of their own bodies.
struct Intruders {
    posts: Vec<BodyId>,
    /// A height field that lies flush with the floor.
    ground: GeometryId,
    /// A kinematic wall that stands still, against the backs of the columns.
    wall: BodyId,
    gravel: ParticlesId,
}

impl Intruders {
    fn new(world: &mut World) -> Self {
        let field = Geometry::height_field(&HeightField::new([[0.0; 4]; 2], [2.0; 2])).unwrap();
        let ground = world.add_geometry(field).unwrap();
        world.add(Body::fixed().at([-41.0, 0.0, -91.0]).with(Shape::new(ground)));
        let slab = world.shape_of(Geometry::cuboid([3.0, 1.0, 0.2]));
        let wall = world.add(Body::kinematic().at([-31.0, 1.6, -90.6]).with(slab));
        Self { posts: Vec::new(), ground, wall, gravel: world.add_particles(Matter::debris(0.1)).unwrap() }
    }
}

/// Disturbs the world in one of the ways that wake something. The choice depends on the tick's number alone.
fn disturb(world: &mut World, cubes: &mut Vec<BodyId>, intruders: &mut Intruders) {
    let Intruders { posts, ground, wall, gravel } = intruders;
    let mut rng = fastrand::Rng::with_seed(world.recorded_tick());
    // The same few columns are disturbed again and again, so some have gone back to sleep since the index was built.
    let index = rng.usize(..24);
    let cube = cubes[index];
    let place = world.get(cube).position();
    match rng.u32(..14) {
        0 => world.edit(cube).apply_impulse([300.0, 0.0, 0.0]).unwrap(),
        1 => world.remove_body(cubes.remove(index)).unwrap(),
        2 => {
            let ball = world.ball();
            world.add(Body::dynamic().at(place + DVec3::Z).velocity([0.0, 0.0, -3.0]).lifetime(0.1).with(ball));
        }
        3 => {
            let post = world.cube();
            posts.push(world.add(Body::fixed().at(place - DVec3::Z).with(post)));
        }
        4 if !posts.is_empty() => world.remove_body(posts.swap_remove(0)).unwrap(),
        5 => {
            let shape = world.get(cube).shapes().next().unwrap();
            world.shape_mut(shape).unwrap().set_friction(rng.f32()).unwrap();
        }
        6 => world.explode(place + DVec3::Y, 1.5, 50.0).unwrap(),
        7 => world.set_heights(*ground, [1, 0], &[[0.01 * rng.f32()]]).unwrap(),
        8 => world.edit(*wall).set_velocity([0.0, 0.0, 0.1]).unwrap(),
        9 => {
            let pebble = Particle::at(place + 0.7 * DVec3::Z).velocity([0.0, 0.0, -9.0]);
            world.particles_mut(*gravel).unwrap().spawn([pebble]).unwrap();
        }
        _ => {
            world.edit(*wall).set_velocity(Vec3::ZERO).unwrap();
            for &cube in cubes[..24].iter().chain([&*wall]) {
                world.edit(cube).sleep();
            }
        }
    }
}

fn events_of(world: &mut World) -> String {
    format!("{:?}", world.events())
}

/// A world that is packed before each tick never has an index, and so goes over all its slots.
#[test]
fn the_index_wakes_exactly_what_a_pass_over_the_whole_world_does() {
    let [indexed, packed] = [false, true].map(|is_packed| {
        let (mut world, mut cubes) = sleeping_columns(sleepy(), 600);
        let mut intruders = Intruders::new(&mut world);
        let mut history = Vec::new();
        for _ in 0..70 {
            if is_packed {
                world.shrink_to_fit().unwrap();
            }
            disturb(&mut world, &mut cubes, &mut intruders);
            let tick = world.tick();
            let stats = world.stats();
            let counts = (stats.awake_bodies, stats.pairs, stats.manifolds, stats.joints);
            history.push((world.hash(tick).unwrap(), counts, events_of(&mut world)));
        }
        history
    });
    assert!(indexed.iter().filter(|(_, _, events)| events.contains("Wake")).count() > 15);
    for (tick, (indexed, packed)) in indexed.iter().zip(&packed).enumerate() {
        assert_eq!(indexed, packed, "after disturbance {tick}");
    }
}

#[test]
fn waking_goes_on_rightly_after_a_rollback_and_after_everything_has_woken() {
    let mut config = sleepy();
    config.rollback_ticks = 8;
    let (mut world, cubes) = sleeping_columns(config, 600);
    let wake_column = |world: &mut World, column: usize| {
        world.edit(cubes[2 * column]).wake();
        world.tick();
        world.stats().manifolds
    };
    let start = world.finished_tick();
    assert_eq!([1, 100].map(|column| wake_column(&mut world, column)), [2, 4]);
    world.rollback(start).unwrap();
    assert_eq!([100, 1, 200].map(|column| wake_column(&mut world, column)), [2, 4, 6]);

    // By now there is an index again. A new floor is under every column, which is too much to wake by the index.
    world.run(80);
    assert_eq!(world.stats().awake_bodies, 0);
    let floor = world.bodies().next().unwrap().shapes().next().unwrap();
    world.shape_mut(floor).unwrap().set_friction(0.3).unwrap();
    world.tick();
    assert_eq!((world.stats().awake_bodies, world.stats().manifolds), (1200, 1200));
}

#[test]
fn to_wake_or_remove_a_body_takes_the_same_work_among_any_number_of_sleepers() {
    let [few, many] = [600, 3600].map(|columns| {
        let (mut world, cubes) = sleeping_columns(sleepy(), columns);
        let mut config = world.config();
        config.profile = Profile::Work;
        world.set_config(config).unwrap();
        let bytes_of_a_tick = |world: &mut World| {
            world.tick();
            world.stats().stage_work.iter().map(|(_, work)| work.bytes).sum()
        };
        world.edit(cubes[20]).set_velocity([0.0, 0.0, 9.0]).unwrap();
        let waking: u64 = bytes_of_a_tick(&mut world);
        world.remove_body(cubes[200]).unwrap();
        let removing: u64 = bytes_of_a_tick(&mut world);
        assert_eq!(world.stats().awake_bodies, 3);
        [waking, removing]
    });
    // A pass over the world would load at least the flags of each further body, its shape and its pair.
    let least_for_a_pass = 2 * (3600 - 600) * 3 * 4;
    for (few, many) in few.into_iter().zip(many) {
        assert!(many < few + least_for_a_pass / 2, "{few} bytes among few sleepers, and {many} among many");
    }
}
