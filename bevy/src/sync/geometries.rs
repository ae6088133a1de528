//! The geometries that colliders share. Each is removed from the world with the last collider that uses it.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use talus_physics::{Fracture, Geometry, GeometryId, GeometryKind, GeometryRef, Result, Voronoi};

use crate::{Breakable, Collider};

/// What tells one set of geometries from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    kind: std::mem::Discriminant<Collider>,
    /// The bits of a collider's measures, or the address of its parts.
    measures: [usize; 3],
    scale: [u32; 3],
    /// The number of pieces and the seed, for a fracture.
    cut: Option<(u32, u64)>,
}

impl Key {
    fn new(collider: &Collider, scale: Vec3) -> Self {
        let bits = |measures: [f32; 3]| measures.map(|measure| measure.to_bits() as usize);
        let measures = match *collider {
            Collider::Sphere { radius } => bits([radius; 3]),
            Collider::Cuboid { size } => bits(size.to_array()),
            Collider::Capsule { radius, length: height }
            | Collider::Cylinder { radius, height }
            | Collider::Cone { radius, height } => bits([radius, height, radius]),
            Collider::Parts(ref parts) => [parts.0.as_ptr().addr(); 3],
        };
        Self { kind: std::mem::discriminant(collider), measures, scale: scale.to_array().map(f32::to_bits), cut: None }
    }
}

struct Entry {
    ids: Vec<GeometryId>,
    users: u32,
    /// This keeps the address in the key from being used again.
    _collider: Collider,
}

#[derive(Default)]
pub struct Geometries {
    entries: HashMap<Key, Entry>,
    /// The entries that have had no users at some time since the unused ones were last removed.
    maybe_unused: Vec<Key>,
}

/// A geometry, with the scale that its shape has to give it.
pub type Part = (GeometryId, Vec3);

impl Geometries {
    /// The geometries of a collider at a scale. They last until the end of the sync, unless their key is retained.
    pub fn parts(
        &mut self,
        world: &mut talus_physics::World,
        collider: &Collider,
        scale: Vec3,
    ) -> Result<(Key, Vec<Part>)> {
        let scaled = collider.scaled(scale);
        let (collider, scale) = scaled.as_ref().map_or((collider, scale), |scaled| (scaled, Vec3::ONE));
        let plain_key = Key::new(collider, Vec3::ONE);
        let key = Key::new(collider, scale);
        let ids = match self.entries.get(&key) {
            Some(entry) => entry.ids.clone(),
            None => {
                let plain_ids = self.entry(world, &plain_key, collider, || Ok(collider.geometries()))?;
                let plain = plain_ids.iter().map(|&id| world.geometry(id)).collect::<Result<Vec<_>>>()?;
                // A shape can scale a concave geometry itself, so one copy of that serves every scale.
                if key == plain_key || plain.iter().all(|&geometry| is_concave(geometry)) {
                    return Ok((plain_key, plain_ids.into_iter().map(|id| (id, scale)).collect()));
                }
                let stretched = plain.into_iter().map(|geometry| stretched(geometry, scale)).collect();
                self.entry(world, &key, collider, || stretched)?
            }
        };
        let part = |id| Ok((id, if is_concave(world.geometry(id)?) { scale } else { Vec3::ONE }));
        Ok((key, ids.into_iter().map(part).collect::<Result<_>>()?))
    }

    /// The outline of a collider that is cut into pieces. It lasts as those of [`parts`](Self::parts) do.
    pub fn fracture(
        &mut self,
        world: &mut talus_physics::World,
        collider: &Collider,
        scale: Vec3,
        breakable: &Breakable,
    ) -> Result<(Key, GeometryId)> {
        let key = Key { cut: Some((breakable.pieces, breakable.seed)), ..Key::new(collider, scale) };
        if let Some(entry) = self.entries.get(&key) {
            return Ok((key, entry.ids[0]));
        }
        let (_, parts) = self.parts(world, collider, scale)?;
        let mut solids = Vec::new();
        for (id, _) in parts {
            solids.push((world.geometry(id)?.definition(), Vec3::ZERO, Quat::IDENTITY));
        }
        let fracture = match &solids[..] {
            [(solid, ..)] => Fracture::voronoi(solid, &Voronoi::new(breakable.pieces).seed(breakable.seed))?,
            _ => Fracture::of_parts(solids, PART_GAP)?,
        };
        let outline = world.add_fracture(fracture)?;
        self.insert(&key, collider, vec![outline]);
        Ok((key, outline))
    }

    /// The ids under a key. If there are none yet, it adds all the `definitions` to the world, or fails and adds none.
    fn entry(
        &mut self,
        world: &mut talus_physics::World,
        key: &Key,
        collider: &Collider,
        definitions: impl FnOnce() -> Result<Vec<Geometry>>,
    ) -> Result<Vec<GeometryId>> {
        if let Some(entry) = self.entries.get(key) {
            return Ok(entry.ids.clone());
        }
        let mut ids = Vec::new();
        for definition in definitions()? {
            match world.add_geometry(definition) {
                Ok(id) => ids.push(id),
                Err(error) => {
                    ids.into_iter().try_for_each(|id| world.remove_geometry(id))?;
                    return Err(error);
                }
            }
        }
        self.insert(key, collider, ids.clone());
        Ok(ids)
    }

    fn insert(&mut self, key: &Key, collider: &Collider, ids: Vec<GeometryId>) {
        self.entries.insert(key.clone(), Entry { ids, users: 0, _collider: collider.clone() });
        self.maybe_unused.push(key.clone());
    }

    pub fn retain(&mut self, key: &Key) {
        if let Some(entry) = self.entries.get_mut(key) {
            entry.users += 1;
        }
    }

    pub fn release(&mut self, key: &Key) {
        if let Some(entry) = self.entries.get_mut(key) {
            entry.users -= 1;
            if entry.users == 0 {
                self.maybe_unused.push(key.clone());
            }
        }
    }

    pub fn remove_unused(&mut self, world: &mut talus_physics::World) {
        for key in self.maybe_unused.drain(..) {
            if self.entries.get(&key).is_some_and(|entry| entry.users == 0) {
                for id in self.entries.remove(&key).into_iter().flat_map(|entry| entry.ids) {
                    // This is refused if the app has given the geometry to a shape of its own, which then keeps it.
                    let _ = world.remove_geometry(id);
                }
            }
        }
    }
}

/// The parts of a breakable collider are bonded where they are within this many metres of each other.
const PART_GAP: f32 = 0.01;

fn is_concave(geometry: GeometryRef<'_>) -> bool {
    matches!(geometry.kind(), GeometryKind::Mesh | GeometryKind::HeightField)
}

fn stretched(geometry: GeometryRef<'_>, scale: Vec3) -> Result<Geometry> {
    if is_concave(geometry) {
        return Ok(geometry.definition());
    }
    Geometry::convex_hull(geometry.surface().positions.into_iter().map(|position| position * scale))
}
