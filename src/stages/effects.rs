//! The user's own compute passes after a tick, which read its hits and contacts.
//!
//! Like those before a tick, the passes are encoded again in every attempt, and nothing can predicate them. So they are
//! given counts of zero in every attempt but the one that finishes the tick.

use std::sync::Arc;

use super::{Needs, SizeEstimate, TickInputs, events};
use crate::gpu::{Buffer, Kernel, Launch, Recorder, Size};
use crate::schema::column;

const OPEN: Kernel = Kernel::new("effects/open");
const HITS: Kernel = Kernel::new("effects/hits");
const CONTACTS: Kernel = Kernel::new("effects/contacts");

/// What a pass from [`World::after_tick`](crate::World::after_tick) binds. [`WGSL`](crate::WGSL) has the types. Growth
/// replaces the arrays, so make the bind group in the pass.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EventBuffers<'a> {
    /// The device that the world runs on.
    pub device: &'a wgpu::Device,
    /// A uniform `TalusEvents`. A shader has to keep its index below that struct's `hits`, or its `contacts`. Both are
    /// zero when the pass runs for an attempt at the tick that does not take effect.
    pub events: &'a wgpu::Buffer,
    /// A storage array with a `TalusHit` for each [hit](crate::Shape::hit_events), in the order of their events.
    pub hits: &'a wgpu::Buffer,
    /// The arguments of an indirect dispatch with an invocation for each hit, in workgroups of `TALUS_GROUP_SIZE`. It
    /// has at most 65,535 workgroups.
    pub hit_dispatch: &'a wgpu::Buffer,
    /// A storage array with a `TalusContact` for each contact of an awake pair whose body
    /// [streams them](crate::Body::stream_contacts). Their order varies from run to run.
    pub contacts: &'a wgpu::Buffer,
    /// As `hit_dispatch`, for the contacts.
    pub contact_dispatch: &'a wgpu::Buffer,
}

pub trait EffectPass: Fn(&mut wgpu::CommandEncoder, EventBuffers<'_>) + wgpu::WasmNotSendSync {}

impl<F: Fn(&mut wgpu::CommandEncoder, EventBuffers<'_>) + wgpu::WasmNotSendSync> EffectPass for F {}

/// The stage's part of a tick's inputs.
pub struct Effects {
    /// The `Viewpoint` that the passes count positions from.
    pub origin: Buffer,
    pub passes: Vec<Arc<dyn EffectPass>>,
}

pub fn kernels() -> Vec<Kernel> {
    vec![OPEN, HITS, CONTACTS]
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if needs.feature_counts.has_effects { kernels() } else { Vec::new() }
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    let Some(Effects { origin, passes }) = &inputs.effects else { return };
    let counts = &inputs.feature_counts;
    let columns = recorder.columns;
    let launch = Launch { index: 0, mode: counts.is_planar.into() };
    recorder.run(OPEN, Size::Groups(1));
    if counts.has_hits {
        let sorted_hits = columns.buffer(events::sorted_column(column::HITS.erased(), estimate), false);
        let buffers = [("origin", origin), ("sorted_hits", sorted_hits)];
        recorder.run_with(HITS, Size::Items(estimate.hits_to_sort), launch, &buffers);
    }
    if counts.has_streams {
        recorder.run_with(CONTACTS, estimate.pairs(recorder), launch, &[("origin", origin)]);
    }
    let buffers = EventBuffers {
        device: &recorder.gpu.device,
        events: columns.lend(column::PUBLIC_EVENTS),
        hits: columns.lend(column::PUBLIC_HITS),
        hit_dispatch: columns.lend(column::HIT_DISPATCH),
        contacts: columns.lend(column::PUBLIC_CONTACTS),
        contact_dispatch: columns.lend(column::CONTACT_DISPATCH),
    };
    for pass in passes {
        pass(recorder.encoder(), buffers);
    }
}
