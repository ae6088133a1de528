//! Baked files, read back by readers that share nothing with the writer.

use gltf::animation::util::ReadOutputs;
use ply_rs_bw::ply::{DefaultElement, Property};

use crate::support::*;

#[test]
fn frames_fall_at_their_exact_times_and_meshes_are_shared() {
    let mut world = weightless();
    let folder = tempfile::tempdir().unwrap();
    let cube = world.cube();
    let ball = world.ball();
    let mover = Body::dynamic().velocity([3.0, 0.0, 0.0]).angular_velocity([0.0, 5.0, 0.0]);
    let glider = world.add(mover.mirrored(false).with(cube));
    let [doomed, jumper] = [9.0, 19.0].map(|height| world.add(Body::dynamic().at([0.0, height, 0.0]).with(cube)));
    let dust = world.add_particles(Matter::debris(0.1)).unwrap();
    world.particles_mut(dust).unwrap().spawn([Particle::at([0.0, -9.0, 0.0]).velocity([0.0, 0.0, 2.0])]).unwrap();
    world.add_particles(Matter::fabric(0.1, Fabric::sheet([40.0, 0.0, 0.0], [Vec3::X, Vec3::Z], [3, 3], 1.0))).unwrap();

    let mut bake = Bake::create(&folder, 24.0).unwrap();
    bake.capture(&mut world).unwrap();
    for tick in 1..=60 {
        // Frame 13 falls half way through this tick.
        if tick == 33 {
            world.remove_body(doomed).unwrap();
            world.edit(jumper).translate([50.0, 0.0, 0.0]).unwrap();
            world.add(Body::fixed().at([0.0, 29.0, 0.0]).with(ball.at([1.0, 0.0, 0.0])));
        }
        world.run(1);
        bake.capture(&mut world).unwrap();
    }
    bake.finish(|id| (id == glider).then(|| "glider".into())).unwrap();
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2 + 25);

    let document = gltf::Gltf::open(folder.path().join("bodies.gltf")).unwrap();
    let binary = std::fs::read(folder.path().join("bodies.bin")).unwrap();
    assert_eq!((document.meshes().len(), document.nodes().len()), (2, 8));
    let corners = document
        .meshes()
        .next()
        .unwrap()
        .primitives()
        .next()
        .unwrap()
        .reader(|_| Some(&binary))
        .read_positions()
        .unwrap();
    assert!(corners.len() == 36 && corners.flatten().all(|part| part.abs() == 0.5));
    let mut scales = Vec::new();
    for channel in document.animations().next().unwrap().channels() {
        let reader = channel.reader(|_| Some(&binary));
        let (times, is_glider): (Vec<_>, _) =
            (reader.read_inputs().unwrap().collect(), channel.target().node().name() == Some("glider"));
        match reader.read_outputs().unwrap() {
            ReadOutputs::Translations(places) if is_glider => {
                assert_eq!(times, Vec::from_iter((0..=24).map(|frame| frame as f32 / 24.0)));
                for (place, time) in places.zip(times) {
                    assert_near(place[0], 3.0 * time, 1e-5);
                }
            }
            ReadOutputs::Rotations(turns) if is_glider => {
                for (turn, time) in turns.into_f32().zip(times) {
                    assert_near(Quat::from_array(turn).dot(Quat::from_rotation_y(5.0 * time)), 1.0, 1e-5);
                }
            }
            ReadOutputs::Translations(places) => {
                assert_eq!(places.map(|place| place[0]).collect::<Vec<_>>(), [&[0.0; 14][..], &[50.0; 11]].concat())
            }
            ReadOutputs::Scales(sizes) => scales.extend(times.into_iter().zip(sizes.map(|size| size[0]))),
            _ => {}
        }
    }
    assert_eq!(scales, [(0.0, 1.0), (14.0 / 24.0, 0.0), (0.0, 0.0), (14.0 / 24.0, 1.0)]);

    for frame in 0..=24 {
        let mut file = std::fs::File::open(folder.path().join(format!("particles_{frame:05}.ply"))).unwrap();
        let ply = ply_rs_bw::parser::Parser::<DefaultElement>::new().read_ply(&mut file).unwrap();
        let vertices = &ply.payload["vertex"];
        let faces = &ply.payload["face"];
        assert_eq!(
            (vertices.len(), faces.len(), ply.header.encoding),
            (10, 8, ply_rs_bw::ply::Encoding::BinaryLittleEndian)
        );
        let (Property::Float(z), Property::ListUInt(corners)) = (&vertices[0]["z"], &faces[0]["vertex_indices"]) else {
            panic!("{ply:?}")
        };
        assert_near(*z, 2.0 * f64::from(frame) / 24.0, 1e-4);
        assert!(corners.iter().all(|corner| (1..10).contains(corner)));
    }
}

#[test]
fn a_bad_rate_or_folder_is_refused_and_an_unfinished_bake_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Bake::create(&folder, 0.0).unwrap_err().to_string().contains("fps"));
    assert!(Bake::create("/dev/null/out", 24.0).unwrap_err().to_string().contains("/dev/null/out"));
    Bake::create(&folder, 24.0).unwrap().capture(&mut grounded(config())).unwrap();
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}
