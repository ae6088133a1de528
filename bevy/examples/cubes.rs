//! Cubes fall on a floor, and each hit makes a sound.

use bevy::prelude::*;
use bevy_talus::prelude::*;

fn main() {
    App::new().add_plugins((DefaultPlugins, TalusPlugin::default())).add_systems(Startup, setup).run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera3d::default(), Transform::from_xyz(6.0, 6.0, 12.0).looking_at(Vec3::Y * 2.0, Vec3::Y)));
    commands.spawn((PointLight { shadow_maps_enabled: true, ..default() }, Transform::from_xyz(3.0, 6.0, 4.0)));
    let cube = (Mesh3d(assets.add(Cuboid::from_length(1.0).into())), Collider::cuboid(1.0, 1.0, 1.0));
    let paint = |color: Color| MeshMaterial3d::<StandardMaterial>(assets.add(color.into()));
    let floor = Transform::from_xyz(0.0, -0.5, 0.0).with_scale(Vec3::new(20.0, 1.0, 20.0));
    commands.spawn((RigidBody::Static, cube.clone(), paint(Color::WHITE), floor));

    let knock = assets.add(Pitch::new(180.0, std::time::Duration::from_millis(40)));
    commands.add_observer(move |hit: On<CollisionHit>, mut commands: Commands| {
        let volume = bevy::audio::Volume::Linear((hit.speed / 30.0).min(0.5));
        commands.spawn((AudioPlayer(knock.clone()), PlaybackSettings::DESPAWN.with_volume(volume)));
    });
    for step in (0..20_u8).map(f32::from) {
        let start = Transform::from_xyz(0.6 * step.sin(), 3.0 + 1.5 * step, 0.6 * step.cos());
        let color = paint(Color::hsl(18.0 * step, 0.7, 0.5));
        commands.spawn((RigidBody::Dynamic, cube.clone(), color, start, CollisionEventsEnabled));
    }
}
