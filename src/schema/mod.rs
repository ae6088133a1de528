//! Everything that Rust and WGSL share, declared once, with a file for each subject.
//!
//! Structs, constants, flags, kinds and counters are declared with the macros of [`shared`], and their WGSL is
//! generated. Every shader starts with all the constants, and imports structs by the name of a generated file, as in
//! `#import types/body`.
//!
//! The comments on fields use SI units. A rotation is a unit quaternion in the order x, y, z, w. A position in the
//! world is an integer cell and an offset from that cell. WGSL cannot store a `bool`, so a `u32` that is one or zero
//! takes its place. A number that is *under* some flags shares their word, and has the lower bits. A line such as
//! `.._end,` declares padding.

mod actor;
mod batch;
mod body;
mod broad_phase;
pub mod column;
mod concave;
mod contact;
mod continuous;
mod counters;
mod dispatch;
mod draw_lists;
mod drawing;
mod edit;
mod event;
mod fabric;
mod field;
mod fracture;
mod joint;
mod joint_edit;
mod layout;
pub mod library;
mod particle;
mod particle_set;
mod public;
mod ray;
mod rest;
mod scratch;
mod shape;
mod shared;
mod stored;
mod surface;
pub mod switch;
pub mod tables;
#[cfg(test)]
mod tests;
mod tick;
mod water;
mod zone;

pub use actor::*;
pub use batch::*;
pub use body::*;
pub use broad_phase::*;
pub use concave::*;
pub use contact::*;
pub use continuous::*;
pub use counters::*;
pub use dispatch::*;
pub use draw_lists::*;
pub use drawing::*;
pub use edit::*;
pub use event::*;
pub use fabric::*;
pub use field::*;
pub use fracture::*;
pub use joint::*;
pub use joint_edit::*;
pub use layout::*;
pub use particle::*;
pub use particle_set::*;
pub use public::*;
pub use ray::*;
pub use rest::*;
pub use scratch::*;
pub use shape::*;
pub use shared::Atomic;
use shared::{Struct, constant_wgsl};
pub use surface::*;
pub use tick::*;
pub use water::*;
pub use zone::*;

/// The slot or index that stands for none.
pub const NONE: u32 = u32::MAX;

/// A slot or an index, unless it is `NONE`.
pub fn some(index: u32) -> Option<u32> {
    (index != NONE).then_some(index)
}

/// What one file of the schema declares for shaders.
struct Subject {
    /// The generated file that the structs go in, without `types/`. Several subjects can share one.
    file: &'static str,
    structs: &'static [Struct],
    /// Each function returns the WGSL of some constants, of a set of flags or of a kind.
    constants: &'static [fn() -> String],
}

/// Every subject. One that is left out here is reported as dead code.
const SUBJECTS: &[Subject] = &[
    actor::SUBJECT,
    batch::SUBJECT,
    body::SUBJECT,
    broad_phase::SUBJECT,
    concave::SUBJECT,
    contact::SUBJECT,
    continuous::SUBJECT,
    counters::SUBJECT,
    dispatch::SUBJECT,
    draw_lists::SUBJECT,
    drawing::SUBJECT,
    edit::SUBJECT,
    event::SUBJECT,
    fabric::SUBJECT,
    field::SUBJECT,
    fracture::SUBJECT,
    joint::SUBJECT,
    joint_edit::SUBJECT,
    layout::SUBJECT,
    particle::SUBJECT,
    particle_set::SUBJECT,
    ray::SUBJECT,
    zone::SUBJECT,
    rest::SUBJECT,
    scratch::SUBJECT,
    shape::SUBJECT,
    surface::SUBJECT,
    tick::SUBJECT,
    water::SUBJECT,
];

/// The generated files that come with functions written by hand. Each imports `shaders/types/<file>_helpers.wgsl`.
const FILES_WITH_HELPERS: &[&str] = &["body", "contact", "rest", "scratch", "shape"];

/// The WGSL that every shader starts with: all the constants, and the functions that give the properties of kinds.
pub fn prelude() -> String {
    let mut text = constant_wgsl("NONE", NONE);
    for subject in SUBJECTS {
        for constants in subject.constants {
            text += &constants();
        }
    }
    text
}

/// The name and the text of each generated file of structs. A name is one that shaders import, such as `types/body`.
pub fn type_files() -> Vec<(String, String)> {
    let mut files = std::collections::BTreeMap::new();
    for subject in SUBJECTS {
        let text: &mut String = files.entry(format!("types/{}", subject.file)).or_insert_with(|| header(subject.file));
        for layout in subject.structs {
            text.push('\n');
            text.push_str(&layout.wgsl());
        }
    }
    files.into_iter().collect()
}

fn header(file: &str) -> String {
    let mut text = String::from("// Generated from src/schema, where each field is described.\n");
    if FILES_WITH_HELPERS.contains(&file) {
        text += &format!("#import types/{file}_helpers\n");
    }
    text
}
