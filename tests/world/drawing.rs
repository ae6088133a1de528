//! Transforms on the GPU, and the debug layers.

use std::time::Duration;

use wgpu::BufferUsages as Usages;

use crate::support::*;

const FAR: DVec3 = DVec3::new(1e6, 0.0, 0.0);

#[test]
fn the_gpus_transforms_are_the_hosts_interpolated_poses() {
    let mut world = world_with(WorldConfig::default());
    let slab = world.shape_of(Geometry::cuboid([99.0, 1.0, 99.0]));
    let cube = world.cube();
    let mut rng = fastrand::Rng::with_seed(80);
    world.add(Body::fixed().at(FAR).with(slab));
    let own = buffer_of(&vec![7.0_f32; 30 * 200], Usages::STORAGE);
    let mut transforms = Transforms::default();
    let mut ids = Vec::new();
    let mut replaced = 0;
    let mut last = None;
    for frame in 0..150 {
        for _ in 0..world.begin_frame(Duration::from_micros(rng.u64(3000..25_000))).steps {
            let place = FAR + DVec3::new(40.0 * rng.f64(), 1.5, 40.0 * rng.f64());
            match (rng.u32(..6), ids.len()) {
                (0, 1..) => world.remove_body(ids.swap_remove(rng.usize(..ids.len()))).unwrap(),
                (1, 1..) => world.edit(ids[0]).set_position(place).unwrap(),
                _ => ids.push(world.add(Body::dynamic().at(place).angular_velocity([0.0, 9.0, 3.0]).with(cube))),
            }
            world.run(1);
        }
        let mut encoder = world.device().create_command_encoder(&Default::default());
        let is_new = world.update_transforms(&mut encoder, &mut transforms, FAR).unwrap();
        world.write_transforms(&mut encoder, Instances::matrices(&own).stride(120).offset(12), FAR).unwrap();
        world.queue().submit([encoder.finish()]);
        assert_eq!(is_new, last.replace(transforms.buffer().unwrap().clone()).as_ref() != transforms.buffer());
        replaced += u32::from(is_new);

        let words = read_back::<[f32; 8]>(transforms.buffer().unwrap());
        let matrices = read_back::<[f32; 30]>(&own);
        let present = words[..transforms.slots() as usize].iter().filter(|words| words[3].to_bits() & 1 == 1).count();
        assert!(present == world.body_count() || world.recorded_tick() == 0);
        for (id, pose) in world.interpolated_poses().filter(|_| frame > 5) {
            let words = words[id.index() as usize];
            let matrix = matrices[id.index() as usize];
            assert_close(Vec3::from_slice(&words), (pose.position - FAR).into(), 1e-4);
            assert_near(Quat::from_slice(&words[4..]).dot(pose.rotation).abs(), 1.0, 1e-6);
            assert_close(
                glam::Mat4::from_cols_slice(&matrix[3..]).transform_point3(Vec3::ONE),
                (pose.transform_point(Vec3::ONE) - FAR).into(),
                2e-3,
            );
            assert!(matrix[..3].iter().chain(&matrix[19..]).all(|&untouched| untouched == 7.0));
        }
    }
    assert!(replaced >= 5);
}

#[test]
fn transforms_cross_no_bus_and_wait_out_a_stall() {
    let mut config = minimal();
    config.mirror = false;
    let mut world = grounded(config);
    let mut transforms = Transforms::default();
    let mut frame = |world: &mut World| {
        let mut encoder = world.device().create_command_encoder(&Default::default());
        let tick = world.record_step(&mut encoder).unwrap();
        world.update_transforms(&mut encoder, &mut transforms, DVec3::ZERO).unwrap();
        world.queue().submit([encoder.finish()]);
        world.wait_for(tick);
        (read_back::<[f32; 8]>(transforms.buffer().unwrap()), world.stats().clone())
    };
    frame(&mut world);
    let (_, alone) = frame(&mut world);
    for i in 0..50 {
        world.add_cube([2.0 * f64::from(i), 0.5, 0.0]);
    }
    let (during, stalled) = frame(&mut world);
    assert!(stalled.stalls > 0 && during[0][1] == -0.5 && during[50] == [0.0; 8]);
    let (after, stats) = frame(&mut world);
    assert!(
        (after[50][0] - 98.0).abs() < 0.01 && stats.readback_bytes == alone.readback_bytes && stats.upload_bytes < 1000
    );
}

#[test]
fn a_bad_instance_buffer_is_told_what_it_lacks() {
    let mut world = grounded(config());
    world.add_cube([0.0; 3]);
    let [small, plain, good] = [(15, Usages::STORAGE), (16, Usages::VERTEX), (99, Usages::STORAGE)]
        .map(|(words, usage)| buffer_of(&vec![0_u32; words], usage));
    let cases = [
        (Instances::transforms(&small), "size is 60, but must be at least 64"),
        (Instances::transforms(&plain), "includes STORAGE"),
        (Instances::matrices(&good).stride(48), "stride is 48"),
        (Instances::transforms(&good).offset(6), "offset is 6"),
        (Instances::transforms(&good).offset(u64::MAX - 3), "offset is"),
    ];
    let mut encoder = world.device().create_command_encoder(&Default::default());
    for (instances, words) in cases {
        let message = world.write_transforms(&mut encoder, instances, DVec3::ZERO).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

fn front(layers: Layers) -> View {
    View::default().size(200, 200).looking([0.0, 1.0, 14.0], [0.0, 1.0, 0.0]).layers(layers)
}

/// The columns of the pixels that are mostly of a colour, whose parts are 0 or 1.
fn columns_of(world: &mut World, view: View, color: [u8; 3]) -> Vec<usize> {
    let picture = world.picture(&view).unwrap();
    let is_near =
        |pixel: &[u8]| (0..3).all(|part| if color[part] == 1 { pixel[part] > 238 } else { pixel[part] < 165 });
    picture.rgba.chunks(4).enumerate().filter(|(_, pixel)| is_near(pixel)).map(|(at, _)| at % 200).collect()
}

#[test]
fn contacts_are_coloured_by_their_age_and_their_gap() {
    let mut world = grounded(config());
    let ball = world.ball();
    let cube = world.cube();
    world.add_cube([-3.0, 0.5, 0.0]);
    world.run(5);
    world.add_cube([0.0, 0.5, 0.0]);
    let hovering = world.add(Body::dynamic().at([3.0, 0.515, 0.0]).gravity_scale(0.0).with(ball).with(cube));
    world.run(1);
    for (color, columns) in [([0, 0, 1], 0..60), ([0, 1, 0], 80..120), ([1, 1, 1], 140..200)] {
        let seen = columns_of(&mut world, front(Layers::CONTACTS), color);
        assert!(!seen.is_empty() && seen.iter().all(|column| columns.contains(column)), "{color:?} at {seen:?}");
    }
    world.remove_body(hovering).unwrap();
    world.run(1);
    assert!(columns_of(&mut world, front(Layers::CONTACTS), [1, 1, 1]).is_empty());
    let [short, long] = [2e-4, 6e-4]
        .map(|scale| columns_of(&mut world, front(Layers::CONTACT_FORCES).force_scale(scale), [1, 1, 0]).len() as f64);
    assert_near(long / short, 3.0, 1.0);
}

#[test]
fn each_layer_draws_something_of_its_own_and_tints_tell_bodies_apart() {
    let mut world = grounded(sleepy());
    let [low, high, apart] = [[-2.0, 0.5, 0.0], [-2.0, 1.5, 0.0], [2.0, 0.5, 0.0]].map(|at| world.add_cube(at));
    let hanging = world.add_cube([0.0, 2.0, 0.0]);
    world.join(Joint::spherical(None, hanging, [0.0, 3.0, 0.0]));
    world
        .add_particles(Matter::fabric(
            0.1,
            Fabric::sheet([2.0, 4.0, 0.0], [Vec3::X, Vec3::NEG_Y], [3, 3], 1.0).pin(0).pin(2),
        ))
        .unwrap();
    world.edit(apart).set_may_sleep(false);
    world.run(50);
    let layers = Layers::named().map(|(_, layer)| layer).chain([Layers::NONE]);
    let pictures: std::collections::HashSet<_> =
        layers.map(|layer| world.picture(&front(layer)).unwrap().rgba).collect();
    assert_eq!(pictures.len(), 10);

    // Each is seen on its front face, in the same light.
    let places = [low, high, apart].map(|id| world.get(id).position());
    let mut alike = |tint| {
        let picture = world.picture(&front(Layers::SOLIDS).tint(tint)).unwrap();
        let [low, high, apart] = places.map(|at| {
            &picture.rgba[4 * (200 * (124.0 - 24.0 * at.y) as usize + (100.0 + 24.0 * at.x) as usize)..][..3]
        });
        [high, apart].map(|other| low.iter().zip(other).all(|(a, b)| a.abs_diff(*b) < 8))
    };
    assert_eq!([Tint::Sleep, Tint::Island, Tint::SolverColor].map(&mut alike), [[true, false]; 3]);
}
