//! Collect the coins. One is behind a wall that has to be shot down, and the last raises a shower of confetti.
//!
//! W, A, S and D walk, space jumps, F shoots, P pauses, N takes one step, and G shows the colliders.

use bevy::prelude::*;
use bevy_talus::prelude::*;
use bevy_talus::talus::{Fabric, Matter};

const WALKING_SPEED: f32 = 5.0;
const JUMPING_SPEED: f32 = 5.5;
const SHOT_SPEED: f32 = 25.0;
const COINS: [Vec3; 4] =
    [Vec3::new(0.0, 0.8, 2.0), Vec3::new(-6.0, 2.4, -2.0), Vec3::new(6.0, 0.8, -1.0), Vec3::new(0.0, 0.8, -7.0)];

#[derive(Component)]
struct Coin;

/// What shots and confetti look like.
#[derive(Resource)]
struct Looks {
    shot: (Mesh3d, MeshMaterial3d<StandardMaterial>),
    confetti: (Mesh3d, MeshMaterial3d<StandardMaterial>),
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, TalusPlugin::default(), PhysicsDebugPlugin))
        .add_systems(Startup, (build_level, hang_flag, add_player))
        .add_systems(Update, ((walk, shoot, follow_player).chain(), spin_coins, show_score, debug_keys))
        .run();
}

fn look(assets: &AssetServer, mesh: impl Into<Mesh>, color: Color) -> (Mesh3d, MeshMaterial3d<StandardMaterial>) {
    (Mesh3d(assets.add(mesh.into())), MeshMaterial3d(assets.add(color.into())))
}

/// A box that can be seen and touched.
fn block(assets: &AssetServer, size: [f32; 3], position: [f32; 3], color: Color) -> impl Bundle {
    let [x, y, z] = size;
    (Collider::cuboid(x, y, z), look(assets, Cuboid::new(x, y, z), color), Transform::from_translation(position.into()))
}

fn build_level(mut commands: Commands, assets: Res<AssetServer>, mut gizmos: ResMut<GizmoConfigStore>) {
    gizmos.config_mut::<PhysicsGizmos>().0.enabled = false;
    let (stone, wood) = (Color::srgb(0.6, 0.6, 0.65), Color::srgb(0.7, 0.5, 0.3));
    let sun = Transform::from_xyz(-1.0, 2.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() }, sun));
    let ground = commands
        .spawn((RigidBody::Static, block(&assets, [24.0, 1.0, 24.0], [0.0, -0.5, 0.0], Color::srgb(0.35, 0.55, 0.3))))
        .id();

    // Stairs lead to one coin.
    for step in (1..=6_u8).map(f32::from) {
        commands.spawn(block(&assets, [2.0, 0.25 * step, 0.8], [-6.0, 0.125 * step, 2.8 - 0.8 * step], stone));
    }
    // A motor sweeps a beam round another.
    let beam = commands.spawn((RigidBody::Dynamic, block(&assets, [5.0, 0.3, 0.3], [6.0, 0.3, 0.0], wood))).id();
    let hinge = Joint::revolute(ground, beam, Vec3::Y).with_anchors(Vec3::new(6.0, 0.8, 0.0), Vec3::ZERO);
    commands.spawn(hinge.with_motor(1.0, 1e5));
    // The last is in a pen, whose front can break.
    for (size, position) in [
        ([0.4, 2.5, 4.0], [-2.2, 1.25, -7.0]),
        ([0.4, 2.5, 4.0], [2.2, 1.25, -7.0]),
        ([4.0, 2.5, 0.4], [0.0, 1.25, -8.8]),
    ] {
        commands.spawn(block(&assets, size, position, stone));
    }
    let wall = block(&assets, [4.0, 2.5, 0.25], [0.0, 1.25, -5.2], Color::srgb(0.75, 0.35, 0.25));
    commands.spawn((RigidBody::Static, Breakable::new(60, 4e4), wall));
    for level in (0..4_u8).map(f32::from) {
        commands.spawn((
            RigidBody::Dynamic,
            Mass(20.0),
            block(&assets, [0.8; 3], [-2.5, 0.4 + 0.8 * level, -1.0], wood),
        ));
    }

    let gold = look(&assets, Torus::new(0.2, 0.35), Color::srgb(1.0, 0.8, 0.1));
    for position in COINS {
        let place = Transform::from_translation(position).with_rotation(Quat::from_rotation_x(1.57));
        commands.spawn((Coin, Collider::sphere(0.4), Sensor, gold.clone(), place)).observe(collect);
    }
    commands.insert_resource(Looks {
        shot: look(&assets, Sphere::new(0.3), Color::srgb(0.15, 0.15, 0.2)),
        confetti: look(&assets, Cuboid::from_length(0.15), Color::srgb(1.0, 0.3, 0.6)),
    });
}

fn hang_flag(mut commands: Commands, assets: Res<AssetServer>, mut physics: ResMut<TalusWorld>) -> Result {
    commands.spawn(block(&assets, [0.1, 4.5, 0.1], [3.0, 2.25, -6.0], Color::WHITE));
    let sheet = Fabric::sheet([3.15, 4.4, -6.0], [Vec3::NEG_Y * 1.2, Vec3::X * 2.0], [9, 14], 0.5);
    let flag = Matter::fabric(0.04, (0..9).fold(sheet, Fabric::pin)).wind([7.0, 0.0, 2.0]);
    let cloth = StandardMaterial { double_sided: true, cull_mode: None, ..Color::srgb(0.2, 0.4, 0.9).into() };
    commands.spawn((ParticleMesh::new(physics.add_particles(flag)?), MeshMaterial3d(assets.add(cloth))));
    Ok(())
}

fn add_player(mut commands: Commands, assets: Res<AssetServer>) {
    let body =
        (look(&assets, Capsule3d::new(0.3, 1.2), Color::srgb(0.9, 0.9, 1.0)), Transform::from_xyz(0.0, 0.9, 0.0));
    commands.spawn((Character::default(), Transform::from_xyz(0.0, 0.0, 5.0), Visibility::default(), children![body]));
    commands.spawn(Camera3d::default());
}

fn walk(player: Single<(&mut Character, &mut Transform)>, keys: Res<ButtonInput<KeyCode>>) {
    let (mut character, mut transform) = player.into_inner();
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let direction = Vec3::new(axis(KeyCode::KeyA, KeyCode::KeyD), 0.0, axis(KeyCode::KeyW, KeyCode::KeyS));
    character.walk = direction.normalize_or_zero() * WALKING_SPEED;
    if direction != Vec3::ZERO {
        transform.look_to(direction, Vec3::Y);
    }
    if keys.just_pressed(KeyCode::Space) {
        character.jump(JUMPING_SPEED);
    }
    if transform.translation.y < -10.0 {
        transform.translation = Vec3::new(0.0, 1.0, 5.0);
    }
}

fn shoot(
    mut commands: Commands,
    player: Single<&Transform, With<Character>>,
    keys: Res<ButtonInput<KeyCode>>,
    looks: Res<Looks>,
) {
    if keys.just_pressed(KeyCode::KeyF) {
        commands.spawn((
            (RigidBody::Dynamic, Collider::sphere(0.3), Mass(400.0), Bullet, Lifetime(8.0)),
            Transform::from_translation(player.transform_point(Vec3::new(0.0, 1.4, -0.8))),
            LinearVelocity(player.forward() * SHOT_SPEED + Vec3::Y),
            looks.shot.clone(),
        ));
    }
}

/// Hangs the camera behind the player, and in front of anything that would hide them.
fn follow_player(
    mut camera: Single<&mut Transform, (With<Camera>, Without<Character>)>,
    player: Single<(Entity, &Transform), With<Character>>,
    query: SpatialQuery,
) {
    let (player, transform) = *player;
    let head = transform.translation + Vec3::Y * 1.6;
    let back = Ray3d::new(head, Dir3::from_xyz(0.0, 1.0, 1.8).unwrap_or(Dir3::Y));
    let hit = query.cast_ray(back, 10.0, &SpatialQueryFilter::default().with_excluded_entities([player]));
    **camera = Transform::from_translation(back.get_point(hit.map_or(10.0, |hit| hit.distance - 0.2)))
        .looking_at(head, Vec3::Y);
}

fn collect(
    touch: On<CollisionStart>,
    mut commands: Commands,
    players: Query<&Transform, With<Character>>,
    coins: Query<(), With<Coin>>,
    looks: Res<Looks>,
) {
    let Ok(player) = players.get(touch.body2) else { return };
    commands.entity(touch.entity).despawn();
    if coins.count() == 1 {
        let place =
            |index: u16| Vec3::new(f32::from(index % 20), f32::from(index / 400), f32::from(index / 20 % 20)) * 0.3;
        let above = Transform::from_translation(player.translation + Vec3::new(-3.0, 6.0, -3.0));
        let confetti = (Crowd::new((0..2000).map(place)), Collider::cuboid(0.15, 0.15, 0.15), Restitution(0.5));
        commands.spawn((confetti, Lifetime(10.0), looks.confetti.clone(), above));
    }
}

fn spin_coins(mut coins: Query<&mut Transform, With<Coin>>, time: Res<Time>) {
    for mut coin in &mut coins {
        coin.rotate_y(2.0 * time.delta_secs());
    }
}

fn show_score(window: Single<&mut Window>, coins: Query<(), With<Coin>>) {
    let title = format!("{} of {} coins", COINS.len() - coins.count(), COINS.len());
    window.into_inner().map_unchanged(|window| &mut window.title).set_if_neq(title);
}

fn debug_keys(keys: Res<ButtonInput<KeyCode>>, mut clock: ResMut<PhysicsClock>, mut gizmos: ResMut<GizmoConfigStore>) {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::KeyP if clock.is_paused() => clock.resume(),
            KeyCode::KeyP => clock.pause(),
            KeyCode::KeyN => clock.step(),
            KeyCode::KeyG => gizmos.config_mut::<PhysicsGizmos>().0.enabled ^= true,
            _ => {}
        }
    }
}
