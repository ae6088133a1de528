//! Making, changing and removing the joint of an entity.

use bevy::prelude::*;
use talus_physics::{BodyId, JointId, Pose, Result};

use crate::hierarchy::{has, live};
use crate::talus_world::{entity_of, report};
use crate::{Character, Joint, JointKind, JointMotor, JointSpring, RigidBody, TalusWorld};

pub struct JointLink {
    pub id: JointId,
    joint: Joint,
}

/// Has the joints of a body that is about to be removed wait for another body on its entity.
pub fn suspend_those_of(physics: &mut TalusWorld, body: BodyId) {
    let TalusWorld { world, links } = physics;
    let Ok(body) = world.body(body) else { return };
    for joint in body.joints().filter_map(|id| world.joint(id).ok()) {
        let entity = entity_of(joint.user_data());
        if links.joints.get(&entity).is_some_and(|link| link.id == joint.id()) {
            links.joints.remove(&entity);
            links.waiting_joints.insert(entity);
        }
    }
}

pub fn sync(ecs: &World, physics: &mut TalusWorld, entity: Entity, is_inserted: bool) {
    let was_waiting = physics.links.waiting_joints.remove(&entity);
    let wanted = live::<Joint>(ecs, entity).copied();
    let same_bodies_and_kind = |old: &Joint, new: &Joint| {
        let kind = std::mem::discriminant::<JointKind>;
        (old.body1, old.body2, kind(&old.kind)) == (new.body1, new.body2, kind(&new.kind))
    };
    if let Some(link) = physics.links.joints.get(&entity) {
        let id = link.id;
        // A joint that has broken stays so, and its event is about to remove the component.
        let is_up_to_date =
            if physics.contains_joint(id) { wanted == Some(link.joint) } else { wanted.is_some() && !is_inserted };
        if is_up_to_date {
            return;
        }
        if !wanted.is_some_and(|new| same_bodies_and_kind(&link.joint, &new)) || !physics.contains_joint(id) {
            physics.links.joints.remove(&entity);
            // It has gone already if it has broken.
            let _ = physics.remove_joint(id);
        }
    }

    let Some(joint) = wanted else { return };
    let [Some(first), Some(second)] = [joint.body1, joint.body2].map(|body| physics.live_body(body)) else {
        for body in [joint.body1, joint.body2] {
            if !was_waiting
                && physics.links.body_id(body).is_none()
                && !has::<RigidBody>(ecs, body)
                && !has::<Character>(ecs, body)
            {
                report(ecs, entity, "Joint", format_args!("entity {body} is not a body, so the joint waits for it"));
            }
        }
        // A joint whose body has been despawned has nothing to wait for.
        if ecs.get_entity([joint.body1, joint.body2]).is_ok() {
            physics.links.waiting_joints.insert(entity);
        }
        return;
    };
    if let Err(error) = send(physics, entity, joint, [first, second]) {
        report(ecs, entity, "Joint", error);
    }
}

fn send(physics: &mut TalusWorld, entity: Entity, joint: Joint, bodies: [BodyId; 2]) -> Result<()> {
    let definition = definition(&joint, bodies).user_data(entity.to_bits());
    let id = match physics.joint_of(entity) {
        Some(id) => physics.joint_mut(id)?.set_definition(definition).map(|()| id)?,
        None => physics.add_joint(definition)?,
    };
    physics.links.joints.insert(entity, JointLink { id, joint });
    Ok(())
}

fn definition(joint: &Joint, [first, second]: [BodyId; 2]) -> talus_physics::Joint {
    use talus_physics::Joint as Definition;
    let (mut definition, axis) = match joint.kind {
        JointKind::Fixed => (Definition::weld(first, second, Vec3::ZERO), Vec3::Z),
        JointKind::Spherical => (Definition::spherical(first, second, Vec3::ZERO), Vec3::Y),
        JointKind::Revolute(axis) => (Definition::revolute(first, second, Vec3::ZERO, axis), axis),
        JointKind::Prismatic(axis) => (Definition::prismatic(first, second, Vec3::ZERO, axis), axis),
        JointKind::Distance(length) => {
            (Definition::distance(first, second, Vec3::ZERO, Vec3::ZERO).rest(length), Vec3::Z)
        }
    };
    // Talus takes a frame's z as the axis. With an axis that has no direction, the constructor's is left to be refused.
    if let Some(axis) = axis.try_normalize() {
        let to_axis = Quat::from_rotation_arc(Vec3::Z, axis);
        let pose = |frame: Isometry3d| Pose::new(Vec3::from(frame.translation), frame.rotation * to_axis);
        definition = definition.local_frames(pose(joint.frame1), pose(joint.frame2));
    }
    if let Some([lower, upper]) = joint.limits {
        definition = definition.limits(lower, upper);
    }
    if let Some(JointMotor { speed, max_force }) = joint.motor {
        definition = definition.motor(speed, max_force);
    }
    if let Some(JointSpring { hertz, damping_ratio }) = joint.spring {
        definition = definition.spring(hertz, damping_ratio);
    }
    if let Some(newtons) = joint.break_force {
        definition = definition.break_force(newtons);
    }
    definition.collide(joint.collides)
}
