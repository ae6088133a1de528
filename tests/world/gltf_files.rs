//! The features of glTF that move triangles, and those that must not keep a file from being read.

use std::f32::consts::FRAC_1_SQRT_2;

use serde_json::{Value, json};

use crate::support::*;

const I8: u32 = 5120;
const U8: u32 = 5121;
const I16: u32 = 5122;
const U16: u32 = 5123;
const F32: u32 = 5126;

/// A triangle that faces up.
const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
/// Takes x to -z, and z to x.
const QUARTER_TURN: [f32; 4] = [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];

/// A glTF file and its one buffer.
#[derive(Clone)]
struct File {
    json: Value,
    bytes: Vec<u8>,
}

impl File {
    /// One node with the triangle.
    fn new() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [],
            "bufferViews": [],
            "buffers": [{"uri": "data.bin"}],
        });
        let mut file = Self { json, bytes: Vec::new() };
        file.accessor(F32, &TRIANGLE);
        file
    }

    fn push(&mut self, array: &str, object: Value) -> usize {
        let objects = self.json[array].as_array_mut().unwrap();
        objects.push(object);
        objects.len() - 1
    }

    fn view<T: bytemuck::Pod>(&mut self, data: &[T]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": size_of_val(data)});
        self.bytes.extend(bytemuck::cast_slice(data));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = json!(self.bytes.len());
        self.push("bufferViews", view)
    }

    fn accessor<T: bytemuck::Pod, const N: usize>(&mut self, component: u32, elements: &[[T; N]]) -> usize {
        let view = self.view(elements.as_flattened());
        let kind = if N == 16 { "MAT4".into() } else { format!("VEC{N}") };
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "count": elements.len(), "type": kind}),
        )
    }

    fn normalized<T: bytemuck::Pod, const N: usize>(&mut self, component: u32, elements: &[[T; N]]) -> usize {
        let index = self.accessor(component, elements);
        self.json["accessors"][index]["normalized"] = json!(true);
        index
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn load(&self) -> Result<Mesh> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("data.bin"), &self.bytes).unwrap();
        std::fs::write(folder.path().join("model.gltf"), self.json.to_string()).unwrap();
        Mesh::load(folder.path().join("model.gltf"))
    }

    /// The corners are in the order of their winding.
    #[track_caller]
    fn assert_triangles(&self, expected: &[[[f32; 3]; 3]]) {
        let mesh = self.load().unwrap();
        assert_eq!(mesh.triangles().len(), expected.len());
        for (&index, &corner) in mesh.triangles().as_flattened().iter().zip(expected.as_flattened()) {
            assert_close(mesh.vertices()[index as usize], corner.map(f64::from), 1e-5);
        }
    }

    #[track_caller]
    fn assert_refused(&self, words: &str) {
        let message = self.load().unwrap_err().to_string();
        assert!(message.contains(words) && !message.contains("cut short"), "{message}");
    }
}

fn raised(height: f32) -> [[f32; 3]; 3] {
    TRIANGLE.map(|[x, y, z]| [x, y + height, z])
}

#[test]
fn nothing_but_its_triangles_keeps_a_file_from_being_read() {
    let mut file = File::new();
    let extensions = ["EXT_texture_webp", "KHR_texture_basisu", "KHR_animation_pointer", "ACME_yet_to_come"];
    file.json["extensionsUsed"] = json!(extensions);
    file.json["extensionsRequired"] = json!(extensions);
    file.json["images"] = json!([{"uri": "absent.webp"}]);
    file.json["textures"] = json!([{"extensions": {"EXT_texture_webp": {"source": 0}}}]);
    file.json["materials"] = json!([{"name": "moss", "normalTexture": {"index": 0}, "extras": "any value"}]);
    file.json["animations"] = json!([{"samplers": [], "channels": [{"sampler": 0, "target": {"path": "pointer"}}]}]);
    file.json["cameras"] = json!([{"type": "fisheye"}]);
    file.json["scenes"] = json!([{"name": "empty"}, {"nodes": [0]}, {}]);
    file.json["nodes"][0]["extras"] = json!(7);
    file.json["accessors"][0]["count"] = json!(3.0);
    file.push("buffers", json!({"uri": "absent animation.bin", "byteLength": 8}));
    let doubles = file.push("accessors", json!({"componentType": 5130, "count": 3, "type": "SCALAR"}));
    file.primitive()["attributes"]["_HEAT"] = json!(doubles);
    file.primitive()["material"] = json!(0);
    file.assert_triangles(&[TRIANGLE]);
    assert_eq!(file.load().unwrap().material_names(), ["moss"]);
}

#[test]
fn each_instance_is_a_copy_within_its_node_and_children_are_not_copied() {
    let mut file = File::new();
    let attributes = json!({
        "TRANSLATION": file.accessor(F32, &[[0.0_f32, 3.0, 0.0], [5.0, 0.0, 0.0], [0.0, 0.0, 0.0]]),
        "ROTATION": file.normalized(I8, &[[0_i8, 0, 0, 127], [0, 90, 0, 90], [0, 0, 0, 127]]),
        "SCALE": file.accessor(F32, &[[1.0_f32, 1.0, 1.0], [3.0, 1.0, 1.0], [-1.0, 1.0, 1.0]]),
    });
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    file.json["nodes"] =
        json!([{"mesh": 0, "scale": [2, 2, 2], "children": [1], "extensions": instancing}, {"mesh": 0}]);
    for list in ["extensionsUsed", "extensionsRequired"] {
        file.json[list] = json!(["EXT_mesh_gpu_instancing"]);
        file.assert_triangles(&[
            [[0.0, 6.0, 0.0], [0.0, 6.0, 2.0], [2.0, 6.0, 0.0]],
            [[10.0, 0.0, 0.0], [12.0, 0.0, 0.0], [10.0, 0.0, -6.0]],
            // The mirrored copy still faces up.
            [[0.0, 0.0, 0.0], [-2.0, 0.0, 0.0], [0.0, 0.0, 2.0]],
            [[0.0, 0.0, 0.0], [0.0, 0.0, 2.0], [2.0, 0.0, 0.0]],
        ]);
    }
    file.json["accessors"][3]["count"] = json!(2);
    file.assert_refused("elements, where 3 are needed");

    let ids = file.push("accessors", json!({"componentType": U8, "count": 4_000_000_000_u32, "type": "SCALAR"}));
    file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = json!({"_ID": ids});
    file.assert_refused("4000000000 triangles are past the limit");
}

#[test]
fn default_morph_weights_are_the_nodes_or_else_the_meshs() {
    let mut file = File::new();
    let up = file.accessor(F32, &[[0.0_f32, 2.0, 0.0]; 3]);
    let down = file.accessor(I8, &[[0_i8, -1, 0]; 3]);
    file.primitive()["targets"] = json!([{"POSITION": up}, {"NORMAL": up}, {"POSITION": down}]);
    file.assert_triangles(&[TRIANGLE]);
    file.json["meshes"][0]["weights"] = json!([1, 1, 0.5]);
    file.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0, "weights": [-1, 0, 0], "scale": [1, 10, 1]}]);
    file.json["scenes"][0]["nodes"] = json!([0, 1]);
    file.assert_triangles(&[raised(1.5), raised(-20.0)]);
}

/// The triangle on two joints. Its first corner follows the one, its second the other, and its third both.
fn skinned() -> File {
    let mut file = File::new();
    let inverse_binds = [Vec3::ZERO, Vec3::NEG_Y].map(|by| glam::Mat4::from_translation(by).to_cols_array());
    let attributes = json!({
        "POSITION": 0,
        "JOINTS_0": file.accessor(U8, &[[0_u8, 0, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]),
        "WEIGHTS_0": file.normalized(U8, &[[255_u8, 0, 0, 0], [255, 0, 0, 0], [0, 0, 0, 51]]),
        "JOINTS_1": file.accessor(U16, &[[0_u16, 0, 0, 0], [0, 0, 0, 0], [0, 1, 0, 0]]),
        "WEIGHTS_1": file.accessor(F32, &[[0.0_f32; 4], [0.0; 4], [0.0, 0.8, 0.0, 0.0]]),
    });
    file.primitive()["attributes"] = attributes;
    file.json["skins"] = json!([{"joints": [2, 1], "inverseBindMatrices": file.accessor(F32, &inverse_binds)}]);
    file.json["nodes"] = json!([
        {"mesh": 0, "skin": 0, "translation": [0, 50, 0], "scale": [-3, 3, 3]},
        {"translation": [0, 1, 0], "rotation": QUARTER_TURN},
        {"children": [1]},
        {"translation": [0, 4, 0], "children": [0, 2]},
    ]);
    file.json["scenes"][0]["nodes"] = json!([3]);
    file
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let mut file = skinned();
    file.assert_triangles(&[[[0.0, 4.0, 0.0], [1.0, 4.0, 0.0], [0.2, 4.0, -0.8]]]);

    // A morph target moves a vertex before its joints do.
    let along_x = file.accessor(F32, &[[1.0_f32, 0.0, 0.0]; 3]);
    file.primitive()["targets"] = json!([{"POSITION": along_x}]);
    file.json["nodes"][0]["weights"] = json!([1]);
    file.assert_triangles(&[[[1.0, 4.0, 0.0], [1.0, 4.0, -1.0], [0.4, 4.0, -1.6]]]);

    // With no inverse bind matrices, and with joints that mirror.
    let mut file = skinned();
    file.json["skins"] = json!([{"joints": [2, 1]}]);
    file.json["nodes"][1] = json!({});
    file.json["nodes"][2]["scale"] = json!([-1, 1, 1]);
    file.assert_triangles(&[[[0.0, 4.0, 0.0], [-1.0, 4.0, 0.0], [0.0, 4.0, 1.0]]]);

    file.json["skins"] = json!([{"joints": [2]}]);
    file.assert_refused("vertex 1 uses joint 1 of a skin of 1");
}

#[test]
fn positions_may_be_quantized_and_interleaved() {
    let mut file = File::new();
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);

    let signed = [[-1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, -1.0, 0.0]];
    let unsigned = raised(0.2);
    let forms = [
        (file.normalized(I8, &[[-128_i8, 0, 0, 9], [0, 0, 127, 9], [127, -127, 0, 9]]), 4, signed),
        (file.normalized(I16, &[[-32768_i16, 0, 0, 9], [0, 0, 32767, 9], [32767, -32767, 0, 9]]), 8, signed),
        (file.normalized(U8, &[[0_u8, 51, 0, 9], [0, 51, 255, 9], [255, 51, 0, 9]]), 4, unsigned),
        (file.normalized(U16, &[[0_u16, 13107, 0, 9], [0, 13107, 65535, 9], [65535, 13107, 0, 9]]), 8, unsigned),
        (file.accessor(I16, &[[0_i16, -300, 0, 9], [0, -300, 1, 9], [1, -300, 0, 9]]), 8, raised(-300.0)),
    ];
    for (index, stride, triangle) in forms {
        file.json["accessors"][index]["type"] = json!("VEC3");
        file.json["bufferViews"][index]["byteStride"] = json!(stride);
        file.primitive()["attributes"]["POSITION"] = json!(index);
        file.assert_triangles(&[triangle]);
    }
}

#[test]
fn a_sparse_accessor_replaces_elements_of_its_view_or_of_zeros() {
    let mut file = File::new();
    let places = file.view(&[9_u16, 1, 2]);
    let values = file.view(&[[0.0_f32, 5.0, 1.0], [1.0, 6.0, 0.0]]);
    let indices = json!({"bufferView": places, "byteOffset": 2, "componentType": U16});
    file.json["accessors"][0]["sparse"] = json!({"count": 2, "indices": indices, "values": {"bufferView": values}});
    file.json["accessors"][0]["bufferView"] = json!(file.view(&raised(1.0)));
    file.assert_triangles(&[[[0.0, 1.0, 0.0], [0.0, 5.0, 1.0], [1.0, 6.0, 0.0]]]);
    file.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    file.assert_triangles(&[[[0.0, 0.0, 0.0], [0.0, 5.0, 1.0], [1.0, 6.0, 0.0]]]);
    file.json["accessors"][0]["sparse"]["indices"]["byteOffset"] = json!(0);
    file.assert_refused("the sparse index 9 is past its 3 elements");
}

#[test]
fn strips_and_fans_keep_their_winding_and_lines_are_left_out() {
    let mut file = File::new();
    let [a, b, c, d] = [TRIANGLE[0], TRIANGLE[1], TRIANGLE[2], [1.0, 0.0, 1.0]];
    let strip = file.accessor(F32, &[a, b, c, d]);
    let fan = file.accessor(F32, &[a, b, d, c]);
    let primitives =
        [(5, strip), (1, strip), (6, fan)].map(|(mode, at)| json!({"mode": mode, "attributes": {"POSITION": at}}));
    file.json["meshes"][0]["primitives"] = json!(primitives);
    file.assert_triangles(&[[a, b, c], [c, b, d], [a, b, d], [a, d, c]]);
}

#[test]
fn a_compression_is_named_unless_the_file_has_a_fallback() {
    for name in ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"] {
        let mut file = File::new();
        file.json["extensionsUsed"] = json!([name]);
        file.assert_triangles(&[TRIANGLE]);

        let mut required = file.clone();
        required.json["extensionsRequired"] = json!([name]);
        required.assert_refused(name);

        if name.contains("draco") {
            file.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
        } else {
            file.json["bufferViews"][0]["buffer"] = json!(file.push("buffers", json!({"byteLength": 36})));
        }
        file.assert_refused(name);
    }
}

/// The JSON pointer of every number within a value.
fn numbers(value: &Value, pointer: String) -> Vec<String> {
    match value {
        Value::Array(items) => (0..items.len()).flat_map(|at| numbers(&items[at], format!("{pointer}/{at}"))).collect(),
        Value::Object(map) => map.iter().flat_map(|(key, item)| numbers(item, format!("{pointer}/{key}"))).collect(),
        Value::Number(_) => vec![pointer],
        _ => Vec::new(),
    }
}

#[test]
fn no_wrong_number_in_a_file_makes_the_reader_panic() {
    let mut original = skinned();
    let sparse = json!({"count": 1, "indices": {"bufferView": 1, "componentType": U8}, "values": {"bufferView": 0}});
    original.json["accessors"][0]["sparse"] = sparse;
    original.json["bufferViews"][0]["byteStride"] = json!(12);
    original.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    original.json["nodes"][0]["weights"] = json!([1]);
    original.primitive()["targets"] = json!([{"POSITION": 0}]);
    assert_eq!(original.load().unwrap().triangles().len(), 3);
    let mut refused = 0;
    for pointer in numbers(&original.json, String::new()) {
        for wrong in [json!(0), json!(1), json!(4), json!(-1), json!(I8), json!(u64::MAX), json!(1e300)] {
            let mut file = original.clone();
            *file.json.pointer_mut(&pointer).unwrap() = wrong;
            refused += usize::from(file.load().is_err());
        }
    }
    assert!(refused > 100);
}

#[test]
fn each_node_gives_a_convex_part_where_the_scene_puts_it() {
    let mut file = File::new();
    let corners: Vec<_> = (0..9_u8).map(|index| [1, 2, 4].map(|bit| f32::from(index & bit != 0))).collect();
    let cube = file.accessor(F32, &corners);
    file.primitive()["attributes"]["POSITION"] = json!(cube);
    file.json["nodes"] =
        json!([{"children": [1, 2]}, {"mesh": 0}, {"mesh": 0, "translation": [1, 0, 0], "scale": [3, 1, 1]}]);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("data.bin"), &file.bytes).unwrap();
    std::fs::write(folder.path().join("model.gltf"), file.json.to_string()).unwrap();

    let parts = Geometry::convex_parts_from_file(folder.path().join("model.gltf"), 2.0).unwrap();
    let fracture = Fracture::of_parts(parts.into_iter().map(|part| (part, Vec3::ZERO, Quat::IDENTITY)), 0.0).unwrap();
    assert_close(fracture.pieces()[0].center(), [1.0, 1.0, 1.0], 1e-4);
    assert_close(fracture.pieces()[1].center(), [5.0, 1.0, 1.0], 1e-4);
    assert_near(fracture.bonds().map(|(_, area)| area).sum::<f32>(), 4.0, 1e-3);

    let text = "{version: 1, bodies: [{name: a, shapes: [{parts: {file: model.gltf}}], fracture: {strength: 9}}]}";
    let (world, script) = crate::scenes::play(&scene::Scene::parse(text, folder.path()).unwrap(), 0).unwrap();
    assert_near(world.get(script.body("a[1]").unwrap()).mass_properties().mass, 3000.0, 0.1);
}
