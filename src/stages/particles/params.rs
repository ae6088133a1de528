//! Fills a pool's tables for a tick from the model's sets.

use std::collections::HashMap;

use glam::{Vec2, Vec3};

use super::pool::Pool;
use super::tables::TableContents;
use crate::base::plane::Plane;
use crate::model::Model;
use crate::particles::{Families, Kind, Set, looks_for};
use crate::schema::{self, FieldFlags, MIN_GRID_BUCKETS, NONE, SetFlags, SetParams, Tick};

/// A fabric's grid has cells of up to this many of its edges, if others look for its triangles from that far away.
const MAX_EDGES_PER_CELL: f32 = 3.0;

/// One pool's tables, and the lists that are uploaded only in the ticks that have any.
pub(super) struct PoolUploads<'a> {
    model: &'a Model,
    tick: &'a Tick,
    families: &'a Families,
    /// The index in the pool of the set in each of the model's slots, and that of its family's first set.
    indices: HashMap<u32, (u32, u32)>,
    /// Where the fields of each world lie in the table.
    world_fields: HashMap<u32, [u32; 2]>,
    pub contents: TableContents,
    pub given: Vec<&'a [schema::Particle]>,
    pub edits: Vec<schema::ParticleEdit>,
}

/// Appends to a list, and returns the index of the first new element and the end.
fn append<T>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) -> [u32; 2] {
    let first = list.len() as u32;
    list.extend(more);
    [first, list.len() as u32]
}

impl<'a> PoolUploads<'a> {
    /// `bounds` has the most particles that the set in each slot can have in the tick.
    pub fn of(
        pool: &Pool,
        model: &'a Model,
        tick: &'a Tick,
        families: &'a Families,
        bounds: &HashMap<u32, u32>,
    ) -> Self {
        let members = &pool.layout.members;
        let index_of: HashMap<_, _> = members.iter().map(|(id, place)| (id.index(), place.index)).collect();
        let mut indices = HashMap::new();
        for family in families.iter() {
            if let Some(&first) = index_of.get(&family[0]) {
                indices.extend(family.iter().map(|&slot| (slot, (index_of[&slot], first))));
            }
        }
        let (last_id, last_place) = members.last().expect("a pool has a set");
        let params = schema::PoolParams {
            sets: members.len() as u32,
            slots: last_place.slots.start + bounds[&last_id.index()].max(MIN_GRID_BUCKETS),
            capacity: pool.layout.capacity(),
            list_row_bits: pool.list_row_bits,
            triangles: pool.triangles,
            hinges: pool.hinges,
            ..Default::default()
        };
        let contents = TableContents { pool: params, ..Default::default() };
        let world_fields = HashMap::new();
        let mut uploads =
            Self { model, tick, families, indices, world_fields, contents, given: Vec::new(), edits: Vec::new() };
        let mut first_given = 0;
        for ((id, place), &first_strand) in members.iter().zip(&pool.first_strands) {
            let mut params = uploads.set_params(id.index());
            params.head.first_slot = place.slots.start;
            params.slots = place.slots.len() as u32;
            params.first_strand = first_strand;
            params.first_tear_bit = place.tear_words.start * u32::BITS;
            params.first_given = first_given;
            first_given += params.uploaded;
            uploads.contents.sets.push(params);
        }
        uploads.contents.pool.edits = uploads.edits.len() as u32;
        uploads
    }

    fn set_params(&mut self, slot: u32) -> SetParams {
        let model = self.model;
        let set = &model.particles()[slot];
        let world = model.world_of(slot);
        let mut params = SetParams {
            cell: set.cell.unwrap_or_default(),
            lightest: set.lightest,
            exposure: model.config().length_unit.powi(-2),
            world,
            gravity: model.gravity_in(world),
            fields: self.add_fields(set, world),
            sensors: append(&mut self.contents.watched, sensor_slots(model, set)),
            ..set.matter.set_params(self.tick, model.config().planar)
        };
        let buoys = set.matter.kind == Kind::Fluid && set.matter.pushes_bodies && params.gravity.length() > 1e-6;
        params.head.flags |= SetFlags::BUOYS.when(buoys);
        self.add_births_and_edits(slot, &mut params);
        self.add_fabric(set, &mut params);
        self.add_partners(slot, &mut params);

        let mut conditions = crc32fast::Hasher::new();
        conditions.update(bytemuck::cast_slice(&[params.gravity, params.wind]));
        conditions.update(&[set.matter.wind.is_some().into()]);
        for &(sensor, _) in &set.watched {
            conditions.update(&u64::from(sensor).to_le_bytes());
        }
        for &met in self.families.met_by(slot) {
            conditions.update(&u64::from(model.particles().id_at(met)).to_le_bytes());
        }
        params.conditions = conditions.finalize();
        params
    }

    /// The sets of a world share its fields, unless they have sinks of their own.
    fn add_fields(&mut self, set: &Set, world: u32) -> [u32; 2] {
        let fields = self.model.fields();
        let table = &mut self.contents.fields;
        let mut add = || {
            let of_world =
                fields.list_of(world).into_iter().filter(|field| !field.flags.intersects(FieldFlags::FOR_BODIES));
            append(table, of_world.chain(set.sinks.iter().copied()))
        };
        if set.sinks.is_empty() { *self.world_fields.entry(world).or_insert_with(add) } else { add() }
    }

    fn add_births_and_edits(&mut self, slot: u32, params: &mut SetParams) {
        let set = &self.model.particles()[slot];
        let batches = set.emitter_batches(self.tick.dt);
        params.uploaded = set.given.len() as u32;
        if set.matter.kind == Kind::Fluid {
            let depth = settled_depth(&set.given, params.gravity, set.matter.spacing(), self.model.cells().plane);
            params.given_steps = set.matter.steps_for_depth(self.tick, depth);
        }
        params.emitted = batches.iter().map(|batch| batch.count).sum();
        params.birth_room = set.birth_room();
        params.first_batch = append(&mut self.contents.emitter_batches, batches)[0];
        params.first_spawn = self.contents.pool.spawned;
        self.contents.pool.spawned += params.uploaded + params.emitted;
        self.given.push(&set.given);
        for mut edit in set.edits.values().copied() {
            edit.set_index = self.indices[&slot].0;
            self.edits.push(edit);
        }
    }

    fn add_fabric(&mut self, set: &Set, params: &mut SetParams) {
        let pins = pins(self.model, set, self.tick.dt);
        params.head.flags |= SetFlags::PINNED.when(pins.iter().any(|pin| pin.is_active == 1))
            | SetFlags::TRIANGLES.when(set.has_triangles())
            | SetFlags::RESET.when(set.pending_move.resets)
            | SetFlags::MOVED.when(set.pending_move.motion.is_some());
        // A fabric that the world holds too does not go along with a body.
        let carrier_pin = pins.iter().position(|pin| pin.is_active == 1 && pin.body != NONE);
        let is_held_by_world = set.pins.iter().any(|pin| pin.holds && pin.body.is_none());
        params.carrier_pin = carrier_pin.filter(|_| !is_held_by_world).map_or(NONE, |index| index as u32);
        params.pins = append(&mut self.contents.pins, pins);
        params.volume = set.topology.volume;
        params.strands = set.topology.strands.len() as u32;
        params.tear_strain = set.topology.tear_strain.unwrap_or(0.0);
        params.longest_edge = set.topology.longest_edge;
        params.motion = set.pending_move.on_gpu();
    }

    fn add_partners(&mut self, slot: u32, params: &mut SetParams) {
        let sets = self.model.particles();
        let set = &sets[slot];
        let mut met = self.families.met_by(slot).to_vec();
        met.sort_unstable();
        let sought = met.iter().filter(|&&other| looks_for(sets, slot, other));
        params.partners = append(&mut self.contents.partners, sought.map(|other| self.indices[other].0));
        params.family = self.indices[&slot].1;

        let plane = self.model.cells().plane;
        for &other_slot in &met {
            let other = &sets[other_slot];
            if looks_for(sets, other_slot, slot) {
                params.head.flags |= SetFlags::OBSTACLE;
                // Cells as wide as a search for triangles keep that search to 27 of them.
                let edge = set.topology.longest_edge * f32::from(set.has_triangles());
                let search = set.matter.radius + other.matter.spacing() + edge;
                params.cell_width = params.cell_width.max(search.min(MAX_EDGES_PER_CELL * edge));
            }
            if other.matter.kind == Kind::Fluid {
                let density = other.heaviest / plane.volume(other.matter.spacing());
                params.displaced_mass = params.displaced_mass.max(density * plane.volume(set.matter.spacing()));
            }
        }
    }
}

/// How deep some particles would lie if they fell straight down, on the ground that their bounding box covers.
fn settled_depth(particles: &[schema::Particle], gravity: Vec3, spacing: f32, plane: Plane) -> f32 {
    let Some(down) = gravity.try_normalize().filter(|_| !particles.is_empty()) else { return 0.0 };
    let across = if plane.is_on { (down.cross(Vec3::Z), Vec3::Z) } else { down.any_orthonormal_pair() };
    let mut bounds = [Vec2::MAX, Vec2::MIN];
    for particle in particles {
        let point = Vec2::new(particle.position.dot(across.0), particle.position.dot(across.1));
        bounds = [bounds[0].min(point), bounds[1].max(point)];
    }
    let columns = ((bounds[1] - bounds[0]) / spacing + 1.0).element_product();
    spacing * particles.len() as f32 / columns
}

/// Returns a fabric's pins as the shaders read them. A pin whose body has been removed lets go.
fn pins(model: &Model, set: &Set, dt: f32) -> Vec<schema::Pin> {
    let mut pins = Vec::new();
    for pin in &set.pins {
        let [from, to] = pin.points;
        let body = match pin.body {
            Some(id) => model.bodies().find(id),
            None => Some(NONE),
        };
        let holds = pin.holds && body.is_some();
        pins.push(schema::Pin {
            point: to,
            body: body.unwrap_or(NONE),
            velocity: (to - from) / dt,
            is_active: holds.into(),
        });
    }
    pins
}

/// Returns the slot of each watched sensor, with `NONE` for one that has been removed.
fn sensor_slots(model: &Model, set: &Set) -> impl Iterator<Item = u32> {
    set.watched.iter().map(|&(id, _)| model.shapes().find(id).unwrap_or(NONE))
}
