//! The state of bodies.

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::columns::{ColumnReader, ColumnWriter};
use crate::base::check;
use crate::base::error::Result;
use crate::gpu::TableId;
use crate::model::Model;
use crate::schema::tables::Table;
use crate::schema::{
    Atomic, Body, BodyFlags, Claims, Counter, Counters, Dynamics, MAX_STOREYS, Motion, Start, Trend, column,
};

/// What the GPU has of one body slot. `Body` and `Motion` describe the fields.
#[derive(Serialize, Deserialize)]
pub struct StoredBodyState {
    #[serde(rename = "marks")]
    pub flags: BodyFlags,
    cell: IVec3,
    offset: Vec3,
    rotation: [f32; 4],
    arm: Vec3,
    velocity: Vec3,
    angular_velocity: Vec3,
    #[serde(rename = "last_shift")]
    delta_position: Vec3,
    #[serde(rename = "last_turn")]
    delta_angle: Vec3,
    /// This is zero unless the body is being pushed out of an overlap.
    #[serde(default)]
    pseudo_velocity: u32,
    seconds_at_rest: f32,
    /// This is zero unless the body sleeps or is carried.
    island: u32,
    /// Whether the island that is known by this slot wakes in the next tick.
    #[serde(rename = "is_roused")]
    has_wake_request: bool,
    #[serde(default)]
    storeys: u32,
    /// The body's dynamics, if they differ from what its definition gives, as they do while a change is still queued.
    dynamics: Option<Dynamics>,
    /// The state that the body is reset to, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    start: Option<Start>,
    /// Only a body that is slow and awake has a trend.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    trend: Option<Trend>,
}

impl StoredBodyState {
    fn is_awake(&self) -> bool {
        self.flags.intersects(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC) && !self.flags.contains(BodyFlags::ASLEEP)
    }

    fn body(&self) -> Body {
        Body {
            cell: self.cell,
            flags: self.flags | BodyFlags::LISTED.when(self.is_awake()),
            offset: self.offset,
            island: self.island,
            rotation: self.rotation,
            arm: self.arm,
            rest_time: self.seconds_at_rest,
        }
    }

    pub fn dynamics(&self, model: &Model, slot: u32) -> Dynamics {
        self.dynamics.unwrap_or_else(|| model.gpu_dynamics(slot))
    }

    fn motion(&self) -> Motion {
        Motion {
            linear: self.velocity,
            angular: self.angular_velocity,
            delta_position: self.delta_position,
            pseudo_velocity: self.pseudo_velocity,
            delta_angle: self.delta_angle,
            ..Motion::default()
        }
    }
}

pub async fn read(reader: &mut ColumnReader<'_>, model: &Model, counters: &Counters) -> Result<Vec<StoredBodyState>> {
    let count = model.feature_counts().body_slots;
    let bodies = reader.read(column::BODIES, count).await?;
    let motions = reader.read(column::MOTIONS, count).await?;
    let dynamics = reader.read(column::DYNAMICS, count).await?;
    let claims = reader.read(column::CLAIMS, count).await?;
    let starts = reader.read(column::STARTS, count).await?;
    let trends = reader.read(column::TRENDS, count).await?;
    let has_wake_requests = counters[Counter::WakeRequestedAhead] == 1;

    let mut states = Vec::with_capacity(bodies.len());
    for slot in 0..bodies.len() {
        let Body { cell, flags, offset, island, rotation, arm, rest_time } = bodies[slot];
        // A speed limit holds for one tick.
        let Motion { linear, _linear, angular, _angular, delta_position, pseudo_velocity, delta_angle, speed_limit: _ } =
            motions[slot];
        // Of a body's claims, only its storeys and a wake request that names the next tick have to be kept.
        // Particles make such requests. The colours in use follow from the manifolds.
        let Claims {
            wake_tick,
            storeys,
            above: _,
            used: _,
            load: _,
            parent: _,
            votes: _,
            first_impact: _,
            stop: _,
            stuck_normal: _,
            landing: _,
            bids: _,
        } = claims[slot];
        let defined_dynamics = model.gpu_dynamics(slot as u32);
        let has_own_dynamics = bytemuck::bytes_of(&dynamics[slot]) != bytemuck::bytes_of(&defined_dynamics);
        states.push(StoredBodyState {
            flags: flags.without_transient(),
            cell,
            offset,
            rotation,
            arm,
            velocity: linear,
            angular_velocity: angular,
            delta_position,
            delta_angle,
            pseudo_velocity,
            seconds_at_rest: rest_time,
            island: if flags.intersects(BodyFlags::ASLEEP | BodyFlags::CARRIED) { island } else { 0 },
            has_wake_request: has_wake_requests && wake_tick == model.next_tick() as u32,
            storeys,
            dynamics: has_own_dynamics.then_some(dynamics[slot]),
            start: flags.contains(BodyFlags::HAS_START).then_some(starts[slot]),
            trend: (trends[slot] != Trend::default()).then_some(trends[slot]),
        });
    }
    Ok(states)
}

/// The number of elements that `write` needs in each table and each optional column.
pub fn room(model: &Model, states: &[StoredBodyState]) -> Vec<(TableId, u64)> {
    vec![
        (Table::Bodies.into(), states.len() as u64),
        (column::STARTS.into(), slots_with_starts(model, states).len() as u64),
        (column::TRENDS.into(), slots_with_trends(states).len() as u64),
    ]
}

/// The slots that the column of starts has to cover. That is all of them once the world has saved its starts, even
/// those whose body has none, and otherwise no slot.
fn slots_with_starts<'a>(model: &Model, states: &'a [StoredBodyState]) -> &'a [StoredBodyState] {
    if model.batch().has_starts() { states } else { &[] }
}

/// The slots up to the last that has a trend.
fn slots_with_trends(states: &[StoredBodyState]) -> &[StoredBodyState] {
    match states.iter().rposition(|state| state.trend.is_some()) {
        Some(last) => &states[..=last],
        None => &[],
    }
}

/// `colors` has the set of colours that each body's manifolds hold.
pub fn write(writer: &mut ColumnWriter<'_>, model: &Model, states: &[StoredBodyState], colors: &[u32]) -> Result<()> {
    let dynamics = states.iter().enumerate().map(|(slot, state)| state.dynamics(model, slot as u32));
    let claims = states.iter().zip(colors).map(|(state, &used)| Claims {
        used: Atomic(used),
        storeys: state.storeys.min(MAX_STOREYS),
        wake_tick: if state.has_wake_request { model.next_tick() as u32 } else { 0 },
        ..Claims::default()
    });
    writer.write(column::BODIES, states.iter().map(StoredBodyState::body))?;
    writer.write(column::MOTIONS, states.iter().map(StoredBodyState::motion))?;
    writer.write(column::DYNAMICS, dynamics)?;
    writer
        .write(column::STARTS, slots_with_starts(model, states).iter().map(|state| state.start.unwrap_or_default()))?;
    writer.write(column::TRENDS, slots_with_trends(states).iter().map(|state| state.trend.unwrap_or_default()))?;
    writer.write(column::CLAIMS, claims)?;
    writer.set_counter(Counter::WakeRequestedAhead, states.iter().any(|state| state.has_wake_request).into());
    writer.write_active_list(column::LISTED_BODIES, Counter::ListedBodies, states.iter().map(StoredBodyState::is_awake))
}

pub fn check(model: &Model, states: &[StoredBodyState]) -> Result<()> {
    let is_known = model.known_bodies();
    for (slot, state) in states.iter().enumerate() {
        let may_be_reported = state.is_awake() || state.flags.contains(BodyFlags::ASLEEP);
        if may_be_reported && !is_known[slot] {
            return Err(check::invalid("a body's slot", slot, "one that is in use"));
        }
        check::slot("an island", state.island, states.len() as u32)?;
    }
    Ok(())
}
