//! Loads of the atomic counters.

use naga30::{Expression, Span, Statement, TypeInner};

use super::shader::{Shader, TypedFunction, statements_in};
use crate::schema::{GROUP_SIZE, LAUNCHED_COUNTERS, SCAN_INVOCATIONS};

/// A kernel whose workgroups have one of these sizes is dispatched as a single one. Zero is for a shader that draws.
const LONE_WORKGROUPS: [u32; 4] = [0, 1, LAUNCHED_COUNTERS, SCAN_INVOCATIONS];
const _: () = assert!(LAUNCHED_COUNTERS != GROUP_SIZE, "the rule would pass every wide kernel");

/// Calls of `count` on atomic counters that every lane of a wide dispatch makes.
///
/// naga writes `atomicLoad` as `InterlockedOr` in HLSL, so on Direct3D 12 all the lanes would queue at one address.
/// Only `due_items` may make such a call, since it has one lane do so for its workgroup.
pub fn loads_by_every_lane(shader: &Shader<'_>) -> Vec<Span> {
    let mut offences = Vec::new();
    for (index, entry_point) in shader.module.entry_points.iter().enumerate() {
        if !LONE_WORKGROUPS.contains(&entry_point.workgroup_size[0]) {
            collect(shader, shader.entry_point(index), &mut offences);
        }
    }
    offences
}

fn collect(shader: &Shader<'_>, caller: TypedFunction<'_>, offences: &mut Vec<Span>) {
    for (statement, span) in statements_in(&caller.function.body) {
        let Statement::Call { function, .. } = *statement else { continue };
        let callee = shader.function(function);
        match callee.function.name.as_deref() {
            Some("count") if loads_an_atomic(callee) => offences.push(span),
            Some("due_items") => {}
            _ => collect(shader, callee, offences),
        }
    }
}

fn loads_an_atomic(function: TypedFunction<'_>) -> bool {
    function.function.expressions.iter().any(|(_, expression)| {
        let Expression::Load { pointer } = *expression else { return false };
        let TypeInner::Pointer { base, .. } = *function.type_of(pointer) else { return false };
        matches!(function.module.types[base].inner, TypeInner::Atomic(_))
    })
}

#[test]
fn the_rule_fires_on_the_entry_point_that_most_kernels_had() {
    let old = "
        @group(0) @binding(0) var<storage, read_write> counters: array<atomic<u32>, 8>;
        fn count(counter: u32) -> u32 { return atomicLoad(&counters[counter]); }
        @compute @workgroup_size(64) fn main() {
            let items = count(0u) * count(1u);
        }";
    assert_eq!(Shader::parse(old).offences(loads_by_every_lane), ["let items = count(0u) * count(1u);"]);
    let uniform = old.replace("atomic<u32>", "u32").replace("atomicLoad(&counters[counter])", "counters[counter]");
    assert!(Shader::parse(&uniform).offences(loads_by_every_lane).is_empty());
}
