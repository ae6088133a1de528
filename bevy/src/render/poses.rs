//! The pose of every body in this frame and in the last, as `TalusTransform`s on the GPU.

use bevy::prelude::*;
use talus_physics::wgpu::{self, BufferUsages};
use talus_physics::{Error, Transforms};

use super::Outbox;
use super::followers::Following;
use super::kernel::make_room;
use crate::TalusWorld;
use crate::step::report_once;

/// The render world reads two frames' poses while the main world writes a third's.
const RING_LENGTH: usize = 3;

#[derive(Clone)]
pub struct FramePoses {
    pub current: wgpu::Buffer,
    /// It may be shorter.
    pub previous: wgpu::Buffer,
}

#[derive(Default)]
pub struct Ring {
    /// Talus leaves this as it is while a tick is stalled, so it has to be the same buffer in every frame.
    transforms: Transforms,
    copies: [Option<wgpu::Buffer>; RING_LENGTH],
    next: usize,
    last: Option<wgpu::Buffer>,
    last_error: Option<Error>,
}

pub fn write(
    mut physics: ResMut<TalusWorld>,
    mut outbox: ResMut<Outbox>,
    following: Res<Following>,
    mut ring: Local<Ring>,
) {
    let ring = &mut *ring;
    let previous = ring.last.take();
    if following.is_empty() && outbox.crowds.is_empty() {
        return;
    }
    let mut encoder = physics.device().create_command_encoder(&Default::default());
    let updated = physics.update_transforms(&mut encoder, &mut ring.transforms, [0.0; 3]);
    let (Some(_), Some(transforms)) = (report_once(updated, &mut ring.last_error), ring.transforms.buffer()) else {
        return;
    };
    ring.next = (ring.next + 1) % RING_LENGTH;
    let copy = &mut ring.copies[ring.next];
    make_room(physics.device(), copy, transforms.size(), BufferUsages::empty());
    let Some(current) = copy.clone() else { return };
    encoder.copy_buffer_to_buffer(transforms, 0, &current, 0, transforms.size());
    physics.queue().submit([encoder.finish()]);
    ring.last = Some(current.clone());
    outbox.poses = Some(FramePoses { previous: previous.unwrap_or_else(|| current.clone()), current });
}
