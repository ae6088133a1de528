//! A call that is refused leaves no trace.

use talus_physics::scene::Scene;

use crate::support::*;

const NAN: f32 = f32::NAN;

/// A call that has to be refused, and a word of its error.
type Refusal<'a> = (&'a str, &'a dyn Fn(&mut World) -> Result<()>);

/// All of the world, with its free slots, their generations and the queued edits.
fn state_of(world: &mut World) -> Vec<u8> {
    world.snapshot().unwrap().to_bytes()
}

/// Adds a few things and runs them. Returns their ids, the events, and the recording with its edits and hashes.
fn go_on(mut world: World) -> (String, Vec<u8>) {
    let cube = world.cube().contact_events(true);
    let bodies =
        world.add_bodies((0..3).map(|i| Body::dynamic().at([0.1 * f64::from(i), 20.0, 0.0]).with(cube))).unwrap();
    let joint = world.join(Joint::spherical(bodies[0], bodies[1], [0.0, 20.0, 0.0]));
    let group = world.add_group("later").unwrap();
    world.run(3);
    let story = format!("{:?}", (cube, bodies, joint, group, world.events()));
    (story, world.stop_recording().unwrap().unwrap().to_bytes())
}

/// Makes two worlds alike, and the calls in one of them.
fn assert_no_trace(make: impl Fn() -> World, refusals: &[Refusal<'_>]) {
    let [mut world, mut twin] = [make(), make()];
    world.start_recording().unwrap();
    twin.start_recording().unwrap();
    let before = state_of(&mut world);
    for (index, (word, call)) in refusals.iter().enumerate() {
        let Err(error) = call(&mut world) else { panic!("call {index} was accepted") };
        assert!(error.to_string().contains(word), "call {index}: {error}");
        assert!(state_of(&mut world) == before, "call {index} left a trace: {error}");
    }
    assert!(go_on(world) == go_on(twin));
}

/// With a floor in slot 0, a group, and free slots of bodies, shapes and geometries.
fn used_world(config: WorldConfig) -> World {
    let mut world = grounded(config);
    world.add_group("taken").unwrap();
    let gone = world
        .add_rope("gone", &Rope::new([[0.0, 5.0, 0.0], [1.0, 5.0, 0.0]]).ends(End::Free, End::Free).link_length(1.0));
    world.remove_group(gone.unwrap().group).unwrap();
    world
}

fn car(world: &mut World, change: impl FnOnce(&mut CarDesign)) -> Result<()> {
    let mut design = CarDesign::default();
    change(&mut design);
    world.add_car("bad", &design, Pose::default()).map(drop)
}

/// The last bone is given.
fn ragdoll(world: &mut World, last: Bone, velocity: f32) -> Result<()> {
    let skeleton = Skeleton::new([Bone::new("root", None, [0.0; 3], [0.0, 1.0, 0.0], 0.1), last]);
    let states = [BoneState::default(), BoneState::new(Pose::default(), [velocity, 0.0, 0.0], Vec3::ZERO)];
    world.add_ragdoll("bad", &skeleton, states).map(drop)
}

#[test]
fn every_builder_that_is_refused_at_any_stage_leaves_no_trace() {
    let stale = BodyId::from(u64::MAX);
    let rope = || Rope::new([[0.0; 3], [3.0, 0.0, 0.0]]);
    let bridge = || Bridge::new([0.0; 3], [4.0, 0.0, 0.0], 3);
    let bone = |radius| Bone::new("limb", Some(0), [0.0, 1.0, 0.0], [0.0, 2.0, 0.0], radius);
    let sheet = || Fabric::sheet([0.0; 3], [Vec3::X, Vec3::Z], [3, 3], 1.0);
    let fabric = |world: &mut World, fabric| world.add_particles(Matter::fabric(0.1, fabric)).map(drop);
    let open_mesh = || Mesh::new([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [[0, 1, 7]]);
    let slab = || Shape::new(GeometryId::from(0));
    let floor = BodyId::from(0);
    assert_no_trace(
        || used_world(config()),
        &[
            ("body", &|w| w.add_rope("bad", &rope().ends(End::Pinned, End::Attached(stale))).map(drop)),
            ("break_force", &|w| w.add_rope("bad", &rope().break_force(NAN)).map(drop)),
            ("limits", &|w| w.add_rope("bad", &rope().max_twist(-1.0)).map(drop)),
            ("density", &|w| w.add_rope("bad", &rope().density(-1.0)).map(drop)),
            ("radius", &|w| w.add_rope("bad", &rope().radius(0.0)).map(drop)),
            ("name", &|w| w.add_rope("taken", &rope()).map(drop)),
            ("break_force", &|w| w.add_bridge("bad", &bridge().break_force(NAN)).map(drop)),
            ("body", &|w| w.add_bridge("bad", &bridge().ends(End::Attached(floor), End::Attached(stale))).map(drop)),
            ("size", &|w| w.add_bridge("bad", &bridge().width(-1.0)).map(drop)),
            ("mass", &|w| car(w, |car| car.wheel_mass = 0.0)),
            ("radius", &|w| car(w, |car| car.wheel_radius = NAN)),
            ("limits", &|w| car(w, |car| car.suspension_travel = -1.0)),
            ("max_angle", &|w| car(w, |car| car.max_steering_angle = 3.0)),
            ("radius", &|w| ragdoll(w, bone(-1.0), 0.0)),
            ("velocity", &|w| ragdoll(w, bone(0.1), NAN)),
            ("cone", &|w| ragdoll(w, bone(0.1).ball(9.0, 0.1), 0.0)),
            ("limits", &|w| ragdoll(w, bone(0.1).hinge(Vec3::X, 1.0, -1.0), 0.0)),
            ("parent", &|w| ragdoll(w, Bone::new("orphan", Some(5), [0.0; 3], [1.0; 3], 0.1), 0.0)),
            ("", &|w| fabric(w, sheet().pin(99))),
            ("body", &|w| fabric(w, sheet().attach(0, stale, Vec3::ZERO))),
            ("mass", &|w| fabric(w, Fabric::rope([[0.0; 3], [1.0; 3]], NAN))),
            ("", &|w| fabric(w, Fabric::cloth(open_mesh(), Pose::default(), 1.0))),
            ("", &|w| fabric(w, Fabric::soft_body(open_mesh(), Pose::default(), 1.0))),
            ("position", &|w| Character::new(w, CharacterConfig::default(), [f64::NAN; 3]).map(drop)),
            ("position", &|w| {
                w.add_bodies([Body::dynamic().with(slab()), Body::dynamic().at([f64::NAN; 3])]).map(drop)
            }),
            ("density", &|w| w.add_shapes([(floor, slab()), (floor, slab().density(NAN))]).map(drop)),
            ("body", &|w| w.add_joints([floor, stale].map(|b| Joint::spherical(None, b, [0.0; 3]))).map(drop)),
            ("body", &|w| w.remove_bodies(&[floor, stale])),
        ],
    );
}

#[test]
fn what_leaves_the_plane_is_refused_without_a_trace() {
    let mut config = config();
    config.planar = true;
    let mut upright = CharacterConfig::default();
    upright.up = Vec3::Z;
    let circle = || planar::Shape::new(GeometryId::from(0));
    assert_no_trace(
        || used_world(config),
        &[
            ("", &|w| w.add_rope("bad", &Rope::new([[0.0; 3], [1.0, 0.0, 0.0], [2.0, 0.0, 1.0]])).map(drop)),
            ("", &|w| w.add_bridge("bad", &Bridge::new([0.0; 3], [4.0, 0.0, 1.0], 3)).map(drop)),
            ("geometry", &|w| car(w, |_| ())),
            ("", &|w| {
                w.add_ragdoll(
                    "bad",
                    &Skeleton::humanoid(1.8),
                    Skeleton::humanoid(1.8).bind_poses(Pose::new([0.0, 0.0, 1.0], Quat::IDENTITY)),
                )
                .map(drop)
            }),
            ("position", &|w| Character::new(w, CharacterConfig::default(), [0.0, 0.0, 1.0]).map(drop)),
            ("", &|w| Character::new(w, upright, [0.0; 3]).map(drop)),
            ("density", &|w| {
                let bodies = [circle(), circle().density(NAN)].map(|shape| planar::Body::dynamic().with(shape).into());
                w.add_bodies(bodies).map(drop)
            }),
        ],
    );

    let mut world = grounded(config);
    let mut hero = Character::new(&mut world, CharacterConfig::default(), [0.0; 3]).unwrap();
    let before = format!("{hero:?}");
    assert!(hero.step(&mut world, [1.0, 0.0, 1.0]).is_err());
    assert_eq!(format!("{hero:?}"), before);
}

#[test]
fn a_builder_that_does_not_fit_or_reaches_into_another_world_leaves_no_trace() {
    let rope = || Rope::new([[0.0; 3], [3.0, 0.0, 0.0]]);
    let anchored = || rope().ends(End::Pinned, End::Attached(BodyId::from(0)));
    assert_no_trace(
        || used_world(config().with_worlds(2)),
        &[("world", &|w| w.within(1, |w| w.add_rope("bad", &anchored())).map(drop))],
    );

    let mut world = world_on_a_small_device(config());
    let before = state_of(&mut world);
    let long = rope().link_length(3.0 / (1.0 + world.max_capacity().bodies as f32));
    assert!(matches!(world.add_rope("long", &long), Err(Error::Limit { .. })));
    assert!(state_of(&mut world) == before);
}

#[test]
fn a_refused_order_to_a_car_changes_none_of_its_wheels() {
    let mut world = used_world(config());
    let mut design = CarDesign::default();
    design.wheel_radius = 1e-5;
    design.wheelbase = 0.04;
    let car = world.add_car("car", &design, Pose::default()).unwrap();
    let before = state_of(&mut world);
    // In a left turn the first wheel is the inner one, so only the second would have to spin past the limit.
    assert!(car.drive(&mut world, 1e6, 0.4).is_err());
    assert!(state_of(&mut world) == before);
}

const CAST: &str = "
version: 1
bodies:
  - {name: lot, type: kinematic, grid: {count: [3, 1, 1], step: [3, 0, 0]}, shapes: [{sphere: {radius: 1}}]}
  - {name: crate, position: [0, 9, 0], shapes: [{box: {size: [1, 1, 1]}}]}
  - {name: 'chain[2]', position: [0, 12, 0], shapes: [{sphere: {radius: 1}}]}
  - {name: hill, type: static, position: [0, -9, 0], shapes: [{height_field: {cell: [1, 1], heights: [[0, 0], [0, 0]]}}]}
assemblies:
  - {name: line, rope: {points: [[9, 0, 0], [10, 0, 0]]}}
  - {name: hero, character: {position: [20, 0, 0]}}
joints:
  - {name: 'pin[0]', type: revolute, b: crate, anchor: [0, 9, 0], axis: [0, 1, 0]}
  - {name: 'pin[1]', type: weld, b: crate, anchor: [0, 9, 0]}
particles:
  - {name: flag, kind: rope, radius: 0.1, mass: 1, points: [[30, 0, 0], [31, 0, 0]], pin: [0]}
";

/// Each but the first three has a part that would be accepted, and then one that is not.
const BAD_ENTRIES: &[&str] = &[
    "add: {name: 'line[0]', shapes: [{sphere: {radius: 1}}]}",
    "joint: {name: 'line[0]', type: weld, b: crate, anchor: [0, 0, 0]}",
    "assemble: {name: crate, character: {position: [0, 0, 0]}}",
    "add: {group: new, mass: -1, shapes: [{sphere: {radius: 1}}]}",
    "set: {body: crate, position: [1, 2, 3], mass: -1}",
    "set: {body: crate, group: new, velocity: [1, 0, 0], friction: -1}",
    "set: {body: hill, position: [1, 2, 3], sensor: true}",
    "set: {body: lot, user_data: 5, linear_damping: 1, lifetime: -1}",
    "set: {body: lot, position: [0, 0, 0], velocity: [1, 0, 0]}",
    "impulse: {body: crate, angular: [1, 0, 0], linear: [1, 0, 0], point: [1e30, 0, 0]}",
    "force: {body: crate, angular: [1, 0, 0], linear: [1, 0, 0], point: [1e30, 0, 0]}",
    "target: {body: lot, position: [0, 1, 0]}",
    "add_shape: {body: lot, shape: {height_field: {cell: [1, 1], heights: [[0, 0], [0, 0]]}}}",
    "remove_shape: {body: lot, index: 1}",
    "reshape: {body: hill, at: [0, 0], heights: [[1]], cells: [[0, 0, 0]]}",
    "ignore: [lot, 'lot[2]']",
    "set_joint: {name: pin, limits: [-1, 1]}",
    "assemble: {name: chain, rope: {points: [[0, 0, 0], [3, 0, 0]]}}",
    "assemble: {name: pin, car: {position: [0, 0, 0]}}",
    "assemble: {name: deck, bridge: {from: [0, 0, 0], to: [3, 0, 0], planks: 3, break_force: -1}}",
    "particles: {kind: fluid, radius: 0.1, position: [0, 0, 0], count: [2, 2, 2], density: -1}",
    "particles: {kind: debris, radius: 0.1, position: [0, 0, 0], count: [2, 2, 2], emitter: {radius: 1, rate: -1}}",
    "set_particles: {name: flag, wind: [1, 0, 0], move: [{particle: 0, to: [30, 1, 0]}], release: [1]}",
    "walk: {name: hero, velocity: [1, 0, 0], jump: -1}",
];

#[test]
fn a_script_entry_that_is_refused_leaves_no_trace() {
    // The first step makes the copies of the grid differ, so that an entry can suit some and not others.
    let cast = format!(
        "{CAST}script:
  - {{step: 1, set: {{body: 'lot[1]', type: dynamic}}}}
  - {{step: 1, set: {{body: 'lot[2]', type: static}}}}
  - {{step: 1, add_shape: {{body: 'lot[0]', shape: {{sphere: {{radius: 1}}}}}}}}
"
    );
    let entries: String = BAD_ENTRIES.iter().map(|entry| format!("  - {{step: 2, {entry}}}\n")).collect();
    let scene = Scene::parse(&(cast + &entries), ".").unwrap();
    let [(mut world, mut script), (twin, _)] = [(); 2].map(|()| {
        let mut world = world_with(scene.config());
        let mut script = scene.build(&mut world).unwrap();
        script.play(&mut world, 1).unwrap();
        world.start_recording().unwrap();
        (world, script)
    });
    let before = state_of(&mut world);
    let names = script.named_bodies().count();
    for entry in BAD_ENTRIES {
        let Err(error) = script.play(&mut world, 2) else { panic!("an entry was accepted") };
        assert!(state_of(&mut world) == before && script.named_bodies().count() == names, "{entry}: {error}");
    }
    assert!(go_on(world) == go_on(twin));
}

#[test]
fn a_scene_that_is_refused_late_leaves_no_trace() {
    let build =
        |world: &mut World, tail: &str| Scene::parse(&format!("{CAST}{tail}"), ".").unwrap().build(world).map(drop);
    assert_no_trace(
        || used_world(config()),
        &[
            ("body", &|w| build(w, "groups: [{name: taken, collide: false}, {name: new}]\nignore: [[crate, crate]]")),
            ("radius", &|w| {
                build(
                    w,
                    "fields: [{kill: {radius: 1}}, {attractor: {position: [0, 0, 0], radius: -1, acceleration: 1}}]",
                )
            }),
        ],
    );
}
