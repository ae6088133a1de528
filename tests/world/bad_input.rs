//! What is refused, and what the refusal leaves.

use crate::support::*;

const NAN: f32 = f32::NAN;
const INF: f32 = f32::INFINITY;

#[track_caller]
fn assert_names<T: std::fmt::Debug>(result: Result<T>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "`{message}` does not name {words:?}");
}

/// Asserts that whatever `refusals` tries leaves a world that goes on as its untouched twin does.
fn assert_harmless(refusals: impl FnOnce(&mut World, BodyId, Shape)) {
    let [mut tried, mut twin] = [(); 2].map(|()| grounded(config()));
    let [(id, cube), _] = [&mut tried, &mut twin].map(|world| {
        let cube = world.cube();
        (world.add(Body::dynamic().at([0.0, 0.6, 0.0]).angular_velocity([1.0, 2.0, 3.0]).with(cube)), cube)
    });
    refusals(&mut tried, id, cube);
    assert_eq!((tried.bits(), tried.shape_count(), tried.config()), (twin.bits(), twin.shape_count(), twin.config()));
    tried.run(20);
    twin.run(20);
    assert_eq!(tried.bits(), twin.bits());
}

#[test]
fn bad_geometry_is_named() {
    assert_harmless(|world, _, _| {
        assert_names(world.add_geometry(Geometry::sphere(-1.0)), &["radius", "-1"]);
        assert_names(world.add_geometry(Geometry::sphere(NAN)), &["radius", "NaN"]);
        assert_names(world.add_geometry(Geometry::cuboid([1.0, 0.0, 1.0])), &["size", "0.0", "positive"]);
        assert_names(world.add_geometry(Geometry::capsule([INF; 3], [0.0; 3], 1.0)), &["end a", "inf"]);
        assert_names(world.add_geometry(Geometry::cuboid([1.0; 3]).rounded(-0.1)), &["rounding", "-0.1"]);
    });
    let hull = |point: fn(f32) -> [f32; 3]| Geometry::convex_hull((0..9).map(|i| point(i as f32)));
    assert_names(Geometry::convex_hull([[0.0; 3]; 3]), &["hull", "4 points"]);
    assert_names(hull(|_| [1.0; 3]), &["hull", "coincide"]);
    assert_names(hull(|t| [t, 2.0 * t, 0.3 * t]), &["hull", "line"]);
    assert_names(hull(|t| [t.sin(), t.cos(), t.sin() - t.cos()]), &["hull", "plane"]);
    assert_names(hull(|t| [t, t * t, 1.0 / t]), &["hull point", "inf"]);
}

#[test]
fn bad_definitions_are_named_and_a_batch_with_one_adds_nothing() {
    assert_harmless(|world, id, cube| {
        let body = Body::dynamic;
        let mass = MassOverride::default();
        let bodies = [
            (body().at([0.0, f64::NAN, 0.0]), "position"),
            (body().at([1e12, 0.0, 0.0]), "position"),
            (body().rotation(Quat::from_array([0.0; 4])), "rotation"),
            (body().velocity([INF; 3]), "velocity"),
            (Body::fixed().angular_velocity([1.0; 3]), "angular_velocity"),
            (body().linear_damping(-1.0), "linear_damping"),
            (body().angular_damping(NAN), "angular_damping"),
            (body().gravity_scale(INF), "gravity_scale"),
            (body().max_speed(-1.0), "max_speed"),
            (body().constant_torque([NAN; 3]), "torque"),
            (body().mass_override(mass.with_mass(0.0)), "mass"),
            (body().mass_override(mass.with_center([NAN; 3])), "center_of_mass"),
            (body().mass_override(mass.with_inertia(Mat3::from_diagonal(Vec3::new(1.0, -1.0, 1.0)))), "inertia"),
            (body().with(cube).with(cube.density(-1.0)), "density"),
            (body().with(cube.friction(NAN)), "friction"),
            (body().with(cube.restitution(1.5)), "restitution"),
            (body().with(cube.rolling_resistance(-0.1)), "rolling_resistance"),
            (body().with(cube.at([INF; 3])), "position"),
        ];
        for (bad, name) in bodies {
            assert_names(world.add_body(bad.clone()), &[name]);
            assert_names(world.add_bodies([body().with(cube), bad]), &[name]);
        }
        assert_names(world.add_shapes([(id, cube), (id, cube.rotation(Quat::NAN))]), &["rotation"]);
    });
}

#[test]
fn bad_edits_and_settings_are_named() {
    assert_harmless(|world, id, _| {
        let mut body = world.edit(id);
        assert_names(body.set_pose(Pose::new([9.0; 3], Quat::from_array([0.0; 4]))), &["rotation", "zero"]);
        assert_names(body.set_position([f64::INFINITY; 3]), &["position", "inf"]);
        assert_names(body.translate([NAN; 3]), &["offset"]);
        assert_names(body.set_velocity_along(Axes::X, [NAN; 3]), &["velocity"]);
        assert_names(body.apply_impulse([NAN; 3]), &["impulse"]);
        assert_names(body.apply_force_at([1e6; 3], [f64::NAN; 3]), &["point"]);
        assert_names(body.set_constant_force([INF; 3]), &["force"]);
        assert_names(body.set_linear_damping(NAN), &["linear_damping"]);
        assert_names(body.set_target_pose(Pose::default()), &["target", "kinematic"]);
        let floor = world.bodies().next().unwrap().id();
        let shape = world.get(id).shapes().next().unwrap();
        assert_names(world.edit(floor).set_velocity([1.0; 3]), &["velocity", "kinematic"]);
        assert_names(world.shape_mut(shape).unwrap().set_friction(-1.0), &["friction"]);

        assert_names(world.set_gravity([NAN; 3]), &["gravity"]);
        assert_names(world.set_config(config().with_substeps(0)), &["substeps"]);
        assert_names(world.set_config(config().with_length_unit(0.0)), &["length_unit"]);
        assert_names(world.set_config(config().with_rate(TickRate::hz(-60.0))), &["hz"]);
        assert_names(world.picture(&View::default().size(0, 9)), &["width"]);
    });
}

#[test]
fn stale_and_foreign_ids_are_refused() {
    let mut other = weightless();
    let foreign_shape = other.cube();
    let foreign = other.add(Body::dynamic());
    assert_harmless(|world, id, cube| {
        let stale = world.add(Body::dynamic().with(cube));
        let stale_shape = world.get(stale).shapes().next().unwrap();
        world.remove_body(stale).unwrap();
        let heir = world.add(Body::dynamic().with(cube));
        assert_names(world.body(stale), &["body 2v0", "stale"]);
        assert_names(world.shape_mut(stale_shape), &["shape 2v0", "stale"]);
        assert_names(world.remove_bodies(&[id, stale]), &["stale"]);
        world.remove_body(heir).unwrap();

        let geometry = world.add_geometry(Geometry::sphere(1.0)).unwrap();
        world.remove_geometry(geometry).unwrap();
        assert_names(world.add_shape(id, Shape::new(geometry)), &["geometry", "stale"]);
        assert_names(world.body_mut(foreign), &["body 0v0", "another world"]);
        assert_names(world.add_body(Body::dynamic().with(foreign_shape)), &["geometry", "another world"]);
    });
}

#[test]
fn more_than_the_device_can_bind_is_refused_before_memory_is_taken() {
    let mut world = world_on_a_small_device(config());
    let capacity = world.capacity();
    let most = world.max_capacity().bodies;
    let words = ["bodies", &most.to_string(), "max_storage_buffer_binding_size"];
    assert_names(world.add_bodies((0..usize::MAX).map(|_| unreachable!())), &words);
    assert_names(world.add_bodies(std::iter::from_fn(|| Some(Body::dynamic()))), &words);
    assert_names(world.reserve(Capacity::for_heap(most)), &["max_storage_buffer_binding_size"]);
    assert_eq!((world.body_count(), world.capacity()), (0, capacity));

    world.add_bodies((0..most).map(|_| Body::dynamic())).unwrap();
    assert_names(world.add_body(Body::dynamic()), &words);
    world.tick();
    assert_eq!(world.stats().awake_bodies, most);
}

#[test]
fn growth_that_the_device_cannot_give_is_an_error_that_says_what_to_do() {
    for (count, what) in [(300, "pairs"), (60, "manifolds")] {
        let mut world = world_on_a_small_device(config());
        let ball = world.ball();
        let ids = world.add_bodies((0..count).map(|_| Body::dynamic().at([1.0; 3]).with(ball))).unwrap();
        for _ in 0..2 {
            assert_names(world.step(), &[what, "max_storage_buffer_binding_size", "use fewer"]);
        }
        assert_eq!(world.get(ids[0]).position(), DVec3::ONE);
    }
}

#[test]
fn a_device_below_the_default_limits_is_refused() {
    let (device, queue) = own_device(|limits| limits.max_storage_buffers_per_shader_stage = 4);
    assert_names(World::new(&device, &queue, config()), &["max_storage_buffers_per_shader_stage", "required_limits"]);
}

#[test]
fn a_lost_device_is_an_error_and_the_world_can_still_be_read() {
    let (device, queue) = own_device(|_| ());
    let mut cases = Vec::new();
    for has_edits in [false, true] {
        let mut world = World::new(&device, &queue, config()).unwrap();
        let id = world.add(Body::dynamic());
        world.run(6);
        cases.push((world, id, has_edits));
    }
    device.destroy();
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    for (mut world, id, has_edits) in cases {
        world.add_bodies((0..if has_edits { 500 } else { 0 }).map(|_| Body::dynamic())).unwrap();
        assert_eq!(world.step(), Err(Error::DeviceLost));
        assert_names(world.poll(), &["lost", "request a new one"]);
        assert_near(world.get(id).velocity().y, -1.0, 1e-5);
    }
}

#[test]
fn a_body_that_turns_non_finite_is_frozen_and_reported_and_infects_nothing() {
    let overflows: [fn(&mut BodyMut<'_>) -> Result<()>; 3] = [
        |body| body.apply_impulse([3e38; 3]),
        |body| body.apply_torque([3e38; 3]),
        |body| body.apply_force([3e38; 3]).and_then(|()| body.apply_force([3e38; 3])),
    ];
    for overflow in overflows {
        let mut world = grounded(config());
        let cube = world.cube().density(1e-3);
        let stack = world.add_bodies([0.5, 1.5, 2.5].map(|y| Body::dynamic().at([0.0, y, 0.0]).with(cube))).unwrap();
        world.run(10);
        overflow(&mut world.edit(stack[1])).unwrap();
        world.run_allowing_frozen(30, &[stack[1]]);
        assert!(matches!(world.events()[..], [EventKind::Frozen(body)] if body.id == stack[1]));
        assert_eq!(stack.iter().map(|&id| world.get(id).is_frozen()).collect::<Vec<_>>(), [false, true, false]);
        for (&id, y) in stack.iter().zip([0.5, 1.5, 2.5]) {
            assert_close(world.get(id).position(), [0.0, y, 0.0], 0.005);
        }
        assert!(world.top_speed() < 0.01);

        world.edit(stack[1]).set_position([5.0, 5.0, 0.0]).unwrap();
        world.run(6);
        assert_near(world.get(stack[1]).velocity().y, -1.0, 1e-4);
        assert_eq!((world.get(stack[1]).is_frozen(), world.events().len()), (false, 0));
    }
}

#[test]
fn a_kinematic_body_that_leaves_the_world_is_frozen_and_what_it_held_stays_finite() {
    let mut world = world_with(config());
    let cube = world.cube();
    let runaway = world.add(Body::kinematic().velocity([0.0, 1e30, 0.0]).with(cube));
    let rider = world.add(Body::dynamic().at([0.0, 1.0, 0.0]).with(cube));
    world.run_allowing_frozen(3, &[runaway]);
    assert!(world.get(runaway).is_frozen() && world.get(runaway).position() == DVec3::ZERO);
    assert!(world.bits().into_iter().all(|bits| f64::from_bits(bits).is_finite()));
    assert!(!world.get(rider).is_frozen() && world.get(rider).position().y < 30.0, "{:?}", world.get(rider));
}
