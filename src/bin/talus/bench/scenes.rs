//! The scenes that `talus bench` times, each with a check that it was simulated soundly.

use std::f32::consts::TAU;

use clap::ValueEnum;
use talus_physics::glam::{DVec3, Quat, Vec2, Vec3};
use talus_physics::{Body, BodyType, Capacity, Geometry, Matter, Particle, Result, Shape, World};

/// Every scene has this many square layers, so a larger one is wider and no deeper.
const LAYERS: u32 = 16;
const PITCH: f32 = 1.5;
/// The diagonal of a unit cube is 1.73, so cubes this far apart are clear of each other however they are turned.
const TUMBLED_PITCH: f32 = 1.75;
/// The floor and the four walls.
const PEN_BODIES: u32 = 5;
const DROP_RADIUS: f32 = 0.05;

#[derive(Clone, Copy, PartialEq, ValueEnum, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Boxes that fall, tumble and settle in a pen.
    Pile,
    /// A pile of boxes, spheres, capsules and hulls.
    Mixed,
    /// Boxes in every orientation, spawned in an order that has nothing to do with their places. As in a game, they may
    /// sleep, and no room is reserved for them.
    Shuffled,
    /// Columns of boxes at rest, which time little but the solver.
    Columns,
    /// A pool of particles.
    Fluid,
}

#[derive(Clone, Copy)]
pub struct Options {
    /// Whether the bodies raise contact and hit events.
    pub has_events: bool,
    /// Whether the buffers get room for the settled heap at the start.
    pub reserves: bool,
}

impl Kind {
    /// The nearest count that makes whole layers.
    pub fn rounded(count: u32) -> u32 {
        side(count).pow(2) * LAYERS
    }

    /// The largest count up to this one that makes whole layers.
    pub fn rounded_down(count: u32) -> u32 {
        (count / LAYERS).isqrt().pow(2) * LAYERS
    }

    pub fn may_sleep(self) -> bool {
        self == Self::Shuffled
    }

    /// The distance between neighbours as they are spawned.
    fn pitch(self) -> f32 {
        match self {
            Self::Fluid => 2.0 * DROP_RADIUS,
            Self::Shuffled => TUMBLED_PITCH,
            Self::Pile | Self::Mixed | Self::Columns => PITCH,
        }
    }

    pub fn build(self, world: &mut World, count: u32, options: Options) -> Result<()> {
        let side = side(count);
        let pitch = self.pitch();
        let place = move |i: u32| {
            let [x, z] = [i % side, i / side % side].map(|row| pitch * (row as f32 + 0.5 - 0.5 * side as f32));
            (Vec3::new(x, 0.0, z), (i / side / side) as f32)
        };
        if self == Self::Fluid {
            add_pen(world, pitch * side as f32)?;
            let water = world.add_particles(Matter::fluid(DROP_RADIUS))?;
            let drops = (0..count).map(place).map(|(at, layer)| Particle::at(at.with_y(pitch * (layer + 0.5))));
            world.particles_mut(water)?.spawn(drops)?;
            return Ok(());
        }
        add_pen(world, pitch * (side + 1) as f32)?;
        if options.reserves && self != Self::Shuffled {
            let most = world.max_capacity();
            let mut room = Capacity::for_heap(count + PEN_BODIES);
            room.pairs = room.pairs.min(most.pairs);
            room.manifolds = room.manifolds.min(most.manifolds);
            world.reserve(room)?;
        }
        let shapes = self
            .geometries()?
            .into_iter()
            .map(|geometry| Ok(Shape::new(world.add_geometry(geometry)?).events(options.has_events)));
        let shapes = shapes.collect::<Result<Vec<_>>>()?;
        let body = |i: u32| {
            let (at, layer) = place(i);
            let body = Body::dynamic().with(shapes[(i / side) as usize % shapes.len()]);
            if self == Self::Columns {
                return body.at(at.with_y(0.5 + layer));
            }
            // Every other layer is shifted.
            let shift = pitch * (0.5 * (layer % 2.0) - 0.25);
            let body = body.at(at + Vec3::new(shift, 1.0 + pitch * layer, shift));
            if self == Self::Shuffled {
                return body.rotation(random_rotation(i));
            }
            // Each row is tilted its own way. The three steps are those of a low-discrepancy sequence.
            let dice = [0.8192, 0.6710, 0.5497].map(|step| (f64::from(i / side) * step).fract() as f32 - 0.5);
            body.rotation(Quat::from_scaled_axis(0.4 * Vec3::from(dice)))
        };
        let mut order: Vec<u32> = (0..count).collect();
        if self == Self::Shuffled {
            order.sort_by_cached_key(|&i| scramble(i.into()));
        }
        world.add_bodies(order.into_iter().map(body))?;
        Ok(())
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

    /// Takes one more step, to read everything back. Nothing may have left the pen. A layer's mean height may be at
    /// most a tenth over the pitch, and no less than its solids can pack into. Returns what is wrong, if anything is.
    pub fn fault(self, world: &mut World, count: u32) -> Result<Option<String>> {
        let mut config = world.config();
        config.mirror = true;
        world.set_config(config)?;
        let sets: Vec<_> = world.particle_sets().collect();
        let read = sets.first().map(|&set| world.particles_mut(set).map(|mut set| set.read())).transpose()?;
        world.step()?;
        let drops = read.iter().flat_map(|read| read.particles().unwrap_or_default()).map(|drop| Ok(drop.position));
        let bodies = world.bodies().filter(|body| body.body_type() == BodyType::Dynamic).map(|body| body.position());
        let places = bodies.chain(drops).collect::<Result<Vec<DVec3>>>()?;
        let pitch = self.pitch();
        // The least height of a layer is a little under a solid's mean volume over its share of the floor.
        let packed = match self {
            Self::Fluid => 1.9 * DROP_RADIUS,
            Self::Mixed => 0.45 / pitch.powi(2),
            Self::Pile | Self::Shuffled | Self::Columns => 0.9 / pitch.powi(2),
        };
        let half = 0.5 * f64::from(pitch) * f64::from(side(count) + 1);
        let layers = f64::from(LAYERS);
        let height = 2.0 * places.iter().map(|at| at.y).sum::<f64>() / f64::from(count) / layers;
        let is_inside = |at: &DVec3| at.y > 0.0 && at.x.abs().max(at.z.abs()) < half;
        let inside = places.iter().filter(|at| is_inside(at)).count();
        if places.len() != count as usize || inside != places.len() {
            return Ok(Some(format!("of {count} spawned, {} are left and {inside} are in the pen", places.len())));
        }
        let heights = packed..1.1 * pitch;
        if !heights.contains(&(height as f32)) {
            return Ok(Some(format!("a layer is {height:.4} m high, which is outside {heights:.4?}")));
        }
        Ok(None)
    }
}

/// SplitMix64's output for a seed: well-mixed bits that are the same in every run.
fn scramble(seed: u64) -> u64 {
    let mut bits = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// A uniformly distributed rotation, by Shoemake's method.
fn random_rotation(seed: u32) -> Quat {
    let bits = scramble(scramble(seed.into()));
    let [share, first, second] = [0, 16, 32].map(|shift| f32::from((bits >> shift) as u16) / 65536.0);
    let xy = (1.0 - share).sqrt() * Vec2::from_angle(TAU * first);
    let zw = share.sqrt() * Vec2::from_angle(TAU * second);
    Quat::from_xyzw(xy.x, xy.y, zw.x, zw.y)
}

/// The number of bodies or particles along each side of a layer.
fn side(count: u32) -> u32 {
    (f64::from(count) / f64::from(LAYERS)).sqrt().round().max(1.0) as u32
}

fn add_pen(world: &mut World, width: f32) -> Result<()> {
    let slab = Shape::new(world.add_geometry(Geometry::cuboid([2.0 * width + 60.0, 1.0, 2.0 * width + 60.0]))?);
    world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(slab))?;
    let wall = |outward: Vec3| {
        Body::fixed().at(0.5 * (width + 1.0) * outward).rotation(Quat::from_rotation_arc(Vec3::Y, outward))
    };
    world.add_bodies([Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|outward| wall(outward).with(slab)))?;
    Ok(())
}
