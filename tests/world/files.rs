//! Meshes and height fields from files.

use serde_json::json;

use crate::support::*;
use crate::terrain::*;

fn with_file<T>(name: &str, bytes: &[u8], read: impl FnOnce(&std::path::Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    std::fs::write(folder.path().join("my data.bin"), triangle_bytes()).unwrap();
    read(&folder.path().join(name))
}

fn load(name: &str, bytes: impl AsRef<[u8]>) -> Result<Mesh> {
    with_file(name, bytes.as_ref(), |path| Mesh::load(path))
}

/// Each triangle's area along its normal.
fn areas(mesh: &Mesh) -> Vec<Vec3> {
    let corners = mesh.triangles().iter().map(|corners| corners.map(|index| mesh.vertices()[index as usize]));
    corners.map(|[a, b, c]| 0.5 * (b - a).cross(c - a)).collect()
}

const ELL: &str = "# An L, then a square by negative indices over repeated vertices, then a triangle with no area.
mtllib missing.mtl
o ell
v 2 0 1\nv 2 0 0\nv 0 0 0\nv 0 0 2\nv 1 0 2\nv 1 0 1
vt 0 0
usemtl stone
f 1/1 2/1 3/1 4/1 \\\n 5/1 6/1

o square
v 2 0 0\nv 2 0 1\nv 3 0 1\nv 3 0 0
usemtl wet ice
f -4//1 -3//1 -2//1 -1//1
f 1 1 2
l 1 2
";

#[test]
fn an_obj_file_keeps_its_concave_faces_objects_and_materials_however_it_is_saved() {
    let mesh = load("level.obj", ELL).unwrap();
    assert!(areas(&mesh).iter().all(|area| area.y >= 0.0) && areas(&mesh).into_iter().sum::<Vec3>() == Vec3::Y * 4.0);
    assert_eq!(mesh.material_names(), ["stone", "wet ice"]);
    let saved =
        [ELL.replace('\n', "\r\n"), ELL.replace('\n', "\r"), format!("\u{feff}{ELL}"), ELL.replace("\nv ", "\n\n V\t")];
    for text in saved {
        assert_eq!(load("LEVEL.OBJ", text).as_ref(), Ok(&mesh));
    }

    let mut world = weightless();
    add_mesh(&mut world, &mesh.materials([7, 8].map(|tag| TriangleMaterial::default().material_tag(tag))));
    let tags =
        [[0.5, 1.5], [1.2, 1.2], [2.5, 0.5]].map(|[x, z]| down_at(&world, x, z).map(|hit| hit.shape.material_tag));
    assert_eq!(tags, [Some(7), None, Some(8)]);
}

#[test]
fn an_obj_materials_name_may_hold_a_hash() {
    let names = [
        ("Material_#25", "Material_#25"),
        ("Material_#26 # of the walls", "Material_#26"),
        ("Material #27", "Material #27"),
        ("#ff8800", "#ff8800"),
        ("C#", "C#"),
        ("stone #rough", "stone"),
        ("# none", ""),
    ];
    let faces: String = names.iter().map(|(written, _)| format!("usemtl {written}\nf 1 2 \\\n 3#a face\n")).collect();
    let mesh = load("level.obj", format!("v 0 0 0#origin\nv 0 0 1 # z\nv 1 0 0\n{faces}")).unwrap();
    assert_eq!(mesh.material_names(), names.map(|(_, name)| name));
    assert_eq!(mesh.triangles().len(), names.len());
}

#[test]
fn only_a_file_that_is_cut_short_is_told_so() {
    let obj = |last: &str| load("a.obj", format!("v 0 0 0\nv 1 0 0\nv 0 0 1\n{last}")).err();
    let image = png(png::ColorType::Grayscale, png::BitDepth::Eight, &[0; 6]);
    let mut damaged_image = image.clone();
    let mut old_glb = glb();
    damaged_image[18] ^= 1;
    old_glb[4] = 1;
    let text = gltf(Some("my data.bin")).to_string();
    let whole = [
        (obj("v 0,5 0 1"), "decimal points"),
        (obj("f 0 1 2"), "no index 0"),
        (obj("f 1 2 x"), "whole number"),
        (obj("f 1 2 -4"), "the index -4"),
        (obj("v 1 nan 0"), "finite"),
        (obj("v 1 0\nf 1 2 3"), "line 4"),
        (obj("f 1 2\n"), "three corners"),
        (load("a.gltf", text.replacen(',', ";", 1)).err(), "not valid JSON"),
        (load("a.gltf", text.replace("\"2.0\"", "\"1.0\"")).err(), "glTF 1.0"),
        (load("a.gltf", text.replace("\"count\":3", "\"count\":\"3\"")).err(), "accessors[0] is not valid"),
        (load("a.gltf", gltf(None).to_string()).err(), "no `uri`"),
        (load("a.gltf", format!("// A comment\n{text}")).err(), "not valid JSON"),
        (load("a.glb", old_glb).err(), "version"),
        (load_png(b"\xff\xd8\xff\xe0 a JPEG").err(), "not a PNG"),
        (load_png(&damaged_image).err(), "damaged"),
    ];
    for (error, words) in whole {
        let message = error.expect(words).to_string();
        assert!(message.contains(words) && !message.contains("cut") && !message.contains("a whole P"), "{message}");
    }
    for error in [obj("v 1 0"), obj("f 1 2"), load("a.gltf", &text[..99]).err(), load_png(&image[..45]).err()] {
        assert!(error.as_ref().is_some_and(|error| error.to_string().contains("cut short")), "{error:?}");
    }
}

fn triangle_bytes() -> Vec<u8> {
    let corners = [0.0_f32, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0];
    corners.into_iter().flat_map(f32::to_le_bytes).chain([0, 0, 1, 0, 2, 0, 0, 0]).collect()
}

/// One triangle twice: doubled and raised, and under that mirrored and moved.
fn gltf(uri: Option<&str>) -> serde_json::Value {
    json!({
        "asset": {"version": "2.0"},
        "extensionsRequired": ["KHR_texture_basisu"],
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"mesh": 0, "scale": [2, 2, 2], "translation": [0, 5, 0], "children": [1]},
            {"mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
        "materials": [{"name": "stone"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 0, 1]},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5123, "count": 3, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 44}],
        "buffers": [uri.map_or(json!({"byteLength": 44}), |uri| json!({"byteLength": 44, "uri": uri}))],
    })
}

fn glb() -> Vec<u8> {
    let mut text = gltf(None).to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |value: usize| (value as u32).to_le_bytes();
    [
        b"glTF",
        &word(2),
        &word(text.len() + 72),
        &word(text.len()),
        b"JSON",
        &text[..],
        &word(44),
        b"BIN\0",
        &triangle_bytes(),
    ]
    .concat()
}

#[test]
fn gltf_files_of_all_three_kinds_apply_their_node_transforms() {
    let mesh = load("level.glb", glb()).unwrap();
    assert_eq!(
        mesh.vertices()[2..],
        [[2.0, 5.0, 0.0], [0.0, 7.0, 0.0], [0.0, 7.0, 2.0], [-2.0, 7.0, 0.0]].map(Vec3::from)
    );
    assert_eq!((areas(&mesh), mesh.material_names()), (vec![Vec3::Y * 2.0; 2], &["stone".to_owned()][..]));
    for uri in [
        "my%20data.bin",
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAAAAABAAIAAAA=",
    ] {
        assert_eq!(
            load("level.gltf", format!("\u{feff}{:#}", gltf(Some(uri))).replace('\n', "\r\n")).as_ref(),
            Ok(&mesh)
        );
    }
}

fn png(color: png::ColorType, depth: png::BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 3, 2);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

fn load_png(bytes: &[u8]) -> Result<HeightField> {
    with_file("hills.png", bytes, |path| HeightField::load_png(path, [1.0, 2.0], 10.0))
}

#[test]
fn a_png_of_8_or_16_bits_is_a_height_field_with_holes_where_it_is_clear() {
    use png::BitDepth::{Eight, Sixteen};
    use png::ColorType::{Grayscale, GrayscaleAlpha};
    let heights = |bytes: Vec<u8>| load_png(&bytes).unwrap().rows().flatten().copied().collect::<Vec<_>>();
    assert_eq!(heights(png(Grayscale, Eight, &[0, 51, 255, 0, 0, 102])), [0.0, 2.0, 10.0, 0.0, 0.0, 4.0]);
    assert_near(heights(png(Grayscale, Sixteen, &[0, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0]))[1], 2580.0 / 65_535.0, 1e-7);

    let mut world = weightless();
    let field = load_png(&png(GrayscaleAlpha, Eight, &[51, 9, 51, 9, 51, 0, 51, 9, 51, 9, 51, 9])).unwrap();
    let shape = world.shape_of(Geometry::height_field(&field).unwrap());
    world.add(Body::fixed().with(shape));
    assert_eq!([0.5, 1.5].map(|x| down_at(&world, x, 1.7).map(|hit| hit.distance)), [Some(48.0), None]);
}

#[test]
fn a_bad_file_is_refused_with_the_place_and_the_cause() {
    let changed = |change: fn(&mut serde_json::Value)| {
        let mut document = gltf(Some("my data.bin"));
        change(&mut document);
        load("a.gltf", document.to_string()).err()
    };
    let image = png(png::ColorType::Grayscale, png::BitDepth::Eight, &[0; 6]);
    let refusals = [
        (load("a.obj", "").err(), "empty"),
        (load("a.obj", "v 0 0 0\nv 1 0 0\n\nv 0 nan 1\nf 1 2 3").err(), "line 4"),
        (load("a.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 9\nf 1 2 3").err(), "line 4: the index 9"),
        (load("a.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 -4").err(), "line 4"),
        (load("a.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2").err(), "cut short"),
        (load("a.obj", "v 0 0 0\nv 1 0 0\nv 0 0").err(), "line 3"),
        (load("a.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1").err(), "no triangles"),
        (load("a.glb", &glb()[..100]).err(), "cut short"),
        (load("a.gltf", &gltf(None).to_string()[..100]).err(), "line 1 column 100"),
        (changed(|file| file["buffers"][0]["uri"] = json!("gone.bin")), "gone.bin"),
        (changed(|file| file["accessors"][0]["count"] = json!(2)), "node 0, primitive 0: the index 2"),
        (changed(|file| file["accessors"][0]["count"] = json!(99)), "past their buffer"),
        (changed(|file| file["nodes"][1]["children"] = json!([0])), "ancestor"),
        (changed(|file| file["extensionsRequired"] = json!(["KHR_draco_mesh_compression"])), "without compression"),
        (load_png(&image[..image.len() - 20]).err(), "hills.png: it is not a whole PNG"),
    ];
    for (error, words) in refusals {
        assert!(error.as_ref().is_some_and(|error| error.to_string().contains(words)), "{words}: {error:?}");
    }
}

#[test]
fn no_damage_to_a_file_makes_a_reader_panic() {
    let mut rng = fastrand::Rng::with_seed(10);
    for original in [glb(), ELL.into()] {
        let damaged = (0..1500).map(|_| {
            let mut bytes = original.clone();
            bytes[rng.usize(..original.len())] = b"0123456789 -\0\xff"[rng.usize(..14)];
            load("model", bytes).and_then(|mesh| Geometry::mesh(&mesh))
        });
        assert!((100..1400).contains(&damaged.filter(Result::is_err).count()));
    }
}
