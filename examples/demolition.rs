//! A brick house to shoot, blow up and ram to pieces.
//!
//! On foot, W, A, S and D walk and the space bar jumps. The left button shoots at the pointer, and G sets off a charge
//! there. E gets into the car or out of it. In the car, W and S are the pedals, A and D steer, and the space bar is the
//! handbrake.
//!
//!     cargo run --release --features viewer --example demolition

use std::collections::HashSet;

use talus_physics::glam::{DVec3, Quat, Vec3};
use talus_physics::viewer::{self, Button, Game, Input, Viewer};
use talus_physics::*;

/// The middle of the house's floor.
const HOUSE: DVec3 = DVec3::new(0.0, 0.0, -22.0);
const BRICK: Vec3 = Vec3::new(1.0, 0.5, 0.5);
const COURSES: u8 = 7;
/// The category of the player, whom shots pass through.
const PLAYER: u32 = 2;
/// The player can get into the car from this far away, in m.
const REACH: f64 = 5.0;

struct Demolition {
    player: Character,
    car: Car,
    house: BodyId,
    shell: Shape,
    is_driving: bool,
    keys: HashSet<char>,
    /// The pieces that have come away from the house.
    score: usize,
}

impl Demolition {
    fn held(&self, key: char) -> f32 {
        self.keys.contains(&key).into()
    }

    fn get_in_or_out(&mut self, world: &mut World) -> Result<()> {
        let car = world.body(self.car.chassis())?.pose()?;
        if self.is_driving {
            self.player.teleport(world, car.transform_point([2.0, 0.5, 0.0]))?;
        } else if car.position.distance(self.player.position()) > REACH {
            return Ok(());
        }
        self.is_driving = !self.is_driving;
        world.body_mut(self.player.body())?.set_enabled(!self.is_driving);
        Ok(())
    }

    /// The shell is removed by its first hit, so it cannot bounce round the inside of the house.
    fn shoot(&self, world: &mut World, target: DVec3) -> Result<()> {
        let muzzle = self.player.position() + 1.4 * DVec3::Y;
        let velocity = 80.0 * (target - muzzle).as_vec3().normalize_or_zero();
        let shell = Body::dynamic().at(muzzle).velocity(velocity).gravity_scale(0.0).lifetime(3.0).bullet(true);
        world.add_body(shell.with(self.shell).on_hit(OnHit::Remove)).map(drop)
    }

    fn pedals(&self) -> CarControls {
        let mut controls = CarControls::default();
        if self.is_driving {
            controls.throttle = self.held('w') - self.held('s');
            controls.steering_angle = 0.4 * (self.held('a') - self.held('d'));
        }
        controls.handbrake = if self.is_driving { self.held(' ') } else { 1.0 };
        controls
    }

    fn walk(&mut self, world: &mut World) -> Result<()> {
        let way = Vec3::new(self.held('d') - self.held('a'), 0.0, self.held('s') - self.held('w'));
        if way != Vec3::ZERO {
            self.player.set_heading(way.x.atan2(way.z))?;
        }
        if self.keys.contains(&' ') {
            self.player.jump(5.0)?;
        }
        self.player.step(world, 4.0 * way.normalize_or_zero())
    }
}

impl Game for Demolition {
    fn input(&mut self, world: &mut World, input: &Input, pointer: Ray) -> Result<bool> {
        let aim = |world: &World| world.queries().cast_ray(pointer, QueryFilter::default().mask(!PLAYER));
        match *input {
            Input::Key(key @ ('w' | 'a' | 's' | 'd' | ' '), true) => _ = self.keys.insert(key),
            Input::Key(key @ ('w' | 'a' | 's' | 'd' | ' '), false) => _ = self.keys.remove(&key),
            Input::Key('e', true) => self.get_in_or_out(world)?,
            Input::Key('g', true) => {
                if let Some(hit) = aim(world)? {
                    world.detonate(Explosion::new(hit.point + 0.4 * hit.normal.as_dvec3(), 2.5, 4e3))?;
                }
            }
            Input::Button(Button::Left, true) if !self.is_driving => {
                if let Some(hit) = aim(world)? {
                    self.shoot(world, hit.point)?;
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn tick(&mut self, world: &mut World) -> Result<()> {
        self.car.control(world, self.pedals())?;
        if self.is_driving { Ok(()) } else { self.walk(world) }
    }

    fn event(&mut self, world: &mut World, event: Event) -> Result<()> {
        if matches!(event.kind, EventKind::Fracture(whole) if whole.id == self.house) {
            let stands = |&piece: &BodyId| world.body(piece).is_ok_and(|piece| piece.carrier() == self.house);
            self.score = world.body(self.house)?.pieces().filter(|piece| !stands(piece)).count();
        }
        Ok(())
    }

    fn focus(&self, world: &World) -> Option<DVec3> {
        let car = world.body(self.car.chassis()).and_then(BodyRef::interpolated_pose).ok()?;
        Some(if self.is_driving { car } else { self.player.drawn_pose(world) }.position + DVec3::Y)
    }

    fn status(&self) -> String {
        let keys = "W, A, S and D move. Click to shoot. G sets off a charge. E gets in and out.";
        format!("{} bricks are down.\n{keys}", self.score)
    }
}

/// Four walls of 6 m in a running bond, under a roof of planks.
fn house() -> Result<Fracture> {
    let mut parts = Vec::new();
    for course in 0..COURSES {
        // Each wall has one of its corners, and leaves the other to the next. They swap with each course.
        let first = if course % 2 == 0 { -2.75 } else { -2.25 };
        for side in 0..4_u8 {
            let turn = Quat::from_rotation_y(f32::from(side) * std::f32::consts::FRAC_PI_2);
            for brick in 0..6_u8 {
                let place = Vec3::new(first + f32::from(brick), (f32::from(course) + 0.5) * BRICK.y, 3.0);
                parts.push((Geometry::cuboid(BRICK), turn * place, turn));
            }
        }
    }
    for plank in 0..10_u8 {
        let place = Vec3::new(0.65 * (f32::from(plank) - 4.5), f32::from(COURSES) * BRICK.y + 0.05, 0.0);
        parts.push((Geometry::cuboid([0.65, 0.1, 6.5]), place, Quat::IDENTITY));
    }
    Fracture::of_parts(parts, 0.001)
}

fn start(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Viewer<Demolition>> {
    let mut world = World::new(device, queue, WorldConfig::default())?;
    let ground = Shape::new(world.add_geometry(Geometry::cuboid([200.0, 1.0, 200.0]))?);
    world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(ground))?;
    let bricks = Shape::new(world.add_fracture(house()?)?).density(200.0);
    let mortar = Breakable::new(3e4);

    let mut config = CharacterConfig::default();
    (config.mass, config.category) = (Some(80.0), PLAYER);
    let mut design = CarDesign::default();
    (design.torque, design.anti_roll) = (900.0, [10_000.0; 2]);
    let toward_house = Quat::from_rotation_y(std::f32::consts::PI);
    let game = Demolition {
        player: Character::new(&mut world, config, [-5.0, 0.0, 6.0])?,
        car: world.add_car("car", &design, Pose::new([1.5, 0.4, 0.0], toward_house))?,
        house: world.add_body(Body::fixed().at(HOUSE).with(bricks).breakable(mortar))?,
        shell: Shape::new(world.add_geometry(Geometry::sphere(0.12))?).density(4000.0).mask(!PLAYER),
        is_driving: false,
        keys: HashSet::new(),
        score: 0,
    };
    Viewer::new(world, View::default().looking([-5.0, 6.0, 22.0], [-5.0, 1.0, 6.0]), game)
}

fn main() -> Result<()> {
    viewer::run("Demolition", start)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Holds some keys down for so many frames, with two ticks in flight. Returns the score.
    fn play(viewer: &mut Viewer<Demolition>, keys: &str, frames: u32) -> usize {
        keys.chars().for_each(|key| viewer.input(Input::Key(key, true)));
        for _ in 0..frames {
            viewer.frame(std::time::Duration::from_secs(1) / 60);
            let world = viewer.world_mut();
            world.wait(world.recorded_tick().saturating_sub(2)).unwrap();
        }
        keys.chars().for_each(|key| viewer.input(Input::Key(key, false)));
        assert_eq!(viewer.message(), None);
        viewer.game().score
    }

    /// Puts the pointer on the pixel whose ray passes nearest to a point.
    fn aim(viewer: &mut Viewer<Demolition>, point: DVec3) {
        let view = viewer.view();
        let (width, height) = view.pixels();
        let pixels = (0..width).step_by(4).flat_map(|x| (0..height).step_by(4).map(move |y| [x as f32, y as f32]));
        let miss = |&pixel: &[f32; 2]| {
            let ray = view.ray(pixel).unwrap();
            (point - ray.origin()).as_vec3().angle_between(ray.direction())
        };
        let nearest = pixels.min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap();
        viewer.input(Input::Pointer(nearest.into()));
    }

    #[test]
    fn the_house_stands_until_it_is_shot_blown_up_and_rammed() -> Result<()> {
        let (device, queue) = pollster::block_on(request_device(&AdapterChoice::Fastest))?;
        let viewer = &mut start(&device, &queue)?;
        assert_eq!(play(viewer, "e", 20), 0);
        assert!(!viewer.game().is_driving, "the car is out of reach");

        aim(viewer, HOUSE + DVec3::new(-1.0, 2.2, 3.25));
        viewer.input(Input::Button(Button::Left, true));
        let shot = play(viewer, "wd", 80);
        assert!((1..20).contains(&shot), "{shot}");

        aim(viewer, HOUSE + DVec3::new(-2.5, 1.0, 3.25));
        let blown_up = play(viewer, "g", 30);
        assert!(blown_up > shot + 5, "{blown_up}");

        let rammed = play(viewer, "ew", 240);
        let car = viewer.world().body(viewer.game().car.chassis())?.position()?;
        assert!(rammed > blown_up + 15 && car.z < HOUSE.z + 5.0, "{rammed} {car}");
        play(viewer, "e", 20);
        assert!(viewer.game().player.position().distance(car) < 10.0);
        Ok(())
    }
}
