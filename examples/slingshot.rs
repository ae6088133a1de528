//! A slingshot against a tower of welded blocks. Pull the stone back with the left button, and let go.
//! A weld that breaks scores 1, and a block that is knocked off the table 10.
//!
//!     cargo run --release --features viewer --example slingshot

use talus_physics::glam::{DVec3, Vec3};
use talus_physics::viewer::{self, Button, Game, Input, Viewer};
use talus_physics::*;

const POUCH: DVec3 = DVec3::new(-8.0, 2.5, 0.0);
const LONGEST_PULL: f64 = 2.5;
/// In m/s for each metre of pull.
const STIFFNESS: f32 = 11.0;
const BLOCK: u64 = 1;

struct Slingshot {
    stone: Shape,
    /// The stone in the pouch, and how far back it is while it is held.
    loaded: BodyId,
    pull: Option<DVec3>,
    shots: u32,
    broken: u32,
    fallen: u32,
}

impl Slingshot {
    fn score(&self) -> u32 {
        self.broken + 10 * self.fallen
    }
}

/// It touches nothing.
fn load(world: &mut World, stone: Shape) -> Result<BodyId> {
    world.add_body(Body::kinematic().at(POUCH).with(stone.mask(0)))
}

impl Game for Slingshot {
    fn input(&mut self, world: &mut World, input: &Input, pointer: Ray) -> Result<bool> {
        let direction = pointer.direction().as_dvec3();
        let from_pouch = pointer.origin() - direction * pointer.origin().z / direction.z - POUCH;
        match (input, self.pull) {
            (Input::Button(Button::Left, true), None) if from_pouch.length() < 1.0 => self.pull = Some(DVec3::ZERO),
            (Input::Pointer(_), Some(_)) if from_pouch.is_finite() => {
                self.pull = Some(from_pouch.clamp_length_max(LONGEST_PULL))
            }
            (Input::Button(Button::Left, false), Some(pull)) => {
                world.add_body(
                    Body::dynamic()
                        .at(POUCH + pull)
                        .velocity(-STIFFNESS * pull.as_vec3())
                        .bullet(true)
                        .with(self.stone),
                )?;
                self.pull = None;
                self.shots += 1;
            }
            _ => return Ok(false),
        }
        world.body_mut(self.loaded)?.set_position(POUCH + self.pull.unwrap_or_default()).map(|()| true)
    }

    fn event(&mut self, _: &mut World, event: Event) -> Result<()> {
        match event.kind {
            EventKind::JointBreak(_) => self.broken += 1,
            EventKind::Removed(body) if body.user_data == BLOCK => self.fallen += 1,
            _ => {}
        }
        Ok(())
    }

    fn status(&self) -> String {
        format!("Score {} after {} shots.\nPull the stone back, and let go.", self.score(), self.shots)
    }
}

fn start(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Viewer<Slingshot>> {
    let mut world = World::new(device, queue, WorldConfig::default())?;
    let mut shape = |geometry| world.add_geometry(geometry).map(Shape::new);
    let table = shape(Geometry::cuboid([17.0, 1.0, 6.0]))?;
    let block = shape(Geometry::cuboid([0.8; 3]))?.density(150.0);
    let stone = shape(Geometry::sphere(0.4))?.density(3000.0);
    let post = shape(Geometry::capsule(Vec3::ZERO, [0.0, 2.6, 0.0], 0.1))?;
    world.add_body(Body::fixed().at([-1.5, -0.5, 0.0]).with(table))?;
    world.add_bodies([-0.7, 0.7].map(|z| Body::fixed().at([POUCH.x, 0.0, z]).with(post)))?;
    world.add_field(Field::kill(
        Region::cuboid(Pose::new([0.0, 96.0, 0.0], glam::Quat::IDENTITY), [200.0; 3]).outside(),
    ))?;

    let place = |i: usize| {
        DVec3::new(4.5 + 0.81 * (i % 2) as f64, 0.4 + 0.8 * (i / 4) as f64, 0.81 * (i / 2 % 2) as f64 - 0.405)
    };
    let blocks = world.add_bodies((0..28).map(|i| Body::dynamic().at(place(i)).user_data(BLOCK).with(block)))?;
    let weld =
        |i: usize| Joint::weld(blocks[i - 4], blocks[i], place(i) - 0.4 * DVec3::Y).break_force(3e4).break_torque(1e4);
    world.add_joints((4..blocks.len()).map(weld))?;

    let game = Slingshot { stone, loaded: load(&mut world, stone)?, pull: None, shots: 0, broken: 0, fallen: 0 };
    Viewer::new(world, View::default().looking([-3.0, 6.0, 22.0], [-3.0, 2.5, 0.0]), game)
}

fn main() -> Result<()> {
    viewer::run("Slingshot", start)
}

#[test]
fn a_good_shot_scores_and_a_bad_one_does_not() -> Result<()> {
    let (device, queue) = pollster::block_on(request_device(&AdapterChoice::Fastest))?;
    let mut viewer = start(&device, &queue)?;
    let mut shoot = |to: [f32; 2]| {
        let pouch = Input::Pointer([378.0, 360.0].into());
        let left = |is_down| Input::Button(Button::Left, is_down);
        for input in [pouch, left(true), Input::Pointer(to.into()), left(false)] {
            viewer.input(input);
        }
        for _ in 0..180 {
            viewer.frame(std::time::Duration::from_secs(1) / 60);
            let world = viewer.world_mut();
            world.wait(world.recorded_tick()).unwrap();
        }
        let game = viewer.game();
        let world = viewer.world();
        let blocks = world.bodies().filter(|body| body.user_data() == BLOCK).count() as u32;
        assert_eq!((viewer.message(), game.fallen), (None, 28 - blocks));
        (game.shots, game.broken, game.fallen, game.score())
    };
    assert_eq!(shoot([500.0, 360.0]), (1, 0, 0, 0));
    let (shots, broken, fallen, score) = shoot([200.0, 380.0]);
    assert!(shots == 2 && broken >= 4 && fallen >= 4 && score == broken + 10 * fallen, "{broken} {fallen}");
    Ok(())
}
