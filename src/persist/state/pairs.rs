//! The pairs of shapes, with their manifolds. A file holds no slot of a manifold, and no position in a list.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::columns::{ColumnReader, ColumnWriter};
use super::shapes;
use crate::base::check;
use crate::base::error::Result;
use crate::gpu::TableId;
use crate::model::{Model, TouchingPair};
use crate::schema::tables::Table;
use crate::schema::{
    self, Counter, Counters, Manifold, ManifoldFlags, NO_MANIFOLD, NONE, Pair, PairFlags, UNCOLORED, column, some,
};

const MAX_POINTS: usize = 4;

/// Two shapes whose fat boxes overlap.
#[derive(Serialize, Deserialize)]
pub struct StoredPair {
    shapes: [u32; 2],
    #[serde(rename = "marks")]
    flags: PairFlags,
    /// Whether the pair is in the dormant list, which holds those with nothing awake in them.
    is_dormant: bool,
    slack: f32,
    manifolds: Vec<StoredManifold>,
}

impl StoredPair {
    /// Takes the pair's chain of manifolds from `pool`, which has every manifold by its slot.
    fn new(pair: &Pair, is_dormant: bool, pool: &[Manifold]) -> Self {
        let Pair { a, b, link: _, slack } = *pair;
        let mut manifolds = Vec::new();
        let mut slot = pair.manifold();
        // A chain ends with `NO_MANIFOLD`, which lies beyond the pool.
        while let Some(manifold) = pool.get(slot as usize) {
            manifolds.push(StoredManifold::new(manifold));
            slot = manifold.next;
        }
        Self { shapes: [a, b], flags: pair.flags().without_transient(), is_dormant, slack, manifolds }
    }

    /// Appends the pair's manifolds to `pool` as a chain, and returns the pair that links to it.
    fn pair(&self, pool: &mut Vec<Manifold>) -> Pair {
        let mut first = NO_MANIFOLD;
        for manifold in self.manifolds.iter().rev() {
            pool.push(manifold.manifold(first));
            first = pool.len() as u32 - 1;
        }
        let [a, b] = self.shapes;
        Pair { a, b, link: self.flags.bits() | first, slack: self.slack }
    }

    /// Describes the pair if its contact or sensor overlap has begun and not yet ended.
    pub fn touching(&self) -> Option<TouchingPair> {
        self.flags.contains(PairFlags::TOUCHING).then_some(TouchingPair {
            shapes: self.shapes,
            has_sensor: self.flags.contains(PairFlags::SENSOR),
            sensor_is_second: self.flags.contains(PairFlags::SENSOR_SECOND),
        })
    }
}

/// A plane in body a and points in body b, with the impulses of one substep. `Manifold` describes the fields.
#[derive(Serialize, Deserialize)]
struct StoredManifold {
    bodies: [u32; 2],
    #[serde(rename = "marks")]
    flags: ManifoldFlags,
    /// A manifold in the Jacobi set has no colour.
    color: Option<u32>,
    normal: Vec3,
    height: f32,
    point_count: u32,
    points: [Vec3; MAX_POINTS],
    radius: f32,
    normal_impulses: [f32; MAX_POINTS],
    friction_impulse: Vec3,
    twist_impulse: f32,
    rolling_impulse: Vec3,
    friction: f32,
    restitution: f32,
    /// The stiffness and the damping of a contact that gives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    spring: Option<[f32; 2]>,
    rolling_resistance: f32,
    surface_velocity: Vec3,
    hit_speed: f32,
    time: f32,
    triangle: Option<u32>,
}

impl StoredManifold {
    fn new(manifold: &Manifold) -> Self {
        let Manifold {
            body_a,
            body_b,
            color,
            normal,
            height,
            xs,
            ys,
            zs,
            normal_impulses,
            friction_impulse,
            twist_impulse,
            rolling_impulse,
            radius,
            friction,
            rebound,
            rolling_resistance,
            surface_velocity,
            hit_speed,
            time,
            triangle,
            // The word of flags is unpacked below, and the order of a pair's list stands for the links.
            flags: _,
            next: _,
            // `row` is given afresh in each tick, and `first_tick` is read only for drawing.
            row: _,
            first_tick: _,
        } = *manifold;
        Self {
            bodies: [body_a, body_b],
            flags: manifold.flags().without_transient(),
            color: (color < UNCOLORED).then_some(color),
            normal,
            height,
            point_count: manifold.point_count(),
            points: std::array::from_fn(|point| Vec3::new(xs[point], ys[point], zs[point])),
            radius,
            normal_impulses,
            friction_impulse,
            twist_impulse,
            rolling_impulse,
            friction,
            restitution: rebound.max(0.0),
            spring: schema::spring_of_rebound(rebound),
            rolling_resistance,
            surface_velocity,
            hit_speed,
            time,
            triangle: some(triangle),
        }
    }

    fn manifold(&self, next: u32) -> Manifold {
        Manifold {
            body_a: self.bodies[0],
            body_b: self.bodies[1],
            flags: self.flags.bits() | self.point_count,
            color: self.color.unwrap_or(UNCOLORED).min(UNCOLORED),
            normal: self.normal,
            height: self.height,
            xs: self.points.map(|point| point.x),
            ys: self.points.map(|point| point.y),
            zs: self.points.map(|point| point.z),
            radius: self.radius,
            normal_impulses: self.normal_impulses,
            friction_impulse: self.friction_impulse,
            twist_impulse: self.twist_impulse,
            rolling_impulse: self.rolling_impulse,
            friction: self.friction,
            rebound: self.spring.map_or(self.restitution, schema::rebound_of_spring),
            rolling_resistance: self.rolling_resistance,
            surface_velocity: self.surface_velocity,
            hit_speed: self.hit_speed,
            time: self.time,
            triangle: self.triangle.unwrap_or(NONE),
            next,
            row: 0,
            first_tick: 0,
        }
    }
}

/// Reads the pairs and sorts them by their shapes, so that the same state always gives the same file.
pub async fn read(reader: &mut ColumnReader<'_>, counters: &Counters) -> Result<Vec<StoredPair>> {
    let pool = reader.read(column::MANIFOLDS, counters[Counter::ManifoldSlots]).await?;
    let mut pairs = Vec::new();
    for (column, counter, is_dormant) in
        [(column::PAIRS, Counter::Pairs, false), (column::DORMANT_PAIRS, Counter::DormantPairs, true)]
    {
        for pair in reader.read(column, counters[counter]).await? {
            if !pair.flags().contains(PairFlags::DEAD) {
                pairs.push(StoredPair::new(&pair, is_dormant, &pool));
            }
        }
    }
    pairs.sort_unstable_by_key(|pair| pair.shapes);
    Ok(pairs)
}

/// The number of elements that `write` needs in each table and each optional column.
pub fn room(pairs: &[StoredPair]) -> Vec<(TableId, u64)> {
    let manifold_count: usize = pairs.iter().map(|pair| pair.manifolds.len()).sum();
    let dormant_count = pairs.iter().filter(|pair| pair.is_dormant).count();
    vec![
        (Table::Pairs.into(), pairs.len() as u64),
        (Table::Manifolds.into(), manifold_count as u64),
        (column::DORMANT_PAIRS.into(), dormant_count as u64),
    ]
}

/// Returns the set of colours that the manifolds hold on each body slot, as `Claims::used` has it.
pub fn held_colors(pairs: &[StoredPair], body_slots: usize) -> Vec<u32> {
    let mut colors = vec![0; body_slots];
    for manifold in pairs.iter().flat_map(|pair| &pair.manifolds) {
        let Some(color) = manifold.color.filter(|&color| color < UNCOLORED) else { continue };
        for (body, is_dynamic) in manifold.bodies.into_iter().zip([ManifoldFlags::A_DYNAMIC, ManifoldFlags::B_DYNAMIC])
        {
            if manifold.flags.contains(is_dynamic) {
                colors[body as usize] |= 1 << color;
            }
        }
    }
    colors
}

pub fn write(writer: &mut ColumnWriter<'_>, pairs: &[StoredPair]) -> Result<()> {
    let mut active = Vec::new();
    let mut dormant = Vec::new();
    let mut pool = Vec::new();
    for stored in pairs {
        let list = if stored.is_dormant { &mut dormant } else { &mut active };
        list.push(stored.pair(&mut pool));
    }
    writer.write_counted(column::PAIRS, Counter::Pairs, active)?;
    writer.write_counted(column::DORMANT_PAIRS, Counter::DormantPairs, dormant)?;
    writer.write_counted(column::MANIFOLDS, Counter::ManifoldSlots, pool)
}

pub fn has_overloads(pairs: &[StoredPair]) -> bool {
    let mut manifolds = pairs.iter().flat_map(|pair| &pair.manifolds);
    manifolds.any(|manifold| manifold.flags.intersects(ManifoldFlags::OVERLOADED | ManifoldFlags::STACKED))
}

pub fn check(model: &Model, pairs: &[StoredPair]) -> Result<()> {
    let body_slots = model.feature_counts().body_slots;
    for pair in pairs {
        for shape in pair.shapes {
            shapes::check_is_known(model, shape)?;
        }
        for manifold in &pair.manifolds {
            check::within("a manifold's points", manifold.point_count, 1..=MAX_POINTS as u32)?;
            for value in manifold.spring.into_iter().flatten() {
                check::within("a manifold's spring", value, 0.0..=2.0 * check::LARGEST)?;
            }
            for body in manifold.bodies {
                check::slot("a constraint's body", body, body_slots)?;
            }
        }
    }
    Ok(())
}
