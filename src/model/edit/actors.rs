//! Giving orders to walkers and adding anti-roll bars, and the lists of actors that a tick uploads.

use glam::Quat;

use crate::base::check;
use crate::base::error::Result;
use crate::base::id::BodyId;
use crate::model::{AntiRollBar, BatchFeatures, BodyType, Command, JointKind, Model, OnHit};
use crate::schema::{self, ProjectileEntry, ProxyFlags, Walker, WalkerFlags};

/// The greatest coefficient of friction that stands for a walker's strength, as it would be without gravity.
const MAX_TRACTION: f32 = 1e4;

impl Model {
    pub(in crate::model) fn check_walker(&self, slot: u32, walker: &Walker) -> Result<()> {
        self.check_unbreakable(slot, "a character")?;
        self.config.batch_features.allow(BatchFeatures::SURFACES, "a character with a mass", true)?;
        self.cells.plane.rotation(Quat::from_array(walker.heading))?;
        self.cells.plane.vector("velocity", check::local("velocity", walker.velocity)?)?;
        check::direction("up", walker.up)?;
        check::size("radius", walker.radius)?;
        check::positive("strength", walker.strength)?;
        check::not_negative("step_height", walker.step_height)?;
        check::within("the cosine of max_slope", walker.min_floor_cosine, 0.01..=1.0)?;
        check::not_negative("snap_distance", walker.snap_distance)?;
        check::not_negative("turn_speed", walker.turn_speed)?;
        check::within("speed", walker.vertical_speed, -1e6..=1e6)?;
        Ok(())
    }

    /// Makes a body a walker, or changes its orders. This edit adds itself to the journal.
    pub fn set_walker(&mut self, id: BodyId, mut walker: Walker) -> Result<()> {
        let slot = self.bodies.slot_of(id)?;
        self.check_walker(slot, &walker)?;
        let old = self.actors.walkers().get(&slot).copied();
        walker.flags |= WalkerFlags::IS_NEW.when(old.is_none_or(|old| old.flags.contains(WalkerFlags::IS_NEW)));
        if old == Some(walker) {
            return Ok(());
        }
        self.actors.set_walker(slot, walker);
        if old.is_none() {
            self.resend_shapes_of(slot, ProxyFlags::empty());
        }
        self.wake(slot);
        self.note(|| Command::Walk(id, Box::new(walker)));
        Ok(())
    }

    pub(in crate::model) fn check_bar(&self, bar: AntiRollBar) -> Result<()> {
        check::not_negative("anti_roll", bar.stiffness)?;
        let [left, right] =
            [self.joints.slot_of(bar.left)?, self.joints.slot_of(bar.right)?].map(|slot| &self.joints[slot]);
        let is_axle = [left, right].iter().all(|record| record.joint.kind == JointKind::Wheel);
        if !is_axle || left.bodies.0.is_none() || left.bodies.0 != right.bodies.0 {
            return Err(check::invalid(
                "an anti-roll bar's joints",
                [bar.left, bar.right],
                "two wheels of one chassis",
            ));
        }
        Ok(())
    }

    /// This edit adds itself to the journal.
    pub fn add_anti_roll_bar(&mut self, bar: AntiRollBar) -> Result<()> {
        self.check_bar(bar)?;
        self.actors.add_bar(bar);
        self.note(|| Command::AddAntiRollBar(bar));
        Ok(())
    }

    /// The bars whose joints are still an axle.
    pub fn anti_roll_bars(&self) -> impl Iterator<Item = AntiRollBar> {
        let is_there = |bar: &AntiRollBar| self.joints.contains(bar.left) && self.joints.contains(bar.right);
        self.actors.bars().filter(is_there).filter(|&bar| self.check_bar(bar).is_ok())
    }

    pub fn anti_roll_roster(&self) -> Vec<schema::AntiRollBar> {
        let on_gpu = |AntiRollBar { left, right, stiffness }| schema::AntiRollBar {
            left: left.index(),
            right: right.index(),
            stiffness,
        };
        self.anti_roll_bars().map(on_gpu).collect()
    }

    pub fn projectile_roster(&self) -> Vec<ProjectileEntry> {
        let sticks = |body: u32| self.bodies[body].properties.on_hit == Some(OnHit::Stick);
        self.actors.projectiles().iter().map(|&body| ProjectileEntry { body, sticks: sticks(body).into() }).collect()
    }

    /// The walkers in the order of their slots, with what follows from their masses and from gravity.
    pub fn walker_roster(&self) -> Vec<Walker> {
        let mut roster = Vec::new();
        for (&body, &walker) in self.actors.walkers() {
            let record = &self.bodies[body];
            let mass = if record.body_type == BodyType::Dynamic { self.mass_of(body).mass as f32 } else { 0.0 };
            let weight = mass * record.properties.gravity_scale * self.gravity_in(self.world_of(body));
            let traction = (walker.strength / weight.dot(walker.up).abs()).min(MAX_TRACTION);
            roster.push(Walker { body, weight, traction, ..walker });
        }
        roster
    }
}
