//! Keeps `atan2` inside the one function that guards it.

use naga30::{Expression, MathFunction, Span};

use super::shader::{Shader, assert_refuses_marked_lines};
use crate::gpu::Kernel;
use crate::testing;

/// The function of shaders/common/math.wgsl that handles the axes itself.
const WRAPPER: &str = "arctangent";

/// WGSL promises nothing of `atan2` where an argument is zero, and Metal has returned 3π/2 for `atan2(1, 0)`.
/// Adding a tiny number to `x` is no guard, since fast math may fold it into the sum that gave `x`.
///
/// See <https://github.com/gfx-rs/wgpu/issues/1277> and <https://github.com/gfx-rs/wgpu/issues/4319>.
pub fn raw_calls(shader: &Shader<'_>) -> Vec<Span> {
    let mut offences = Vec::new();
    for typed in shader.functions() {
        if typed.function.name.as_deref() == Some(WRAPPER) {
            continue;
        }
        for (handle, expression) in typed.function.expressions.iter() {
            if let Expression::Math { fun: MathFunction::Atan2, .. } = expression {
                offences.push(typed.span_of(handle));
            }
        }
    }
    offences
}

#[test]
fn atan2_is_refused_outside_its_wrapper() {
    let source = "
        const TINY: f32 = 1e-30;
        fn arctangent(y: f32, x: f32) -> f32 {
            return atan2(y, x);
        }
        fn swing(across: vec3f, axes_a: mat3x3f, axes_b: mat3x3f) -> f32 {
            return atan2(length(across), dot(axes_a[2], axes_b[2])); // refused
        }
        fn twist(q: vec4f) -> f32 {
            return 2.0 * atan2(q.z, q.w + TINY); // refused
        }
        fn mended_twist(q: vec4f) -> f32 {
            return 2.0 * arctangent(q.z, q.w);
        }";
    assert_refuses_marked_lines(raw_calls, source);
}

#[test]
fn the_wrapper_gives_the_true_angle_on_the_axes_and_between_them() {
    let coordinates = [-1e6_f32, -1.0, -1e-20, 0.0, 1e-20, 1.0, 1e6];
    let mut points = Vec::new();
    for x in coordinates {
        for y in coordinates {
            points.push([x, y]);
        }
    }
    let source = testing::gpu_text(Kernel::new("common/math"))
        + "@group(0) @binding(0) var<storage, read_write> points: array<vec2f>;
           @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
               points[id.x].x = arctangent(points[id.x].y, points[id.x].x);
           }";
    let gpu = testing::gpu();
    let buffer = testing::storage(&gpu, bytemuck::cast_slice(&points));
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }],
    });
    testing::run(&gpu, |recorder| {
        let mut pass = recorder.encoder().begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(points.len() as u32, 1, 1);
    });
    for ([x, y], [angle, _]) in points.into_iter().zip(testing::read::<[f32; 2]>(&gpu, &buffer)) {
        // WGSL allows `atan2` an error of 4,096 units in the last place.
        assert!((angle - y.atan2(x)).abs() < 1e-3, "arctangent({y}, {x}) is {angle}");
    }
}
