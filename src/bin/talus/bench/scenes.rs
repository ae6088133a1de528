//! The scenes that `talus bench` times, each with a check that it was simulated soundly.

use clap::ValueEnum;
use talus_physics::glam::{DVec3, Quat, Vec3};
use talus_physics::{Body, BodyType, Capacity, Geometry, Matter, Particle, Result, Shape, World};

/// A scene grows by widening, and so stays as deep.
const LAYERS: u32 = 16;
const PITCH: f32 = 1.5;
const DROP_RADIUS: f32 = 0.05;

#[derive(Clone, Copy, PartialEq, ValueEnum, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Boxes that fall, tumble and settle in a pen.
    Pile,
    /// The same, of boxes, spheres, capsules and hulls.
    Mixed,
    /// Boxes that rest on each other, which is the solver alone.
    Columns,
    /// A pool of particles.
    Fluid,
}

impl Kind {
    /// The nearest count that makes whole layers.
    pub fn rounded(count: u32) -> u32 {
        side(count).pow(2) * LAYERS
    }

    pub fn build(self, world: &mut World, count: u32, has_events: bool) -> Result<()> {
        let (side, pitch) = (side(count), if self == Self::Fluid { 2.0 * DROP_RADIUS } else { PITCH });
        let place = move |i: u32| {
            let [x, z] = [i % side, i / side % side].map(|row| pitch * (row as f32 + 0.5 - 0.5 * side as f32));
            (Vec3::new(x, 0.0, z), (i / side / side) as f32)
        };
        if self == Self::Fluid {
            add_pen(world, pitch * side as f32)?;
            let water = world.add_particles(Matter::fluid(DROP_RADIUS))?;
            let drops = (0..count).map(place).map(|(at, layer)| Particle::at(at.with_y(pitch * (layer + 0.5))));
            return world.particles_mut(water)?.spawn(drops).map(drop);
        }
        add_pen(world, pitch * (side + 1) as f32)?;
        let (mut room, most) = (Capacity::for_heap(count), world.max_capacity());
        (room.pairs, room.manifolds) = (room.pairs.min(most.pairs), room.manifolds.min(most.manifolds));
        world.reserve(room)?;
        let shapes = self
            .geometries()?
            .into_iter()
            .map(|geometry| Ok(Shape::new(world.add_geometry(geometry)?).events(has_events)));
        let shapes = shapes.collect::<Result<Vec<_>>>()?;
        let body = |i: u32| {
            let ((at, layer), body) = (place(i), Body::dynamic().with(shapes[(i / side) as usize % shapes.len()]));
            if self == Self::Columns {
                return body.at(at.with_y(0.5 + layer));
            }
            // Every other layer is shifted, and each row is tilted its own way.
            let shift = PITCH * (0.5 * (layer % 2.0) - 0.25);
            let dice = [0.8192, 0.6710, 0.5497].map(|step| (f64::from(i / side) * step).fract() as f32 - 0.5);
            body.at(at + Vec3::new(shift, 1.0 + PITCH * layer, shift))
                .rotation(Quat::from_scaled_axis(0.4 * Vec3::from(dice)))
        };
        world.add_bodies((0..count).map(body)).map(drop)
    }

    fn geometries(self) -> Result<Vec<Geometry>> {
        let mut geometries = vec![Geometry::cuboid(Vec3::ONE)];
        if self == Self::Mixed {
            let corner = |i: u8| {
                Quat::from_rotation_y(f32::from(i / 2) * std::f32::consts::FRAC_PI_4)
                    * Vec3::new(0.42, f32::from(i % 2) * 0.8 - 0.4, 0.0)
            };
            let capsule = Geometry::capsule([-0.35, 0.0, 0.0], [0.35, 0.0, 0.0], 0.3);
            geometries.extend([Geometry::sphere(0.5), capsule, Geometry::convex_hull((0..16).map(corner))?]);
        }
        Ok(geometries)
    }

    /// Takes one more step, to read everything back. Nothing may have left the pen, and the heap may be neither
    /// higher than it began nor lower than its solids can pack.
    pub fn is_sound(self, world: &mut World, count: u32) -> Result<bool> {
        let mut config = world.config();
        config.mirror = true;
        world.set_config(config)?;
        let sets: Vec<_> = world.particle_sets().collect();
        let read = sets.first().map(|&set| world.particles_mut(set).map(|mut set| set.read())).transpose()?;
        world.step()?;
        let drops = read.iter().flat_map(|read| read.particles().unwrap_or_default()).map(|drop| Ok(drop.position));
        let bodies = world.bodies().filter(|body| body.body_type() == BodyType::Dynamic).map(|body| body.position());
        let places = bodies.chain(drops).collect::<Result<Vec<DVec3>>>()?;
        let (pitch, packed) = match self {
            Self::Fluid => (2.0 * DROP_RADIUS, 1.9 * DROP_RADIUS),
            Self::Mixed => (PITCH, 0.45 / PITCH.powi(2)),
            _ => (PITCH, 0.9 / PITCH.powi(2)),
        };
        let (half, layers) = (0.5 * f64::from(pitch) * f64::from(side(count) + 1), f64::from(LAYERS));
        let height = 2.0 * places.iter().map(|at| at.y).sum::<f64>() / f64::from(count) / layers;
        let is_inside = |at: &DVec3| at.y > 0.0 && at.x.abs().max(at.z.abs()) < half;
        Ok(places.len() == count as usize
            && places.iter().all(is_inside)
            && (packed..1.1 * pitch).contains(&(height as f32)))
    }
}

fn side(count: u32) -> u32 {
    (f64::from(count) / f64::from(LAYERS)).sqrt().round().max(1.0) as u32
}

fn add_pen(world: &mut World, width: f32) -> Result<()> {
    let slab = Shape::new(world.add_geometry(Geometry::cuboid([2.0 * width + 60.0, 1.0, 2.0 * width + 60.0]))?);
    world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(slab))?;
    let wall = |outward: Vec3| {
        Body::fixed().at(0.5 * (width + 1.0) * outward).rotation(Quat::from_rotation_arc(Vec3::Y, outward))
    };
    world.add_bodies([Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|outward| wall(outward).with(slab))).map(drop)
}
