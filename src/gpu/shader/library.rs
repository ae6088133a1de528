//! Everything that shaders are assembled from: the files, and what the layers above generate for them.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::OnceLock;

use include_dir::{Dir, include_dir};

use super::assembly::assemble;
use super::source::{ShaderError, Source};
use super::{ShaderPath, Switch};
use crate::gpu::column::{BLOCK_LENGTH, Storage};
use crate::gpu::dispatch::Launch;
use crate::gpu::texture_buffer::TEXTURE_WIDTH;

static FOLDER: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// In a build with the feature `unstable-internals`, a file in the folder that this variable names takes the place of
/// the shader of the same name, so that a kernel can be changed without a rebuild.
const OVERRIDE_FOLDER: &str = "TALUS_SHADERS";

/// The structs that a column can hold are those of the generated files whose names start with this.
const TYPES_FOLDER: &str = "types/";

/// The name and the text of every file in `shaders`, in the order of their names. A name is a path such as
/// `common/math`.
pub fn files() -> &'static [(&'static str, &'static str)] {
    static FILES: OnceLock<Vec<(&str, &str)>> = OnceLock::new();
    FILES.get_or_init(|| {
        let mut files = Vec::new();
        let folders = FOLDER.dirs().flat_map(|folder| folder.dirs().chain([folder]));
        for file in folders.flat_map(Dir::files) {
            if let Some(name) = file.path().to_str().and_then(|path| path.strip_suffix(".wgsl")) {
                files.push((name, file.contents_utf8().expect("a shader is UTF-8")));
            }
        }
        files.sort_unstable();
        files
    })
}

/// The shader files, together with what only the layers above `gpu` can know about them.
pub struct Library {
    /// The WGSL that every shader starts with.
    pub(super) prelude: String,
    /// WGSL that is imported by name as a file is, but that Rust generates.
    generated: BTreeMap<String, String>,
    /// The storage of each column, under every name that the column is bound by.
    columns: HashMap<&'static str, Storage>,
    /// The names of the switches, in the order of their indices.
    switches: &'static [&'static str],
    types: OnceLock<Result<naga::Module, ShaderError>>,
}

impl Library {
    pub fn new(
        prelude: String,
        generated: Vec<(String, String)>,
        columns: Vec<(&'static str, Storage)>,
        switches: &'static [&'static str],
    ) -> Self {
        Self {
            prelude,
            generated: generated.into_iter().collect(),
            columns: columns.into_iter().collect(),
            switches,
            types: OnceLock::new(),
        }
    }

    /// Joins files and all that they import into one module. `switches` has a bit for each switch that is on.
    pub fn assemble(&self, files: &[&str], switches: u32, path: ShaderPath) -> Result<Source, ShaderError> {
        let mut declarations = Launch::WGSL.to_owned();
        declarations += &format!("const TEXTURE_WIDTH: u32 = {TEXTURE_WIDTH}u;\n");
        declarations += &format!("const BLOCK_LENGTH: u32 = {BLOCK_LENGTH}u;\n");
        declarations += &format!("const SOFTWARE_PATH: bool = {};\n", path == ShaderPath::Software);
        for (name, switch) in self.switches() {
            let is_on = switches & switch.bit() != 0;
            declarations += &format!("const {name}: bool = {is_on};\n");
        }
        assemble(self, &declarations, files, path)
    }

    /// Lists every switch with its name.
    pub fn switches(&self) -> impl Iterator<Item = (&'static str, Switch)> {
        self.switches.iter().enumerate().map(|(index, &name)| (name, Switch::new(index)))
    }

    /// A checksum of the prelude and of every file, real or generated, whose name `is_included` accepts.
    pub fn checksum(&self, is_included: impl Fn(&str) -> bool) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(self.prelude.as_bytes());
        for name in self.names().filter(|name| is_included(name)) {
            // The text is hashed line by line, so that a checkout with Windows line ends has the same checksum. A line
            // that holds only a comment changes no result, and is left out.
            let text = self.text(name).unwrap_or_default();
            for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
                hasher.update(line.as_bytes());
                hasher.update(b"\n");
            }
        }
        hasher.finalize()
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let real = files().iter().map(|&(name, _)| name);
        real.chain(self.generated.keys().map(String::as_str))
    }

    /// The text of a real or a generated file, or `None` if there is no file of that name.
    pub(super) fn text(&self, name: &str) -> Option<Cow<'_, str>> {
        if let Some(text) = self.generated.get(name) {
            return Some(text.into());
        }
        if let Some(text) = overriding_text(name) {
            return Some(text.into());
        }
        let (_, text) = files().iter().find(|(file, _)| *file == name)?;
        Some(Cow::Borrowed(text))
    }

    /// What an error calls a file.
    pub(super) fn title(&self, name: &str) -> String {
        if self.generated.contains_key(name) { format!("{name} (generated)") } else { format!("shaders/{name}.wgsl") }
    }

    /// The storage of a column, or `None` if no column has that name.
    pub(super) fn storage(&self, column: &str) -> Option<Storage> {
        self.columns.get(column).copied()
    }

    /// A module with every struct that a column can hold. Accessors are generated from its layouts.
    pub(super) fn types(&self) -> Result<&naga::Module, ShaderError> {
        let parse = || {
            let generated = self.generated.keys().map(String::as_str);
            let names: Vec<_> = generated.filter(|name| name.starts_with(TYPES_FOLDER)).collect();
            let (module, _) = self.assemble(&names, 0, ShaderPath::Gpu)?.parse()?;
            Ok(module)
        };
        self.types.get_or_init(parse).as_ref().map_err(ShaderError::clone)
    }
}

fn overriding_text(name: &str) -> Option<String> {
    if !cfg!(feature = "unstable-internals") {
        return None;
    }
    let path = Path::new(&std::env::var_os(OVERRIDE_FOLDER)?).join(name).with_extension("wgsl");
    path.exists().then(|| std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}")))
}
