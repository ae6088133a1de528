//! The keys of ropes, bridges, cars, ragdolls and characters, and the entries that steer them.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};

use super::names::Names;
use super::node::{Map, Node, Place};
use crate::assembly::{Assembly, Bone, BoneState, Bridge, Car, CarDesign, End, Ragdoll, Rope, Skeleton};
use crate::base::error::Result;
use crate::base::id::{BodyId, JointId};
use crate::base::math::Pose;
use crate::character::{Character, CharacterConfig};
use crate::world::World;

pub const CONTROLS: [&str; 3] = ["drive", "walk", "pose"];
const KINDS: [&str; 5] = ["rope", "bridge", "car", "ragdoll", "character"];

#[derive(Clone, Debug)]
enum Design {
    Rope(Rope),
    Bridge(Bridge),
    Car(CarDesign, Pose),
    Ragdoll(Skeleton, Pose, Vec3),
    Character(CharacterConfig, DVec3),
}

#[derive(Clone, Debug)]
pub struct AssemblySpec {
    pub name: String,
    design: Design,
    /// `pinned`, `free`, or the name of a body.
    ends: Option<[String; 2]>,
}

type Setter<T> = (&'static str, fn(T, f32) -> T);

/// Reads a map whose keys are `others` and those of some numbers, and sets the numbers on what `start` makes.
fn configured<'a, T>(
    node: &Node<'a>,
    others: &[&str],
    numbers: &[Setter<T>],
    start: impl FnOnce(&Map<'a>) -> Result<T>,
) -> Result<(T, Map<'a>)> {
    let map = node.map(&others.iter().copied().chain(numbers.iter().map(|&(key, _)| key)).collect::<Vec<_>>())?;
    let mut value = start(&map)?;
    for (key, set) in numbers {
        if let Some(number) = map.read(key, Node::float)? {
            value = set(value, number);
        }
    }
    Ok((value, map))
}

/// Setters for the fields that have the keys' names.
macro_rules! fields {
    ($type:ident: $($field:ident),*) => {
        &[$((stringify!($field), |value, $field| $type { $field, ..value })),*]
    };
}

const ROPE: &[Setter<Rope>] = &[
    ("radius", Rope::radius),
    ("link_length", Rope::link_length),
    ("density", Rope::density),
    ("max_twist", Rope::max_twist),
    ("break_force", Rope::break_force),
];
const BRIDGE: &[Setter<Bridge>] = &[
    ("width", Bridge::width),
    ("thickness", Bridge::thickness),
    ("sag", Bridge::sag),
    ("density", Bridge::density),
    ("break_force", Bridge::break_force),
];
const CAR: &[Setter<CarDesign>] = fields!(CarDesign: mass, wheelbase, track, wheel_radius, wheel_width, wheel_mass, friction,
    suspension_hertz, suspension_damping_ratio, suspension_travel, torque, max_steering_angle);
const CHARACTER: &[Setter<CharacterConfig>] =
    fields!(CharacterConfig: radius, height, crouching_height, step_height, max_slope, snap_distance, max_shoved_mass);

fn pose(map: &Map<'_>) -> Result<Pose> {
    Ok(Pose::new(
        map.require("position")?.point()?,
        map.read("rotation", Node::rotation)?.unwrap_or_default().normalize(),
    ))
}

fn bone(node: &Node<'_>) -> Result<Bone> {
    let map = node.map(&["name", "parent", "head", "tail", "radius", "ball", "hinge"])?;
    let (head, tail) = (map.require("head")?.vector()?, map.require("tail")?.vector()?);
    let parent = map.read("parent", Node::bits)?.map(|index| index as usize);
    let mut bone = Bone::new(&map.require("name")?.text()?, parent, head, tail, map.require("radius")?.float()?);
    if let Some([cone, twist]) = map.read("ball", |node| node.numbers(["cone", "twist"]))? {
        bone = bone.ball(cone, twist);
    }
    if let Some(hinge) = map.read("hinge", |node| node.map(&["axis", "limits"]))? {
        let [lower, upper] = hinge.require("limits")?.array(Node::float)?;
        bone = bone.hinge(hinge.require("axis")?.vector()?, lower, upper);
    }
    Ok(bone)
}

fn design<'a>(kind: &str, node: &Node<'a>) -> Result<(Design, Map<'a>)> {
    Ok(match kind {
        "rope" => {
            let start = |map: &Map<'_>| Ok(Rope::new(map.require("points")?.list(Node::point)?));
            configured(node, &["points", "ends"], ROPE, start).map(|(rope, map)| (Design::Rope(rope), map))?
        }
        "bridge" => {
            let start = |map: &Map<'_>| {
                Ok(Bridge::new(
                    map.require("from")?.point()?,
                    map.require("to")?.point()?,
                    map.require("planks")?.bits()?,
                ))
            };
            configured(node, &["from", "to", "planks", "ends"], BRIDGE, start)
                .map(|(bridge, map)| (Design::Bridge(bridge), map))?
        }
        "car" => {
            let (car, map) = configured(node, &["position", "rotation", "size"], CAR, |_| Ok(CarDesign::default()))?;
            (
                Design::Car(
                    CarDesign { size: map.read("size", Node::vector)?.unwrap_or(car.size), ..car },
                    pose(&map)?,
                ),
                map,
            )
        }
        "ragdoll" => {
            let map = node.map(&["position", "rotation", "velocity", "height", "bones"])?;
            let humanoid = Skeleton::humanoid(map.read("height", Node::float)?.unwrap_or(1.8));
            let skeleton = map.read("bones", |node| node.list(bone))?.map_or(humanoid, Skeleton::new);
            (Design::Ragdoll(skeleton, pose(&map)?, map.read("velocity", Node::vector)?.unwrap_or_default()), map)
        }
        _ => {
            let (mut config, map) = configured(node, &["position", "up", "category", "mask"], CHARACTER, |_| {
                Ok(CharacterConfig::default())
            })?;
            config.up = map.read("up", Node::vector)?.unwrap_or(config.up);
            config.category = map.read("category", Node::bits)?.unwrap_or(config.category);
            config.mask = map.read("mask", Node::bits)?.unwrap_or(config.mask);
            (Design::Character(config, map.require("position")?.point()?), map)
        }
    })
}

impl AssemblySpec {
    pub fn read(node: &Node<'_>) -> Result<Self> {
        let named = node.map(&[&["name"][..], &KINDS].concat())?;
        let (kind, node) = named.one_of(&KINDS)?;
        let (design, map) = design(kind, &node)?;
        Ok(Self {
            name: named.require("name")?.text()?,
            design,
            ends: map.read("ends", |node| node.array(Node::text))?,
        })
    }
}

/// Something done to a car, a character or a ragdoll.
#[derive(Clone, Debug)]
pub enum Control {
    Drive {
        speed: f32,
        steering_angle: f32,
    },
    Walk {
        velocity: Option<Vec3>,
        jump: Option<f32>,
        crouch: Option<bool>,
    },
    /// Holds the bind pose with so much torque, or with none goes limp.
    Pose(f32),
}

impl Control {
    /// With the name of what it is for.
    pub fn read(key: &str, node: &Node<'_>) -> Result<(String, Self)> {
        let (map, control) = match key {
            "drive" => {
                let map = node.map(&["name", "speed", "steering_angle"])?;
                let steering_angle = map.read("steering_angle", Node::float)?.unwrap_or(0.0);
                (map.require("name")?, Self::Drive { speed: map.require("speed")?.float()?, steering_angle })
            }
            "walk" => {
                let map = node.map(&["name", "velocity", "jump", "crouch"])?;
                let (velocity, jump) = (map.read("velocity", Node::vector)?, map.read("jump", Node::float)?);
                (map.require("name")?, Self::Walk { velocity, jump, crouch: map.read("crouch", Node::flag)? })
            }
            _ => {
                let map = node.map(&["name", "max_torque"])?;
                (map.require("name")?, Self::Pose(map.require("max_torque")?.float()?))
            }
        };
        Ok((map.text()?, control))
    }
}

#[derive(Debug)]
enum Actor {
    Car(Car),
    Ragdoll(Ragdoll, Vec<Pose>),
    /// With the velocity that it keeps walking at.
    Character(Box<Character>, Vec3),
}

/// What a scene has built that can be steered.
#[derive(Debug, Default)]
pub struct Actors(BTreeMap<String, Actor>);

fn numbered<T: Copy>(name: &str, ids: &[T]) -> impl Iterator<Item = (String, T)> {
    ids.iter().enumerate().map(move |(index, &id)| (format!("{name}[{index}]"), id))
}

impl Design {
    /// Builds anything but a character. Returns its parts, and the actor if it can be steered.
    fn assemble(&self, world: &mut World, name: &str, ends: Option<(End, End)>) -> Result<(Assembly, Option<Actor>)> {
        Ok(match self {
            Self::Rope(rope) => {
                let rope = ends.into_iter().fold(rope.clone(), |rope, (a, b)| rope.ends(a, b));
                (world.add_rope(name, &rope)?, None)
            }
            Self::Bridge(bridge) => (world.add_bridge(name, &ends.map_or(*bridge, |(a, b)| bridge.ends(a, b)))?, None),
            Self::Car(design, pose) => {
                let car = world.add_car(name, design, *pose)?;
                (car.assembly().clone(), Some(Actor::Car(car)))
            }
            Self::Ragdoll(skeleton, pose, velocity) => {
                let poses = skeleton.bind_poses(*pose);
                let states = poses.iter().map(|&pose| BoneState::new(pose, *velocity, Vec3::ZERO));
                let ragdoll = world.add_ragdoll(name, skeleton, states)?;
                (ragdoll.assembly().clone(), Some(Actor::Ragdoll(ragdoll, poses)))
            }
            Self::Character(..) => unreachable!("a character is no assembly"),
        })
    }
}

impl Actors {
    pub fn build(
        &mut self,
        AssemblySpec { name, design, ends }: &AssemblySpec,
        world: &mut World,
        (bodies, joints): (&mut Names<BodyId>, &mut Names<JointId>),
        place: &Place,
    ) -> Result<()> {
        let end = |word: &String| match word.to_ascii_lowercase().as_str() {
            "free" => Ok(End::Free),
            "pinned" => Ok(End::Pinned),
            _ => bodies.get(word, place).map(End::Attached),
        };
        let ends =
            ends.as_ref().map(|[start, finish]| end(start).and_then(|start| Ok((start, end(finish)?)))).transpose()?;
        if let Design::Character(config, position) = *design {
            bodies.check_free([name.clone()], place)?;
            let character = Character::new(world, config, position)?;
            bodies.insert([(name.clone(), character.body())], place)?;
            self.0.insert(name.clone(), Actor::Character(Box::new(character), Vec3::ZERO));
            return Ok(());
        }
        let assemble = |world: &mut World| {
            let (made, actor) = design.assemble(world, name, ends)?;
            bodies.check_free(numbered(name, &made.bodies).map(|(name, _)| name), place)?;
            joints.check_free(numbered(name, &made.joints).map(|(name, _)| name), place)?;
            Ok((made, actor))
        };
        // How many names it needs is known only once it is built.
        let may_clash = bodies.has_copies_of(name) || joints.has_copies_of(name);
        let (made, actor) = if may_clash { world.all_or_nothing(assemble)? } else { assemble(world)? };
        if let Some(actor) = actor {
            self.0.insert(name.clone(), actor);
        }
        bodies.insert(numbered(name, &made.bodies), place)?;
        joints.insert(numbered(name, &made.joints), place)
    }

    pub fn control(&mut self, name: &str, control: &Control, world: &mut World, place: &Place) -> Result<()> {
        match (self.0.get_mut(name), control) {
            (Some(Actor::Car(car)), &Control::Drive { speed, steering_angle }) => {
                car.drive(world, speed, steering_angle)
            }
            (Some(Actor::Ragdoll(ragdoll, _)), &Control::Pose(0.0)) => ragdoll.relax(world),
            (Some(Actor::Ragdoll(ragdoll, poses)), &Control::Pose(torque)) => ragdoll.follow(world, poses, torque),
            (Some(Actor::Character(character, walking)), &Control::Walk { velocity, jump, crouch }) => {
                world.wait(world.recorded_tick())?;
                if let Some(velocity) = velocity {
                    crate::base::check::local("velocity", velocity)?;
                }
                if crouch.is_some() {
                    world.body_mut(character.body())?;
                }
                jump.map(|speed| character.jump(speed)).transpose()?;
                *walking = velocity.unwrap_or(*walking);
                crouch.map(|crouch| character.set_crouching(world, crouch)).transpose().map(drop)
            }
            _ => Err(place.fault(format!(
                "`{name}` is not a car to drive, a character to walk or a ragdoll to pose, as this needs"
            ))),
        }
    }

    /// Each character waits for the step before, so that a pipelined run gives the same result.
    pub fn step_characters(&mut self, world: &mut World) -> Result<()> {
        for actor in self.0.values_mut() {
            if let Actor::Character(character, walking) = actor
                && world.body_mut(character.body()).is_ok()
            {
                world.wait(world.recorded_tick())?;
                character.step(world, *walking)?;
            }
        }
        Ok(())
    }
}
