//! Turning the model's pending changes into the plan of a tick.

use super::Pipeline;
use crate::base::error::Result;
use crate::gpu::Buffer;
use crate::model::{FeatureCounts, Model};
use crate::parallel::Sort;
use crate::pipeline::readback::Lengths;
use crate::schema::tables::Table;
use crate::schema::{self, Tick};
use crate::stages::exchange::Exchange;
use crate::stages::particles::SetInputs;
use crate::stages::{TickInputs, edits, tree};

/// A report's sections always have room for this many entries, in a world that uses them.
const LEAST_ROOM: Lengths = [32, 128, 32, 16, 16];

impl Pipeline {
    /// The model's census, with what only the pipeline knows.
    pub(super) fn feature_counts(&self, model: &Model) -> FeatureCounts {
        FeatureCounts {
            is_drawn: self.is_drawn,
            has_passes: !self.requests.passes.is_empty(),
            ..model.feature_counts()
        }
    }

    /// The plan, and the sorter as it stands once that has been taken up.
    pub(super) fn inputs(&mut self, model: &mut Model) -> Result<(TickInputs, tree::Sorter)> {
        let (mut params, substeps) = (model.next_params(), model.config.substeps);
        model.prepare_tick();
        let (tick, feature_counts) = (model.next_tick, self.feature_counts(model));
        self.make_room(&feature_counts, &params)?;
        self.pause_full_emitters(model, params.dt);
        let uploads = model.uploads(self.gpu.binding_limit().0);
        let mut sorter = self.sorter;
        sorter.inputs(
            tick,
            &mut params,
            feature_counts.shape_slots,
            self.capacity(Table::Shapes),
            uploads.placed_shapes,
        );
        let sorted = params.leaf_count - params.first_sorted;

        // A lifetime is ended by the kernel that applies fields, which needs a buffer even if there are none.
        let fields = model.fields.list();
        let needs_fields = !fields.is_empty() || feature_counts.has_doomed;
        let mut field_bytes = 0;
        if needs_fields && (model.fields.is_stale || fields.is_empty() || self.fields.is_none()) {
            field_bytes = self.fields.insert(self.gpu.upload("fields", &fields, wgpu::BufferUsages::STORAGE)?).size();
        }
        let exchange = Exchange::new(&self.gpu, model, &self.requests, self.interface_buffers.as_ref())?;
        self.interface_buffers =
            exchange.as_ref().map(|exchange| exchange.interface_buffers.clone()).or(self.interface_buffers.take());
        let gravities = feature_counts.has_gravities.then(|| self.gravities_of(model)).transpose()?;
        let uploaded = edits::Uploaded::new(&self.gpu, &uploads)?;
        let mut particles = Vec::new();
        for slot in model.particles.slots() {
            let arrays = self.particle_arrays.get(&model.particles.id_at(slot));
            let set = SetInputs::new(&self.gpu, model, slot, arrays, &params, substeps);
            particles.push(set.inspect_err(|_| model.particles[slot].refused_tick = tick)?);
        }
        let number = (tick - 1) as u32;
        let inputs = TickInputs {
            params: Tick {
                number,
                serial: self.next_serial,
                rewinds_to: self.history.rewind.as_ref().map_or(0, |rewind| rewind.serial),
                cell_size: model.cells.size(),
                grain: feature_counts.grain,
                bucket_bits: crate::stages::color::bucket_bits(feature_counts.body_slots),
                body_slots: feature_counts.body_slots,
                has_sensors: feature_counts.has_sensors.into(),
                joint_starts: feature_counts.joint_starts(),
                joint_slots: feature_counts.joint_slots,
                ..params
            },
            feature_counts,
            substeps,
            upload_bytes: uploaded.bytes()
                + field_bytes
                + exchange.as_ref().map_or(0, Exchange::upload_bytes)
                + particles.iter().map(SetInputs::upload_bytes).sum::<u64>()
                + self.ray_batches.iter().map(|batch| batch.rays.size()).sum::<u64>(),
            uploads: uploaded,
            written_geometry: schema::GeometryWrite::spans(&uploads.hulls),
            is_saved: model.config.rollback_ticks > 0,
            particles,
            sort: (sorted > 0).then(|| Sort::new(&self.gpu, sorted)).transpose()?,
            fields: self.fields.clone().filter(|_| needs_fields),
            has_changed_fields: fields.iter().any(|field| field.flags & schema::FIELD_CHANGED != 0),
            ray_batches: self.ray_batches.clone(),
            exchange,
            gravities,
            reclaims_in: None,
            skipped_at: self.replayed_skip,
        };
        Ok((inputs, sorter))
    }

    /// As shaders/solve/start.wgsl reads them.
    fn gravities_of(&mut self, model: &Model) -> Result<Buffer> {
        let own = &model.batch.gravities;
        if let Some((_, table)) = self.gravities.as_ref().filter(|(sent, _)| std::sync::Arc::ptr_eq(sent, own)) {
            return Ok(table.clone());
        }
        let table: Vec<_> = (0..model.config.worlds)
            .map(|world| own.get(&world).map_or(glam::Vec4::ZERO, |gravity| gravity.extend(1.0)))
            .collect();
        let table = self.gpu.upload("gravities", &table, wgpu::BufferUsages::STORAGE)?;
        Ok(self.gravities.insert((own.clone(), table)).1.clone())
    }

    /// A guess at the lengths of a tick's report. `edited` is the number of mirrored bodies that have been
    /// edited since the last finished tick, any of which may be awake now.
    pub(super) fn report_room(&self, inputs: &TickInputs, edited: u32) -> Lengths {
        let feature_counts = &inputs.feature_counts;
        let awake = self.counters[schema::KEPT_BODIES];
        let most = |section: usize| self.recent_lengths.iter().map(|lengths| lengths[section]).max().unwrap_or(0);
        let [bodies, touches, hits, contacts, joints] = std::array::from_fn(most);
        let edited_joints =
            self.flights.iter().map(|flight| &flight.inputs).chain([inputs]).map(|inputs| inputs.uploads.joints);
        let guesses = [
            bodies.saturating_add(if inputs.has_sleepers() { bodies / 8 } else { 0 }).saturating_add(edited),
            2 * touches + awake / 4 + inputs.uploads.shapes,
            2 * hits + awake / 32,
            contacts + contacts / 2,
            // A joint that breaks is reported even if it is not mirrored, so the mirrored ones are no bound on a known length.
            edited_joints
                .fold(joints + joints / 8, u32::saturating_add)
                .min(feature_counts.reported_joints.max(joints)),
        ];
        let tables = [
            (Table::Bodies, true),
            (Table::Touches, feature_counts.has_touches),
            (Table::Hits, feature_counts.has_hits),
            (Table::ContactReports, feature_counts.has_streams),
            (Table::Joints, feature_counts.has_joints()),
        ];
        std::array::from_fn(|i| {
            let spare = if self.is_minimal { self.last_lengths()[i] } else { guesses[i].saturating_add(LEAST_ROOM[i]) };
            spare.min(self.capacity(tables[i].0)) * u32::from(tables[i].1)
        })
    }

    fn last_lengths(&self) -> Lengths {
        self.recent_lengths.back().copied().unwrap_or_default()
    }
}
