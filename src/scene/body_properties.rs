//! The keys that give a body's properties, both in an entry of `bodies` and in a script's `set`.

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use glam::{Mat3, Vec3};

use super::node::{Map, Node};
use crate::base::error::Result;
use crate::base::math::Axes;
use crate::model::{Body, BodyType, with_body_scalars};
use crate::shape::MassOverride;
use crate::world::BodyMut;

/// A key, and the function that reads its value.
type Key = (&'static str, fn(&Node<'_>) -> Result<BodyProperty>);

/// Every key, in the order in which they are applied. A row names how the value is read, the builder that gives it to
/// a new body, and the setter that gives it to an existing one.
const KEYS: [&[Key]; 3] = [MOTION_KEYS, SCALAR_KEYS, OPTION_KEYS];

const MOTION_KEYS: &[Key] = &[
    ("type", body_type),
    ("position", |node| property(node.point()?, Body::at, |body, point| body.set_position(point))),
    ("rotation", |node| property(node.rotation()?, Body::rotation, |body, rotation| body.set_rotation(rotation))),
    ("mass", |node| mass_property(node.float()?, MassOverride::with_mass)),
    ("center_of_mass", |node| mass_property(node.vector()?, MassOverride::with_center)),
    ("inertia", |node| mass_property(inertia(node)?, MassOverride::with_inertia)),
    ("lock", lock),
    ("velocity", |node| property(node.vector()?, Body::velocity, |body, velocity| body.set_velocity(velocity))),
    ("angular_velocity", |node| {
        property(node.spin()?, Body::angular_velocity, |body, spin| body.set_angular_velocity(spin))
    }),
];

/// Makes a row for each plain number among a body's properties. The key is the name of the builder.
macro_rules! scalar_keys {
    ($($name:ident($argument:ident), $setter:ident;)*) => {
        &[$((stringify!($name), |node| property(node.float()?, Body::$name, |body, value| body.$setter(value)))),*]
    };
}

const SCALAR_KEYS: &[Key] = with_body_scalars!(scalar_keys);

const OPTION_KEYS: &[Key] = &[
    ("gyroscopic", |node| unchecked(node.flag()?, Body::gyroscopic, |body, is_on| body.set_gyroscopic(is_on))),
    ("max_speed", |node| property(node.float()?, Body::max_speed, |body, speed| body.set_max_speed(Some(speed)))),
    ("max_angular_speed", |node| {
        property(node.float()?, Body::max_angular_speed, |body, speed| body.set_max_angular_speed(Some(speed)))
    }),
    ("solver_iterations", |node| {
        property(node.integer32()?, Body::solver_iterations, |body, count| body.set_solver_iterations(count))
    }),
    ("force", |node| property(node.vector()?, Body::constant_force, |body, force| body.set_constant_force(force))),
    ("torque", |node| property(node.spin()?, Body::constant_torque, |body, torque| body.set_constant_torque(torque))),
    ("user_data", |node| unchecked(node.integer()?, Body::user_data, |body, data| body.set_user_data(data))),
    ("bullet", |node| unchecked(node.flag()?, Body::bullet, |body, is_on| body.set_bullet(is_on))),
    ("fast_spin", |node| unchecked(node.flag()?, Body::fast_spin, |body, is_on| body.set_fast_spin(is_on))),
    ("may_sleep", |node| unchecked(node.flag()?, Body::may_sleep, |body, is_on| body.set_may_sleep(is_on))),
    ("sleep_threshold", |node| {
        property(node.float()?, Body::sleep_threshold, |body, speed| body.set_sleep_threshold(Some(speed)))
    }),
    ("enabled", |node| unchecked(node.flag()?, Body::enabled, |body, is_on| body.set_enabled(is_on))),
    ("mirrored", |node| {
        let define = |body: Body, is_on| body.mirrored(is_on).always_mirrored(is_on);
        unchecked(node.flag()?, define, |body, is_on| body.set_mirrored(is_on))
    }),
    ("stream_contacts", |node| {
        unchecked(node.flag()?, Body::stream_contacts, |body, is_on| body.set_stream_contacts(is_on))
    }),
    ("lifetime", |node| property(node.float()?, Body::lifetime, |body, seconds| body.set_lifetime(Some(seconds)))),
    ("asleep", |node| {
        unchecked(node.flag()?, Body::asleep, |body, is_on| if is_on { body.sleep() } else { body.wake() })
    }),
];

/// What a closure needs in order to be kept in a `Scene`, which any thread may share.
trait Shareable: Send + Sync + RefUnwindSafe + 'static {}

impl<T: Send + Sync + RefUnwindSafe + 'static> Shareable for T {}

type Define = dyn Fn(Body) -> Body + Send + Sync + RefUnwindSafe;
type Set = dyn Fn(&mut BodyMut<'_>) -> Result<()> + Send + Sync + RefUnwindSafe;

/// The value of one key, bound to the builder and the setter that take it.
#[derive(Clone)]
pub struct BodyProperty {
    define: Arc<Define>,
    set: Arc<Set>,
}

impl BodyProperty {
    pub fn keys() -> Vec<&'static str> {
        KEYS.into_iter().flatten().map(|&(key, _)| key).collect()
    }

    /// Reads the keys that a map has.
    pub fn read_all(map: &Map<'_>) -> Result<Vec<Self>> {
        let mut properties = Vec::new();
        for keys in KEYS {
            properties.extend(map.read_each(keys)?);
        }
        Ok(properties)
    }

    /// A body with these properties. It has `body_type` and `mass` where they say nothing else.
    pub fn define_all(properties: &[Self], body_type: BodyType, mass: MassOverride) -> Body {
        let mut body = Body::new(body_type).mass_override(mass);
        for property in properties {
            body = (property.define)(body);
        }
        body
    }

    /// Gives the value to an existing body.
    pub fn set(&self, body: &mut BodyMut<'_>) -> Result<()> {
        (self.set)(body)
    }
}

impl std::fmt::Debug for BodyProperty {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("BodyProperty").finish_non_exhaustive()
    }
}

/// Binds a value to its builder and its setter. It returns a `Result` to fit a row of `KEYS`, and never fails.
fn property<T: Copy + Shareable>(
    value: T,
    define: impl Fn(Body, T) -> Body + Shareable,
    set: impl Fn(&mut BodyMut<'_>, T) -> Result<()> + Shareable,
) -> Result<BodyProperty> {
    Ok(BodyProperty {
        define: Arc::new(move |body| define(body, value)),
        set: Arc::new(move |body: &mut BodyMut<'_>| set(body, value)),
    })
}

/// A property whose setter accepts every value.
fn unchecked<T: Copy + Shareable>(
    value: T,
    define: fn(Body, T) -> Body,
    set: fn(&mut BodyMut<'_>, T),
) -> Result<BodyProperty> {
    property(value, define, move |body, value| {
        set(body, value);
        Ok(())
    })
}

/// A property that changes one part of a body's `MassOverride`, and keeps the other parts.
fn mass_property<T: Copy + Shareable>(value: T, change: fn(MassOverride, T) -> MassOverride) -> Result<BodyProperty> {
    let define = move |body: Body, value| {
        let mass = change(body.mass, value);
        body.mass_override(mass)
    };
    property(value, define, move |body, value| body.set_mass_override(change(body.get().mass_override(), value)))
}

fn body_type(node: &Node<'_>) -> Result<BodyProperty> {
    let types = [("dynamic", BodyType::Dynamic), ("kinematic", BodyType::Kinematic), ("static", BodyType::Static)];
    let define = |body: Body, body_type| Body { body_type, ..body };
    property(node.word(&types)?, define, |body, body_type| body.set_body_type(body_type))
}

/// Reads a tensor as its three moments, which are one number in a planar scene, or else as its three rows.
fn inertia(node: &Node<'_>) -> Result<Mat3> {
    let moments = if node.location.is_planar { node.float().map(Vec3::splat) } else { node.vector() };
    if let Ok(moments) = moments {
        return Ok(Mat3::from_diagonal(moments));
    }
    let [x, y, z] = node.array(Node::vector)?;
    Ok(Mat3::from_cols(x, y, z))
}

#[derive(Clone, Copy)]
struct LockedAxes {
    translation: Axes,
    rotation: Axes,
}

fn lock(node: &Node<'_>) -> Result<BodyProperty> {
    let along = |translation| LockedAxes { translation, rotation: Axes::NONE };
    let about = |rotation| LockedAxes { translation: Axes::NONE, rotation };
    let words = [
        ("x", along(Axes::X)),
        ("y", along(Axes::Y)),
        ("z", along(Axes::Z)),
        ("rx", about(Axes::X)),
        ("ry", about(Axes::Y)),
        ("rz", about(Axes::Z)),
    ];
    let mut locked = along(Axes::NONE);
    for axis in node.list(|axis| axis.word(&words))? {
        locked.translation = locked.translation | axis.translation;
        locked.rotation = locked.rotation | axis.rotation;
    }
    let define =
        |body: Body, locked: LockedAxes| body.lock_translation(locked.translation).lock_rotation(locked.rotation);
    unchecked(locked, define, |body, locked| {
        body.set_locked_translation(locked.translation);
        body.set_locked_rotation(locked.rotation);
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::config::WorldConfig;
    use crate::persist::replay::Replay;
    use crate::persist::snapshot::Snapshot;
    use crate::scene::Scene;
    use crate::testing;
    use crate::world::{BodyRef, World};

    /// The public calls for one of the model's scalars.
    struct Scalar {
        name: &'static str,
        build: fn(Body, f32) -> Body,
        get: fn(BodyRef<'_>) -> f32,
        set: fn(&mut BodyMut<'_>, f32) -> Result<()>,
    }

    macro_rules! scalars {
        ($($name:ident($argument:ident), $setter:ident;)*) => {
            &[$(Scalar {
                name: stringify!($name),
                build: Body::$name,
                get: |body| body.$name(),
                set: |body, value| body.$setter(value),
            }),*]
        };
    }

    const SCALARS: &[Scalar] = with_body_scalars!(scalars);

    #[test]
    fn every_property_of_a_body_has_a_key() {
        let body = serde_json::to_value(Body::dynamic().always_mirrored(true)).unwrap();
        for (field, default) in body["traits"].as_object().unwrap() {
            let is_listed = SCALARS.iter().any(|scalar| scalar.name == field);
            assert!(is_listed || !default.is_f64(), "add `{field}` to `with_body_scalars!`");
            let key = match field.as_str() {
                "locked_translation" | "locked_rotation" => "lock",
                "is_mirrored" | "is_always_mirrored" => "mirrored",
                "is_bullet" => "bullet",
                "spins_fast" => "fast_spin",
                other => other,
            };
            assert!(BodyProperty::keys().contains(&key), "a scene has no key for `{field}`");
        }
    }

    #[test]
    fn every_key_is_in_the_manual() {
        let manual = include_str!("../../docs/scenes.md");
        let (_, rest) = manual.split_once("## `bodies`").unwrap();
        let section = rest.split("\n## ").next().unwrap();
        let first_cells: String =
            section.lines().filter_map(|line| line.strip_prefix('|')?.split('|').next()).collect();
        for key in BodyProperty::keys() {
            assert!(first_cells.contains(&format!("`{key}`")), "docs/scenes.md has no row for `{key}`");
        }
    }

    /// Checks that a file without any one field of `defaults` is refused, or loads with that same value.
    fn assert_missing_fields_load_as<T: serde::Serialize + serde::de::DeserializeOwned>(defaults: T) {
        let whole = serde_json::to_value(defaults).unwrap();
        for field in whole.as_object().unwrap().keys() {
            let mut older = whole.clone();
            older.as_object_mut().unwrap().remove(field);
            if let Ok(loaded) = serde_json::from_value::<T>(older) {
                assert_eq!(serde_json::to_value(loaded).unwrap(), whole, "the stored default of `{field}`");
            }
        }
    }

    #[test]
    fn a_property_that_an_older_file_lacks_loads_as_in_a_new_body() {
        let mut world = testing::world(WorldConfig::default());
        let id = world.add_body(Body::dynamic()).unwrap();
        assert_missing_fields_load_as(Body::dynamic().properties);
        assert_missing_fields_load_as(world.model.gpu_dynamics(id.index()));
    }

    #[test]
    fn every_scalar_is_checked() {
        let mut world = testing::world(WorldConfig::default());
        let id = world.add_body(Body::dynamic()).unwrap();
        for Scalar { name, build, set, .. } in SCALARS {
            assert!(world.add_body(build(Body::dynamic(), f32::NAN)).is_err(), "{name}");
            assert!(set(&mut world.body_mut(id).unwrap(), f32::NAN).is_err(), "{name}");
        }
    }

    #[test]
    fn every_scalar_reaches_the_gpu_a_snapshot_and_a_replay() {
        for Scalar { name, get, .. } in SCALARS {
            let text = format!(
                "{{version: 1, bodies: [{{name: ball, {name}: 0.25, shapes: [{{sphere: {{radius: 1}}}}]}}], \
                 script: [{{step: 1, set: {{body: ball, {name}: 0.5}}}}]}}"
            );
            let scene = Scene::parse(&text, ".").unwrap();
            let mut world = testing::world(scene.config());
            let mut script = scene.build(&mut world).unwrap();
            let id = script.body("ball").unwrap();
            assert_eq!(get(world.body(id).unwrap()), 0.25, "{name} in `bodies`");

            let dynamics = world.model.gpu_dynamics(id.index());
            world.start_recording().unwrap();
            script.play(&mut world, 1).unwrap();
            assert_eq!(get(world.body(id).unwrap()), 0.5, "{name} in `set`");
            assert_ne!(world.model.gpu_dynamics(id.index()), dynamics, "{name} in `Dynamics`");

            let snapshot = Snapshot::from_bytes(&world.snapshot().unwrap().to_bytes()).unwrap();
            let restored = World::from_snapshot(world.device(), world.queue(), &snapshot).unwrap();
            assert_eq!(get(restored.body(id).unwrap()), 0.5, "{name} in a snapshot");

            testing::step(&mut world);
            let recording = world.stop_recording().unwrap().unwrap();
            let mut replay = Replay::new(world.device(), world.queue(), recording).unwrap();
            replay.step().unwrap();
            assert_eq!(get(replay.world().body(id).unwrap()), 0.5, "{name} in a replay");
        }
    }
}
