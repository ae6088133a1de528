//! What Bevy draws. The camera looks straight down, and the sun slants so that a shadow falls 1 m along x for each
//! metre of height.

use std::sync::{Arc, Mutex};

use bevy::camera::{RenderTarget, ScalingMode};
use bevy::core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass, NormalPrepass, ViewPrepassTextures};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::render::render_resource::TextureFormat;
use bevy::render::renderer::{RenderDevice, RenderQueue, render_system};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{Render, RenderApp, RenderPlugin, RenderSystems};
use bevy::window::ExitCondition;
use bevy_talus::talus::{Fabric, Geometry, Matter, Particle};

use crate::support::*;

const PIXELS: u32 = 200;
/// The width of what the camera sees, in m.
const WIDTH: f32 = 20.0;

#[derive(Debug, PartialEq)]
enum Seen {
    Red,
    Floor,
    Shadow,
    Other,
}

struct Stage {
    app: App,
    target: Handle<Image>,
    camera: Entity,
    red: MeshMaterial3d<StandardMaterial>,
    cube: Mesh3d,
}

struct Picture(Image);

impl Picture {
    fn pixel(&self, x: f32, z: f32) -> LinearRgba {
        let [column, row] = [x, z].map(|coordinate| ((coordinate / WIDTH + 0.5) * PIXELS as f32) as u32);
        self.0.get_color_at(column, row).unwrap().to_linear()
    }

    fn at(&self, x: f32, z: f32) -> Seen {
        let LinearRgba { red, green, blue, .. } = self.pixel(x, z);
        if red > 0.1 && red > 5.0 * green {
            Seen::Red
        } else if (red - green).abs() > 0.02 || (red - blue).abs() > 0.02 {
            Seen::Other
        } else if red > 0.2 {
            Seen::Floor
        } else {
            Seen::Shadow
        }
    }

    /// Checks that something red of about 1 m is at a point, with its shadow, and only there.
    #[track_caller]
    fn assert_has_cube(&self, x: f32, z: f32) {
        let seen = [0.0, 1.0, 2.0, -1.0].map(|offset| self.at(x + offset, z));
        assert_eq!(seen, [Seen::Red, Seen::Shadow, Seen::Floor, Seen::Floor], "at {x}, {z}");
    }

    #[track_caller]
    fn assert_is_bare(&self, x: f32, z: f32) {
        assert_eq!([self.at(x, z), self.at(x + 1.0, z)], [Seen::Floor, Seen::Floor], "at {x}, {z}");
    }
}

impl Stage {
    fn new() -> Self {
        Self::with(|_| {})
    }

    fn with(extend: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        let windows = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
        let plugins =
            DefaultPlugins.set(windows).set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
        let plugins = plugins.disable::<bevy::winit::WinitPlugin>().disable::<bevy::audio::AudioPlugin>();
        app.add_plugins((plugins.disable::<bevy::log::LogPlugin>(), TalusPlugin::default(), PhysicsDebugPlugin));
        app.insert_resource(bevy::light::DirectionalLightShadowMap { size: 512 });
        extend(&mut app);
        let mut app = start(app);
        app.world_mut().resource_mut::<GizmoConfigStore>().config_mut::<PhysicsGizmos>().0.enabled = false;

        let world = app.world_mut();
        let target = world.add_asset(Image::new_target_texture(PIXELS, PIXELS, TextureFormat::Rgba8UnormSrgb, None));
        let matte = |color| StandardMaterial {
            reflectance: 0.0,
            double_sided: true,
            cull_mode: None,
            ..StandardMaterial::from_color(color)
        };
        let [red, white] =
            [Color::srgb(1.0, 0.0, 0.0), Color::WHITE].map(|color| MeshMaterial3d(world.add_asset(matte(color))));
        let cube = Mesh3d(world.add_asset(Cuboid::from_length(1.0)));
        let slab = at(0.0, -0.5, 0.0).with_scale(Vec3::new(100.0, 1.0, 100.0));
        world.spawn((Collider::cuboid(1.0, 1.0, 1.0), slab, cube.clone(), white));
        world.spawn((
            DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() },
            bevy::light::CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 14.0, ..default() }.build(),
            at(-1.0, 1.0, 0.0).looking_at(Vec3::ZERO, Vec3::Y),
        ));
        let scaling_mode = ScalingMode::Fixed { width: WIDTH, height: WIDTH };
        let camera = world.spawn((
            Camera3d::default(),
            RenderTarget::from(target.clone()),
            Projection::Orthographic(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() }),
            at(0.0, 10.0, 0.0).looking_at(Vec3::ZERO, Vec3::NEG_Z),
            (Tonemapping::Linear, Msaa::Off),
        ));
        let camera = camera.id();
        Self { app, target, camera, red, cube }
    }

    fn look(&self) -> impl Bundle + use<> {
        (self.cube.clone(), self.red.clone())
    }

    /// Runs some ticks without drawing, which is slow on a software driver, and then takes a picture.
    fn picture_after(&mut self, ticks: u32) -> Picture {
        let set_active = |stage: &mut Self, is_active| {
            stage.app.entity(stage.camera).get_mut::<Camera>().unwrap().is_active = is_active;
        };
        set_active(self, ticks <= 4);
        self.app.run_and_settle(ticks);
        set_active(self, true);
        self.app.world_mut().resource_mut::<PhysicsClock>().pause();
        self.app.frames(5);
        let image = Arc::new(Mutex::new(None));
        let taken = image.clone();
        let mut screenshot = self.app.world_mut().spawn(Screenshot::image(self.target.clone()));
        screenshot.observe(move |on: On<ScreenshotCaptured>| *taken.lock().unwrap() = Some(on.image.clone()));
        for _ in 0..100 {
            self.app.frames(1);
            if let Some(image) = image.lock().unwrap().take() {
                self.app.world_mut().resource_mut::<PhysicsClock>().resume();
                assert_eq!(errors_with("Validation"), [""; 0]);
                return Picture(image);
            }
        }
        panic!("no picture came");
    }
}

/// A cube that starts out of view, and lands at x = 0 after a second, without friction to turn it.
fn thrown(z: f32) -> (Transform, Vec3) {
    (at(-20.0, 5.5, z), Vec3::X * 20.0)
}

#[test]
fn bodies_that_fall_are_drawn_where_they_lie_with_their_shadows() {
    let mut stage = Stage::new();
    let look = stage.look();
    let (start, velocity) = thrown(-6.0);
    let mirrored = stage.app.spawn((cube(), start, LinearVelocity(velocity), look));
    let (start, look) = (thrown(-3.0).0, stage.look());
    let on_gpu = stage.app.spawn((cube(), GpuOnly, start, LinearVelocity(velocity), look));
    // This one's mesh is on a child, 4 m to the side.
    let (start, look) = (thrown(0.0).0, stage.look());
    let parent = stage.app.spawn((cube(), GpuOnly, start, LinearVelocity(velocity), Visibility::default()));
    let child = stage.app.spawn((look, at(-4.0, 0.0, 0.0), ChildOf(parent)));
    let mut members = Crowd::default();
    for z in [3.0, 6.0] {
        members.push(thrown(z).0.translation, velocity);
    }
    let look = stage.look();
    let crowd = stage.app.spawn((members, Collider::cuboid(1.0, 1.0, 1.0), look));

    let picture = stage.picture_after(64);
    for [x, z] in [[0.0, -6.0], [0.0, -3.0], [-4.0, 0.0], [0.0, 3.0], [0.0, 6.0]] {
        picture.assert_has_cube(x, z);
    }
    // A crowd's own entity is not drawn.
    picture.assert_is_bare(0.0, 0.0);
    assert_eq!(stage.app.position(on_gpu), thrown(-3.0).0.translation);

    // What is hidden, despawned or removed is drawn no more, and the rest stays where it is.
    stage.app.entity(mirrored).despawn();
    stage.app.entity(on_gpu).insert(Visibility::Hidden);
    let first_member = stage.app.physics().members_of(crowd).next().unwrap();
    stage.app.physics().remove_body(first_member).unwrap();
    // A body that belongs to no entity takes the member's slot.
    let stranger = stage.app.physics().add_body(bevy_talus::talus::Body::fixed().at([5.0, 0.5, 9.0])).unwrap();
    assert_eq!(stranger.index(), first_member.index());
    stage.app.entity(child).insert(at(-7.0, 0.0, 0.0));
    let picture = stage.picture_after(0);
    for z in [-6.0, -3.0, 3.0] {
        picture.assert_is_bare(0.0, z);
    }
    picture.assert_has_cube(-7.0, 0.0);
    picture.assert_has_cube(0.0, 6.0);

    // The camera gains the prepasses, which have draw functions of their own.
    stage.app.entity(on_gpu).insert(Visibility::Inherited);
    stage.app.entity(stage.camera).insert((DepthPrepass, NormalPrepass, MotionVectorPrepass));
    let picture = stage.picture_after(1);
    picture.assert_is_bare(5.0, 9.0);
    assert_eq!([picture.at(0.3, -3.0), picture.at(0.3, 6.0)], [Seen::Red, Seen::Red]);
}

#[test]
fn cloth_a_fluid_broken_pieces_and_debug_lines_are_drawn() {
    let mut stage = Stage::new();
    let red = stage.red.clone();
    // A sheet that is pinned at all its corners sags little.
    let sheet = Fabric::sheet([-7.0, 3.0, -7.0], [Vec3::X * 2.0, Vec3::Z * 2.0], [6, 6], 0.1);
    let sheet = [0, 5, 30, 35].into_iter().fold(sheet, Fabric::pin);
    let cloth = stage.app.physics().add_particles(Matter::fabric(0.05, sheet)).unwrap();
    stage.app.spawn((ParticleMesh::new(cloth), red.clone()));

    // A block of water has fallen for a quarter of a second, to a height of about 3 m.
    let mut physics = stage.app.physics();
    let water = physics.add_particles(Matter::fluid(0.1)).unwrap();
    let block = physics.add_geometry(Geometry::cuboid([1.6, 0.8, 1.6])).unwrap();
    physics.particles_mut(water).unwrap().fill(block, Quat::IDENTITY, Particle::at([-6.0, 3.3, 6.0])).unwrap();
    let fluid = stage.app.spawn((ParticleMesh::new(water), red));

    let look = stage.look();
    let fall = (at(3.0, 0.7, 0.0), LinearVelocity(Vec3::NEG_Y * 8.0));
    let vase = stage.app.spawn((cube(), Breakable::new(12, 1e4), fall, look));
    stage.app.spawn((Collider::cuboid(2.0, 2.0, 2.0), Sensor, at(6.05, 1.5, 6.05)));
    let post = stage.app.spawn((RigidBody::Static, at(4.0, 1.0, -7.95)));
    let weight = stage.app.spawn((RigidBody::Dynamic, Mass(1.0), GravityScale(0.0), at(8.0, 1.0, -7.95)));
    stage.app.spawn(Joint::distance(post, weight, 4.0));

    let picture = stage.picture_after(16);
    for z in [-6.0, 6.0] {
        let seen = [-6.0, -3.0, 0.0].map(|x| picture.at(x, z));
        assert_eq!(seen, [Seen::Red, Seen::Shadow, Seen::Floor], "at {z}");
    }
    assert!(!stage.app.entity(vase).contains::<Mesh3d>());
    let physics = stage.app.physics();
    let pieces: Vec<_> =
        physics.body_of(vase).unwrap().pieces().map(|id| physics.body(id).unwrap().position().unwrap()).collect();
    assert_eq!(pieces.len(), 12);
    for piece in pieces {
        let LinearRgba { red, green, .. } = picture.pixel(piece.x as f32, piece.z as f32);
        assert!(red > 5.0 * green, "no piece is drawn at {piece}");
    }
    assert_eq!(picture.at(5.05, 6.0), Seen::Floor);

    stage.app.entity(fluid).despawn();
    stage.app.world_mut().resource_mut::<GizmoConfigStore>().config_mut::<PhysicsGizmos>().0.enabled = true;
    let picture = stage.picture_after(0);
    picture.assert_is_bare(-6.0, 6.0);
    let LinearRgba { red, green, blue, .. } = picture.pixel(5.05, 6.0);
    assert!(red.min(blue) > 5.0 * green, "the sensor's edge is not magenta");
    let LinearRgba { red, green, blue, .. } = picture.pixel(6.0, -7.95);
    assert!(green.min(blue) > 5.0 * red, "the joint is not cyan");
}

/// The motion vectors that the render world has last seen along the middle column of the picture.
#[derive(Resource, Clone, Default)]
struct MotionVectors(Arc<Mutex<Vec<Vec2>>>);

fn read_motion_vectors(
    textures: Single<&ViewPrepassTextures>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    seen: Res<MotionVectors>,
) {
    let Some(view) = textures.motion_vectors_view() else { return };
    let device = device.wgpu_device();
    let source = "
        @group(0) @binding(0) var vectors: texture_2d<f32>;
        @group(0) @binding(1) var<storage, read_write> column: array<vec2f>;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
            column[id.x] = textureLoad(vectors, vec2(textureDimensions(vectors).x / 2u, id.x), 0).xy;
        }";
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
    let size = 8 * u64::from(PIXELS);
    let column = device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let mut encoder = device.create_command_encoder(&default());
    let resources = [wgpu::BindingResource::TextureView(view), column.as_entire_binding()];
    dispatch(device, &mut encoder, source, resources, [PIXELS, 1]);
    queue.submit([encoder.finish()]);
    let seen = seen.0.clone();
    wgpu::util::DownloadBuffer::read_buffer(device, &queue, &column.slice(..), move |bytes| {
        *seen.lock().unwrap() = bytemuck::pod_collect_to_vec(&bytes.unwrap());
    });
}

#[test]
fn what_moves_on_the_gpu_has_motion_vectors() {
    let seen = MotionVectors::default();
    let mut stage = Stage::with(|app| {
        let render_app = app.sub_app_mut(RenderApp).insert_resource(seen.clone());
        render_app.add_systems(Render, read_motion_vectors.after(render_system).in_set(RenderSystems::Render));
    });
    stage.app.insert_resource(Gravity(Vec3::ZERO)).entity(stage.camera).insert((DepthPrepass, MotionVectorPrepass));
    // Two long beams slide along the picture, by a hundredth of its width in each frame.
    let (velocity, scale) = (Vec3::X * 0.01 * WIDTH / DT, Vec3::new(30.0, 1.0, 1.0));
    let mut members = Crowd::default();
    members.push(Vec3::ZERO, -velocity);
    let [first, second] = [stage.look(), stage.look()];
    stage.app.spawn((cube(), GpuOnly, LinearVelocity(velocity), at(0.0, 2.0, -5.0).with_scale(scale), first));
    stage.app.spawn((members, Collider::cuboid(1.0, 1.0, 1.0), at(0.0, 2.0, 5.0).with_scale(scale), second));
    stage.app.frames(20);
    let column = seen.0.lock().unwrap().clone();
    for (row, expected) in [(PIXELS / 4, 0.01), (PIXELS / 2, 0.0), (PIXELS * 3 / 4, -0.01)] {
        assert_close(column[row as usize].extend(0.0), [expected, 0.0, 0.0], 1e-4);
    }
}
