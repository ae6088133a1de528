//! Transforms for a renderer, and pictures.

use talus_physics::glam::{Quat, Vec3};
use talus_physics::{
    Body, BodyId, Fabric, Joint, Layers, Matter, Particle, Picture, QueryFilter, Result, Tint, Transforms, View, World,
    WorldConfig,
};

use super::scenery::{add_cube, cuboid, lattice, sphere, step};
use super::{Check, Probe};
use crate::compute;

pub const CHECKS: &[Check] = &[("transforms", transforms), ("picture", picture), ("layers", layers), ("tints", tints)];

/// A body's transform holds its pose from the given origin, blended between its last two ticks.
fn transforms(probe: &mut Probe) -> Result<()> {
    let mut world = probe.weightless_world()?;
    let cube = cuboid(&mut world, [1.0; 3])?;
    let rotation = Quat::from_rotation_y(1.0);
    world.add_body(Body::dynamic().at([1001.0, 2.0, 3.0]).rotation(rotation).velocity([6.0, 0.0, 0.0]).with(cube))?;
    let mut transforms = Transforms::default();
    for _ in 0..10 {
        let mut encoder = probe.device.create_command_encoder(&Default::default());
        let tick = world.record_step(&mut encoder)?;
        world.update_transforms(&mut encoder, &mut transforms, [1000.0, 0.0, 0.0])?;
        probe.queue.submit([encoder.finish()]);
        world.wait(tick)?;
    }
    let mut words = [f32::NAN; 8];
    if let Some(buffer) = transforms.buffer() {
        words = compute::read(&probe.device, &probe.queue, buffer, 0)?;
    }
    probe.between("x", words[0], 1.899, 2.001);
    probe.near("y", words[1], 2.0, 0.001);
    probe.near("z", words[2], 3.0, 0.001);
    probe.between("error of rotation", (Quat::from_slice(&words[4..]) - rotation).length(), 0.0, 0.001);
    Ok(())
}

/// A floor with a ball that is awake and a cube that sleeps.
struct StillLife {
    world: World,
    ball: BodyId,
    cube: BodyId,
}

impl StillLife {
    fn new(probe: &Probe) -> Result<Self> {
        let mut world = probe.world_with(WorldConfig::default())?;
        let slab = cuboid(&mut world, [8.0, 0.2, 4.0])?;
        let round = sphere(&mut world, 0.8)?;
        let square = cuboid(&mut world, [1.4; 3])?;
        world.add_body(Body::fixed().at([0.0, -0.1, 0.0]).with(slab))?;
        let ball = world.add_body(Body::dynamic().at([-1.2, 0.8, 0.0]).with(round))?;
        let cube = world.add_body(Body::dynamic().at([1.2, 0.7, 0.0]).asleep(true).with(square))?;
        step(&mut world, 3)?;
        Ok(Self { world, ball, cube })
    }
}

fn view() -> View {
    View::default().size(320, 180).looking([1.0, 3.0, 7.0], [0.0, 1.0, 0.0])
}

/// Counts the pixels that a ray predicts to be of one kind, and those among them that are.
#[derive(Default)]
struct PixelCount {
    predicted: u32,
    right: u32,
}

impl PixelCount {
    fn add(&mut self, is_right: bool) {
        self.predicted += 1;
        self.right += u32::from(is_right);
    }

    fn percent(&self) -> f64 {
        100.0 * f64::from(self.right) / f64::from(self.predicted)
    }
}

/// Each pixel shows what a ray through it meets on the host. Only those on an outline, under a tenth, may differ.
fn picture(probe: &mut Probe) -> Result<()> {
    let StillLife { mut world, ball, cube } = StillLife::new(probe)?;
    let view = view().tint(Tint::Sleep);
    let empty = world.picture(&view.layers(Layers::NONE))?;
    let picture = world.picture(&view)?;
    let mut orange = PixelCount::default();
    let mut blue = PixelCount::default();
    let mut floor = PixelCount::default();
    let mut sky = PixelCount::default();
    for y in (0..picture.height).step_by(3) {
        for x in (0..picture.width).step_by(3) {
            let Some(ray) = view.ray([x as f32 + 0.5, y as f32 + 0.5]) else { continue };
            let color = color_at(&picture, x, y);
            let is_sky = color == color_at(&empty, x, y);
            match world.queries().cast_ray(ray, QueryFilter::default())? {
                Some(hit) if hit.shape.body.id == ball => orange.add(!is_sky && color.x > 1.2 * color.z),
                Some(hit) if hit.shape.body.id == cube => blue.add(!is_sky && color.z > 1.2 * color.x),
                Some(_) => floor.add(!is_sky && color.min_element() > 0.7 * color.max_element()),
                None => sky.add(is_sky),
            }
        }
    }
    for (quantity, count) in [("% of ball orange", orange), ("cube blue", blue), ("floor grey", floor), ("sky", sky)] {
        probe.between(quantity, count.percent(), 90.0, 100.0);
    }
    probe.picture = Some(picture);
    Ok(())
}

fn color_at(picture: &Picture, x: u32, y: u32) -> Vec3 {
    let pixel = &picture.rgba[4 * (y * picture.width + x) as usize..];
    Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into())
}

fn percent_differing(a: &Picture, b: &Picture) -> f64 {
    let differing = a.rgba.chunks(4).zip(b.rgba.chunks(4)).filter(|(a, b)| a != b).count();
    100.0 * differing as f64 / f64::from(a.width * a.height)
}

/// Each layer alone draws something, and leaves some of the sky. So do cloth and loose particles, each by itself.
fn layers(probe: &mut Probe) -> Result<()> {
    // This is six pixels, which even the shortest line covers.
    const LEAST_PERCENT: f64 = 0.01;
    let mut world = StillLife::new(probe)?.world;
    let lamp = add_cube(&mut world, [-3.0, 2.0, 0.0])?;
    world.add_joint(Joint::spherical(None, lamp, [-3.0, 3.0, 0.0]))?;
    let sparks = world.add_particles(Matter::debris(0.1))?;
    for point in lattice([3, 1, 3], 0.3) {
        world.particles_mut(sparks)?.spawn([Particle::at(point).offset([0.0, 2.5, 0.0])])?;
    }
    step(&mut world, 3)?;
    let empty = world.picture(&view().layers(Layers::NONE))?;
    for (name, layer) in Layers::named() {
        let picture = world.picture(&view().layers(layer))?;
        probe.between(&format!("% {name}"), percent_differing(&picture, &empty), LEAST_PERCENT, 80.0);
    }
    world.remove_particles(sparks)?;
    world.add_particles(Matter::fabric(0.1, Fabric::sheet([0.0, 2.0, 0.0], [Vec3::X, Vec3::Y], [4, 4], 1.0)))?;
    world.step()?;
    let picture = world.picture(&view().layers(Layers::PARTICLES))?;
    probe.between("% cloth", percent_differing(&picture, &empty), LEAST_PERCENT, 80.0);
    Ok(())
}

/// Each tint colours the two bodies, which cover about a tenth of the picture, unlike the tint before it.
fn tints(probe: &mut Probe) -> Result<()> {
    let mut world = StillLife::new(probe)?.world;
    let mut pictures = Vec::new();
    for (name, tint) in Tint::named() {
        pictures.push((name, world.picture(&view().tint(tint))?));
    }
    for (index, (name, picture)) in pictures.iter().enumerate() {
        let (_, before) = &pictures[(index + pictures.len() - 1) % pictures.len()];
        probe.between(&format!("% {name}"), percent_differing(picture, before), 1.0, 30.0);
    }
    Ok(())
}
