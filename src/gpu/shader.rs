//! Joins WGSL files into one module.
//!
//! A line `#import common/math` brings in `shaders/common/math.wgsl`, once. Buffers are declared without
//! a group or binding, and are numbered here, since the host binds them by name. A line
//! `#sheet rows: Row` declares a column that is kept in a texture: see `sheet`.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;
use std::sync::OnceLock;

use include_dir::{Dir, include_dir};

static FOLDER: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// The name and the text of every shader, in the order of their names. A name is a path such as `common/math`.
pub fn files() -> &'static [(&'static str, &'static str)] {
    static FILES: OnceLock<Vec<(&str, &str)>> = OnceLock::new();
    FILES.get_or_init(|| {
        let mut files = Vec::new();
        for file in FOLDER.dirs().flat_map(Dir::files) {
            if let Some(name) = file.path().to_str().and_then(|path| path.strip_suffix(".wgsl")) {
                files.push((name, file.contents_utf8().expect("a shader is UTF-8")));
            }
        }
        files.sort_unstable();
        files
    })
}

/// A file's text. In a build for work on Talus itself, a file of the same name in the folder that the variable
/// `TALUS_SHADERS` names takes its place, so that a kernel can be changed without a rebuild.
fn text_of(name: &str) -> Cow<'static, str> {
    let folder = std::env::var_os("TALUS_SHADERS").filter(|_| cfg!(feature = "unstable-internals"));
    let path = folder.map(|folder| Path::new(&folder).join(name).with_extension("wgsl"));
    if let Some(path) = path.filter(|path| path.exists()) {
        return std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}")).into();
    }
    let file = files().iter().find(|(file, _)| *file == name);
    file.unwrap_or_else(|| panic!("there is no shader named {name}")).1.into()
}

/// A checksum of every shader that takes part in a tick, and of the constants that they are compiled with.
pub fn checksum() -> u32 {
    static CHECKSUM: OnceLock<u32> = OnceLock::new();
    *CHECKSUM.get_or_init(|| {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(crate::schema::prelude().as_bytes());
        for (name, _) in files().iter().filter(|(name, _)| !name.starts_with("render/")) {
            // Line by line, so that a checkout with Windows line ends has the same checksum.
            for line in text_of(name).lines() {
                hasher.update(line.as_bytes());
                hasher.update(b"\n");
            }
        }
        hasher.finalize()
    })
}

#[derive(Default)]
struct Assembly {
    text: String,
    /// The directives that have been followed.
    seen: Vec<String>,
    bindings: u32,
}

/// Every struct that is shared with Rust.
fn types() -> &'static naga::Module {
    static TYPES: OnceLock<naga::Module> = OnceLock::new();
    TYPES.get_or_init(|| {
        let files: Vec<_> = files().iter().map(|&(name, _)| name).filter(|name| name.starts_with("types/")).collect();
        parse(&assemble(crate::schema::prelude(), &files)).0
    })
}

impl Assembly {
    fn follow(&mut self, directive: &str) {
        if self.seen.iter().any(|seen| seen == directive) {
            return;
        }
        self.seen.push(directive.into());
        if let Some((name, element)) = directive.strip_prefix("sheet ").and_then(|rest| rest.split_once(": ")) {
            return self.add(&super::sheet::accessors(name, element, types()));
        }
        let name = directive.strip_prefix("import ").unwrap_or_else(|| panic!("cannot {directive}"));
        self.add(&text_of(name));
    }

    fn add(&mut self, source: &str) {
        for line in source.lines() {
            if let Some(directive) = line.strip_prefix('#') {
                self.follow(directive.trim());
                continue;
            }
            if ["var<storage", "var<uniform", "var "].iter().any(|start| line.starts_with(start)) {
                let _ = write!(self.text, "@group(0) @binding({}) ", self.bindings);
                self.bindings += 1;
            }
            self.text.push_str(line);
            self.text.push('\n');
        }
    }
}

pub fn assemble(prelude: String, files: &[&str]) -> String {
    let mut assembly = Assembly { text: prelude, ..Assembly::default() };
    files.iter().for_each(|file| assembly.follow(&format!("import {file}")));
    assembly.text
}

/// As `assemble`, for a device that may keep its wide columns in sheets.
pub fn assemble_for(is_lowered: bool, mut prelude: String, files: &[&str]) -> String {
    let _ = writeln!(prelude, "const LOWERED: bool = {is_lowered};");
    if !is_lowered {
        return assemble(prelude, files);
    }
    super::lowering::lowered(&assemble(prelude, &[files, &["common/sheet"]].concat()), types())
}

/// Shaders are part of the crate, and a test parses every one, so a fault in one is a bug.
pub fn parse(source: &str) -> (naga::Module, naga::valid::ModuleInfo) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let info = validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    (module, info)
}

/// A browser gets the text. Elsewhere the module saves parsing that again.
pub fn source_for_device(text: String, module: naga::Module) -> wgpu::ShaderSource<'static> {
    if super::IN_BROWSER { wgpu::ShaderSource::Wgsl(text.into()) } else { wgpu::ShaderSource::Naga(Cow::Owned(module)) }
}

pub fn validate(
    module: &naga::Module,
) -> Result<naga::valid::ModuleInfo, Box<naga::WithSpan<naga::valid::ValidationError>>> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    Validator::new(ValidationFlags::all(), Capabilities::SUBGROUP).validate(module).map_err(Into::into)
}
