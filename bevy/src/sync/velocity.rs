//! Sending what the app has done to a velocity, although the value that it started from was late.

use std::collections::VecDeque;

use bevy::prelude::*;
use talus_physics::{Axes, BodyMut, Result};

use super::changes::Changes;
use super::settings::axes;
use crate::talus_world::report;
use crate::{AngularVelocity, LinearVelocity, TalusWorld};

#[derive(Default)]
pub struct TrackedVelocity {
    /// The value that the plugin last read from the component, or wrote to it.
    pub shown: Vec3,
    /// What has been added in ticks that have not come back yet, each with its tick.
    in_flight: VecDeque<(u64, Vec3)>,
    /// Whether the last change was refused, so that the fault has been logged.
    is_refused: bool,
}

/// A change of a velocity: some axes are set, and the others are added to.
struct Edit {
    set_axes: BVec3,
    value: Vec3,
    added: Vec3,
}

impl TrackedVelocity {
    /// The edit that the app has meant by leaving `value` in the component.
    fn edit(&self, value: Vec3, is_outright: bool, is_mirrored: bool) -> Edit {
        // The component of a body that is not mirrored is only a sum of pushes, so there a zero means nothing.
        let stopped_axes = value.cmpeq(Vec3::ZERO) & self.shown.cmpne(Vec3::ZERO) & BVec3::splat(is_mirrored);
        let set_axes = if is_outright { BVec3::TRUE } else { stopped_axes };
        Edit { set_axes, value, added: Vec3::select(set_axes, Vec3::ZERO, value - self.shown) }
    }

    fn note_sent(&mut self, edit: &Edit, tick: u64) {
        self.shown = edit.value;
        self.is_refused = false;
        // The mirror shows a value that is set at once, and it takes the place of all that was added before.
        for (_, added) in &mut self.in_flight {
            *added = Vec3::select(edit.set_axes, Vec3::ZERO, *added);
        }
        match self.in_flight.back_mut() {
            Some((last_tick, added)) if *last_tick == tick => *added += edit.added,
            _ if edit.added != Vec3::ZERO => self.in_flight.push_back((tick, edit.added)),
            _ => {}
        }
    }

    /// Brings the value up to date with the mirror, which has taken in `finished_tick`, and returns it.
    pub fn refresh(&mut self, mirrored: Vec3, finished_tick: u64) -> Vec3 {
        self.in_flight.retain(|&(tick, _)| tick > finished_tick);
        self.shown = mirrored + self.in_flight.iter().map(|&(_, added)| added).sum::<Vec3>();
        self.shown
    }

    pub fn is_at_rest(&self) -> bool {
        self.shown == Vec3::ZERO && self.in_flight.is_empty()
    }
}

fn send(body: &mut BodyMut<'_>, edit: &Edit, is_angular: bool) -> Result<()> {
    // This comes first because it is refused if any axis is not finite, and then nothing has changed.
    match edit.added {
        Vec3::ZERO => {}
        added if is_angular => body.add_angular_velocity(added)?,
        added => body.add_velocity(added)?,
    }
    match axes(edit.set_axes) {
        Axes::NONE => Ok(()),
        axes if is_angular => body.set_angular_velocity_about(axes, edit.value),
        axes => body.set_velocity_along(axes, edit.value),
    }
}

pub fn sync(ecs: &mut World, physics: &mut TalusWorld, entity: Entity, changes: &Changes, is_teleported: bool) {
    let tick = physics.recorded_tick() + 1;
    let Some(link) = physics.links.bodies.get_mut(&entity) else { return };
    let Ok(mut body) = physics.world.body_mut(link.id) else { return };
    let is_new = std::mem::take(&mut link.is_new);
    let linear = ecs.get::<LinearVelocity>(entity).map(|velocity| velocity.0);
    let angular = ecs.get::<AngularVelocity>(entity).map(|velocity| velocity.0);
    for (index, (component, value)) in
        [("LinearVelocity", linear), ("AngularVelocity", angular)].into_iter().enumerate()
    {
        let tracked = &mut link.velocities[index];
        let is_inserted = changes.inserted_velocities[index].contains(&entity) && !is_new;
        let Some(value) = value.filter(|&value| value != tracked.shown || is_inserted) else { continue };
        let edit = tracked.edit(value, is_new || is_inserted || is_teleported, !link.settings.is_gpu_only);
        match send(&mut body, &edit, index == 1) {
            Ok(()) => tracked.note_sent(&edit, tick),
            Err(error) => {
                if !std::mem::replace(&mut tracked.is_refused, true) {
                    report(ecs, entity, component, error);
                }
                match index {
                    0 => ecs.get_mut::<LinearVelocity>(entity).map(|mut velocity| velocity.0 = tracked.shown),
                    _ => ecs.get_mut::<AngularVelocity>(entity).map(|mut velocity| velocity.0 = tracked.shown),
                };
            }
        }
        if link.settings.is_gpu_only {
            // Nothing comes back of such a body, so nothing has to be remembered until then.
            tracked.in_flight.clear();
        } else {
            physics.links.moving.insert(entity);
        }
    }
}
