//! The state of breakable bodies, projectiles and walkers. Few bodies have any, so each list names its slots.

use serde::{Deserialize, Serialize};

use super::bodies::StoredBodyState;
use super::columns::{ColumnReader, ColumnWriter};
use crate::base::check;
use crate::base::error::Result;
use crate::gpu::TableId;
use crate::model::Model;
use crate::schema::{
    BodyFlags, Counter, NONE, Piece, PieceFlags, Projectile, Shape, ShapeFlags, ShapeKind, WalkerState, column,
};

#[derive(Default, Serialize, Deserialize)]
pub struct StoredActors {
    /// Each whole and piece that the GPU has been sent.
    pieces: Vec<(u32, Piece)>,
    /// Each projectile that is stuck.
    projectiles: Vec<(u32, Projectile)>,
    walkers: Vec<(u32, WalkerState)>,
}

/// The slots of the wholes and pieces that the GPU has been sent.
fn sent_pieces(model: &Model) -> Vec<u32> {
    let breakables = model.breakables();
    let sent = breakables.iter().filter(|(whole, _)| !breakables.unsent().contains(whole));
    sent.flat_map(|(whole, record)| record.parts.pieces.iter().copied().chain([whole])).collect()
}

/// Reads some elements of a column. A world that has none reads nothing.
async fn read_some<T: bytemuck::Pod>(
    reader: &mut ColumnReader<'_>,
    column: crate::gpu::Column<T>,
    slots: Vec<u32>,
) -> Result<Vec<(u32, T)>> {
    let elements = reader.read(column, slots.iter().max().map_or(0, |last| last + 1)).await?;
    Ok(slots.into_iter().map(|slot| (slot, elements[slot as usize])).collect())
}

/// A column up to its last stored element, with zeros in between.
fn spread<T: bytemuck::Pod>(stored: impl Iterator<Item = (u32, T)>) -> Vec<T> {
    let mut elements = Vec::new();
    for (slot, element) in stored {
        elements.resize(elements.len().max(slot as usize + 1), T::zeroed());
        elements[slot as usize] = element;
    }
    elements
}

impl StoredActors {
    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty() && self.projectiles.is_empty() && self.walkers.is_empty()
    }

    pub async fn read(reader: &mut ColumnReader<'_>, model: &Model, bodies: &[StoredBodyState]) -> Result<Self> {
        let is_stuck = |slot: &u32| bodies[*slot as usize].flags.contains(BodyFlags::STUCK);
        let stuck = model.actors().projectiles().iter().copied().filter(is_stuck).collect();
        Ok(Self {
            pieces: read_some(reader, column::PIECES, sent_pieces(model)).await?,
            projectiles: read_some(reader, column::PROJECTILES, stuck).await?,
            walkers: read_some(reader, column::WALKER_STATES, model.actors().walkers().keys().copied().collect())
                .await?,
        })
    }

    /// The number of elements that `write` needs in each optional column.
    pub fn room(&self, body_slots: usize) -> Vec<(TableId, u64)> {
        let slots_if = |is_used: bool| if is_used { body_slots as u64 } else { 0 };
        vec![
            (column::PIECES.into(), slots_if(!self.pieces.is_empty())),
            (column::PROJECTILES.into(), slots_if(!self.projectiles.is_empty())),
            (column::WALKER_STATES.into(), slots_if(!self.walkers.is_empty())),
        ]
    }

    /// The pieces, with what a file leaves out of them.
    fn whole_pieces(&self, model: &Model) -> impl Iterator<Item = (u32, Piece)> {
        self.pieces.iter().filter_map(|&(slot, piece)| {
            let Piece { list, number, .. } = model.breakables().new_piece(model.breakables().role(slot)?);
            Some((slot, Piece { list, number, ..piece }))
        })
    }

    pub fn write(&self, writer: &mut ColumnWriter<'_>, model: &Model, bodies: &[StoredBodyState]) -> Result<()> {
        let pending = self.pieces.iter().filter(|(_, piece)| piece.flags.contains(PieceFlags::PENDING));
        writer.write_counted(
            column::PENDING_PIECES,
            Counter::PendingPieces,
            pending.map(|&(slot, _)| slot).collect(),
        )?;
        writer.write(column::PIECES, spread(self.whole_pieces(model)))?;
        let dynamics = self.pieces.iter().map(|&(slot, _)| (slot, bodies[slot as usize].dynamics(model, slot)));
        writer.write(column::FRAGMENT_DYNAMICS, spread(dynamics))?;
        writer.write(column::PROJECTILES, spread(self.projectiles.iter().copied()))?;
        writer.write(column::WALKER_STATES, spread(self.walkers.iter().copied()))?;
        Ok(())
    }

    /// Puts the shapes of pieces on their carriers, as `mounted` does in `shaders/geometry/fracture.wgsl`.
    pub fn mount(&self, model: &Model, shapes: &mut [Shape]) {
        for (slot, piece) in self.whole_pieces(model).filter(|(_, piece)| piece.flags.contains(PieceFlags::MOUNTED)) {
            let (Some(shape_slot), Some(role)) = (model.shapes().first_of(slot), model.breakables().role(slot)) else {
                continue;
            };
            let shape = &mut shapes[shape_slot as usize];
            if piece.number == NONE {
                shape.kind = ShapeKind::None.into();
            } else if shape.flags.contains(ShapeFlags::PIECE) {
                let pattern = &model.breakables().of_role(role).fracture.fracture.pattern;
                shape.body = piece.carrier;
                shape.position = pattern.pieces[piece.number as usize].box_center + piece.position;
                shape.inner_center = piece.position;
                shape.ignored = if piece.carrier == role.whole { shape.ignored } else { 0 };
            }
        }
    }

    pub fn check(&self, model: &Model, bodies: &[StoredBodyState]) -> Result<()> {
        let counts = model.feature_counts();
        if !self.pieces.iter().map(|&(slot, _)| slot).eq(sent_pieces(model)) {
            return Err(check::invalid("the number of pieces", self.pieces.len(), "that of the breakable bodies"));
        }
        let whole_of = |slot: u32| model.breakables().role(slot).map(|role| role.whole);
        if let Some((_, piece)) = self.pieces.iter().find(|(slot, piece)| whole_of(*slot) != whole_of(piece.carrier)) {
            return Err(check::invalid("a piece's carrier", piece.carrier, "a part of the same breakable body"));
        }
        for &(slot, piece) in &self.pieces {
            let is_carried = |slot: u32| bodies[slot as usize].flags.contains(BodyFlags::CARRIED);
            if is_carried(slot) && is_carried(piece.carrier) {
                return Err(check::invalid("a piece's carrier", piece.carrier, "a body that moves itself"));
            }
        }
        for &(slot, projectile) in &self.projectiles {
            check::slot("a projectile's slot", slot, counts.body_slots)?;
            check::slot("the shape that a projectile is stuck in", projectile.shape, counts.shape_slots)?;
        }
        for &(slot, _) in &self.walkers {
            check::slot("a character's slot", slot, counts.body_slots)?;
        }
        Ok(())
    }
}
