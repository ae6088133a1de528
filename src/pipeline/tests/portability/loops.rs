//! Finds what FXC gets wrong inside a loop. It inlines every call, so a function that a loop calls is inside it too.

use std::collections::HashSet;

use naga30::{Expression, SampleLevel, Span, Statement};

use super::shader::{Shader, TypedFunction, assert_refuses_marked_lines, statements_in};

/// FXC has compiled a `switch` in a loop to code that gives wrong results, with no message. Nobody knows exactly
/// which such switches are safe, and naga has no workaround, so all are refused.
///
/// See <https://github.com/gfx-rs/wgpu/issues/5656> and <https://github.com/gpuweb/gpuweb/issues/4430>.
pub fn switches(shader: &Shader<'_>) -> Vec<Span> {
    let mut offences = Vec::new();
    for (_, statement, span) in statements_in_loops(shader) {
        if let Statement::Switch { .. } = statement {
            offences.push(span);
        }
    }
    offences
}

/// FXC has to unroll a loop that takes a derivative, as a sample with an implicit level does, and fails if it cannot
/// count the iterations (X3570, X3511).
///
/// See <https://github.com/Far-Beyond-Pulsar/WGPUI/issues/31>.
pub fn derivatives(shader: &Shader<'_>) -> Vec<Span> {
    let mut offences = Vec::new();
    for (typed, statement, _) in statements_in_loops(shader) {
        let Statement::Emit(expressions) = statement else { continue };
        for handle in expressions.clone() {
            if let Expression::Derivative { .. }
            | Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. } =
                typed.expression(handle)
            {
                offences.push(typed.span_of(handle));
            }
        }
    }
    offences
}

/// Every statement that can run inside a loop, with the function that holds it.
fn statements_in_loops<'a>(shader: &'a Shader<'_>) -> Vec<(TypedFunction<'a>, &'a Statement, Span)> {
    let mut pending = Vec::new();
    for typed in shader.functions() {
        for (statement, _) in statements_in(&typed.function.body) {
            if let Statement::Loop { body, continuing, .. } = statement {
                pending.push((typed, body));
                pending.push((typed, continuing));
            }
        }
    }
    let mut called = HashSet::new();
    let mut found = Vec::new();
    while let Some((typed, block)) = pending.pop() {
        for (statement, span) in statements_in(block) {
            found.push((typed, statement, span));
            if let Statement::Call { function, .. } = *statement
                && called.insert(function)
            {
                let callee = shader.function(function);
                pending.push((callee, &callee.function.body));
            }
        }
    }
    found
}

#[test]
fn a_switch_is_refused_in_a_function_that_a_loop_calls() {
    let source = "
        const FIELD_KILL: u32 = 3u;
        struct Effect { kills: bool }
        struct Field { kind: u32 }
        fn add_effect(effect: ptr<function, Effect>, field: Field) {
            switch field.kind { // refused
                case FIELD_KILL: { (*effect).kills = true; }
                default: {}
            }
        }
        fn add_mended_effect(effect: ptr<function, Effect>, field: Field) {
            if field.kind == FIELD_KILL { (*effect).kills = true; }
        }
        fn run(fields: u32) {
            var effect = Effect();
            for (var kind = 0u; kind < fields; kind++) {
                add_effect(&effect, Field(kind));
                add_mended_effect(&effect, Field(kind));
            }
            switch fields { default: {} }
        }";
    assert_refuses_marked_lines(switches, source);
}

#[test]
fn a_derivative_is_refused_in_a_loop() {
    let source = "
        @group(1) @binding(0) var shadows: texture_depth_2d;
        @group(1) @binding(1) var shadow_sampler: sampler_comparison;
        fn sunlight(uv: vec2f, taps: u32) -> f32 {
            var lit = textureSampleCompare(shadows, shadow_sampler, uv, 0.0);
            for (var tap = 0u; tap < taps; tap++) {
                lit += textureSampleCompare(shadows, shadow_sampler, uv, 0.5); // refused
                lit += dpdx(lit); // refused
                lit += textureSampleCompareLevel(shadows, shadow_sampler, uv, 0.5);
            }
            return lit;
        }";
    assert_refuses_marked_lines(derivatives, source);
}
