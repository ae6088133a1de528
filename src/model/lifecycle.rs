//! How far a body takes part: its type, whether it is enabled or mirrored, and its death.
//!
//! The GPU kills bodies on its own, and the host hears of that late. So that no id depends on how late,
//! the host treats a dead body as any other until a fixed number of ticks have passed, by when it is
//! sure to have heard. Only what it reads is different.

use std::collections::{BTreeSet, VecDeque};

use glam::{DVec3, Vec4};

use super::{BodyType, MirrorStatus, Model};
use crate::base::error::Result;
use crate::base::id::BodyId;
use crate::schema::{BodyFlags, EditKind, ProxyFlags};

/// The most ticks in flight: four frames of eight steps.
pub const MOST_IN_FLIGHT: u32 = 32;

#[derive(Default, Clone)]
pub struct Lifecycle {
    /// The tick in which each body with a lifetime is removed.
    pub expiries: crate::base::copy_on_write::Shared<BTreeSet<(u64, u32)>>,
    /// The tick in which each dead body gives up its slot.
    pub burials: VecDeque<(u64, BodyId)>,
    /// How many bodies are known to be dead, and still have their slots.
    pub dead_bodies: usize,
}

impl Lifecycle {
    pub fn has_expiries(&self) -> bool {
        !self.expiries.is_empty()
    }
}

impl Model {
    /// The flags that say how the GPU moves the body.
    pub(super) fn type_flags(&self, slot: u32) -> BodyFlags {
        let body = &self.bodies[slot];
        if body.is_enabled || body.body_type == BodyType::Static { body.body_type.flag() } else { BodyFlags::DISABLED }
    }

    pub fn set_body_type(&mut self, slot: u32, body_type: BodyType) -> Result<()> {
        for shape in self.shapes_of(slot) {
            self.check_shape(self.shapes[shape].shape, body_type).map(drop)?;
        }
        if self.bodies[slot].body_type != body_type {
            self.recount_body(slot, |body| body.body_type = body_type);
            self.mark_stale(slot);
            self.send_type(slot);
            self.send_options(slot);
        }
        Ok(())
    }

    pub fn set_enabled(&mut self, slot: u32, is_enabled: bool) {
        if std::mem::replace(&mut self.bodies[slot].is_enabled, is_enabled) != is_enabled {
            self.send_type(slot);
        }
    }

    fn send_type(&mut self, slot: u32) {
        self.signal(slot, EditKind::Type, self.type_flags(slot).bits());
        self.recolor_joints_of(slot);
        // Who may pair with whom, and which bodies a colour binds, both go by the type.
        self.resend_shapes_of(slot, ProxyFlags::FRESH);
    }

    /// A static body is always mirrored, since that costs nothing.
    fn is_hidden(&self, slot: u32) -> bool {
        let body = &self.bodies[slot];
        let is_wanted = body.traits.is_always_mirrored || (body.traits.is_mirrored && self.config.mirror);
        body.body_type != BodyType::Static && !is_wanted
    }

    /// Brings the body's sight up to date, and returns the flags of its options.
    pub(super) fn review_options(&mut self, slot: u32) -> BodyFlags {
        let (is_hidden, sight) = (self.is_hidden(slot), self.mirror_status_of(slot));
        let sight = match (sight, is_hidden) {
            (MirrorStatus::Gone, _) => MirrorStatus::Gone,
            (_, true) => MirrorStatus::Hidden,
            (MirrorStatus::Hidden, false) => MirrorStatus::Awaited(self.next_tick),
            (_, false) => sight,
        };
        self.mirror.bodies[slot as usize].sight = sight;
        self.touch_shapes_of(slot);
        let traits = &self.bodies[slot].traits;
        BodyFlags::HIDDEN.when(is_hidden)
            | BodyFlags::NEVER_SLEEPS.when(!traits.may_sleep)
            | BodyFlags::BULLET.when(traits.is_bullet)
    }

    pub fn send_options(&mut self, slot: u32) {
        let flags = self.review_options(slot);
        self.signal(slot, EditKind::Options, flags.bits());
    }

    /// For a change to the world's own setting.
    pub(super) fn review_mirror(&mut self) {
        let moving = self.bodies.iter().filter(|(_, body)| body.body_type != BodyType::Static);
        moving.map(|(slot, _)| slot).collect::<Vec<_>>().into_iter().for_each(|slot| self.send_options(slot));
        self.resend_joints();
    }

    /// An edit with no vector or position.
    pub fn signal(&mut self, slot: u32, kind: EditKind, argument: u32) {
        self.edit(slot, kind, argument, Vec4::ZERO, DVec3::ZERO);
    }

    /// The body takes part in the ticks that make up so many seconds.
    pub fn set_lifetime(&mut self, slot: u32, seconds: Option<f32>) {
        let expiry = seconds.map(|seconds| self.next_tick + (f64::from(seconds) / self.tick_seconds).round() as u64);
        if let Some(old) = std::mem::replace(&mut self.bodies[slot].expiry, expiry) {
            self.lifecycle.expiries.remove(&(old, slot));
        }
        if let Some(tick) = expiry {
            self.lifecycle.expiries.insert((tick, slot));
        }
    }

    pub(super) fn note_killed(&mut self, slot: u32, tick: u64) {
        self.mirror.bodies[slot as usize].sight = MirrorStatus::Gone;
        self.lifecycle.dead_bodies += 1;
        self.lifecycle.burials.push_back((tick + u64::from(MOST_IN_FLIGHT), self.bodies.id_at(slot)));
        self.touch_shapes_of(slot);
    }

    /// Does what is due in the next tick.
    pub(super) fn end_lives(&mut self) {
        while let Some(&(tick, id)) = self.lifecycle.burials.front()
            && tick <= self.next_tick
        {
            self.lifecycle.burials.pop_front();
            if let Ok(slot) = self.bodies.slot_of(id) {
                self.remove_body(slot);
            }
        }
        while let Some(&(tick, slot)) = self.lifecycle.expiries.first()
            && tick <= self.next_tick
        {
            self.set_lifetime(slot, None);
            self.signal(slot, EditKind::Expire, 0);
            self.resend_shapes_of(slot, ProxyFlags::empty());
            self.changes.has_doomed = true;
        }
    }
}
