use std::sync::{Arc, OnceLock};

use wgpu::BufferUsages as Usages;

use super::{CastHit, Ray};
use crate::base::error::{Error, Result};
use crate::base::id::BodyId;
use crate::gpu::{Buffer, Gpu};
use crate::model::Model;
use crate::schema::{self, NONE, RayResult, WideQuery};

/// How a batch of rays is cast. The default hits all but sensors, and reads the results back.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct RayBatchOptions {
    mask: u32,
    excluded: Option<BodyId>,
    is_read_back: bool,
}

impl Default for RayBatchOptions {
    fn default() -> Self {
        Self { mask: u32::MAX, excluded: None, is_read_back: true }
    }
}

impl RayBatchOptions {
    /// Hits only the shapes whose [category](crate::Shape::category) shares a bit with the mask.
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Lets the rays pass through a body, such as the one that carries a lidar.
    pub fn excluding(self, body: BodyId) -> Self {
        Self { excluded: Some(body), ..self }
    }

    /// Whether the results come back to the host as well as staying in the buffer.
    pub fn read_back(self, is_read_back: bool) -> Self {
        Self { is_read_back, ..self }
    }
}

/// Rays that are cast on the GPU, from [`World::cast_rays`](crate::World::cast_rays).
#[derive(Clone, Debug)]
pub struct RayBatch {
    tick: u64,
    pub(crate) rays: Buffer,
    pub(crate) results: Buffer,
    /// The scratch list of the rays whose search of the tree ran out of budget, which a second kernel finishes.
    pub(crate) long_rays: Buffer,
    pub(crate) count: u32,
    /// The rays, if their results are to be read back.
    awaited: Option<Arc<[Ray]>>,
    hits: Arc<OnceLock<Vec<Option<CastHit>>>>,
}

impl RayBatch {
    pub(crate) fn new(gpu: &Gpu, model: &Model, rays: &[Ray], options: RayBatchOptions) -> Result<Self> {
        let (bytes, limit) = gpu.binding_limit();
        let most = bytes / size_of::<schema::Ray>() as u64;
        if rays.len() as u64 > most {
            return Err(Error::Limit { what: "rays", needed: rays.len() as u64, most, limit });
        }
        let excluded = options.excluded.map_or(Ok(NONE), |id| model.bodies().slot_of(id))?;
        let rays = rays.iter().map(|ray| ray.checked(model.cells())).collect::<Result<Arc<[_]>>>()?;
        let packed = |&Ray { origin, direction, reach }: &Ray| {
            let (cell, offset) = model.cells().split(origin);
            schema::Ray {
                cell,
                mask: options.mask,
                offset,
                excluded,
                direction,
                reach,
                world: model.selected_world(),
                _end: [0; 3],
            }
        };
        let room = |stride: usize| (rays.len().max(1) * stride) as u64;
        Ok(Self {
            tick: model.next_tick(),
            rays: gpu.upload("rays", &rays.iter().map(packed).collect::<Vec<_>>(), Usages::STORAGE)?,
            results: gpu.lent_buffer(
                "ray results",
                room(size_of::<RayResult>()),
                Usages::STORAGE | Usages::COPY_SRC | Usages::VERTEX,
            )?,
            long_rays: gpu.buffer("long rays", room(size_of::<WideQuery>()), Usages::STORAGE)?,
            count: rays.len() as u32,
            awaited: options.is_read_back.then_some(rays),
            hits: Arc::default(),
        })
    }

    /// The tick that casts the rays. They see the world at the start of that tick, after all its edits.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// A hit or a miss for each ray. It is `None` until [`tick`](Self::tick) has been taken in, and stays so if the
    /// results are not read back.
    pub fn hits(&self) -> Option<&[Option<CastHit>]> {
        self.hits.get().map(Vec::as_slice)
    }

    /// The results, for use as storage, as vertices or as the source of a copy. Each ray has 32 bytes:
    ///
    /// ```wgsl
    /// struct RayResult {
    ///     normal: vec3f,
    ///     distance: f32, // its reach for a miss
    ///     shape: u32,    // `ShapeId::index`, or 0xffffffff for a miss
    ///     body: u32,     // `BodyId::index`, likewise
    ///     triangle: u32, // of a mesh or height field, or 0xffffffff
    /// }
    /// ```
    ///
    /// Commands that follow the tick's see the results, unless an earlier tick has [stalled](crate::StepStats::stalls).
    /// They are certain to be there once the tick has been taken in. The buffer is zero until the tick has run.
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.results
    }

    pub(crate) fn readback_bytes(&self) -> u64 {
        self.awaited.as_ref().map_or(0, |rays| (rays.len() * size_of::<RayResult>()) as u64)
    }

    pub(crate) fn deliver(&self, model: &Model, results: &[RayResult]) {
        let hit = |(ray, result): (&Ray, &RayResult)| {
            let point = ray.origin + ray.direction.as_dvec3() * f64::from(result.distance);
            let triangle = schema::some(result.triangle);
            let shape = model.triangle_in(schema::some(result.shape)?, self.tick, triangle);
            Some(CastHit { shape, distance: result.distance, point, normal: result.normal, triangle })
        };
        if let Some(rays) = &self.awaited {
            self.hits.get_or_init(|| rays.iter().zip(results).map(hit).collect());
        }
    }
}
