//! Changing a world as it runs.

use crate::support::*;

#[test]
fn a_force_lasts_one_tick_and_a_constant_one_until_it_is_cleared() {
    let mut world = weightless();
    let once = world.add(Body::dynamic());
    let always = world.add(Body::dynamic());
    world.edit(once).apply_force([30.0, 0.0, 0.0]).unwrap();
    world.edit(once).apply_force_at([30.0, 0.0, 0.0], [0.0, 0.0, 1.0]).unwrap();
    world.edit(once).apply_torque([0.0, 18.0, 0.0]).unwrap();
    world.edit(always).set_constant_force([0.0, 6.0, 0.0]).unwrap();
    world.edit(always).set_constant_torque([0.0, 0.0, 1.2]).unwrap();
    world.run(10);
    world.edit(always).apply_force([100.0; 3]).unwrap();
    world.edit(always).clear_forces();
    world.run(10);

    // Each is 1 kg, with a moment of inertia of 0.4.
    assert_close(world.get(once).velocity(), [1.0, 0.0, 0.0], 1e-5);
    assert_close(world.get(once).angular_velocity(), [0.0, 2.0, 0.0], 1e-5);
    assert_close(world.get(always).velocity(), [0.0, 1.0, 0.0], 1e-5);
    assert_close(world.get(always).angular_velocity(), [0.0, 0.0, 0.5], 1e-5);
}

#[test]
fn relative_edits_act_on_the_gpus_values_and_not_on_the_mirror() {
    let mut world = world_with(config());
    let id = world.add(Body::dynamic().velocity([3.0, 0.0, 0.0]).angular_velocity([0.0, 0.0, 0.0]));
    let mut commands: Vec<_> = (0..30).map(|_| world.record()).collect();
    let mut body = world.edit(id);
    body.set_velocity_along(Axes::X | Axes::Z, [0.0, 99.0, 1.0]).unwrap();
    body.set_angular_velocity_about(Axes::Y, [9.0, 2.0, 9.0]).unwrap();
    body.translate([0.0, 0.0, 7.0]).unwrap();
    // Straight up through where the body will be by then, so it adds no spin.
    body.apply_impulse_at([0.0, 1.0, 0.0], [1.5, 40.0, 7.0]).unwrap();
    commands.push(world.record());
    world.queue().submit(commands);
    world.wait_for(31);
    assert_close(world.get(id).velocity(), [0.0, 1.0 - 31.0 / 6.0, 1.0], 1e-4);
    assert_close(world.get(id).angular_velocity(), [0.0, 2.0, 0.0], 1e-4);
    assert_near(world.get(id).position().z, 7.0 + DT, 1e-5);
}

#[test]
fn an_older_report_never_snaps_a_getter_back() {
    let mut world = world_with(config());
    let id = world.add(Body::dynamic());
    let doomed = world.add(Body::dynamic());
    let older = world.record();
    let pose = Pose::new([5.0, 6.0, 7.0], Quat::from_rotation_x(1.0));
    world.edit(id).set_pose(pose).unwrap();
    world.edit(id).set_velocity_along(Axes::X, [2.0; 3]).unwrap();
    world.remove_body(doomed).unwrap();
    let heir = world.add(Body::fixed().at([9.0, 9.0, 9.0]));
    assert_eq!(heir.index(), doomed.index());
    world.queue().submit([older]);
    world.wait_for(1);
    assert_eq!(world.get(id).position(), pose.position);
    assert!(world.get(id).rotation().abs_diff_eq(pose.rotation, 1e-6));
    assert_close(world.get(id).velocity(), [2.0, -1.0 / 6.0, 0.0], 1e-6);
    assert_eq!(world.get(heir).position(), DVec3::splat(9.0));
}

#[test]
fn thousands_of_edits_to_one_body_all_land_in_order() {
    let mut world = weightless();
    let id = world.add(Body::dynamic());
    for i in 0..70_000 {
        world.edit(id).apply_impulse([1.0 / 1024.0, 0.0, 0.0]).unwrap();
        if i == 69_999 - 2048 {
            world.edit(id).set_velocity(Vec3::ZERO).unwrap();
        }
    }
    world.tick();
    assert_eq!(world.get(id).velocity(), Vec3::new(2.0, 0.0, 0.0));
}

#[test]
fn a_kinematic_body_reaches_each_target_and_carries_its_load() {
    let mut world = world_with(config());
    let deck = world.shape_of(Geometry::cuboid([6.0, 1.0, 6.0]));
    let cube = world.cube();
    let lift = world.add(Body::kinematic().with(deck.at([1.0, 0.0, 0.0])));
    let rider = world.add(Body::dynamic().at([2.0, 1.0, 0.0]).with(cube));
    let target = |tick: u32| {
        let progress = 0.5 - 0.5 * (tick as f32 * std::f32::consts::PI / 120.0).cos();
        Pose::new([f64::from(progress), 2.0 * f64::from(progress), 0.0], Quat::from_rotation_y(0.5 * progress))
    };
    for tick in 1..=120 {
        world.edit(lift).set_target_pose(target(tick)).unwrap();
        world.tick();
        assert_close(world.get(lift).position(), target(tick).position.into(), 1e-5);
        assert!(world.get(lift).rotation().abs_diff_eq(target(tick).rotation, 1e-5));
    }
    world.run(30);
    assert_close(world.get(lift).position(), [1.0, 2.0, 0.0], 1e-5);
    assert_close(world.get(rider).position(), target(120).transform_point([2.0, 1.0, 0.0]).into(), 0.01);
}

/// A box at rest on a static one. Returns how far it has dropped half a second after the edit.
fn drop_after(edit: impl FnOnce(&mut World, BodyId, ShapeId)) -> f64 {
    let mut world = world_with(config());
    let cube = world.cube();
    let support = world.add(Body::fixed().with(cube));
    let load = world.add(Body::dynamic().at([0.0, 1.0, 0.0]).with(cube));
    world.run(30);
    let shape = world.get(support).shapes().next().unwrap();
    edit(&mut world, support, shape);
    world.run(30);
    1.0 - world.get(load).position().y
}

#[test]
fn a_load_follows_every_change_to_its_support() {
    let free_fall = 1.26;
    assert_near(drop_after(|_, _, _| ()), 0.0, 1e-3);
    assert_near(drop_after(|world, body, _| world.edit(body).set_body_type(BodyType::Kinematic).unwrap()), 0.0, 1e-3);
    assert_near(drop_after(|world, body, _| world.remove_body(body).unwrap()), free_fall, 0.01);
    assert_near(drop_after(|world, _, shape| world.remove_shape(shape).unwrap()), free_fall, 0.01);
    assert_near(
        drop_after(|world, body, _| world.edit(body).set_body_type(BodyType::Dynamic).unwrap()),
        free_fall,
        0.01,
    );
    assert_near(drop_after(|world, body, _| world.edit(body).set_position([5.0, 0.0, 0.0]).unwrap()), free_fall, 0.01);
    assert_near(drop_after(|world, body, _| world.edit(body).translate([0.0, -0.03, 0.0]).unwrap()), 0.03, 1e-3);
    assert_near(
        drop_after(|world, _, shape| world.shape_mut(shape).unwrap().set_position([0.0, -0.2, 0.0]).unwrap()),
        0.2,
        1e-3,
    );
    let swap_in_a_ball = |world: &mut World, _, shape| {
        let ball = world.add_geometry(Geometry::sphere(0.3)).unwrap();
        world.shape_mut(shape).unwrap().set_geometry(ball).unwrap();
    };
    assert_near(drop_after(swap_in_a_ball), 0.2, 1e-3);
}

#[test]
fn a_new_material_acts_on_a_contact_that_is_already_there() {
    let mut world = grounded(config().with_gravity([3.0, -G, 0.0]));
    let cube = world.cube();
    let id = world.add(Body::dynamic().at([0.0, 0.5, 0.0]).with(cube));
    world.run(30);
    assert!(world.top_speed() < 1e-4);
    let shape = world.get(id).shapes().next().unwrap();
    world.shape_mut(shape).unwrap().set_friction(0.0).unwrap();
    world.run(60);
    assert_near(world.get(id).velocity().x, 3.0, 0.01);
}

#[test]
fn a_property_that_is_set_acts_as_one_given_at_the_start() {
    let mass = MassOverride::default().with_mass(50.0);
    let turn = Quat::from_rotation_z(0.3);
    let launched = || Body::dynamic().at([0.0, 1.5, 0.0]).velocity([4.0, -3.0, 1.0]).angular_velocity([3.0, 2.0, 1.0]);
    let [mut defined, mut edited] = [(); 2].map(|()| grounded(config()));
    let [barrel, plain] = [&mut defined, &mut edited].map(|world| world.shape_of(prism(0.5, 1.0, 7)));

    let barrel =
        barrel.rotation(turn).density(200.0).friction(0.2).restitution(0.5).rolling_resistance(0.1).user_data(8);
    let body =
        launched().linear_damping(0.1).angular_damping(0.2).gravity_scale(2.0).gyroscopic(false).mass_override(mass);
    let body = body.lock_translation(Axes::Z).lock_rotation(Axes::X).max_speed(5.0).max_angular_speed(2.0).user_data(7);
    defined.add(body.constant_force([9.0; 3]).constant_torque([1.0; 3]).with(barrel));

    let id = edited.add(launched().with(plain));
    let shape = edited.get(id).shapes().next().unwrap();
    let mut shape = edited.shape_mut(shape).unwrap();
    [
        shape.set_rotation(turn),
        shape.set_density(200.0),
        shape.set_friction(0.2),
        shape.set_restitution(0.5),
        shape.set_rolling_resistance(0.1),
    ]
    .into_iter()
    .for_each(Result::unwrap);
    shape.set_user_data(8);
    let read = shape.get();
    assert_eq!(
        (read.density(), read.friction(), read.restitution(), read.rolling_resistance()),
        (200.0, 0.2, 0.5, 0.1)
    );
    assert_eq!((read.body(), read.user_data()), (id, 8));

    let mut body = edited.edit(id);
    [
        body.set_linear_damping(0.1),
        body.set_angular_damping(0.2),
        body.set_gravity_scale(2.0),
        body.set_mass_override(mass),
    ]
    .into_iter()
    .chain([body.set_max_speed(Some(5.0)), body.set_max_angular_speed(Some(2.0))])
    .chain([body.set_constant_force([9.0; 3]), body.set_constant_torque([1.0; 3])])
    .for_each(Result::unwrap);
    body.set_gyroscopic(false);
    body.set_locked_translation(Axes::Z);
    body.set_locked_rotation(Axes::X);
    body.set_user_data(7);
    let read = body.get();
    assert_eq!(
        (read.linear_damping(), read.angular_damping(), read.gravity_scale(), read.user_data()),
        (0.1, 0.2, 2.0, 7)
    );
    assert_eq!((read.locked_translation(), read.locked_rotation(), read.is_gyroscopic()), (Axes::Z, Axes::X, false));
    assert_eq!((read.max_speed(), read.max_angular_speed(), read.mass_override()), (Some(5.0), Some(2.0), mass));

    defined.run(40);
    edited.run(40);
    assert_close(edited.get(id).position(), defined.bodies().last().map(Seen).unwrap().position().into(), 1e-3);
}

#[test]
fn the_worlds_settings_change_at_run_time() {
    let mut world = world_with(config());
    let id = world.add(Body::dynamic());
    world.tick();
    world
        .set_config(
            config().with_gravity([5.0, 0.0, 0.0]).with_rate(TickRate::hz(10.0)).with_substeps(1).with_length_unit(0.1),
        )
        .unwrap();
    world.tick();
    assert_close(world.get(id).velocity(), [0.5, -1.0 / 6.0, 0.0], 1e-6);
    // One substep moves the body at its final velocity all the way. Four would move it 0.031.
    assert_near(world.get(id).position().x, 0.05, 1e-6);
}

#[test]
fn traffic_is_in_proportion_to_the_edits() {
    let traffic = |bodies: i32, edits: usize| {
        let mut world = weightless();
        let cube = world.cube();
        let ids =
            world.add_bodies((0..bodies).map(|i| Body::fixed().at([f64::from(2 * i), 0.0, 0.0]).with(cube))).unwrap();
        world.tick();
        for &id in ids[..edits].iter() {
            world.edit(id).translate([0.0, 1.0, 0.0]).unwrap();
        }
        world.tick();
        assert!(ids[..edits].iter().all(|&id| world.get(id).position().y == 1.0));
        world.stats().upload_bytes + world.stats().readback_bytes
    };
    assert!(traffic(5000, 0) < 4096);
    assert_eq!(traffic(100, 10), traffic(5000, 10));
    assert_eq!(traffic(5000, 1010) - traffic(5000, 10), 100 * (traffic(5000, 20) - traffic(5000, 10)));
}

#[test]
fn geometry_is_shared_and_its_room_is_used_again_once_it_is_removed() {
    let mut world = grounded(config());
    let mut held = Vec::new();
    for round in 0..12 {
        let height = 0.5 + 0.1 * round as f32;
        let geometry = world.add_geometry(prism(1.0, height, 40)).unwrap();
        let ids = world.add_bodies([0.0, 4.0].map(|x| Body::dynamic().at([x, f64::from(height), 0.0]))).unwrap();
        let shapes = world.add_shapes(ids.iter().map(|&id| (id, Shape::new(geometry)))).unwrap();
        world.run(45);
        for &id in ids.iter() {
            assert_near(world.get(id).position().y, height / 2.0, 1e-3);
        }
        held.push(world.stats().gpu_bytes);

        assert!(matches!(world.remove_geometry(geometry), Err(Error::GeometryInUse { shapes: 2, .. })));
        world.remove_shapes(&[shapes[0], shapes[0]]).unwrap();
        world.remove_bodies(&ids).unwrap();
        world.remove_geometry(geometry).unwrap();
        assert_eq!((world.body_count(), world.shape_count()), (1, 1));
    }
    assert!(held.iter().all(|&bytes| bytes == held[0]), "{held:?}");
}

#[test]
fn bodies_that_are_added_together_are_those_that_would_be_added_one_by_one() {
    let [together, singly] = [true, false].map(|is_bulk| {
        let mut world = weightless();
        let [cube, ball] = [world.cube(), world.ball()];
        let mut rng = fastrand::Rng::with_seed(3);
        // Most bodies differ from the one before only in their motion, and some in one more thing.
        let body = |index: u32| {
            let plain = Body::dynamic().at([3.0 * f64::from(index), 0.0, 0.0]).rotation(random_rotation(&mut rng));
            let moving = plain.velocity([0.0, rng.f32(), 0.0]).angular_velocity([rng.f32(); 3]).user_data(index.into());
            match index / 3 % 6 {
                1 => moving.with(ball),
                3 => moving.with(cube).linear_damping(2.0),
                5 => moving.with(cube).lifetime(0.02),
                _ => moving.with(cube),
            }
        };
        let bodies: Vec<_> = (0..40).map(body).collect();
        if is_bulk {
            let with_fault = bodies.iter().cloned().chain([bodies[39].clone().at([f64::NAN; 3])]);
            assert!(world.add_bodies(with_fault).is_err() && world.bodies().count() == 0);
            world.add_bodies(bodies).unwrap();
        } else {
            bodies.into_iter().for_each(|body| _ = world.add(body));
        }
        world.run(40);
        (world.bits(), world.bodies().map(|body| body.user_data()).collect::<Vec<_>>())
    });
    assert_eq!(together, singly);
}
