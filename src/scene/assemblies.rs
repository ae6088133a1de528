//! The keys of ropes, bridges, cars, ragdolls and characters, and the entries that steer them.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};

use super::names::Names;
use super::node::{Location, Map, Node};
use crate::assembly::{
    Assembly, Bone, BoneState, Bridge, Car, CarControls, CarDesign, DrivenWheels, End, Ragdoll, Rope, Skeleton,
};
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::{BodyId, JointId};
use crate::base::math::Pose;
use crate::character::{Character, CharacterConfig};
use crate::world::World;

/// The keys of the entries that `Control` reads.
pub const CONTROLS: [&str; 4] = ["drive", "controls", "walk", "pose"];
/// The height of a humanoid ragdoll in metres, unless the scene gives one.
const DEFAULT_RAGDOLL_HEIGHT: f32 = 1.8;
const KINDS: [&str; 5] = ["rope", "bridge", "car", "ragdoll", "character"];

#[derive(Clone, Debug)]
enum Design {
    Rope(Rope),
    Bridge(Bridge),
    Car(CarDesign, Pose),
    /// A skeleton, with the pose and the velocity that it starts with.
    Ragdoll(Skeleton, Pose, Vec3),
    Character(CharacterConfig, DVec3),
}

/// An entry of `assemblies`, as it was read.
#[derive(Clone, Debug)]
pub struct AssemblySpec {
    /// Only a character has to have a name.
    pub name: Option<String>,
    design: Design,
    /// What holds each end of a rope or a bridge: `pinned`, `free`, or the name of a body.
    ends: Option<[String; 2]>,
}

/// The key of a number, and the builder that takes it.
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
    for &(key, set) in numbers {
        value = map.apply(key, value, Node::float, set)?;
    }
    Ok((value, map))
}

/// Makes a `Setter` for each of some fields of a struct. The keys are the names of the fields.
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
const CAR: &[Setter<CarDesign>] = fields!(CarDesign: mass, wheelbase, track, wheel_radius, wheel_width, wheel_mass,
    friction, suspension_hertz, suspension_damping_ratio, suspension_travel, torque, max_steering_angle, tire_stiffness,
    top_speed, brake_torque, handbrake_torque, coasting_torque);
const DRIVEN_WHEELS: [(&str, DrivenWheels); 3] =
    [("front", DrivenWheels::Front), ("rear", DrivenWheels::Rear), ("all", DrivenWheels::All)];
const CAR_CONTROLS: &[Setter<CarControls>] = fields!(CarControls: throttle, brake, handbrake, steering_angle);
const CHARACTER: &[Setter<CharacterConfig>] = fields!(CharacterConfig: radius, height, crouching_height, step_height,
    max_slope, snap_distance, max_shoved_mass, turn_speed);

fn pose(map: &Map<'_>) -> Result<Pose> {
    Ok(Pose::new(
        map.require("position")?.point()?,
        map.read("rotation", Node::rotation)?.unwrap_or_default().normalize(),
    ))
}

fn bone(node: &Node<'_>) -> Result<Bone> {
    let map = node.map(&["name", "parent", "head", "tail", "radius", "ball", "hinge"])?;
    let head = map.require("head")?.vector()?;
    let tail = map.require("tail")?.vector()?;
    let parent = map.read("parent", Node::integer32)?.map(|index| index as usize);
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
            let (rope, map) = configured(node, &["points", "ends"], ROPE, start)?;
            (Design::Rope(rope), map)
        }
        "bridge" => {
            let start = |map: &Map<'_>| {
                Ok(Bridge::new(
                    map.require("from")?.point()?,
                    map.require("to")?.point()?,
                    map.require("planks")?.integer32()?,
                ))
            };
            let (bridge, map) = configured(node, &["from", "to", "planks", "ends"], BRIDGE, start)?;
            (Design::Bridge(bridge), map)
        }
        "car" => {
            let keys = ["position", "rotation", "size", "tire", "driven_wheels", "anti_roll", "reports_wheels"];
            let (mut car, map) = configured(node, &keys, CAR, |_| Ok(CarDesign::default()))?;
            car.size = map.read("size", Node::vector)?.unwrap_or(car.size);
            car.tire = map.read("tire", super::shapes::tire)?.flatten().unwrap_or(car.tire);
            car.driven_wheels =
                map.read("driven_wheels", |node| node.word(&DRIVEN_WHEELS))?.unwrap_or(car.driven_wheels);
            car.anti_roll = map.read("anti_roll", |node| node.array(Node::float))?.unwrap_or(car.anti_roll);
            car.reports_wheels = map.read("reports_wheels", Node::flag)?.unwrap_or(car.reports_wheels);
            (Design::Car(car, pose(&map)?), map)
        }
        "ragdoll" => {
            let map = node.map(&["position", "rotation", "velocity", "height", "bones"])?;
            let humanoid = Skeleton::humanoid(map.read("height", Node::float)?.unwrap_or(DEFAULT_RAGDOLL_HEIGHT));
            let skeleton = map.read("bones", |node| node.list(bone))?.map_or(humanoid, Skeleton::new);
            (Design::Ragdoll(skeleton, pose(&map)?, map.read("velocity", Node::vector)?.unwrap_or_default()), map)
        }
        _ => {
            let (mut config, map) =
                configured(node, &["position", "up", "category", "mask", "mass", "strength"], CHARACTER, |_| {
                    Ok(CharacterConfig::default())
                })?;
            config.up = map.read("up", Node::vector)?.unwrap_or(config.up);
            config.category = map.read("category", Node::integer32)?.unwrap_or(config.category);
            config.mask = map.read("mask", Node::integer32)?.unwrap_or(config.mask);
            config.mass = map.read("mass", Node::float)?;
            config.strength = map.read("strength", Node::float)?;
            (Design::Character(config, map.require("position")?.point()?), map)
        }
    })
}

impl AssemblySpec {
    pub fn read(node: &Node<'_>) -> Result<Self> {
        let named = node.map(&[&["name"][..], &KINDS].concat())?;
        let (kind, node) = named.one_of(&KINDS)?;
        let (design, map) = design(kind, &node)?;
        if kind == "character" {
            named.require("name")?;
        }
        Ok(Self {
            name: named.read("name", Node::text)?,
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
    Car(CarControls),
    Walk {
        velocity: Option<Vec3>,
        jump: Option<f32>,
        crouch: Option<bool>,
        heading: Option<f32>,
        vertical_velocity: Option<f32>,
    },
    /// Holds a ragdoll in its bind pose with at most this torque. Zero lets it go limp.
    Pose(f32),
}

impl Control {
    /// Reads the value of a key from `CONTROLS`. Returns the name of the actor too.
    pub fn read(key: &str, node: &Node<'_>) -> Result<(String, Self)> {
        let (name, control) = match key {
            "drive" => {
                let map = node.map(&["name", "speed", "steering_angle"])?;
                let steering_angle = map.read("steering_angle", Node::float)?.unwrap_or(0.0);
                (map.require("name")?, Self::Drive { speed: map.require("speed")?.float()?, steering_angle })
            }
            "controls" => {
                let (controls, map) = configured(node, &["name"], CAR_CONTROLS, |_| Ok(CarControls::default()))?;
                (map.require("name")?, Self::Car(controls))
            }
            "walk" => {
                let map = node.map(&["name", "velocity", "jump", "crouch", "heading", "vertical_velocity"])?;
                let heading = map.read("heading", Node::float)?;
                let vertical_velocity = map.read("vertical_velocity", Node::float)?;
                let velocity = map.read("velocity", Node::vector)?;
                let jump = map.read("jump", Node::float)?;
                (
                    map.require("name")?,
                    Self::Walk { velocity, jump, heading, vertical_velocity, crouch: map.read("crouch", Node::flag)? },
                )
            }
            _ => {
                let map = node.map(&["name", "max_torque"])?;
                (map.require("name")?, Self::Pose(map.require("max_torque")?.float()?))
            }
        };
        Ok((name.text()?, control))
    }
}

#[derive(Debug)]
enum Actor {
    Car(Car),
    /// A ragdoll, and the bind pose of each of its bones.
    Ragdoll(Ragdoll, Vec<Pose>),
    /// A character, and the velocity that it keeps walking at.
    Character(Box<Character>, Vec3),
}

/// What a scene has built that can be steered.
#[derive(Debug, Default)]
pub struct Actors(BTreeMap<String, Actor>);

/// Pairs the ids with the names `name[0]`, `name[1]` and so on.
fn numbered<T: Copy>(name: &str, ids: &[T]) -> impl Iterator<Item = (String, T)> {
    ids.iter().enumerate().map(move |(index, &id)| (format!("{name}[{index}]"), id))
}

impl Design {
    /// Builds anything but a character. Returns its parts, and the actor if it can be steered.
    fn assemble(
        &self,
        world: &mut World,
        name: Option<&str>,
        ends: Option<(End, End)>,
    ) -> Result<(Assembly, Option<Actor>)> {
        Ok(match self {
            Self::Rope(rope) => {
                let mut rope = rope.clone();
                if let Some((a, b)) = ends {
                    rope = rope.ends(a, b);
                }
                (world.assemble_rope(name, &rope)?, None)
            }
            Self::Bridge(bridge) => {
                let mut bridge = *bridge;
                if let Some((a, b)) = ends {
                    bridge = bridge.ends(a, b);
                }
                (world.assemble_bridge(name, &bridge)?, None)
            }
            Self::Car(design, pose) => {
                let car = world.assemble_car(name, design, *pose)?;
                (car.assembly().clone(), Some(Actor::Car(car)))
            }
            Self::Ragdoll(skeleton, pose, velocity) => {
                let poses = skeleton.bind_poses(*pose);
                let states = poses.iter().map(|&pose| BoneState::new(pose, *velocity, Vec3::ZERO));
                let ragdoll = world.assemble_ragdoll(name, skeleton, states)?;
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
        bodies: &mut Names<BodyId>,
        joints: &mut Names<JointId>,
        location: &Location,
    ) -> Result<()> {
        let end = |word: &String| match word.to_ascii_lowercase().as_str() {
            "free" => Ok(End::Free),
            "pinned" => Ok(End::Pinned),
            _ => bodies.get(word, location).map(End::Attached),
        };
        let ends = match ends {
            Some([start, finish]) => Some((end(start)?, end(finish)?)),
            None => None,
        };
        let Some(name) = name else {
            return design.assemble(world, None, ends).map(drop);
        };
        if let Design::Character(config, position) = *design {
            bodies.check_free([name.clone()], location)?;
            let character = Character::new(world, config, position)?;
            bodies.insert([(name.clone(), character.body())], location)?;
            self.0.insert(name.clone(), Actor::Character(Box::new(character), Vec3::ZERO));
            return Ok(());
        }
        let assemble = |world: &mut World| {
            let (made, actor) = design.assemble(world, Some(name), ends)?;
            bodies.check_free(numbered(name, &made.bodies).map(|(name, _)| name), location)?;
            joints.check_free(numbered(name, &made.joints).map(|(name, _)| name), location)?;
            Ok((made, actor))
        };
        // An assembly's names are known only once it is built. So if one might be taken, the building has to be
        // undoable, which costs a checkpoint.
        let may_clash = bodies.has_copies_of(name) || joints.has_copies_of(name);
        let (made, actor) = if may_clash { world.all_or_nothing(assemble)? } else { assemble(world)? };
        if let Some(actor) = actor {
            self.0.insert(name.clone(), actor);
        }
        bodies.insert(numbered(name, &made.bodies), location)?;
        joints.insert(numbered(name, &made.joints), location)
    }

    pub fn control(&mut self, name: &str, control: &Control, world: &mut World, location: &Location) -> Result<()> {
        match (self.0.get_mut(name), control) {
            (Some(Actor::Car(car)), &Control::Drive { speed, steering_angle }) => {
                car.drive(world, speed, steering_angle)
            }
            (Some(Actor::Car(car)), &Control::Car(controls)) => car.control(world, controls),
            (Some(Actor::Ragdoll(ragdoll, _)), &Control::Pose(0.0)) => ragdoll.relax(world),
            (Some(Actor::Ragdoll(ragdoll, poses)), &Control::Pose(torque)) => ragdoll.follow(world, poses, torque),
            (
                Some(Actor::Character(character, walking)),
                &Control::Walk { velocity, jump, crouch, heading, vertical_velocity },
            ) => {
                if !character.has_mass() || crouch.is_some() {
                    world.wait(world.recorded_tick())?;
                }
                // The changes are made on a copy, so that a refused entry changes nothing.
                let mut changed = character.clone();
                velocity.map(|velocity| check::local("velocity", velocity)).transpose()?;
                jump.map(|speed| changed.jump(speed)).transpose()?;
                vertical_velocity.map(|speed| changed.set_vertical_velocity(speed)).transpose()?;
                heading.map(|angle| changed.set_heading(angle)).transpose()?;
                crouch.map(|crouch| changed.set_crouching(world, crouch)).transpose()?;
                *character = changed;
                *walking = velocity.unwrap_or(*walking);
                Ok(())
            }
            _ => Err(location.error(format!(
                "`{name}` is not a car to drive, a character to walk or a ragdoll to pose, as this needs"
            ))),
        }
    }

    /// Moves the characters. One without a mass waits for the step before, so that a pipelined run gives the same
    /// result.
    pub fn step_characters(&mut self, world: &mut World) -> Result<()> {
        for actor in self.0.values_mut() {
            if let Actor::Character(character, walking) = actor
                && world.body_mut(character.body()).is_ok()
            {
                if !character.has_mass() {
                    world.wait(world.recorded_tick())?;
                }
                character.step(world, *walking)?;
            }
        }
        Ok(())
    }
}
