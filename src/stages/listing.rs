//! Lists the kernels and prints them, for the command `talus kernel`.
//!
//! A variant is named by its files and by the switches that are on, joined by `+`, as in
//! `solve/tiles+solve/substep_row+CONTACT_EXTRAS`.

use std::collections::BTreeSet;

use crate::gpu::{ShaderPath, own_kernels};
use crate::schema::library::library;

const SEPARATOR: &str = "+";

/// Returns the name of every variant that a tick can dispatch, on any device.
pub fn kernel_names() -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for kernel in super::kernels().into_iter().chain(own_kernels()) {
        for variant in [kernel, kernel.for_subgroups()] {
            names.insert(variant.parts(library()).join(SEPARATOR));
        }
    }
    names
}

/// Returns the WGSL that the compiler is given for a name, which may join any shader files and any switches.
///
/// # Errors
/// If the WGSL cannot be assembled or is not valid. The message names the file and the line.
pub fn kernel_source(name: &str, is_for_software: bool) -> Result<String, String> {
    let mut files = Vec::new();
    let mut switches = 0;
    for part in name.split(SEPARATOR) {
        match library().switches().find(|&(switch_name, _)| switch_name == part) {
            Some((_, switch)) => switches |= switch.bit(),
            None => files.push(part),
        }
    }
    let path = if is_for_software { ShaderPath::Software } else { ShaderPath::Gpu };
    let source = library().assemble(&files, switches, path).map_err(|error| error.to_string())?;
    source.parse().map_err(|error| error.to_string())?;
    Ok(source.text)
}
