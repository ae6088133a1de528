//! The GPU's columns to a snapshot's state, and back. No tick may be in flight.

use bytemuck::Zeroable;
use glam::Vec3;

use super::Pipeline;
use crate::base::check;
use crate::base::error::Result;
use crate::gpu::{OldBuffers, Recorder, Store, WaitMode};
use crate::model::{Model, check_slot};
use crate::persist::stored::{BodyState, JointState, ManifoldState, PairState, SetState, ShapeState, State};
use crate::schema::tables::Table;
use crate::schema::{self, Counters, NO_MANIFOLD, Pair, Tick};
use crate::stages::{particles, tree};

/// As `EMPTY` in shaders/geometry/bounds.wgsl.
const NO_BOUNDS: [Vec3; 2] = [Vec3::splat(1e18), Vec3::splat(-1e18)];

impl Pipeline {
    /// As the next tick will find it.
    fn column(&self, name: &str) -> &Store {
        self.columns.store(name, self.stats.tick % 2 == 1)
    }

    /// Does now what the next tick would start with, so that the columns hold the last tick's state.
    pub fn settle(&mut self) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let old_buffers = std::mem::take(&mut self.columns.old_buffers);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let Some(rewind) = self.history.rewind.take() else {
            self.carry_over_now(&mut encoder, &old_buffers);
            return self.submit(encoder);
        };
        self.column("tick").write(
            &self.gpu,
            &[Tick { serial: self.next_serial, rewinds_to: rewind.serial, epoch: self.epoch, ..Tick::default() }],
        )?;
        let mut recorder = Recorder::new(&self.gpu, &self.columns, &mut self.bind_groups, &mut encoder);
        recorder.is_odd = self.stats.tick % 2 == 1;
        self.history.vaults[&rewind.serial].restore(&mut recorder, &rewind, &old_buffers);
        recorder.finish().inspect_err(|error| self.failure = Some(error.clone()))?;
        self.submit(encoder)
    }

    fn carry_over_now(&self, encoder: &mut wgpu::CommandEncoder, old_buffers: &OldBuffers) {
        old_buffers.0.iter().for_each(|(name, old)| old.copy_to(encoder, self.columns.store(name, false)));
    }

    /// The first `count` elements of a column, with zeros for those that it has no room for yet.
    pub async fn read_column<T: bytemuck::Pod>(&self, name: &str, count: u32, wait_mode: WaitMode) -> Result<Vec<T>> {
        let mut elements = self.column(name).read(&self.gpu, count as usize, wait_mode).await?;
        elements.resize(count as usize, T::zeroed());
        Ok(elements)
    }

    /// Those that the GPU has.
    pub async fn read_sets(&self, model: &Model, wait_mode: WaitMode) -> Result<Vec<SetState>> {
        let mut sets = Vec::new();
        for (slot, own) in model.particles.iter() {
            let set = model.particles.id_at(slot);
            let Some([particles, _, normals]) = self.particle_arrays.get(&set).map(particles::Arrays::persistent)
            else {
                continue;
            };
            let particles = particles.read(&self.gpu, own.known.living as usize, wait_mode).await?;
            sets.push(SetState {
                set,
                particles,
                normals: normals.read(&self.gpu, own.topology.fabric_vertices.len(), wait_mode).await?,
            });
        }
        Ok(sets)
    }

    pub async fn read_state(&self, model: &Model, wait_mode: WaitMode) -> Result<State> {
        let (feature_counts, counters) =
            (model.feature_counts(), self.read_column::<Counters>("counters", 1, wait_mode).await?[0]);
        let bodies = self.read_column("bodies", feature_counts.body_slots, wait_mode).await?;
        let motions = self.read_column("motions", feature_counts.body_slots, wait_mode).await?;
        let dynamics: Vec<schema::Dynamics> =
            self.read_column("dynamics", feature_counts.body_slots, wait_mode).await?;
        let claims: Vec<schema::Claims> = self.read_column("claims", feature_counts.body_slots, wait_mode).await?;
        let starts = self.read_column("starts", feature_counts.body_slots, wait_mode).await?;
        let trends = self.read_column("trends", feature_counts.body_slots, wait_mode).await?;
        let body = |slot: usize| {
            let is_roused = counters[schema::WAKE_REQUESTED_AHEAD] == 1 && claims[slot].alarm == model.next_tick as u32;
            let own = Some(dynamics[slot])
                .filter(|own| bytemuck::bytes_of(own) != bytemuck::bytes_of(&model.gpu_dynamics(slot as u32)));
            BodyState::new(&bodies[slot], &motions[slot], is_roused, own, starts[slot], trends[slot])
        };
        let proxies: Vec<schema::Proxy> = self.read_column("proxies", feature_counts.shape_slots, wait_mode).await?;
        let shape = |&schema::Proxy { lower, upper, flags, .. }| ShapeState {
            bounds: (flags & schema::PROXY_PLANTED != 0 && lower.x <= upper.x).then_some([lower, upper]),
            is_active: flags & schema::PROXY_LISTED != 0,
        };
        let joints = self.read_column("joint_states", feature_counts.joint_slots, wait_mode).await?;
        let anchors = self.read_column("anchors", feature_counts.joint_slots, wait_mode).await?;
        Ok(State {
            bodies: (0..bodies.len()).map(body).collect(),
            shapes: proxies.iter().map(shape).collect(),
            joints: joints.iter().zip(anchors).map(|(state, anchors)| JointState::new(state, anchors)).collect(),
            pairs: self.read_pairs(&counters, wait_mode).await?,
            particles: self.read_sets(model, wait_mode).await?,
        })
    }

    /// In the order of their shapes, so that the same state gives the same file.
    async fn read_pairs(&self, counters: &Counters, wait_mode: WaitMode) -> Result<Vec<PairState>> {
        let pool: Vec<schema::Manifold> =
            self.read_column("manifolds", counters[schema::MANIFOLD_SLOTS], wait_mode).await?;
        let mut pairs = Vec::new();
        for (name, counter, is_dormant) in
            [("pairs", schema::PAIRS, false), ("dormant_pairs", schema::DORMANT_PAIRS, true)]
        {
            let list: Vec<Pair> = self.read_column(name, counters[counter], wait_mode).await?;
            pairs.extend(list.into_iter().filter(|pair| pair.link & schema::PAIR_DEAD == 0).map(
                |Pair { a, b, link, slack }| {
                    let chain =
                        std::iter::successors(pool.get((link & NO_MANIFOLD) as usize), |m| pool.get(m.next as usize));
                    PairState {
                        shapes: [a, b],
                        marks: link.into(),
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
    pub fn write_state(&mut self, model: &Model, state: &State) -> Result<()> {
        let feature_counts = model.feature_counts();
        let manifolds: usize = state.pairs.iter().map(|pair| pair.manifolds.len()).sum();
        let needs = [
            (Table::Bodies, feature_counts.body_slots.into()),
            (Table::Shapes, feature_counts.shape_slots.into()),
            (Table::Starts, u64::from(feature_counts.has_starts) * u64::from(feature_counts.body_slots)),
            (Table::Trends, state.slots_with_trends() as u64),
            (Table::PoolRecords, feature_counts.hull_records.into()),
            (Table::Joints, feature_counts.joint_slots.into()),
            (Table::Pairs, state.pairs.len() as u64),
            (Table::Manifolds, manifolds as u64),
            (Table::DormantPairs, state.pairs.iter().filter(|pair| pair.is_dormant).count() as u64),
        ];
        needs.into_iter().try_for_each(|(table, needed)| self.grow(table, self.check_limit(table, needed)?))?;
        (self.columns.old_buffers, self.sorter, self.stats.tick) =
            (OldBuffers::default(), tree::Sorter::due(), model.next_tick - 1);

        let mut counters = Counters::zeroed();
        self.write_bodies(model, state, &mut counters)?;
        self.write_shapes(model, state, &mut counters)?;
        self.write_joints(model, state, &mut counters)?;
        self.write_pairs(state, &mut counters)?;
        self.write("counters", [counters])?;
        for SetState { set: id, particles, normals } in &state.particles {
            let (set, count) =
                (&model.particles[id.index()], particles::check_count(&self.gpu, particles.len() as u64)?);
            particles::check_topology(&self.gpu, set)?;
            let arrays = particles::Arrays::new(&self.gpu, set, count, None)?;
            let [of_particles, status, of_normals] = arrays.persistent();
            of_particles
                .write(&self.gpu, particles)
                .and(of_normals.write(&self.gpu, normals))
                .and(status.write(&self.gpu, &[6, count]))?;
            self.particle_arrays.insert(*id, arrays);
        }
        // What the first ticks are sized by.
        for (kept, listed) in [
            (schema::KEPT_BODIES, schema::LISTED_BODIES),
            (schema::KEPT_SHAPES, schema::LISTED_SHAPES),
            (schema::KEPT_PAIRS, schema::PAIRS),
        ] {
            counters.0[kept as usize] = counters[listed];
        }
        self.note_lengths([counters[schema::LISTED_BODIES], 0, 0, 0, counters[schema::LISTED_JOINTS]]);
        self.counters = counters;
        self.settle()
    }

    fn write<T: bytemuck::Pod>(&self, name: &str, elements: impl IntoIterator<Item = T>) -> Result<u32> {
        let elements: Vec<_> = elements.into_iter().collect();
        self.column(name).write(&self.gpu, &elements).map(|()| elements.len() as u32)
    }

    /// The slots for which `is_listed` holds.
    fn write_list(&self, name: &str, is_listed: impl Iterator<Item = bool>) -> Result<u32> {
        self.write(name, (0_u32..).zip(is_listed).filter(|&(_, is_listed)| is_listed).map(|(slot, _)| slot))
    }

    fn write_bodies(&self, model: &Model, state: &State, counters: &mut Counters) -> Result<()> {
        let bodies = &state.bodies;
        self.write("bodies", bodies.iter().map(BodyState::body))?;
        self.write("motions", bodies.iter().map(BodyState::motion))?;
        self.write(
            "dynamics",
            (0..).zip(bodies).map(|(slot, body)| body.dynamics.unwrap_or_else(|| model.gpu_dynamics(slot))),
        )?;
        self.write(
            "starts",
            bodies.iter().filter(|_| model.batch.has_starts).map(|body| body.start.unwrap_or_default()),
        )?;
        self.write("trends", bodies[..state.slots_with_trends()].iter().map(|body| body.trend.unwrap_or_default()))?;
        let alarm = |body: &BodyState| schema::Claims {
            alarm: u32::from(body.is_roused) * model.next_tick as u32,
            ..Default::default()
        };
        self.write("claims", bodies.iter().map(alarm))?;
        counters.0[schema::WAKE_REQUESTED_AHEAD as usize] = bodies.iter().any(|body| body.is_roused).into();
        counters.0[schema::LISTED_BODIES as usize] =
            self.write_list("listed_bodies", bodies.iter().map(BodyState::is_awake))?;
        Ok(())
    }

    fn write_shapes(&self, model: &Model, state: &State, counters: &mut Counters) -> Result<()> {
        let mut geometry_pool = vec![schema::PoolRecord::default(); model.geometries.record_count() as usize];
        for write in model.geometry_writes_over(std::slice::from_ref(&(0..geometry_pool.len() as u32))) {
            geometry_pool[write.first as usize..][..write.count as usize]
                .copy_from_slice(&write.records[..write.count as usize]);
        }
        self.write("geometry_pool", geometry_pool)?;
        let shapes: Vec<_> = (0..model.shapes.slot_count()).map(|slot| model.gpu_shape(slot)).collect();
        let proxy = |(leaf, (shape, own)): (u32, (&schema::Shape, &ShapeState))| {
            let schema::Shape { body, kind, category, mask, group, ignored, .. } = *shape;
            let ([lower, upper], marks) = (own.bounds.unwrap_or(NO_BOUNDS), state.bodies[body as usize].marks);
            let bits = [
                (own.is_active, schema::PROXY_LISTED),
                (marks.dynamic, schema::PROXY_DYNAMIC),
                (marks.kinematic, schema::PROXY_KINEMATIC),
            ];
            let flags = schema::PROXY_PLANTED | shape.flags & (schema::SHAPE_SENSOR | schema::SHAPE_EVENTS);
            let flags = bits.into_iter().fold(flags, |flags, (is_set, bit)| flags | (u32::from(is_set) * bit));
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
        self.write("proxies", (0..).zip(shapes.iter().zip(&state.shapes)).map(proxy))?;
        self.write("nodes", (0..shapes.len() as u32).map(|shape| schema::Node { shape, ..Default::default() }))?;
        self.write("shapes", shapes)?;
        counters.0[schema::LISTED_SHAPES as usize] =
            self.write_list("listed_shapes", state.shapes.iter().map(|shape| shape.is_active))?;
        Ok(())
    }

    fn write_joints(&self, model: &Model, State { joints, .. }: &State, counters: &mut Counters) -> Result<()> {
        let write = |slot| model.joints.arena.get(slot).map(|record| model.joint_write(record)).unwrap_or_default();
        let writes: Vec<_> = (0..joints.len() as u32).map(write).collect();
        self.write("joints", writes.iter().map(|write| write.joint))?;
        self.write("joint_axes", writes.iter().map(|write| write.joint_axes))?;
        self.write("anchors", joints.iter().map(|joint| joint.anchors))?;
        self.write("joint_states", joints.iter().map(JointState::on_gpu))?;
        counters.0[schema::LISTED_JOINTS as usize] =
            self.write_list("listed_joints", joints.iter().map(|joint| joint.is_active))?;
        Ok(())
    }

    fn write_pairs(&self, state: &State, counters: &mut Counters) -> Result<()> {
        let (mut lists, mut pool) = ([Vec::new(), Vec::new()], Vec::new());
        for &PairState { shapes: [a, b], marks, is_dormant, slack, ref manifolds } in &state.pairs {
            let first = manifolds.iter().rev().fold(NO_MANIFOLD, |next, manifold| {
                pool.push(manifold.on_gpu(next));
                pool.len() as u32 - 1
            });
            lists[usize::from(is_dormant)].push(Pair { a, b, link: u32::from(marks) | first, slack });
        }
        let [active, dormant] = lists;
        counters.0[schema::PAIRS as usize] = self.write("pairs", active)?;
        counters.0[schema::DORMANT_PAIRS as usize] = self.write("dormant_pairs", dormant)?;
        counters.0[schema::MANIFOLD_SLOTS as usize] = self.write("manifolds", pool)?;
        Ok(())
    }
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
        check_slot("an island", body.island, feature_counts.body_slots)?;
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
    bodies.try_for_each(|body| check_slot("a constraint's body", body, feature_counts.body_slots).map(drop))?;
    state.particles.iter().try_for_each(|own| model.particles.slot_of(own.set).map(drop))?;
    model.particles.iter().try_for_each(|(slot, set)| {
        let own = state.particles.iter().rfind(|own| own.set.index() == slot);
        let ((particles, normals), living) =
            (own.map_or((0, 0), |own| (own.particles.len(), own.normals.len())), set.known.living as usize);
        check::within("the number of particles", particles, living..=living)?;
        check::within("the number of normals", normals, 0..=set.topology.fabric_vertices.len()).map(drop)
    })
}
