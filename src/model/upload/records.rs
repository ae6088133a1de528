//! The GPU's records of shapes and joints. That of a body is made by `BodyProperties::dynamics`.

use glam::{IVec3, Vec3};

use crate::base::id::JointId;
use crate::base::math::Pose;
use crate::model::{JointKind, Model, OnHit, Tire};
use crate::schema::{self, Anchor, JointWrite, NONE, RotationWrite, ShapeFlags};

impl Model {
    /// The GPU's record of a shape. An empty slot, and a shape of a disabled body, give zeros.
    pub fn gpu_shape(&self, slot: u32) -> schema::Shape {
        let Some(record) = self.shapes.get(slot) else { return schema::Shape::default() };
        let body = &self.bodies[record.body];
        if !body.is_enabled {
            return schema::Shape::default();
        }
        let shape = &record.shape;
        let geometry = &self.geometries[shape.geometry.index()];
        let cooked = &geometry.cooked;
        let (position, extent) = self.box_of(shape);
        schema::Shape {
            position,
            body: record.body,
            rotation: (shape.rotation * cooked.rotation).to_array(),
            extent,
            radius: cooked.radius,
            kind: cooked.kind.into(),
            first_record: geometry.core.first,
            record_counts: geometry.core.size,
            inner_radius: cooked.inner_radius,
            friction: shape.material.friction,
            rebound: shape.material.rebound(),
            mix_rules: shape.material.mix_rules(),
            rolling_resistance: shape.material.rolling_resistance,
            flags: ShapeFlags::SENSOR.when(shape.is_sensor)
                | ShapeFlags::EVENTS.when(shape.has_contact_events)
                | ShapeFlags::STREAMED.when(body.streams_contacts)
                | ShapeFlags::TIRE.when(shape.tire.is_some())
                | self.role_of_shapes(record.body).when(!shape.is_sensor),
            surface_velocity: shape.surface_velocity,
            hit_speed: shape.hit_speed.unwrap_or(f32::MAX),
            category: shape.category,
            mask: shape.mask,
            group: self.groups.filter_key(body.group),
            ignored: self
                .ignore_lists
                .first_record_of(self.breakables.role(record.body).map_or(record.body, |role| role.whole)),
            inner_center: shape.position + shape.rotation * cooked.mass.center.as_vec3(),
            one_way: shape.one_way.map_or(0, pack_direction),
            scale: shape.tire.map_or(shape.scale, Tire::on_gpu),
        }
    }

    /// The flags that a body's solid shapes get from what the body is.
    fn role_of_shapes(&self, body: u32) -> ShapeFlags {
        let on_hit = self.bodies[body].properties.on_hit;
        let of_breakable = match self.breakables.role(body).map(|role| role.piece) {
            Some(Some(piece)) => ShapeFlags::PIECE | ShapeFlags::from_bits_retain(piece << schema::SHAPE_PIECE_SHIFT),
            Some(None) => ShapeFlags::OUTLINE,
            None => ShapeFlags::empty(),
        };
        of_breakable
            | ShapeFlags::PROJECTILE.when(on_hit.is_some())
            | ShapeFlags::STICKS.when(on_hit == Some(OnHit::Stick))
            | ShapeFlags::WALKER.when(self.actors.walkers().contains_key(&body))
    }

    /// The full upload of a joint, with the write's own slot and flags left at zero. An empty slot gives zeros.
    pub fn gpu_joint(&self, slot: u32) -> JointWrite {
        let Some(record) = self.joints.get(slot) else { return JointWrite::default() };
        let joint = &record.joint;
        let (body_a, body_b) = record.bodies;
        let [mut in_a, in_b] = joint.frames.poses();
        if let Some(target) = joint.target_point {
            in_a.position = target;
        }
        let anchor_a = if body_a.is_some() { body_anchor(in_a) } else { self.world_anchor(in_a) };
        let [first, second, third, ..] = joint.joint_axes();
        JointWrite {
            joint: schema::Joint {
                body_a: body_a.unwrap_or(NONE),
                body_b,
                bucket: record.bucket,
                partners: joint.partners.map_or([0; 2], |partners| partners.map(JointId::index)),
                is_reported: u32::from(joint.is_mirrored && self.config.mirror),
                ..joint.on_gpu(self.cells)
            },
            joint_axes: [first, second, third],
            anchors: [anchor_a, body_anchor(in_b)],
            targets: joint.targets(),
            ..JointWrite::default()
        }
    }

    /// The rest of the upload of a general joint. Any other slot has none.
    pub fn gpu_rotation_axes(&self, slot: u32) -> Option<RotationWrite> {
        let record = self.joints.get(slot).filter(|record| record.joint.kind == JointKind::General)?;
        let [_, _, _, axes @ ..] = record.joint.joint_axes();
        Some(RotationWrite { axes, slot, ..RotationWrite::default() })
    }

    fn world_anchor(&self, pose: Pose) -> Anchor {
        let (cell, point) = self.cells.split(pose.position);
        Anchor { point, cell, rotation: pose.rotation.to_array(), ..Anchor::default() }
    }
}

fn body_anchor(pose: Pose) -> Anchor {
    let point = pose.position.as_vec3();
    Anchor { point, cell: IVec3::ZERO, rotation: pose.rotation.to_array(), ..Anchor::default() }
}

/// Normalises a direction, and packs it into signed bytes as WGSL's `pack4x8snorm` does.
fn pack_direction(direction: Vec3) -> u32 {
    let unit = direction.as_dvec3().normalize().as_vec3();
    let bytes = unit.extend(0.0).to_array().map(|component| (127.0 * component).round() as i8 as u8);
    u32::from_le_bytes(bytes)
}
