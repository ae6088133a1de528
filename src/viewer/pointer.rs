//! What the pointer does to the camera and to bodies.

use glam::Vec2;

use super::Button;
use super::camera::Camera;
use crate::{Body, BodyType, Geometry, Joint, JointId, QueryFilter, Ray, Result, Shape, ShapeInfo, World};

/// The greatest acceleration that a drag can give a body. The mouse joint's force is this times the body's mass.
const DRAG_ACCELERATION: f32 = 300.0;
/// A bullet's radius, in the world's length units.
const BULLET_RADIUS: f32 = 0.3;
const BULLET_DENSITY: f32 = 5000.0;
/// A bullet's lifetime, in seconds.
const BULLET_LIFETIME: f32 = 20.0;
/// How many times a bullet covers the camera's distance in a second. In a planar world it does so once.
const BULLET_SPEED: f32 = 3.0;

/// What moving the pointer does while a button is held.
#[derive(Clone, Copy, Debug, Default)]
enum Gesture {
    #[default]
    None,
    Orbit,
    Pan,
    /// A mouse joint pulls a body to the point at `distance` along the pointer's ray.
    Drag {
        joint: JointId,
        distance: f32,
    },
}

#[derive(Debug, Default)]
pub struct Pointer {
    pixel: Vec2,
    gesture: Gesture,
    /// The shape of bullets, once its geometry has been added to the world.
    bullet: Option<Shape>,
}

impl Pointer {
    pub fn ray(&self, camera: &Camera) -> Ray {
        camera.ray(self.pixel)
    }

    /// Forgets the joint and the geometry that it had in a world that has been replaced.
    pub fn forget_world(&mut self) {
        *self = Self { pixel: self.pixel, ..Self::default() };
    }

    /// Starts a gesture. Without a world to drag bodies in, it can only move the camera.
    pub fn press(&mut self, button: Button, world: Option<&mut World>, camera: &Camera) -> Result<()> {
        self.gesture = if button == Button::Middle || camera.is_planar() { Gesture::Pan } else { Gesture::Orbit };
        match world {
            Some(world) if button == Button::Left => self.grab(world, camera),
            _ => Ok(()),
        }
    }

    /// Starts to drag the dynamic body under the pointer, if there is one.
    fn grab(&mut self, world: &mut World, camera: &Camera) -> Result<()> {
        // The ray passes through static shapes, so that a tank's walls are not in the way of its contents.
        let is_dynamic =
            |shape: ShapeInfo| world.body(shape.body.id).is_ok_and(|body| body.body_type() == BodyType::Dynamic);
        let filter = QueryFilter::default().in_world(camera.view().shown_world()).matching(&is_dynamic);
        let Some(hit) = world.queries().cast_ray(self.ray(camera), filter)? else { return Ok(()) };
        let body = hit.shape.body.id;
        let strength = DRAG_ACCELERATION * world.body(body)?.mass_properties().mass;
        let joint = world.add_joint(Joint::mouse(body, camera.flatten(hit.point), strength))?;
        self.gesture = Gesture::Drag { joint, distance: hit.distance };
        Ok(())
    }

    /// Ends the gesture.
    pub fn release(&mut self, world: &mut World) {
        if let Gesture::Drag { joint, .. } = std::mem::take(&mut self.gesture) {
            // The joint is gone already if its body has been removed.
            _ = world.remove_joint(joint);
        }
    }

    pub fn move_to(&mut self, pixel: Vec2, world: &mut World, camera: &mut Camera) -> Result<()> {
        let motion = (pixel - self.pixel).as_dvec2();
        self.pixel = pixel;
        match self.gesture {
            Gesture::None => {}
            Gesture::Orbit => camera.orbit(motion),
            Gesture::Pan => camera.pan(motion),
            Gesture::Drag { joint, distance } => {
                let ray = self.ray(camera);
                let point = ray.origin() + (ray.direction() * distance).as_dvec3();
                if let Ok(mut joint) = world.joint_mut(joint) {
                    joint.set_target_point(camera.flatten(point))?;
                }
            }
        }
        Ok(())
    }

    /// Fires a bullet from the eye along the pointer's ray. In a planar world it flies from the pointer towards the
    /// middle of the view.
    pub fn shoot(&mut self, world: &mut World, camera: &Camera) -> Result<()> {
        let shape = self.bullet_shape(world)?;
        let ray = self.ray(camera);
        let (eye, target) = camera.eye_and_target();
        let (start, direction) = if camera.is_planar() {
            let inward = (target - ray.origin()).as_vec3().with_z(0.0).normalize_or_zero();
            (ray.origin().with_z(0.0), inward / BULLET_SPEED)
        } else {
            (eye, ray.direction())
        };
        let velocity = direction * BULLET_SPEED * eye.distance(target) as f32;
        let bullet = Body::dynamic().at(start).velocity(velocity).bullet(true).lifetime(BULLET_LIFETIME).with(shape);
        world.within(camera.view().shown_world(), |world| world.add_body(bullet))?;
        Ok(())
    }

    fn bullet_shape(&mut self, world: &mut World) -> Result<Shape> {
        if let Some(shape) = self.bullet {
            return Ok(shape);
        }
        let sphere = world.add_geometry(Geometry::sphere(BULLET_RADIUS * world.config().length_unit))?;
        let shape = Shape::new(sphere).density(BULLET_DENSITY);
        self.bullet = Some(shape);
        Ok(shape)
    }
}
