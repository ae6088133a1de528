//! Drawing colliders, joints and contacts with gizmos.

use bevy::color::palettes::css;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use talus_physics::{BodyRef, BodyType, GeometryId, GeometryKind, GeometryRef, ShapeRef};

use crate::talus_world::entity_of;
use crate::{Joint, PhysicsSystems, TalusWorld};

/// Two triangles lie in one flat face if the cosine between their normals is at least this.
const FLAT_COSINE: f32 = 0.9999;
/// The length that a contact's normal is drawn with, in m.
const NORMAL_LENGTH: f32 = 0.3;

/// Draws what the host knows of the world with gizmos, which leaves out [`GpuOnly`](crate::GpuOnly) bodies and crowds.
/// [`PhysicsGizmos`] chooses what is drawn.
#[derive(Clone, Copy, Debug, Default)]
pub struct PhysicsDebugPlugin;

/// The gizmo group of the [`PhysicsDebugPlugin`]. Change it through Bevy's `GizmoConfigStore`.
#[derive(GizmoConfigGroup, Reflect, Clone, Debug)]
#[non_exhaustive]
pub struct PhysicsGizmos {
    /// Whether the edges of colliders are drawn: orange if awake, blue if asleep, grey if static and magenta for
    /// sensors.
    pub colliders: bool,
    /// Whether each [`Joint`] is drawn, in cyan, from its bodies to its anchors.
    pub joints: bool,
    /// Whether the points at which awake bodies touch are drawn, in red. They are found anew on the host, which is
    /// slow, so this is off by default.
    pub contacts: bool,
}

impl Default for PhysicsGizmos {
    fn default() -> Self {
        Self { colliders: true, joints: true, contacts: false }
    }
}

impl Plugin for PhysicsDebugPlugin {
    fn build(&self, app: &mut App) {
        let systems = (draw_colliders, draw_joints, draw_contacts).run_if(resource_exists::<TalusWorld>);
        app.init_gizmo_group::<PhysicsGizmos>().add_systems(PostUpdate, systems.after(PhysicsSystems::Draw));
    }
}

/// Where a body is drawn, if it is mirrored and enabled.
fn drawn_pose(physics: &TalusWorld, body: BodyRef<'_>) -> Option<Isometry3d> {
    if !body.is_mirrored() || !body.is_enabled() {
        return None;
    }
    let character = physics.links.characters.get(&entity_of(body.user_data()));
    let pose = character.map(|link| link.character.drawn_pose(physics)).or_else(|| body.interpolated_pose().ok())?;
    Some(Isometry3d::new(pose.position.as_vec3(), pose.rotation))
}

/// The edges of a geometry that do not lie within a flat face.
fn edges_of(geometry: GeometryRef<'_>) -> Vec<[Vec3; 2]> {
    let mesh = geometry.surface();
    let mut edges = HashMap::<_, ([Vec3; 2], Vec3)>::new();
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        for ends in [[a, b], [b, c], [c, a]] {
            let mut key = ends.map(|end| (end + 0.0).to_array().map(f32::to_bits));
            key.sort_unstable();
            if edges.insert(key, (ends, normal)).is_some_and(|(_, other)| other.dot(normal) >= FLAT_COSINE) {
                edges.remove(&key);
            }
        }
    }
    edges.into_values().map(|(ends, _)| ends).collect()
}

fn color_of(shape: ShapeRef<'_>, body: BodyRef<'_>) -> Srgba {
    if shape.is_sensor() {
        css::MAGENTA
    } else if body.body_type() == BodyType::Static {
        css::GRAY
    } else if body.is_asleep() == Ok(true) {
        css::DODGER_BLUE
    } else {
        css::ORANGE
    }
}

fn draw_colliders(
    mut gizmos: Gizmos<PhysicsGizmos>,
    physics: Res<TalusWorld>,
    mut cache: Local<HashMap<GeometryId, Vec<[Vec3; 2]>>>,
) {
    if !gizmos.config.enabled || !gizmos.config_ext.colliders {
        return;
    }
    let mut drawn = HashSet::new();
    for shape in physics.shapes() {
        let (Ok(body), Ok(geometry)) = (physics.body(shape.body()), physics.geometry(shape.geometry())) else {
            continue;
        };
        // A breakable body is drawn as its pieces.
        let Some(pose) = drawn_pose(&physics, body).filter(|_| body.pieces().len() == 0) else { continue };
        let pose = pose * Isometry3d::new(shape.position(), shape.rotation());
        let color = color_of(shape, body);
        if let (GeometryKind::Sphere, Some(radius)) = (geometry.kind(), geometry.radius()) {
            gizmos.sphere(pose, radius, color);
            continue;
        }
        drawn.insert(geometry.id());
        for ends in cache.entry(geometry.id()).or_insert_with(|| edges_of(geometry)) {
            let [start, end] = ends.map(|end| pose * (end * shape.scale()));
            gizmos.line(start, end, color);
        }
    }
    cache.retain(|id, _| drawn.contains(id));
}

fn draw_joints(mut gizmos: Gizmos<PhysicsGizmos>, physics: Res<TalusWorld>, joints: Query<&Joint>) {
    if !gizmos.config.enabled || !gizmos.config_ext.joints {
        return;
    }
    for joint in &joints {
        let pose_of = |entity| drawn_pose(&physics, physics.body_of(entity)?);
        if let (Some(first), Some(second)) = (pose_of(joint.body1), pose_of(joint.body2)) {
            let points = [first, first * joint.frame1, second * joint.frame2, second];
            gizmos.linestrip(points.map(|pose| pose.translation.into()), css::AQUA);
        }
    }
}

fn draw_contacts(mut gizmos: Gizmos<PhysicsGizmos>, physics: Res<TalusWorld>) {
    if !gizmos.config.enabled || !gizmos.config_ext.contacts {
        return;
    }
    let is_awake = |body: &BodyRef<'_>| {
        body.is_mirrored() && body.body_type() == BodyType::Dynamic && body.is_asleep() == Ok(false)
    };
    for body in physics.bodies().filter(is_awake) {
        for touch in physics.touching(body.id()).into_iter().flatten() {
            gizmos.ray(touch.point.as_vec3(), NORMAL_LENGTH * touch.normal, css::RED);
        }
    }
}
