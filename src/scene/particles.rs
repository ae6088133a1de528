//! The keys of particles, and the entries of a script that change them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

use super::names::Names;
use super::node::{Location, Map, Node};
use super::{concave, fields};
use crate::base::error::Result;
use crate::base::id::{BodyId, ParticlesId};
use crate::base::math::Pose;
use crate::model::Region;
use crate::particles::{Emitter, Fabric, Kind, Matter, Particle};
use crate::world::World;

/// The value of the key `kind`.
#[derive(Clone, Copy, PartialEq)]
enum EntryKind {
    Loose(Kind),
    Cloth,
    Rope,
    SoftBody,
}

const KINDS: [(&str, EntryKind); 6] = [
    ("fluid", EntryKind::Loose(Kind::Fluid)),
    ("granular", EntryKind::Loose(Kind::Grains)),
    ("debris", EntryKind::Loose(Kind::Debris)),
    ("cloth", EntryKind::Cloth),
    ("rope", EntryKind::Rope),
    ("soft_body", EntryKind::SoftBody),
];
const COMMON_KEYS: &[&str] = &[
    "name",
    "kind",
    "radius",
    "velocity",
    "friction",
    "restitution",
    "wind",
    "category",
    "mask",
    "pushes_bodies",
    "meets_sets",
    "substeps",
    "iterations",
];
const LOOSE_KEYS: &[&str] = &[
    "position",
    "count",
    "density",
    "lifetime",
    "user_data",
    "emitter",
    "sinks",
    "viscosity",
    "surface_tension",
    "cohesion",
];
const FABRIC_KEYS: &[&str] = &[
    "mass",
    "pin",
    "attach",
    "stretch_compliance",
    "bend_compliance",
    "bend_stiffness",
    "tear_strain",
    "self_collision",
];

/// An entry of `particles`, as it was read.
#[derive(Clone, Debug)]
pub struct ParticleSpec {
    name: Option<String>,
    matter: Matter,
    lattice: Option<Lattice>,
    emitter: Option<Emitter>,
    sinks: Vec<Region>,
    attachments: Vec<PinSpec>,
}

/// A block of particles in a cubic lattice.
#[derive(Clone, Debug)]
struct Lattice {
    /// The particle at the lowest corner.
    first: Particle,
    /// The number of particles along each axis.
    counts: [u32; 3],
}

impl Lattice {
    fn particle_count(&self) -> usize {
        let [nx, ny, nz] = self.counts.map(|count| count as usize);
        nx.saturating_mul(ny).saturating_mul(nz)
    }

    /// The index runs fastest along x, then along z, then along y.
    fn particle(&self, index: usize, spacing: f64) -> Particle {
        let [nx, _, nz] = self.counts.map(|count| count as usize);
        let x = index % nx;
        let y = index / nx / nz;
        let z = index / nx % nz;
        self.first.offset(DVec3::new(x as f64, y as f64, z as f64) * spacing)
    }
}

/// An item of `attach`: a particle of a fabric that is pinned to a point of a named body.
#[derive(Clone, Debug)]
struct PinSpec {
    particle: u32,
    body: String,
    point: Vec3,
}

impl PinSpec {
    fn read(node: &Node<'_>) -> Result<Self> {
        let map = node.map(&["particle", "body", "point"])?;
        let point = map.read("point", Node::vector)?.unwrap_or_default();
        Ok(Self { particle: map.require("particle")?.integer32()?, body: map.require("body")?.text()?, point })
    }
}

fn count(node: &Node<'_>) -> Result<u32> {
    match node.integer32()? {
        0 => Err(node.error("a count must be positive")),
        count => Ok(count),
    }
}

fn fabric(kind: EntryKind, map: &Map<'_>, folder: &Path) -> Result<Fabric> {
    let mass = map.require("mass")?.float()?;
    let position = map.read("position", Node::point)?.unwrap_or_default();
    let mut fabric = if kind == EntryKind::Rope {
        Fabric::rope(map.require("points")?.list(Node::point)?, mass)
    } else if kind == EntryKind::SoftBody || map.get("mesh").is_some() {
        let mesh = concave::plain_mesh(&map.require("mesh")?, folder)?;
        let pose = Pose::new(position, map.read("rotation", Node::rotation)?.unwrap_or_default());
        if kind == EntryKind::Cloth { Fabric::cloth(mesh, pose, mass) } else { Fabric::soft_body(mesh, pose, mass) }
    } else {
        let edges = [map.require("u")?.vector()?, map.require("v")?.vector()?];
        Fabric::sheet(position, edges, map.require("count")?.array(count)?, mass)
    };
    fabric = map.apply("velocity", fabric, Node::vector, Fabric::velocity)?;
    fabric = map.apply("stretch_compliance", fabric, Node::float, Fabric::stretch_compliance)?;
    fabric = map.apply("bend_compliance", fabric, Node::float, Fabric::bend_compliance)?;
    fabric = map.apply("bend_stiffness", fabric, Node::float, Fabric::bend_stiffness)?;
    fabric = map.apply("tear_strain", fabric, Node::float, Fabric::tear_strain)?;
    fabric = map.apply("self_collision", fabric, Node::flag, Fabric::self_collision)?;
    for particle in map.list("pin", Node::integer32)? {
        fabric = fabric.pin(particle);
    }
    Ok(fabric)
}

fn matter(kind: EntryKind, map: &Map<'_>, folder: &Path) -> Result<Matter> {
    let radius = map.require("radius")?.float()?;
    let mut matter = match kind {
        EntryKind::Loose(Kind::Fluid) => Matter::fluid(radius),
        EntryKind::Loose(Kind::Grains) => Matter::granular(radius),
        EntryKind::Loose(_) => Matter::debris(radius),
        _ => Matter::fabric(radius, fabric(kind, map, folder)?),
    };
    matter = map.apply("friction", matter, Node::float, Matter::friction)?;
    matter = map.apply("restitution", matter, Node::float, Matter::restitution)?;
    matter = map.apply("viscosity", matter, Node::float, Matter::viscosity)?;
    matter = map.apply("surface_tension", matter, Node::float, Matter::surface_tension)?;
    matter = map.apply("cohesion", matter, Node::float, Matter::cohesion)?;
    matter = map.apply("wind", matter, Node::vector, Matter::wind)?;
    matter = map.apply("category", matter, Node::integer32, Matter::category)?;
    matter = map.apply("mask", matter, Node::integer32, Matter::mask)?;
    matter = map.apply("pushes_bodies", matter, Node::flag, Matter::pushes_bodies)?;
    matter = map.apply("meets_sets", matter, Node::flag, Matter::meets_sets)?;
    matter = map.apply("substeps", matter, Node::integer32, Matter::substeps)?;
    map.apply("iterations", matter, Node::integer32, Matter::iterations)
}

fn particle(map: &Map<'_>) -> Result<Particle> {
    let mut particle = Particle::at(map.require("position")?.point()?);
    particle = map.apply("velocity", particle, Node::vector, Particle::velocity)?;
    particle = map.apply("density", particle, Node::float, Particle::density)?;
    particle = map.apply("lifetime", particle, Node::float, Particle::lifetime)?;
    map.apply("user_data", particle, Node::integer, Particle::user_data)
}

impl ParticleSpec {
    pub fn read(node: &Node<'_>, folder: &Path) -> Result<Self> {
        let kind = node.any_map()?.require("kind")?.word(&KINDS)?;
        let own: [&[_]; 2] = match kind {
            EntryKind::Loose(_) => [LOOSE_KEYS, &[]],
            EntryKind::Cloth => [FABRIC_KEYS, &["position", "u", "v", "count", "mesh", "rotation"]],
            EntryKind::Rope => [FABRIC_KEYS, &["points"]],
            EntryKind::SoftBody => [FABRIC_KEYS, &["position", "mesh", "rotation"]],
        };
        let map = node.map(&[COMMON_KEYS, own[0], own[1]].concat())?;
        let emitter = map.read("emitter", |node| {
            let keys = node.map(&["radius", "rate", "spread"])?;
            let emitter = Emitter::new(particle(&map)?, keys.require("radius")?.float()?);
            let emitter = keys.apply("rate", emitter, Node::float, Emitter::rate)?;
            keys.apply("spread", emitter, Node::float, Emitter::spread)
        })?;
        let has_lattice = matches!(kind, EntryKind::Loose(_)) && (emitter.is_none() || map.get("count").is_some());
        let name = map.read("name", Node::text)?;
        let matter = matter(kind, &map, folder)?;
        let mut lattice = None;
        if has_lattice {
            lattice = Some(Lattice { first: particle(&map)?, counts: map.require("count")?.triple(count, 1)? });
        }
        let sinks = map.list("sinks", fields::plain_region)?;
        let attachments = map.list("attach", PinSpec::read)?;
        Ok(Self { name, matter, lattice, emitter, sinks, attachments })
    }

    /// Adds the entry's lattice, emitter and sinks to a set, and returns the ids of the lattice.
    ///
    /// A set that is shared has accepted the same sinks before and gets no emitter. So only the lattice can fail for
    /// it.
    fn add_to_set(&self, world: &mut World, set: ParticlesId) -> Result<Option<IdRange>> {
        let mut particles = world.particles_mut(set)?;
        let mut ids = None;
        if let Some(lattice) = &self.lattice {
            let spacing = f64::from(self.matter.spacing());
            let count = lattice.particle_count();
            let first = particles.spawn((0..count).map(|index| lattice.particle(index, spacing)))?;
            ids = Some(IdRange { first, count: count as u32 });
        }
        if let Some(emitter) = self.emitter {
            particles.add_emitter(emitter)?;
        }
        if !self.sinks.is_empty() {
            particles.set_sinks(&self.sinks)?;
        }
        Ok(ids)
    }
}

/// Consecutive ids of particles, which may wrap round.
#[derive(Clone, Copy, Debug)]
struct IdRange {
    first: u32,
    count: u32,
}

/// The particles that one entry of a scene made. From [`Script::named_particles`](super::Script::named_particles).
#[derive(Clone, Debug)]
pub struct ParticleGroup {
    set: ParticlesId,
    /// The ids of the entry's lattice, if other entries may share the set. Otherwise the entry has the whole set.
    ids: Option<IdRange>,
}

impl ParticleGroup {
    /// The set that they are in. Entries with no emitter share a set if their matter and sinks are the same, so that
    /// their particles collide.
    pub fn set(&self) -> ParticlesId {
        self.set
    }

    /// Whether a particle of that set is one of them.
    pub fn contains(&self, id: u32) -> bool {
        self.ids.is_none_or(|ids| id.wrapping_sub(ids.first) < ids.count)
    }
}

/// The matter and the sinks, which entries have to agree in to share a set.
type SharingKey = (Matter, Vec<Region>);

/// The sets that a scene has made.
#[derive(Debug, Default)]
pub struct ParticleSets {
    /// The sets that later entries may share.
    shareable: Vec<(ParticlesId, SharingKey)>,
    pub named: BTreeMap<String, ParticleGroup>,
}

impl ParticleSets {
    pub fn add(
        &mut self,
        spec: &ParticleSpec,
        world: &mut World,
        bodies: &Names<BodyId>,
        location: &Location,
    ) -> Result<()> {
        if let Some(name) = spec.name.as_ref().filter(|&name| self.named.contains_key(name)) {
            return Err(location.error(format!("the name `{name}` is taken")));
        }
        let mut matter = spec.matter.clone();
        for PinSpec { particle, body, point } in &spec.attachments {
            let body = bodies.get(body, location)?;
            matter.fabric =
                matter.fabric.map(|fabric| Arc::unwrap_or_clone(fabric).attach(*particle, body, *point).into());
        }
        let may_share = spec.lattice.is_some() && spec.emitter.is_none();
        let key = may_share.then(|| (matter.clone(), spec.sinks.clone()));
        let existing = self.shareable.iter().find(|(_, known)| Some(known) == key.as_ref());
        let (set, ids) = match existing {
            Some(&(set, _)) => (set, spec.add_to_set(world, set)?),
            None => {
                let (set, ids) = world.all_or_nothing(|world| {
                    let set = world.add_particles(matter)?;
                    Ok((set, spec.add_to_set(world, set)?))
                })?;
                if let Some(key) = key {
                    self.shareable.push((set, key));
                }
                (set, ids)
            }
        };
        if let Some(name) = &spec.name {
            let ids = if may_share { ids } else { None };
            self.named.insert(name.clone(), ParticleGroup { set, ids });
        }
        Ok(())
    }

    pub fn change(&self, name: &str, change: &ParticleChange, world: &mut World, location: &Location) -> Result<()> {
        let group = self.named.get(name).ok_or_else(|| location.error(format!("no particles are named `{name}`")))?;
        world.particles_mut(group.set)?.all_or_nothing(|particles| {
            if let Some(wind) = change.wind {
                particles.set_wind(Some(wind))?;
            }
            if change.resets {
                particles.reset()?;
            }
            if let Some((rotation, center)) = change.turn {
                particles.rotate(rotation, center)?;
            }
            if let Some(offset) = change.offset {
                particles.translate(offset)?;
            }
            for &(particle, target) in &change.targets {
                particles.move_pin(particle, target)?;
            }
            for &particle in &change.released {
                particles.release_pin(particle)?;
            }
            Ok(())
        })
    }
}

/// An entry `set_particles` of a script.
#[derive(Clone, Debug)]
pub struct ParticleChange {
    wind: Option<Vec3>,
    resets: bool,
    /// The rotation of a whole fabric, and the point that it is about.
    turn: Option<(Quat, DVec3)>,
    offset: Option<DVec3>,
    /// The pins to move, each with its new position.
    targets: Vec<(u32, DVec3)>,
    /// The pins to release.
    released: Vec<u32>,
}

impl ParticleChange {
    /// Reads the entry, and returns the name of the particles too.
    pub fn read(node: &Node<'_>) -> Result<(String, Self)> {
        let map = node.map(&["name", "wind", "reset", "rotate", "translate", "move", "release"])?;
        let targets = map.list("move", |node| {
            let map = node.map(&["particle", "to"])?;
            Ok((map.require("particle")?.integer32()?, map.require("to")?.point()?))
        })?;
        let turn = map.read("rotate", |node| {
            let map = node.map(&["rotation", "center"])?;
            Ok((map.require("rotation")?.rotation()?, map.require("center")?.point()?))
        })?;
        let change = Self {
            wind: map.read("wind", Node::vector)?,
            resets: map.read("reset", Node::flag)?.unwrap_or(false),
            turn,
            offset: map.read("translate", Node::point)?,
            targets,
            released: map.list("release", Node::integer32)?,
        };
        Ok((map.require("name")?.text()?, change))
    }
}
