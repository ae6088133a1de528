//! Joins WGSL files into one module.
//!
//! A line `#import common/math` brings in `shaders/common/math.wgsl`, once. Buffers are declared without
//! a group or binding, and are numbered here, since the host binds them by name. A line
//! `#sheet rows: Row` declares a column that is kept in a texture: see `sheet`.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;
use std::sync::OnceLock;

macro_rules! files {
    ($($folder:literal: [$($file:literal),*],)*) => {
        &[$($((
            concat!($folder, "/", $file),
            include_str!(concat!("../../shaders/", $folder, "/", $file, ".wgsl")),
        ),)*)*]
    };
}

pub const FILES: &[(&str, &str)] = files! {
    "bounds": ["update"],
    "color": ["claim", "gather", "lay_out", "shelves"],
    "common": ["alarm", "counters", "counts", "digest", "due_items", "end_of_tick", "for_all", "for_counted"],
    "common": ["for_each", "forest", "in_turn", "inertia", "landing", "load", "math", "meter", "packed_normal"],
    "common": ["position", "public", "queues", "rest", "sheet", "sizes", "speed", "state", "tick", "touches"],
    "continuous": ["course", "earliest", "forgo", "halt", "impacts", "select", "sweep"],
    "control": ["begin", "check_levels", "check_manifolds", "check_pairs", "close", "end", "launch", "launches"],
    "control": ["migrate", "migrate_sheet", "open"],
    "edits": ["alarms", "assembly", "assembly_follow", "assembly_join", "assembly_lead", "bodies", "dynamics", "hulls"],
    "edits": ["joints", "riders", "shapes", "stir", "targets"],
    "events": ["contacts", "hits", "outcome", "strongest", "strongest_choose", "strongest_keep", "strongest_tally"],
    "events": ["touches"],
    "exchange": ["act", "bodies", "channels", "forces", "observe", "open", "press", "pressed", "rays", "reset", "save"],
    "fields": ["alarms", "apply", "region"],
    "finish": ["bodies", "digest"],
    "geometry": ["bounds", "clip", "convex", "feature", "gjk", "graze", "level", "outline", "ray", "sat", "segment"],
    "geometry": ["tree"],
    "islands": ["balance", "join", "joints", "sleep", "vote"],
    "joints": ["caps", "coordinates", "crowd", "freedoms", "gear_train", "gears", "iterate", "keep", "lanes", "lock"],
    "joints": ["members", "prepare", "recovery", "rows", "springs", "store", "sum_force", "tension", "warm_start"],
    "levels": ["axis", "classes", "cluster", "combine", "condense", "facets", "ghosts", "manifolds", "parts", "reach"],
    "levels": ["triangles"],
    "narrow": ["allocate", "boxes", "clip", "cores", "couple", "decide", "imprint", "large_hulls", "manifold"],
    "narrow": ["overlap", "pool", "renew", "rim", "round", "seams", "simple", "small_hulls", "sweep", "verdict"],
    "overflow": ["bodies", "defer", "joints", "put_back", "recount", "release", "release_dead", "release_old"],
    "overflow": ["set_aside", "shrink"],
    "pairs": ["filter", "search", "search_wide", "settle", "triage", "walk"],
    "parallel": ["scan_lanes", "scan_reduce", "scan_spread", "scan_subgroups", "scan_tile", "sort_count"],
    "parallel": ["sort_scatter", "sort_tile"],
    "particles": ["around", "carrier", "contact", "cull", "debris", "digest", "distance", "edit", "fabric", "fluid"],
    "particles": ["gather", "grains", "grid", "keys", "mark", "medium", "order", "pins", "pressure", "put_back"],
    "particles": ["scatter", "search", "shove", "smoothing", "spawn", "splash", "starts", "state", "status", "step"],
    "particles": ["surface", "tally", "tie", "touch", "walls"],
    "rays": ["cast", "cast_long", "done", "level", "walk"],
    "render": ["boxes", "camera", "centers", "cloth", "cloud", "contacts", "droplets", "islands", "joints", "light"],
    "render": ["line", "shape", "solids", "tints", "wires"],
    "replicas": ["buffer", "sheet"],
    "solve": ["accelerate", "advance", "arrive", "bodies", "bounce", "carrier", "contact", "drift", "energy"],
    "solve": ["gauss_seidel", "iterate", "jacobi", "merge", "overlap", "prepare", "pseudo_velocity", "rows", "squeeze"],
    "solve": ["start", "store", "sum_friction", "sums", "warm_start"],
    "transforms": ["trails", "write"],
    "tree": ["keys", "leaves", "nodes", "refit", "relink"],
    "types": ["batch", "body", "contact", "drawing", "gameplay", "joint", "level", "particle", "public", "scratch"],
    "types": ["shape", "tick"],
    "wake": ["bodies", "done", "joints", "pairs", "put_back", "shapes", "touch"],
};

/// A file's text. In a build for work on Talus itself, a file of the same name in the folder that the variable
/// `TALUS_SHADERS` names takes its place, so that a kernel can be changed without a rebuild.
fn text_of(name: &str, built_in: &'static str) -> Cow<'static, str> {
    let folder = std::env::var_os("TALUS_SHADERS").filter(|_| cfg!(feature = "unstable-internals"));
    let path = folder.map(|folder| Path::new(&folder).join(name).with_extension("wgsl"));
    match path.filter(|path| path.exists()) {
        Some(path) => std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}")).into(),
        None => built_in.into(),
    }
}

/// A checksum of every shader that takes part in a tick, and of the constants that they are compiled with.
pub fn checksum() -> u32 {
    static CHECKSUM: OnceLock<u32> = OnceLock::new();
    *CHECKSUM.get_or_init(|| {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(crate::layout::prelude().as_bytes());
        for (name, text) in FILES.iter().filter(|(name, _)| !name.starts_with("render/")) {
            // Line by line, so that a checkout with Windows line ends has the same checksum.
            for line in text_of(name, text).lines() {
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
        let files: Vec<_> = FILES.iter().map(|&(name, _)| name).filter(|name| name.starts_with("types/")).collect();
        parse(&assemble(crate::layout::prelude(), &files)).0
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
        let file = FILES.iter().find(|(file, _)| directive.strip_prefix("import ") == Some(file));
        let (name, text) = file.unwrap_or_else(|| panic!("cannot {directive}"));
        self.add(&text_of(name, text));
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
