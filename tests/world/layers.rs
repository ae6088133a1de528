//! The layers of the source, which `docs/contributing.md` describes. These tests read the source files.

use std::path::{Path, PathBuf};

/// The folders of `src`, lowest first. A folder may import only those before it.
const RUST_LAYERS: &[&str] = &[
    "base",
    "gpu",
    "schema",
    "parallel",
    "shape",
    "particles",
    "model",
    "query",
    "stages",
    "pipeline",
    "world",
    "persist",
    "render",
    "planar",
    "assembly",
    "character",
    "scene",
    "bake",
];

/// These are outside the layers. The compiler holds the command and the viewer to the public API, and `testing` is
/// compiled for unit tests alone.
const OUTSIDE_THE_LAYERS: &[&str] = &["lib.rs", "bin", "viewer", "testing"];

/// The folders of `shaders` that hold shared code, lowest first. One may import only those before it. Every other
/// folder is a stage, and may import all of these and no other stage.
const SHADER_LIBRARIES: &[&str] = &["types", "common", "geometry", "contact", "constraint"];

fn name_of(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// The files in a folder and below it, without the unit tests, which may use any layer.
fn source_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in entries(folder) {
        if ["tests", "tests.rs"].contains(&name_of(&path)) {
            continue;
        }
        if path.is_dir() {
            files.extend(source_files(&path));
        } else {
            files.push(path);
        }
    }
    files
}

/// The forbidden paths in the text of a Rust module. `depth` is how many `super`s lead from it to the crate's root.
fn rust_faults(layer: &str, depth: usize, text: &str) -> Vec<String> {
    let rank = RUST_LAYERS.iter().position(|&name| name == layer);
    let allowed = &RUST_LAYERS[..=rank.unwrap_or_else(|| panic!("src/{layer} is in no layer"))];
    let to_the_root = "super::".repeat(depth);
    let mut faults = Vec::new();
    let without_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    for line in without_tests.lines() {
        // Rustdoc links to items by their public names.
        if line.trim_start().starts_with("//") || line.contains("#[doc") {
            continue;
        }
        let mut is_allowed = !line.contains(&to_the_root);
        for path in line.split("crate::").skip(1) {
            let module = path.split(|letter: char| !letter.is_alphanumeric()).next().unwrap();
            is_allowed &= allowed.contains(&module) || module == "testing";
        }
        if !is_allowed {
            faults.push(line.trim().to_owned());
        }
    }
    faults
}

/// The forbidden imports in the text of a shader.
fn shader_faults(folder: &str, text: &str) -> Vec<String> {
    let rank = SHADER_LIBRARIES.iter().position(|&name| name == folder);
    let allowed = &SHADER_LIBRARIES[..rank.unwrap_or(SHADER_LIBRARIES.len())];
    let mut faults = Vec::new();
    for import in text.lines().filter_map(|line| line.trim().strip_prefix("#import ")) {
        let (imported_folder, _) = import.split_once('/').expect("an import names a folder and a file");
        if imported_folder != folder && !allowed.contains(&imported_folder) {
            faults.push(import.to_owned());
        }
    }
    faults
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

#[test]
fn each_layer_imports_only_lower_ones_and_by_their_own_paths() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut faults = Vec::new();
    for folder in entries(&src).iter().filter(|path| !OUTSIDE_THE_LAYERS.contains(&name_of(path))) {
        assert!(folder.is_dir(), "{} is in no layer's folder", folder.display());
        for file in source_files(folder) {
            let depth = file.strip_prefix(&src).unwrap().iter().count() - usize::from(name_of(&file) == "mod.rs");
            for line in rust_faults(name_of(folder), depth, &read(&file)) {
                faults.push(format!("{}: {line}", file.display()));
            }
        }
    }
    assert!(faults.is_empty(), "these lines reach up, or go through the crate's root:\n{}", faults.join("\n"));
}

#[test]
fn no_stage_imports_the_shaders_of_another() {
    let mut faults = Vec::new();
    for folder in entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders")) {
        for file in source_files(&folder) {
            for import in shader_faults(name_of(&folder), &read(&file)) {
                faults.push(format!("{}: {import}", file.display()));
            }
        }
    }
    assert!(faults.is_empty(), "these imports break the layers:\n{}", faults.join("\n"));
}

#[test]
fn the_rules_refuse_each_way_round_them() {
    assert!(rust_faults("model", 2, "use crate::base::id::BodyId;\nuse crate::schema;\nuse super::Model;").is_empty());
    for line in [
        "use crate::world::World;",
        "use crate::BodyId;",
        "use crate::{base, world};",
        "let world = crate::world::World::headless(crate::base::config());",
        "use super::super::World;",
    ] {
        assert_eq!(rust_faults("model", 2, line), [line]);
    }

    assert!(shader_faults("solve", "#import solve/rows\n#import constraint/contact").is_empty());
    assert_eq!(shader_faults("events", "#import solve/rows"), ["solve/rows"]);
    assert_eq!(shader_faults("common", "#import geometry/bounds"), ["geometry/bounds"]);
}
