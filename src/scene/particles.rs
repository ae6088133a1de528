//! The keys of particles, and the entries that steer them.

use std::sync::Arc;

use std::path::Path;

use glam::{DVec3, Vec3};

use super::names::Names;
use super::node::{Map, Node, Place};
use super::{fields, levels};
use crate::base::error::Result;
use crate::base::id::{BodyId, ParticlesId};
use crate::base::math::Pose;
use crate::model::Region;
use crate::particles::{Emitter, Fabric, Kind, Matter, Particle};
use crate::world::World;

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Loose(Kind),
    Cloth,
    Rope,
    SoftBody,
}

const SORTS: [(&str, Sort); 6] = [
    ("fluid", Sort::Loose(Kind::Fluid)),
    ("granular", Sort::Loose(Kind::Grains)),
    ("debris", Sort::Loose(Kind::Debris)),
    ("cloth", Sort::Cloth),
    ("rope", Sort::Rope),
    ("soft_body", Sort::SoftBody),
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
const FABRIC_KEYS: &[&str] = &["mass", "pin", "attach", "stretch_compliance", "bend_compliance", "self_collision"];

#[derive(Clone, Debug)]
pub struct ParticleSpec {
    name: Option<String>,
    matter: Matter,
    /// The first particle of a lattice, and its size.
    block: Option<(Particle, [u32; 3])>,
    emitter: Option<Emitter>,
    sinks: Vec<Region>,
    attachments: Vec<(u32, String, Vec3)>,
}

/// Calls `set` if the map has the key.
fn with<'a, T, V>(
    value: T,
    map: &Map<'a>,
    key: &str,
    read: fn(&Node<'a>) -> Result<V>,
    set: fn(T, V) -> T,
) -> Result<T> {
    Ok(match map.read(key, read)? {
        Some(found) => set(value, found),
        None => value,
    })
}

fn count(node: &Node<'_>) -> Result<u32> {
    node.bits().and_then(|count| if count > 0 { Ok(count) } else { Err(node.fault("a count must be positive")) })
}

fn fabric(sort: Sort, map: &Map<'_>, folder: &Path) -> Result<Fabric> {
    let mass = map.require("mass")?.float()?;
    let position = map.read("position", Node::point)?.unwrap_or_default();
    let mut fabric = if sort == Sort::Rope {
        Fabric::rope(map.require("points")?.list(Node::point)?, mass)
    } else if sort == Sort::SoftBody || map.get("mesh").is_some() {
        let mesh = levels::plain_mesh(&map.require("mesh")?, folder)?;
        let pose = Pose::new(position, map.read("rotation", Node::rotation)?.unwrap_or_default());
        if sort == Sort::Cloth { Fabric::cloth(mesh, pose, mass) } else { Fabric::soft_body(mesh, pose, mass) }
    } else {
        let edges = [map.require("u")?.vector()?, map.require("v")?.vector()?];
        Fabric::sheet(position, edges, map.require("count")?.array(count)?, mass)
    };
    fabric = with(fabric, map, "velocity", Node::vector, Fabric::velocity)?;
    fabric = with(fabric, map, "stretch_compliance", Node::float, Fabric::stretch_compliance)?;
    fabric = with(fabric, map, "bend_compliance", Node::float, Fabric::bend_compliance)?;
    fabric = with(fabric, map, "self_collision", Node::flag, Fabric::self_collision)?;
    Ok(map.list("pin", Node::bits)?.into_iter().fold(fabric, Fabric::pin))
}

fn matter(sort: Sort, map: &Map<'_>, folder: &Path) -> Result<Matter> {
    let radius = map.require("radius")?.float()?;
    let mut matter = match sort {
        Sort::Loose(Kind::Fluid) => Matter::fluid(radius),
        Sort::Loose(Kind::Grains) => Matter::granular(radius),
        Sort::Loose(_) => Matter::debris(radius),
        _ => Matter::fabric(radius, fabric(sort, map, folder)?),
    };
    matter = with(matter, map, "friction", Node::float, Matter::friction)?;
    matter = with(matter, map, "restitution", Node::float, Matter::restitution)?;
    matter = with(matter, map, "viscosity", Node::float, Matter::viscosity)?;
    matter = with(matter, map, "surface_tension", Node::float, Matter::surface_tension)?;
    matter = with(matter, map, "cohesion", Node::float, Matter::cohesion)?;
    matter = with(matter, map, "wind", Node::vector, Matter::wind)?;
    matter = with(matter, map, "category", Node::bits, Matter::category)?;
    matter = with(matter, map, "mask", Node::bits, Matter::mask)?;
    matter = with(matter, map, "pushes_bodies", Node::flag, Matter::pushes_bodies)?;
    matter = with(matter, map, "substeps", Node::bits, Matter::substeps)?;
    with(matter, map, "iterations", Node::bits, Matter::iterations)
}

fn particle(map: &Map<'_>) -> Result<Particle> {
    let mut particle = Particle::at(map.require("position")?.point()?);
    particle = with(particle, map, "velocity", Node::vector, Particle::velocity)?;
    particle = with(particle, map, "density", Node::float, Particle::density)?;
    particle = with(particle, map, "lifetime", Node::float, Particle::lifetime)?;
    with(particle, map, "user_data", Node::integer, Particle::user_data)
}

impl ParticleSpec {
    pub fn read(node: &Node<'_>, folder: &Path) -> Result<Self> {
        let sort = node.any_map()?.require("kind")?.word(&SORTS)?;
        let own: [&[_]; 2] = match sort {
            Sort::Loose(_) => [LOOSE_KEYS, &[]],
            Sort::Cloth => [FABRIC_KEYS, &["position", "u", "v", "count", "mesh", "rotation"]],
            Sort::Rope => [FABRIC_KEYS, &["points"]],
            Sort::SoftBody => [FABRIC_KEYS, &["position", "mesh", "rotation"]],
        };
        let map = node.map(&[COMMON_KEYS, own[0], own[1]].concat())?;
        let emitter = map.read("emitter", |node| {
            let nozzle = node.map(&["radius", "rate", "spread"])?;
            let emitter = Emitter::new(particle(&map)?, nozzle.require("radius")?.float()?);
            with(
                with(emitter, &nozzle, "rate", Node::float, Emitter::rate)?,
                &nozzle,
                "spread",
                Node::float,
                Emitter::spread,
            )
        })?;
        let has_block = matches!(sort, Sort::Loose(_)) && (emitter.is_none() || map.get("count").is_some());
        let attachment = |node: &Node<'_>| {
            let map = node.map(&["particle", "body", "point"])?;
            let point = map.read("point", Node::vector)?.unwrap_or_default();
            Ok((map.require("particle")?.bits()?, map.require("body")?.text()?, point))
        };
        Ok(Self {
            name: map.read("name", Node::text)?,
            matter: matter(sort, &map, folder)?,
            block: has_block.then(|| Ok((particle(&map)?, map.require("count")?.triple(count, 1)?))).transpose()?,
            emitter,
            sinks: map.list("sinks", fields::plain_region)?,
            attachments: map.list("attach", attachment)?,
        })
    }

    /// Returns the first id and the count of its lattice. A set that is shared has accepted the same sinks before and
    /// gets no emitter, so only the first step can fail for it.
    fn pour_into(&self, world: &mut World, set: ParticlesId) -> Result<Option<(u32, u32)>> {
        let spacing = f64::from(self.matter.spacing());
        let (mut particles, mut ids) = (world.particles_mut(set)?, None);
        if let Some((first, count)) = self.block {
            let [across, high, deep] = count.map(|count| count as usize);
            let offset = |i: usize| DVec3::from([i % across, i / across / deep, i / across % deep].map(|i| i as f64));
            let total = across.saturating_mul(high).saturating_mul(deep);
            ids = Some((particles.spawn((0..total).map(|i| first.offset(offset(i) * spacing)))?, total as u32));
        }
        self.emitter.map(|emitter| particles.add_emitter(emitter)).transpose()?;
        if !self.sinks.is_empty() {
            particles.set_sinks(&self.sinks)?;
        }
        Ok(ids)
    }
}

/// The particles that one entry of a scene made. From [`Script::named_particles`](super::Script::named_particles).
#[derive(Clone, Debug)]
pub struct ParticleGroup {
    set: ParticlesId,
    /// The first id and the count of its lattice, if that is all that it has.
    ids: Option<(u32, u32)>,
}

impl ParticleGroup {
    /// The set that they are in. Lattices of the same matter share one, so that they meet.
    pub fn set(&self) -> ParticlesId {
        self.set
    }

    /// Whether a particle of that set is one of them.
    pub fn contains(&self, id: u32) -> bool {
        self.ids.is_none_or(|(first, count)| id.wrapping_sub(first) < count)
    }
}

/// The matter and the sinks, which entries have to agree in to share a set.
type Likeness = (Matter, Vec<Region>);

/// The sets that a scene has made.
#[derive(Debug, Default)]
pub struct Sets {
    /// Each with its likeness, if later entries may share it.
    made: Vec<(ParticlesId, Option<Likeness>)>,
    pub named: std::collections::BTreeMap<String, ParticleGroup>,
}

impl Sets {
    pub fn add(&mut self, spec: &ParticleSpec, world: &mut World, bodies: &Names<BodyId>, place: &Place) -> Result<()> {
        if let Some(name) = spec.name.as_ref().filter(|&name| self.named.contains_key(name)) {
            return Err(place.fault(format!("the name `{name}` is taken")));
        }
        let mut matter = spec.matter.clone();
        for (particle, name, point) in &spec.attachments {
            let body = bodies.get(name, place)?;
            matter.fabric =
                matter.fabric.map(|fabric| Arc::unwrap_or_clone(fabric).attach(*particle, body, *point).into());
        }
        let shared = (spec.block.is_some() && spec.emitter.is_none()).then(|| (matter.clone(), spec.sinks.clone()));
        let (set, ids) = match self.made.iter().find(|(_, known)| shared.is_some() && *known == shared) {
            Some(&(set, _)) => (set, spec.pour_into(world, set)?),
            None => {
                let (set, ids) = world.all_or_nothing(|world| {
                    let set = world.add_particles(matter)?;
                    Ok((set, spec.pour_into(world, set)?))
                })?;
                self.made.push((set, shared.clone()));
                (set, ids)
            }
        };
        self.named
            .extend(spec.name.clone().map(|name| (name, ParticleGroup { set, ids: ids.filter(|_| shared.is_some()) })));
        Ok(())
    }

    pub fn steer(&self, name: &str, steering: &Steering, world: &mut World, place: &Place) -> Result<()> {
        let group = self.named.get(name).ok_or_else(|| place.fault(format!("no particles are named `{name}`")))?;
        world.particles_mut(group.set)?.all_or_nothing(|particles| {
            steering.wind.map(|wind| particles.set_wind(Some(wind))).transpose()?;
            steering.targets.iter().try_for_each(|&(particle, target)| particles.move_pin(particle, target))?;
            steering.released.iter().try_for_each(|&particle| particles.release_pin(particle))
        })
    }
}

#[derive(Clone, Debug)]
pub struct Steering {
    wind: Option<Vec3>,
    targets: Vec<(u32, DVec3)>,
    released: Vec<u32>,
}

impl Steering {
    /// With the name of what it is for.
    pub fn read(node: &Node<'_>) -> Result<(String, Self)> {
        let map = node.map(&["name", "wind", "move", "release"])?;
        let targets = map.list("move", |node| {
            let map = node.map(&["particle", "to"])?;
            Ok((map.require("particle")?.bits()?, map.require("to")?.point()?))
        })?;
        let steering =
            Self { wind: map.read("wind", Node::vector)?, targets, released: map.list("release", Node::bits)? };
        Ok((map.require("name")?.text()?, steering))
    }
}
