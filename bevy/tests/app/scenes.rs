//! Colliders from meshes, and from a glTF scene.

use bevy::asset::io::AssetSourceBuilder;
use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::mesh::{MeshPlugin, PrimitiveTopology};
use bevy::world_serialization::WorldSerializationPlugin;

use crate::support::*;

/// A square of 2 m that faces up. It is used by a node that is raised by 1 m and scaled, and by one above that.
const LEVEL: &str = r#"{
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0, 1]}],
    "nodes": [
        {"name": "Deck", "mesh": 0, "translation": [0, 1, 0], "scale": [5, 1, 5]},
        {"name": "Mist", "mesh": 0, "translation": [0, 2, 0], "scale": [5, 1, 5]}
    ],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [-1, 0, -1], "max": [1, 0, 1]}
    ],
    "bufferViews": [{"buffer": 0, "byteLength": 72}],
    "buffers": [{"uri": "level.bin", "byteLength": 72}]
}"#;

fn app_with_assets() -> App {
    let folder = Dir::default();
    let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [1.0, -1.0_f32]];
    folder.insert_asset_text("level.gltf".as_ref(), LEVEL);
    folder.insert_asset("level.bin".as_ref(), bytemuck::cast_slice(&corners.map(|[x, z]| [x, 0.0, z])).to_vec());
    let source = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: folder.clone() }));
    let mut app = unstarted(TalusPlugin::default());
    app.register_asset_source("memory", source).add_plugins((
        AssetPlugin::default(),
        MeshPlugin,
        ImagePlugin::default(),
        WorldSerializationPlugin,
        bevy::camera::CameraPlugin,
        bevy::gltf::GltfPlugin::default(),
    ));
    start(app)
}

#[test]
fn a_gltf_scene_becomes_solid_but_for_the_node_that_is_left_out() {
    let mut app = app_with_assets();
    let scene = WorldAssetRoot(app.world().resource::<AssetServer>().load("memory://level.gltf#Scene0"));
    let constructors = ColliderConstructorHierarchy::new(ColliderConstructor::TrimeshFromMesh).with_name("Mist", None);
    let level = app.spawn((scene, RigidBody::Static, constructors, at(0.0, 10.0, 0.0).with_scale(Vec3::splat(2.0))));
    for _ in 0..2000 {
        if app.physics().shape_count() == 0 {
            app.frames(1);
        }
    }
    assert_eq!(app.physics().body_of(level).unwrap().shapes().len(), 1);
    let body = app.spawn((cube(), at(9.0, 15.0, 0.0)));
    app.run_and_settle(80);
    assert_close(app.position(body), [9.0, 12.5, 0.0], 0.02);
}

#[test]
fn meshes_give_hulls_and_decompositions_and_a_bad_one_is_logged() {
    let mut app = app_with_assets();
    let mut add = |mesh: Mesh, constructor: ColliderConstructor, name: &'static str| {
        let mesh = Mesh3d(app.world_mut().resource_mut::<Assets<Mesh>>().add(mesh));
        app.spawn((RigidBody::Dynamic, mesh, constructor, ColliderDensity(1.0), Name::new(name)))
    };
    let mut two_cubes = Mesh::from(Cuboid::from_length(1.0));
    two_cubes.merge(&two_cubes.clone().translated_by(Vec3::X * 3.0)).unwrap();
    let hull = add(two_cubes.clone(), ColliderConstructor::ConvexHullFromMesh, "hull");
    let parts = add(two_cubes, ColliderConstructor::ConvexDecompositionFromMesh, "parts");
    add(Mesh::new(PrimitiveTopology::LineList, default()), ColliderConstructor::ConvexHullFromMesh, "mere lines");
    app.frames(2);
    let mut mass = |entity| app.physics().body_of(entity).unwrap().mass_properties().mass;
    assert_near(mass(hull), 4.0, 1e-3);
    assert_near(mass(parts), 2.0, 0.3);
    assert_eq!(errors_with("mere lines").len(), 1);
}
