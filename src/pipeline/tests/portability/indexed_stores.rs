//! Finds the stores that FXC cannot address.

use naga30::{AddressSpace, Expression, Handle, Span, Statement, TypeInner};

use super::shader::{Shader, TypedFunction, assert_refuses_marked_lines, statements_in};

/// FXC cannot store by a run-time index to a component of a vector, a column of a matrix, or an element of an array
/// in a struct (X3500). In a loop it tries to unroll instead, which can fail too (X3511). A pointer argument counts as
/// a store, since it becomes `inout`. Storage buffers are exempt, because naga addresses them by byte.
///
/// See <https://github.com/gfx-rs/wgpu/issues/4460> for vectors and <https://github.com/gfx-rs/wgpu/issues/4436> for
/// matrices. Chromium's compiler works around the arrays in its pass `LocalizeStructArrayAssignment`.
pub fn stores(shader: &Shader<'_>) -> Vec<Span> {
    let mut offences = Vec::new();
    for typed in shader.functions() {
        for (statement, span) in statements_in(&typed.function.body) {
            let targets = match statement {
                Statement::Store { pointer, .. } => std::slice::from_ref(pointer),
                Statement::Call { arguments, .. } => arguments.as_slice(),
                _ => continue,
            };
            if targets.iter().any(|&target| is_unaddressable(typed, target)) {
                offences.push(span);
            }
        }
    }
    offences
}

/// Whether an expression is a pointer with such an index anywhere in its chain of accesses.
fn is_unaddressable(typed: TypedFunction<'_>, pointer: Handle<Expression>) -> bool {
    if matches!(typed.type_of(pointer).pointer_space(), None | Some(AddressSpace::Storage { .. })) {
        return false;
    }
    match *typed.expression(pointer) {
        // naga makes every constant index an `AccessIndex`, so the index of an `Access` is known only at run time.
        Expression::Access { base, .. } => !is_plain_array(typed, base) || is_unaddressable(typed, base),
        Expression::AccessIndex { base, .. } => is_unaddressable(typed, base),
        _ => false,
    }
}

/// Whether a pointer is to an array that is no part of a struct.
fn is_plain_array(typed: TypedFunction<'_>, pointer: Handle<Expression>) -> bool {
    let TypeInner::Pointer { base: pointee, .. } = *typed.type_of(pointer) else { return false };
    if !matches!(typed.module.types[pointee].inner, TypeInner::Array { .. }) {
        return false;
    }
    match *typed.expression(pointer) {
        Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => is_plain_array(typed, base),
        _ => true,
    }
}

#[test]
fn a_store_to_a_part_of_a_vector_or_a_matrix_by_a_run_time_index_is_refused() {
    let source = "
        struct Nearest { planes: mat3x4f, gaps: vec3f }
        struct PointSolver { impulses: vec4f }
        @group(0) @binding(0) var<storage, read_write> stored: Nearest;
        fn offered(before: Nearest, worst: u32, plane: vec4f, gap: f32) {
            var n = before;
            n.planes[worst] = plane; // refused
            n.gaps[worst] = gap; // refused
            n.planes[worst].w = gap; // refused
            n.gaps = select(n.gaps, vec3(gap), vec3(0u, 1u, 2u) == vec3(worst));
            n.planes[1] = before.planes[worst];
            stored.gaps[worst] = gap;
        }
        fn relax_point(s: ptr<function, PointSolver>, lane: u32, impulse: f32, change: f32) {
            (*s).impulses[lane] = impulse + change; // refused
        }";
    assert_refuses_marked_lines(stores, source);
}

#[test]
fn a_store_to_an_array_by_a_run_time_index_is_refused_only_inside_a_struct() {
    let source = "
        struct State { holds: array<vec4f, 5> }
        fn clear(hold: ptr<function, vec4f>) {
            *hold = vec4(0.0);
        }
        fn reset(freedom: u32) {
            var state: State;
            state.holds[freedom] = vec4(0.0); // refused
            clear(&state.holds[freedom]); // refused
            var holds = state.holds;
            holds[freedom] = vec4(0.0);
            clear(&holds[freedom]);
            var states: array<State, 2>;
            states[freedom].holds[0].x = 0.0;
        }";
    assert_refuses_marked_lines(stores, source);
}
