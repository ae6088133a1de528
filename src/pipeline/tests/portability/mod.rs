//! Refuses the patterns of valid WGSL that Metal's compiler or Direct3D's FXC reject or miscompile.
//!
//! Neither compiler runs on Linux, and naga translates these patterns without complaint. So each rule looks for its
//! pattern in naga's IR, and cites the report in which the real compiler failed on it. The rules follow naga 30,
//! which works around fewer of the patterns than naga 31 does.

mod arctangent;
mod counters;
mod indexed_stores;
mod loops;
mod packed_vectors;
mod shader;
mod uniformity;

use std::collections::BTreeMap;

use crate::render::{self, WGSL};
use crate::stages;
use crate::testing::gpu_text;
use shader::{Rule, Shader};

/// Each rule, with the advice for a shader that breaks it.
const RULES: [(Rule, &str); 9] = [
    (counters::loads_by_every_lane, "Direct3D 12 loads an atomic by changing it: read the count from `sizes`"),
    (packed_vectors::bitcasts, "Metal cannot bitcast a packed vec3 member: name the value with `let` first"),
    (packed_vectors::matrix_products, "Metal cannot multiply a packed vec3 by a matrix: name it with `let` first"),
    (arctangent::raw_calls, "Metal's `atan2` is wrong on the axes: call `arctangent`"),
    (indexed_stores::stores, "FXC cannot store through this run-time index: use `select` with a lane mask"),
    (loops::switches, "FXC can miscompile a `switch` in a loop: use `if` and `else if`"),
    (loops::derivatives, "FXC cannot take a derivative in a loop: sample at an explicit level"),
    (uniformity::divergent_barriers, "FXC refuses a barrier that it cannot prove every invocation reaches"),
    (uniformity::racing_stores, "FXC refuses a store by all invocations to one address: let one invocation store"),
];

/// The name and the text of every shader that a GPU can be given.
fn sources() -> Vec<(&'static str, String)> {
    let mut sources = render::sources();
    sources.push(("the public WGSL", WGSL.to_owned()));
    for kernel in stages::kernels().into_iter().chain(crate::gpu::own_kernels()) {
        sources.push((kernel.name(), gpu_text(kernel)));
        if kernel.for_subgroups() != kernel {
            sources.push((kernel.name(), gpu_text(kernel.for_subgroups())));
        }
    }
    sources
}

#[test]
fn no_shader_has_a_pattern_that_metal_or_fxc_gets_wrong() {
    // Many kernels import the same file, so an offence is reported once, with the first kernel that has it.
    let mut offences = BTreeMap::new();
    for (name, source) in sources() {
        let shader = Shader::parse(&source);
        for (rule, advice) in RULES {
            for code in shader.offences(rule) {
                offences.entry((advice, code)).or_insert(name);
            }
        }
    }
    let mut report = String::new();
    for ((advice, code), name) in offences {
        report += &format!("{advice}\n    in {name}: {code}\n");
    }
    assert!(report.is_empty(), "{report}");
}
