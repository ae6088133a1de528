//! Cars and ragdolls that are saved beside a snapshot.

use serde_json::{Value, json};

use crate::support::*;

fn car_and_ragdoll(world: &mut World) -> (Car, Ragdoll) {
    let skeleton = Skeleton::humanoid(1.8);
    let poses = skeleton.bind_poses(Pose::new([9.0, 0.0, 0.0], Quat::IDENTITY));
    let car = world.add_car("car", &CarDesign::default(), Pose::IDENTITY).unwrap();
    (car, world.add_unnamed_ragdoll(&skeleton, poses).unwrap())
}

#[test]
fn a_saved_car_and_ragdoll_control_a_restored_world_as_the_originals_do() {
    let mut world = weightless();
    let originals = car_and_ragdoll(&mut world);
    let text = serde_json::to_string(&originals).unwrap();
    let snapshot = Snapshot::from_bytes(&world.snapshot().unwrap().to_bytes()).unwrap();
    let mut restored = World::from_snapshot(&device().0, &device().1, &snapshot).unwrap();
    let wheel = originals.0.assembly().bodies[1];
    for (world, (car, ragdoll)) in [(&mut world, originals), (&mut restored, serde_json::from_str(&text).unwrap())] {
        car.drive(world, 5.0, 0.2).unwrap();
        ragdoll.follow(world, &vec![Pose::IDENTITY; ragdoll.assembly().bodies.len()], 50.0).unwrap();
        world.run(3);
    }
    assert!(restored.get(wheel).angular_velocity().length() > 1.0);
    assert_eq!(restored.bits(), world.bits());
}

#[test]
fn a_design_takes_the_default_of_a_field_that_is_missing() {
    let mut expected = CarDesign::default();
    expected.mass = 5.0;
    assert_eq!(serde_json::from_value::<CarDesign>(json!({"mass": 5.0})).unwrap(), expected);
}

#[test]
fn a_damaged_car_or_ragdoll_is_refused_as_it_is_read() {
    let whole = serde_json::to_value(car_and_ragdoll(&mut weightless())).unwrap();
    let damages: [(&str, Value, &str); 9] = [
        ("/0/assembly/bodies", json!([]), "car's bodies is 0"),
        ("/0/assembly/joints", json!([0]), "car's joints is 1"),
        ("/0/design/max_steering_angle", json!(-1.0), "max_steering_angle is -1"),
        ("/0/design/wheel_radius", json!(0.0), "wheel_radius is 0"),
        ("/1/assembly/bodies", json!([]), "ragdoll's bodies is 0"),
        ("/1/assembly/joints", json!([]), "ragdoll's joints is 0"),
        ("/1/links/0/bones/1", json!(999), "bone is 999"),
        ("/1/links/0/frames/0/rotation", json!([0.0, 0.0, 0.0, 0.0]), "rotation"),
        ("/1/links/0/inertia", json!(-1.0), "inertia is -1"),
    ];
    for (path, value, named) in damages {
        let mut damaged = whole.clone();
        *damaged.pointer_mut(path).unwrap() = value;
        let error = serde_json::from_value::<(Car, Ragdoll)>(damaged).unwrap_err();
        assert!(error.to_string().contains(named), "{error}");
    }
}
