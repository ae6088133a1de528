//! The GPU's columns to a snapshot's state, and back. No tick may be in flight.

use bytemuck::Zeroable;
use glam::Vec3;

use crate::base::check;
use crate::base::error::Result;
use crate::gpu::{Column, WaitMode};
use crate::model::Model;
use crate::persist::stored::{BodyState, JointState, ManifoldState, PairState, SetState, ShapeState, State};
use crate::pipeline::Pipeline;
use crate::schema::tables::Table;
use crate::schema::{self, Counter, Counters, NO_MANIFOLD, Pair, PairFlags, ProxyFlags, column};

/// As `EMPTY` in shaders/geometry/bounds.wgsl.
const NO_BOUNDS: [Vec3; 2] = [Vec3::splat(1e18), Vec3::splat(-1e18)];

impl Pipeline {
    pub async fn read_sets(&self, model: &Model, wait_mode: WaitMode) -> Result<Vec<SetState>> {
        read_sets(self, model, wait_mode).await
    }
}

async fn read_sets(pipeline: &Pipeline, model: &Model, wait_mode: WaitMode) -> Result<Vec<SetState>> {
    let mut sets = Vec::new();
    for (slot, set) in model.particles().iter() {
        let id = model.particles().id_at(slot);
        if let Some((particles, normals)) = pipeline.read_particles(id, set, wait_mode).await? {
            sets.push(SetState { set: id, particles, normals });
        }
    }
    Ok(sets)
}

pub async fn read(pipeline: &Pipeline, model: &Model, wait_mode: WaitMode) -> Result<State> {
    let (feature_counts, counters) =
        (model.feature_counts(), pipeline.read_column::<Counters>(column::COUNTERS, 1, wait_mode).await?[0]);
    let bodies = pipeline.read_column(column::BODIES, feature_counts.body_slots, wait_mode).await?;
    let motions = pipeline.read_column(column::MOTIONS, feature_counts.body_slots, wait_mode).await?;
    let dynamics: Vec<schema::Dynamics> =
        pipeline.read_column(column::DYNAMICS, feature_counts.body_slots, wait_mode).await?;
    let claims: Vec<schema::Claims> =
        pipeline.read_column(column::CLAIMS, feature_counts.body_slots, wait_mode).await?;
    let starts = pipeline.read_column(column::STARTS, feature_counts.body_slots, wait_mode).await?;
    let trends = pipeline.read_column(column::TRENDS, feature_counts.body_slots, wait_mode).await?;
    let body = |slot: usize| {
        let is_roused =
            counters[Counter::WakeRequestedAhead] == 1 && claims[slot].wake_tick == model.next_tick() as u32;
        let own = Some(dynamics[slot])
            .filter(|own| bytemuck::bytes_of(own) != bytemuck::bytes_of(&model.gpu_dynamics(slot as u32)));
        BodyState::new(&bodies[slot], &motions[slot], is_roused, own, starts[slot], trends[slot])
    };
    let proxies: Vec<schema::Proxy> =
        pipeline.read_column(column::PROXIES, feature_counts.shape_slots, wait_mode).await?;
    let shape = |&schema::Proxy { lower, upper, flags, .. }| ShapeState {
        bounds: (flags.contains(ProxyFlags::HAS_LEAF) && lower.x <= upper.x).then_some([lower, upper]),
        is_active: flags.contains(ProxyFlags::LISTED),
    };
    let joints = pipeline.read_column(column::JOINT_STATES, feature_counts.joint_slots, wait_mode).await?;
    let anchors = pipeline.read_column(column::ANCHORS, feature_counts.joint_slots, wait_mode).await?;
    Ok(State {
        bodies: (0..bodies.len()).map(body).collect(),
        shapes: proxies.iter().map(shape).collect(),
        joints: joints.iter().zip(anchors).map(|(state, anchors)| JointState::new(state, anchors)).collect(),
        pairs: read_pairs(pipeline, &counters, wait_mode).await?,
        particles: read_sets(pipeline, model, wait_mode).await?,
    })
}

/// In the order of their shapes, so that the same state gives the same file.
async fn read_pairs(pipeline: &Pipeline, counters: &Counters, wait_mode: WaitMode) -> Result<Vec<PairState>> {
    let pool: Vec<schema::Manifold> =
        pipeline.read_column(column::MANIFOLDS, counters[Counter::ManifoldSlots], wait_mode).await?;
    let mut pairs = Vec::new();
    for (name, counter, is_dormant) in
        [(column::PAIRS, Counter::Pairs, false), (column::DORMANT_PAIRS, Counter::DormantPairs, true)]
    {
        let list: Vec<Pair> = pipeline.read_column(name, counters[counter], wait_mode).await?;
        pairs.extend(list.into_iter().filter(|pair| !pair.flags().contains(PairFlags::DEAD)).map(
            |pair @ Pair { a, b, slack, .. }| {
                let chain = std::iter::successors(pool.get(pair.manifold() as usize), |m| pool.get(m.next as usize));
                PairState {
                    shapes: [a, b],
                    marks: pair.flags().into(),
                    is_dormant,
                    slack,
                    manifolds: chain.map(ManifoldState::new).collect(),
                }
            },
        ));
    }
    pairs.sort_unstable_by_key(|pair| pair.shapes);
    Ok(pairs)
}

/// Fills a new pipeline. The state has passed `check_state`.
pub fn write(pipeline: &mut Pipeline, model: &Model, state: &State) -> Result<()> {
    let feature_counts = model.feature_counts();
    let manifolds: usize = state.pairs.iter().map(|pair| pair.manifolds.len()).sum();
    let needs = [
        (Table::Bodies.into(), feature_counts.body_slots.into()),
        (Table::Shapes.into(), feature_counts.shape_slots.into()),
        (column::STARTS.into(), u64::from(feature_counts.has_starts) * u64::from(feature_counts.body_slots)),
        (column::TRENDS.into(), state.slots_with_trends() as u64),
        (Table::PoolRecords.into(), feature_counts.hull_records.into()),
        (Table::Joints.into(), feature_counts.joint_slots.into()),
        (Table::Pairs.into(), state.pairs.len() as u64),
        (Table::Manifolds.into(), manifolds as u64),
        (column::DORMANT_PAIRS.into(), state.pairs.iter().filter(|pair| pair.is_dormant).count() as u64),
    ];
    pipeline.begin_restore(model.next_tick() - 1, &needs)?;

    let mut counters = Counters::zeroed();
    write_bodies(pipeline, model, state, &mut counters)?;
    write_shapes(pipeline, model, state, &mut counters)?;
    write_joints(pipeline, model, state, &mut counters)?;
    write_pairs(pipeline, state, &mut counters)?;
    write_column(pipeline, column::COUNTERS, [counters])?;
    for set in &state.particles {
        pipeline.restore_particles(set.set, &model.particles()[set.set.index()], &set.particles, &set.normals)?;
    }
    pipeline.finish_restore(counters)
}

fn write_column<T: bytemuck::Pod>(
    pipeline: &Pipeline,
    name: Column<T>,
    elements: impl IntoIterator<Item = T>,
) -> Result<u32> {
    let elements: Vec<_> = elements.into_iter().collect();
    pipeline.write_column(name, &elements).map(|()| elements.len() as u32)
}

/// The slots for which `is_listed` holds.
fn write_list(pipeline: &Pipeline, name: Column<u32>, is_listed: impl Iterator<Item = bool>) -> Result<u32> {
    write_column(pipeline, name, (0_u32..).zip(is_listed).filter(|&(_, is_listed)| is_listed).map(|(slot, _)| slot))
}

fn write_bodies(pipeline: &Pipeline, model: &Model, state: &State, counters: &mut Counters) -> Result<()> {
    let bodies = &state.bodies;
    write_column(pipeline, column::BODIES, bodies.iter().map(BodyState::body))?;
    write_column(pipeline, column::MOTIONS, bodies.iter().map(BodyState::motion))?;
    write_column(
        pipeline,
        column::DYNAMICS,
        (0..).zip(bodies).map(|(slot, body)| body.dynamics.unwrap_or_else(|| model.gpu_dynamics(slot))),
    )?;
    write_column(
        pipeline,
        column::STARTS,
        bodies.iter().filter(|_| model.batch().has_starts()).map(|body| body.start.unwrap_or_default()),
    )?;
    write_column(
        pipeline,
        column::TRENDS,
        bodies[..state.slots_with_trends()].iter().map(|body| body.trend.unwrap_or_default()),
    )?;
    let alarm = |body: &BodyState| schema::Claims {
        wake_tick: u32::from(body.is_roused) * model.next_tick() as u32,
        ..Default::default()
    };
    write_column(pipeline, column::CLAIMS, bodies.iter().map(alarm))?;
    counters[Counter::WakeRequestedAhead] = bodies.iter().any(|body| body.is_roused).into();
    counters[Counter::ListedBodies] =
        write_list(pipeline, column::LISTED_BODIES, bodies.iter().map(BodyState::is_awake))?;
    Ok(())
}

fn write_shapes(pipeline: &Pipeline, model: &Model, state: &State, counters: &mut Counters) -> Result<()> {
    let mut geometry_pool = vec![schema::PoolRecord::default(); model.geometries().record_count() as usize];
    for write in model.geometry_writes_over(std::slice::from_ref(&(0..geometry_pool.len() as u32))) {
        geometry_pool[write.first as usize..][..write.count as usize]
            .copy_from_slice(&write.records[..write.count as usize]);
    }
    write_column(pipeline, column::GEOMETRY_POOL, geometry_pool)?;
    let shapes: Vec<_> = (0..model.shapes().slot_count()).map(|slot| model.gpu_shape(slot)).collect();
    let proxy = |(leaf, (shape, own)): (u32, (&schema::Shape, &ShapeState))| {
        let schema::Shape { body, kind, category, mask, group, ignored, .. } = *shape;
        let ([lower, upper], marks) = (own.bounds.unwrap_or(NO_BOUNDS), state.bodies[body as usize].marks);
        let flags = ProxyFlags::HAS_LEAF
            | ProxyFlags::of_shape(shape.flags)
            | ProxyFlags::LISTED.when(own.is_active)
            | ProxyFlags::DYNAMIC.when(marks.dynamic)
            | ProxyFlags::KINEMATIC.when(marks.kinematic);
        schema::Proxy {
            lower,
            body,
            upper,
            flags,
            old_lower: lower,
            leaf,
            old_upper: upper,
            kind,
            category,
            mask,
            group,
            ignored,
        }
    };
    write_column(pipeline, column::PROXIES, (0..).zip(shapes.iter().zip(&state.shapes)).map(proxy))?;
    write_column(
        pipeline,
        column::NODES,
        (0..shapes.len() as u32).map(|shape| schema::Node { shape, ..Default::default() }),
    )?;
    write_column(pipeline, column::SHAPES, shapes)?;
    counters[Counter::ListedShapes] =
        write_list(pipeline, column::LISTED_SHAPES, state.shapes.iter().map(|shape| shape.is_active))?;
    Ok(())
}

fn write_joints(
    pipeline: &Pipeline,
    model: &Model,
    State { joints, .. }: &State,
    counters: &mut Counters,
) -> Result<()> {
    let write = |slot| model.gpu_joint(slot);
    let writes: Vec<_> = (0..joints.len() as u32).map(write).collect();
    write_column(pipeline, column::JOINTS, writes.iter().map(|write| write.joint))?;
    write_column(pipeline, column::JOINT_AXES, writes.iter().map(|write| write.joint_axes))?;
    write_column(pipeline, column::ANCHORS, joints.iter().map(|joint| joint.anchors))?;
    write_column(pipeline, column::JOINT_STATES, joints.iter().map(JointState::on_gpu))?;
    counters[Counter::ListedJoints] =
        write_list(pipeline, column::LISTED_JOINTS, joints.iter().map(|joint| joint.is_active))?;
    Ok(())
}

fn write_pairs(pipeline: &Pipeline, state: &State, counters: &mut Counters) -> Result<()> {
    let (mut lists, mut pool) = ([Vec::new(), Vec::new()], Vec::new());
    for &PairState { shapes: [a, b], marks, is_dormant, slack, ref manifolds } in &state.pairs {
        let first = manifolds.iter().rev().fold(NO_MANIFOLD, |next, manifold| {
            pool.push(manifold.on_gpu(next));
            pool.len() as u32 - 1
        });
        lists[usize::from(is_dormant)].push(Pair { a, b, link: PairFlags::from(marks).bits() | first, slack });
    }
    let [active, dormant] = lists;
    counters[Counter::Pairs] = write_column(pipeline, column::PAIRS, active)?;
    counters[Counter::DormantPairs] = write_column(pipeline, column::DORMANT_PAIRS, dormant)?;
    counters[Counter::ManifoldSlots] = write_column(pipeline, column::MANIFOLDS, pool)?;
    Ok(())
}

/// Refuses a state that names what its model does not have.
pub fn check_state(model: &Model, state: &State) -> Result<()> {
    let feature_counts = model.feature_counts();
    let lengths = [
        (state.bodies.len(), feature_counts.body_slots),
        (state.shapes.len(), feature_counts.shape_slots),
        (state.joints.len(), feature_counts.joint_slots),
    ];
    lengths.into_iter().try_for_each(|(length, slots)| {
        check::within("the number of states", length, slots as usize..=slots as usize).map(drop)
    })?;
    check::within("the number of bodies", feature_counts.body_slots, feature_counts.shape_slots.min(1)..=u32::MAX)?;
    let is_known = |name, slot: u32, is_known| {
        if is_known { Ok(()) } else { Err(check::invalid(name, slot, "one that is in use")) }
    };
    for ((slot, body), is_there) in (0..).zip(&state.bodies).zip(model.known_bodies()) {
        is_known("a body's slot", slot, is_there || !(body.is_awake() || body.marks.asleep))?;
        check::slot("an island", body.island, feature_counts.body_slots)?;
    }
    let boxed = (0..).zip(&state.shapes).filter(|(_, shape)| shape.bounds.is_some()).map(|(slot, _)| slot);
    boxed
        .chain(state.pairs.iter().flat_map(|pair| pair.shapes))
        .try_for_each(|slot| is_known("a shape's slot", slot, model.knows_shape(slot)))?;
    let manifolds = || state.pairs.iter().flat_map(|pair| &pair.manifolds);
    manifolds().try_for_each(|manifold| check::within("a manifold's points", manifold.point_count, 1..=4).map(drop))?;
    let mut bodies = manifolds()
        .flat_map(|manifold| manifold.bodies)
        .chain(state.joints.iter().flat_map(|joint| joint.bodies).flatten());
    bodies.try_for_each(|body| check::slot("a constraint's body", body, feature_counts.body_slots).map(drop))?;
    state.particles.iter().try_for_each(|own| model.particles().slot_of(own.set).map(drop))?;
    model.particles().iter().try_for_each(|(slot, set)| {
        let own = state.particles.iter().rfind(|own| own.set.index() == slot);
        let ((particles, normals), living) =
            (own.map_or((0, 0), |own| (own.particles.len(), own.normals.len())), set.known.living as usize);
        check::within("the number of particles", particles, living..=living)?;
        check::within("the number of normals", normals, 0..=set.topology.fabric_vertices.len()).map(drop)
    })
}
