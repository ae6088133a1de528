//! What a body touches, as the host works it out from the mirror.

use glam::{DVec3, Vec3};

use super::{BodyRef, ShapeRef, World};
use crate::base::error::Result;
use crate::base::id::BodyId;
use crate::model::event::ShapeInfo;
use crate::query::QueryFilter;

/// A one-way shape is solid to a normal whose cosine with its direction is at least this, as in `is_wrong_way` on the
/// GPU.
const ONE_WAY_COSINE: f32 = 0.5;

/// A place where a body touches a shape, from [`World::touching`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The body's own shape.
    pub own: ShapeInfo,
    /// The shape that it touches.
    pub other: ShapeInfo,
    /// A point at which they touch, in world space. Where two faces lie together, it may be any point of them.
    pub point: DVec3,
    /// The unit normal, which points from `other` to `own`. So it points up for a body that stands on the ground.
    pub normal: Vec3,
    /// If one shape is a mesh or a height field, the triangle that is touched. It sets the material tag, as
    /// [`Hit::triangle`](crate::Hit::triangle) does.
    pub triangle: Option<u32>,
}

impl World {
    /// What a body touches now. This is a [query](Self::queries) on the mirror, so it wakes nothing and needs no
    /// streaming, and it sees only bodies that are enabled and mirrored.
    ///
    /// Shapes touch if they overlap or are within 0.005 length units, and would collide by their masks, groups, ignored
    /// pairs, joints and one-way directions. The bodies' types do not count, so a kinematic body touches the ground.
    /// Sensors are left out. A [carrier](crate::BodyRef::carrier) touches what any piece of its fragment does.
    ///
    /// A pair of shapes gives one touch, or one for each surface of a mesh or a height field that faces another way.
    /// They come in the order of the body's [shapes](crate::BodyRef::shapes), and then of the others' indices.
    ///
    /// ```
    /// # use talus_physics::*;
    /// # let mut world = World::headless(WorldConfig::default())?;
    /// let cube = Shape::new(world.add_geometry(Geometry::cuboid([1.0; 3]))?);
    /// world.add_body(Body::fixed().with(cube))?;
    /// let player = world.add_body(Body::dynamic().at([0.0, 1.0, 0.0]).with(cube))?;
    /// let can_jump = world.touching(player)?.iter().any(|touch| touch.normal.y > 0.7);
    /// assert!(can_jump);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if the id is stale, or the body is not mirrored.
    pub fn touching(&self, body: BodyId) -> Result<Vec<Touch>> {
        let body = self.body(body)?;
        body.pose()?;
        let model = &self.model;
        let params = model.next_params();
        let queries = self.queries();
        let mut touches = Vec::new();
        let carrier_of = |slot: u32| model.mirror().body(slot).carrier.unwrap_or(slot);
        let slot = body.id().index();
        let bodies = [slot].into_iter().chain(model.carried_by([slot].into_iter()));
        let shapes = bodies.flat_map(|slot| self.body(model.bodies().id_at(slot))).flat_map(BodyRef::shape_refs);
        for own in shapes.filter(|shape| !shape.is_sensor()) {
            let collides = |other: ShapeInfo| {
                model.pass_filters(own.slot, other.id.index()) && carrier_of(other.body.id.index()) != carrier_of(slot)
            };
            let filter = QueryFilter::default().in_world(body.world()).matching(&collides);
            for neighbor in queries.neighbors(own.slot, params.slop.into(), filter) {
                let other = ShapeRef { model, slot: neighbor.slot };
                let normal = neighbor.separation.normal.as_vec3();
                let is_deep = neighbor.separation.distance < -f64::from(params.margin);
                if lets_through(other, normal, is_deep)? || lets_through(own, -normal, is_deep)? {
                    continue;
                }
                let info = |shape: ShapeRef<'_>| {
                    let is_concave = model.geometries().cooked(shape.geometry()).concave.is_some();
                    model.triangle_in(shape.slot, model.next_tick(), neighbor.triangle.filter(|_| is_concave))
                };
                let point = neighbor.separation.point;
                let (point, normal) = if model.config().planar {
                    (point.with_z(0.0), normal.with_z(0.0).normalize_or(Vec3::Y))
                } else {
                    (point, normal)
                };
                touches.push(Touch { own: info(own), other: info(other), point, normal, triangle: neighbor.triangle });
            }
        }
        Ok(touches)
    }
}

/// Whether a shape is one-way, and ignores a contact whose normal points `outward` from it. It also ignores a deep
/// overlap, which is that of a shape on its way through.
fn lets_through(shape: ShapeRef<'_>, outward: Vec3, is_deep: bool) -> Result<bool> {
    let Some(direction) = shape.one_way() else { return Ok(false) };
    let solid_from = shape.body_ref().rotation()? * direction.normalize();
    Ok(is_deep || solid_from.dot(outward) < ONE_WAY_COSINE)
}
