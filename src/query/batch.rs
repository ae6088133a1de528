use std::sync::{Arc, OnceLock};

use glam::DVec3;
use wgpu::BufferUsages as Usages;

use super::{CastHit, Ray};
use crate::base::check;
use crate::base::error::{Error, Result};
use crate::base::id::BodyId;
use crate::gpu::{Buffer, Gpu};
use crate::model::Model;
use crate::schema::{self, NONE, TalusRayHit, WideQuery};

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

/// Rays that are cast on the GPU, from [`World::cast_rays`](crate::World::cast_rays) or
/// [`World::cast_rays_from_buffer`](crate::World::cast_rays_from_buffer).
#[derive(Clone, Debug)]
pub struct RayBatch {
    tick: u64,
    pub(crate) rays: Buffer,
    pub(crate) results: Buffer,
    /// The scratch list of the rays whose search of the tree ran out of budget, which a second kernel finishes.
    pub(crate) long_rays: Buffer,
    pub(crate) count: u32,
    source: RaySource,
    is_read_back: bool,
    hits: Arc<OnceLock<Vec<Option<CastHit>>>>,
}

#[derive(Clone, Debug)]
enum RaySource {
    /// The rays were uploaded. They are kept only if their results are to be read back.
    Host(Arc<[Ray]>),
    Buffer(GivenRays),
}

/// A user's buffer, from which a kernel fills a batch's own.
#[derive(Clone, Debug)]
pub struct GivenRays {
    buffer: wgpu::Buffer,
    bytes: wgpu::BufferSize,
    /// One `schema::Ray`, which has the batch's origin and options.
    pub template: Buffer,
}

impl GivenRays {
    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.buffer, offset: 0, size: Some(self.bytes) })
    }

    /// Binds the buffer once, so that one which is destroyed or of another device is refused now, and spoils no tick.
    fn check(&self, gpu: &Gpu) -> Result<()> {
        let ty = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Storage { read_only: true },
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let entry = wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None };
        let bound = gpu.checked(|| {
            let layout = gpu
                .device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &[entry] });
            let entries = [wgpu::BindGroupEntry { binding: 0, resource: self.binding() }];
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries })
        });
        match bound {
            Err(Error::Unsupported { cause }) => {
                Err(check::invalid("the buffer of rays", cause, "one that this device can bind"))
            }
            other => other.map(drop),
        }
    }
}

/// Checks that a batch fits the device, and returns a record with what all its rays share.
fn template(gpu: &Gpu, model: &Model, count: usize, options: RayBatchOptions) -> Result<schema::Ray> {
    let (bytes, limit) = gpu.binding_limit();
    let most = bytes / size_of::<schema::Ray>() as u64;
    if count as u64 > most {
        return Err(Error::Limit { what: "rays", needed: count as u64, most, limit });
    }
    let excluded = options.excluded.map_or(Ok(NONE), |id| model.bodies().slot_of(id))?;
    Ok(schema::Ray { mask: options.mask, excluded, world: model.selected_world(), ..Default::default() })
}

impl RayBatch {
    pub(crate) fn new(gpu: &Gpu, model: &Model, rays: &[Ray], options: RayBatchOptions) -> Result<Self> {
        let template = template(gpu, model, rays.len(), options)?;
        let rays = rays.iter().map(|ray| ray.checked(model.cells())).collect::<Result<Arc<[_]>>>()?;
        let mut packed = Vec::with_capacity(rays.len());
        for &Ray { origin, direction, reach } in rays.iter() {
            let (cell, offset) = model.cells().split(origin);
            packed.push(schema::Ray { cell, offset, direction, reach, ..template });
        }
        let buffer = gpu.upload("rays", &packed, Usages::STORAGE)?;
        let count = rays.len() as u32;
        let kept = if options.is_read_back { rays } else { Arc::default() };
        Self::with_results(gpu, model, buffer, count, RaySource::Host(kept), options)
    }

    pub(crate) fn from_buffer(
        gpu: &Gpu,
        model: &Model,
        buffer: &wgpu::Buffer,
        count: u32,
        origin: DVec3,
        options: RayBatchOptions,
    ) -> Result<Self> {
        if !buffer.usage().contains(Usages::STORAGE) {
            return Err(check::invalid("the buffer's usage", buffer.usage(), "one that includes STORAGE"));
        }
        let stride = size_of::<schema::TalusRay>() as u64;
        check::within("the count of rays", u64::from(count), 0..=buffer.size() / stride)?;
        let (cell, offset) = model.cells().split(model.cells().check("origin", origin)?);
        let template = schema::Ray { cell, offset, ..template(gpu, model, count as usize, options)? };
        let Some(bytes) = wgpu::BufferSize::new(u64::from(count) * stride) else {
            return Self::new(gpu, model, &[], options);
        };
        let template = gpu.upload("ray template", &[template], Usages::STORAGE)?;
        let given = GivenRays { buffer: buffer.clone(), bytes, template };
        given.check(gpu)?;
        let room = u64::from(count) * size_of::<schema::Ray>() as u64;
        let rays = gpu.buffer("rays", room, Usages::STORAGE | Usages::COPY_SRC)?;
        Self::with_results(gpu, model, rays, count, RaySource::Buffer(given), options)
    }

    fn with_results(
        gpu: &Gpu,
        model: &Model,
        rays: Buffer,
        count: u32,
        source: RaySource,
        options: RayBatchOptions,
    ) -> Result<Self> {
        let room = |stride: usize| u64::from(count.max(1)) * stride as u64;
        Ok(Self {
            tick: model.next_tick(),
            rays,
            results: gpu.lent_buffer(
                "ray results",
                room(size_of::<TalusRayHit>()),
                Usages::STORAGE | Usages::COPY_SRC | Usages::VERTEX,
            )?,
            long_rays: gpu.buffer("long rays", room(size_of::<WideQuery>()), Usages::STORAGE)?,
            count,
            source,
            is_read_back: options.is_read_back,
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

    /// The results, for use as storage, as vertices or as the source of a copy. Each ray has a `TalusRayHit` of
    /// [`WGSL`](crate::WGSL).
    ///
    /// Commands that follow the tick's see the results, unless an earlier tick has [stalled](crate::StepStats::stalls).
    /// They are certain to be there once the tick has been taken in. The buffer is zero until the tick has run.
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.results
    }

    /// The user's buffer, if the rays come from one.
    pub(crate) fn given(&self) -> Option<&GivenRays> {
        match &self.source {
            RaySource::Host(_) => None,
            RaySource::Buffer(given) => Some(given),
        }
    }

    pub(crate) fn upload_bytes(&self) -> u64 {
        self.given().map_or(&self.rays, |given| &given.template).size()
    }

    /// Lists what is read back with the report: the results, and the rays if the host has never seen them. One that is
    /// not wanted keeps its place, with a size of zero.
    pub(crate) fn attachments(&self) -> [(&Buffer, u64); 2] {
        let count = if self.is_read_back { u64::from(self.count) } else { 0 };
        let ray_count = if self.given().is_some() { count } else { 0 };
        [
            (&self.results, count * size_of::<TalusRayHit>() as u64),
            (&self.rays, ray_count * size_of::<schema::Ray>() as u64),
        ]
    }

    /// Turns the two [`attachments`](Self::attachments) into hits.
    pub(crate) fn deliver(&self, model: &Model, results: &[TalusRayHit], read_rays: &[schema::Ray]) {
        if !self.is_read_back {
            return;
        }
        let hit = |(ray, result): (Ray, &TalusRayHit)| {
            let point = ray.origin + ray.direction.as_dvec3() * f64::from(result.distance);
            let triangle = schema::some(result.triangle);
            let shape = model.triangle_in(schema::some(result.shape)?, self.tick, triangle);
            Some(CastHit { shape, distance: result.distance, point, normal: result.normal, triangle })
        };
        let unpacked = |ray: &schema::Ray| Ray::new(model.cells().join(ray.cell, ray.offset), ray.direction, ray.reach);
        self.hits.get_or_init(|| match &self.source {
            RaySource::Host(rays) => rays.iter().copied().zip(results).map(hit).collect(),
            RaySource::Buffer(_) => read_rays.iter().map(unpacked).zip(results).map(hit).collect(),
        });
    }
}
