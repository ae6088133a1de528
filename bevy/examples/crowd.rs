//! A hundred thousand bodies collapse into a heap. They are three entities, and nothing of them is read back.
//!
//!     cargo run --release --example crowd [BODIES]

use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;
use bevy_talus::prelude::*;
use bevy_talus::talus::Capacity;

const LAYERS: u32 = 25;
/// The distance between neighbours as they start, in m.
const SPACING: f32 = 1.25;

#[derive(Resource)]
struct Bodies(u32);

fn main() -> Result {
    let bodies = std::env::args().nth(1).map_or(Ok(100_000), |count| count.parse())?;
    App::new()
        .add_plugins((DefaultPlugins, TalusPlugin::default()))
        .insert_resource(Bodies(bodies))
        .add_systems(Startup, setup)
        .add_systems(Update, orbit)
        .run();
    Ok(())
}

fn setup(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut physics: ResMut<TalusWorld>,
    bodies: Res<Bodies>,
) -> Result {
    // With room for its contacts made now, the heap lands without a pause.
    physics.reserve(Capacity::for_heap(bodies.0))?;
    let side = (bodies.0.div_ceil(LAYERS) as f32).sqrt().ceil().max(1.0) as u32;
    let width = SPACING * side.max(LAYERS) as f32;
    let paint = |color: Color| MeshMaterial3d::<StandardMaterial>(assets.add(color.into()));

    commands.spawn((Camera3d::default(), Transform::from_translation(Vec3::new(0.9, 0.7, 1.1) * width)));
    commands.spawn((
        DirectionalLight { illuminance: 5000.0, shadow_maps_enabled: true, ..default() },
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 3.0 * width, ..default() }.build(),
        Transform::from_xyz(-1.0, 2.0, 1.5).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn((
        Collider::cuboid(1.0, 1.0, 1.0),
        Mesh3d(assets.add(Cuboid::from_length(1.0).into())),
        paint(Color::srgb(0.6, 0.62, 0.6)),
        Transform::from_xyz(0.0, -0.5, 0.0).with_scale(Vec3::new(20.0 * width, 1.0, 20.0 * width)),
    ));

    let pose = |index: u32| {
        let [x, z] = [index % side, index / side % side].map(|row| row as f32 - 0.5 * side as f32);
        let y = (index / (side * side)) as f32;
        // Each layer is shifted against the one below, so that the block does not land as a stack.
        let position = SPACING * Vec3::new(x + 0.4 * y.sin(), y + 0.5, z + 0.4 * y.cos());
        Isometry3d::new(position, Quat::from_rotation_y(0.3 * (index as f32).sin()))
    };
    let kinds: [(Collider, Mesh, f32); 3] = [
        (Collider::cuboid(0.9, 0.9, 0.9), Cuboid::from_length(0.9).into(), 25.0),
        (Collider::sphere(0.5), Sphere::new(0.5).mesh().ico(1)?, 205.0),
        (Collider::cuboid(1.0, 0.5, 0.7), Cuboid::new(1.0, 0.5, 0.7).into(), 50.0),
    ];
    for (first, (collider, mesh, hue)) in (0..).zip(kinds) {
        let members = Crowd::new((first..bodies.0).step_by(3).map(pose));
        commands.spawn((members, collider, Mesh3d(assets.add(mesh)), paint(Color::hsl(hue, 0.7, 0.55))));
    }
    Ok(())
}

fn orbit(mut camera: Single<&mut Transform, With<Camera>>, time: Res<Time>) {
    camera.translate_around(Vec3::ZERO, Quat::from_rotation_y(0.05 * time.delta_secs()));
    camera.look_at(Vec3::Y * 5.0, Vec3::Y);
}
