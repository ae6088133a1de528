//! The GPU's copy of a world's water fields.

use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::DVec2;

use crate::base::error::Result;
use crate::gpu::Gpu;
use crate::model::{Model, Water};
use crate::schema::{NONE, WaterBox};
use crate::stages::water::WaterInputs;

/// The boxes as they were last uploaded. A change makes a new buffer, since in-flight ticks still read the old one.
#[derive(Default)]
pub struct WaterBuffer {
    uploaded: Option<(Vec<WaterBox>, WaterInputs)>,
}

impl WaterBuffer {
    pub fn upload(&mut self, gpu: &Gpu, model: &Model) -> Result<Option<WaterInputs>> {
        let waters = model.fields().waters();
        if waters.is_empty() {
            return Ok(None);
        }
        let boxes = interleaved_boxes(model);
        let fields = waters.keys().map(|&slot| model.fields().id_at(slot));
        if let Some((known, inputs)) = &self.uploaded
            && *known == boxes
            && fields.clone().eq(inputs.fields.iter().copied())
        {
            return Ok(Some(inputs.clone()));
        }
        let buffer = gpu.upload("waters", &boxes, wgpu::BufferUsages::STORAGE)?;
        let inputs = WaterInputs { boxes: buffer, fields: fields.collect() };
        self.uploaded = Some((boxes, inputs.clone()));
        Ok(Some(inputs))
    }
}

/// Box `n` of a world is at `n * worlds + world`.
fn interleaved_boxes(model: &Model) -> Vec<WaterBox> {
    let mut by_world = HashMap::<u32, Vec<WaterBox>>::new();
    for (&slot, water) in model.fields().waters() {
        by_world.entry(model.world_of(slot)).or_default().push(water_box(model, slot, water));
    }
    let worlds = model.config().worlds as usize;
    let rows = by_world.values().map(Vec::len).max().unwrap_or(0);
    let mut list = vec![WaterBox { field: NONE, ..WaterBox::default() }; rows * worlds];
    for (&world, boxes) in &by_world {
        let greatest_density = boxes.iter().map(|own| own.density).fold(0.0, f32::max);
        for (row, &own) in boxes.iter().enumerate() {
            list[row * worlds + world as usize] = WaterBox { greatest_density, ..own };
        }
    }
    list
}

fn water_box(model: &Model, slot: u32, water: &Water) -> WaterBox {
    let field = &model.fields()[slot];
    // An angle in these units wraps round as an integer does, so it stays exact however long the world runs.
    let in_units = |angle: f64| ((angle / TAU).rem_euclid(1.0) * 2_f64.powi(32)).round() as u64 as u32;
    WaterBox {
        cell: field.cell,
        field: slot,
        offset: field.offset,
        mask: field.mask,
        rotation: field.rotation,
        extent: field.extent,
        highest_crest: water.highest_crest(),
        current: water.current,
        linear_drag: water.linear_drag,
        gravity: model.gravity_in(model.world_of(slot)),
        drag_coefficient: water.drag_coefficient,
        amplitudes: water.of_waves(|wave| wave.amplitude()),
        along_x: water.of_waves(|wave| wave.wave_vector().x as f32),
        along_z: water.of_waves(|wave| wave.wave_vector().y as f32),
        frequencies: water.of_waves(|wave| wave.frequency() as f32),
        phases: water.of_waves(|wave| in_units(wave.angle_at(DVec2::ZERO, 0.0))),
        phase_steps: water.of_waves(|wave| in_units(-wave.frequency() * f64::from(model.next_params().dt))),
        density: water.density,
        identity: crc32fast::hash(&u64::from(model.fields().id_at(slot)).to_le_bytes()).max(2),
        ..WaterBox::default()
    }
}
