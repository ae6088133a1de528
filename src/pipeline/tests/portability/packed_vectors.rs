//! Finds the places where naga hands Metal a packed vector that it does not accept.
//!
//! A `vec3` member that another member follows with no padding becomes a 12-byte `packed_float3` in MSL, where a
//! `float3` has 16 bytes. Metal converts between the two in most places, but not in a bitcast or a matrix product.

use naga30::{BinaryOperator, Expression, Handle, ScalarKind, Span, TypeInner, VectorSize};

use super::shader::{Shader, TypedFunction, assert_refuses_marked_lines};

/// Metal's `as_type` needs both types to have one size. naga writes it for `bitcast`, where it never unpacks, and
/// around the operands of signed arithmetic, where it unpacks only an operand that is the member itself.
///
/// See <https://github.com/gfx-rs/wgpu/issues/9091>.
pub fn bitcasts(shader: &Shader<'_>) -> Vec<Span> {
    let mut offences = Vec::new();
    for typed in shader.functions() {
        for (handle, expression) in typed.function.expressions.iter() {
            let is_refused = match *expression {
                Expression::As { expr, convert: None, .. } => is_packed(typed, expr),
                Expression::Binary { op, left, right } if is_signed_arithmetic(typed, op, left) => {
                    is_packed_result(typed, left) || is_packed_result(typed, right)
                }
                _ => false,
            };
            if is_refused {
                offences.push(typed.span_of(handle));
            }
        }
    }
    offences
}

/// Metal has no product of a matrix and a packed vector. naga unpacks an operand that is the member itself, but
/// arithmetic on a packed vector gives another packed vector.
///
/// See <https://github.com/gfx-rs/naga/issues/710>, and <https://github.com/BVE-Reborn/rend3/issues/272> for the
/// nested form.
pub fn matrix_products(shader: &Shader<'_>) -> Vec<Span> {
    let mut offences = Vec::new();
    for typed in shader.functions() {
        for (handle, expression) in typed.function.expressions.iter() {
            let Expression::Binary { op: BinaryOperator::Multiply, left, right } = *expression else { continue };
            if (is_matrix(typed, left) && is_packed_result(typed, right))
                || (is_matrix(typed, right) && is_packed_result(typed, left))
            {
                offences.push(typed.span_of(handle));
            }
        }
    }
    offences
}

/// Whether an expression's MSL has a packed type. naga declares an unpacked temporary for each `let` and each load,
/// and every function returns an unpacked vector, so only operators pass the packed type on.
fn is_packed(typed: TypedFunction<'_>, handle: Handle<Expression>) -> bool {
    if typed.function.named_expressions.contains_key(&handle) {
        return false;
    }
    let TypeInner::Vector { size: VectorSize::Tri, scalar } = *typed.type_of(handle) else { return false };
    if scalar.kind == ScalarKind::Bool {
        return false;
    }
    match *typed.expression(handle) {
        Expression::AccessIndex { base, index } => is_packed_member(typed.type_of(base), index as usize),
        Expression::Unary { expr, .. } => is_packed(typed, expr),
        Expression::Binary { op, left, right } => {
            let unpacks = is_matrix(typed, left) || is_matrix(typed, right) || is_signed_arithmetic(typed, op, left);
            !unpacks && (is_packed(typed, left) || is_packed(typed, right))
        }
        // A scalar condition makes `select` the operator `?:`, and a vector makes it a function.
        Expression::Select { condition, accept, reject } => {
            let is_operator = matches!(typed.type_of(condition), TypeInner::Scalar(_));
            is_operator && (is_packed(typed, accept) || is_packed(typed, reject))
        }
        _ => false,
    }
}

/// Whether an expression is packed without being a member, so that naga does not know it to be packed.
fn is_packed_result(typed: TypedFunction<'_>, handle: Handle<Expression>) -> bool {
    is_packed(typed, handle) && !matches!(typed.expression(handle), Expression::AccessIndex { .. })
}

/// Whether no padding follows the `vec3` that is member `index` of a struct.
fn is_packed_member(container: &TypeInner, index: usize) -> bool {
    let TypeInner::Struct { members, span } = container else { return false };
    let next_offset = members.get(index + 1).map_or(*span, |next| next.offset);
    next_offset == members[index].offset + 12
}

fn is_matrix(typed: TypedFunction<'_>, handle: Handle<Expression>) -> bool {
    matches!(typed.type_of(handle), TypeInner::Matrix { .. })
}

/// naga does these operations on unsigned integers, so that overflow wraps.
fn is_signed_arithmetic(typed: TypedFunction<'_>, op: BinaryOperator, operand: Handle<Expression>) -> bool {
    matches!(op, BinaryOperator::Add | BinaryOperator::Subtract | BinaryOperator::Multiply)
        && typed.type_of(operand).scalar_kind() == Some(ScalarKind::Sint)
}

#[test]
fn a_bitcast_of_a_packed_vector_is_refused() {
    let source = "
        struct Body { cell: vec3i, flags: u32, offset: vec3f, island: u32 }
        struct Motion { linear: vec3f, angular: vec3f }
        @group(0) @binding(0) var<storage> bodies: array<Body>;
        fn bits_of(v: vec3f) -> vec3u {
            return bitcast<vec3u>(v);
        }
        fn digest(body: Body, motion: Motion) {
            let cell = bitcast<vec3u>(body.cell); // refused
            let offset = bitcast<vec3u>(body.offset); // refused
            let negated = bitcast<vec3u>(-body.offset); // refused
            let masked = (body.cell & vec3(7)) + vec3(1); // refused
            let mended = bits_of(body.offset);
            let padded = bitcast<vec3u>(motion.linear);
            let loaded = bitcast<vec3u>(bodies[0].offset);
            let apart = bitcast<vec3u>(body.cell - cell_of(body));
        }
        fn cell_of(body: Body) -> vec3i {
            return body.cell;
        }";
    assert_refuses_marked_lines(bitcasts, source);
}

#[test]
fn a_product_of_a_matrix_and_arithmetic_on_a_packed_vector_is_refused() {
    let source = "
        struct Convex { axes: mat3x3f, position: vec3f, radius: f32 }
        fn separations(directions: mat3x3f, a: Convex, b: Convex, is_first: bool) {
            let difference = abs((b.position - a.position) * directions); // refused
            let negation = -a.position * a.axes; // refused
            let deep = directions * (2.0 * (vec3(1.0) + a.position)); // refused
            let choice = directions * select(a.position, b.position, is_first); // refused
            let offset = b.position - a.position;
            let mended = abs(offset * directions);
            let member = directions * a.position;
            let called = directions * abs(a.position);
            let chained = directions * (a.axes * a.position);
        }";
    assert_refuses_marked_lines(matrix_products, source);
}
