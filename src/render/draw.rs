//! A prepared draw, which holds all that it binds and so can be recorded into any pass later.

use std::ops::Range;

/// Some instances of a range of vertices.
pub struct DrawRange {
    pub vertices: Range<u32>,
    pub instances: Range<u32>,
}

/// How many vertices and instances are drawn.
pub enum DrawCall {
    Direct(Vec<DrawRange>),
    /// One instance, with every `u32` index in the buffer.
    Indexed(wgpu::Buffer),
    /// The arguments are at the start of the buffer.
    Indirect(wgpu::Buffer),
}

pub struct Draw {
    pub main_pipeline: wgpu::RenderPipeline,
    /// It is `None` for lines, which neither cast nor receive shadows.
    pub shadow_pipeline: Option<wgpu::RenderPipeline>,
    pub group: wgpu::BindGroup,
    pub vertex_buffers: Vec<wgpu::Buffer>,
    pub call: DrawCall,
}

impl Draw {
    pub fn is_lit(&self) -> bool {
        self.shadow_pipeline.is_some()
    }

    /// Records the draw as the camera sees it.
    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>, shadow_map: &wgpu::BindGroup) {
        pass.set_pipeline(&self.main_pipeline);
        if self.is_lit() {
            pass.set_bind_group(1, shadow_map, &[]);
        }
        self.record_call(pass);
    }

    /// Records the draw into the shadow map, if it casts a shadow.
    pub fn record_shadow(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(pipeline) = &self.shadow_pipeline {
            pass.set_pipeline(pipeline);
            self.record_call(pass);
        }
    }

    fn record_call(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_bind_group(0, &self.group, &[]);
        for (slot, buffer) in self.vertex_buffers.iter().enumerate() {
            pass.set_vertex_buffer(slot as u32, buffer.slice(..));
        }
        match &self.call {
            DrawCall::Direct(ranges) => {
                for range in ranges {
                    pass.draw(range.vertices.clone(), range.instances.clone());
                }
            }
            DrawCall::Indexed(indices) => {
                let count = indices.size() / size_of::<u32>() as u64;
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..count as u32, 0, 0..1);
            }
            DrawCall::Indirect(arguments) => pass.draw_indirect(arguments, 0),
        }
    }
}
