//! What the pointer does to the camera and to bodies.

use glam::{DQuat, DVec3, Vec2};

use super::Button;
use crate::base::error::Result;
use crate::base::id::JointId;
use crate::model::{Body, BodyType, Joint, Shape};
use crate::query::{QueryFilter, Ray};
use crate::render::View;
use crate::shape::Geometry;
use crate::world::World;

/// In radians a pixel.
const TURN: f64 = 0.006;

#[derive(Clone, Copy, Debug, Default)]
enum Hold {
    #[default]
    Nothing,
    Orbit,
    Pan,
    /// At a distance from the eye.
    Drag(JointId, f32),
}

#[derive(Debug, Default)]
pub struct Hand {
    pointer: Vec2,
    hold: Hold,
    bullet: Option<Shape>,
}

fn ends(view: &mut View) -> &mut (DVec3, DVec3) {
    view.eye_and_target.as_mut().expect("a viewer's camera has been framed")
}

fn flattened(view: &View, point: DVec3) -> DVec3 {
    if view.is_flat { point.with_z(0.0) } else { point }
}

pub fn zoom(view: &mut View, lines: f32) {
    let (eye, target) = ends(view);
    let distance = eye.distance(*target) * 0.9_f64.powf(lines.into());
    if (1e-3..1e6).contains(&distance) {
        *eye = *target + (*eye - *target).normalize() * distance;
    }
}

pub fn follow(view: &mut View, focus: DVec3) {
    let (eye, target) = ends(view);
    (*eye, *target) = (*eye + focus - *target, focus);
}

impl Hand {
    pub fn ray(&self, view: &View) -> Ray {
        view.ray(self.pointer).expect("a viewer's camera has been framed")
    }

    pub fn for_another_world(&mut self) {
        *self = Self { pointer: self.pointer, ..Self::default() };
    }

    /// Without a world it only moves the camera.
    pub fn press(&mut self, button: Button, world: Option<&mut World>, view: &View) -> Result<()> {
        self.hold = if button == Button::Middle || view.is_flat { Hold::Pan } else { Hold::Orbit };
        let Some(world) = world.filter(|_| button == Button::Left) else { return Ok(()) };
        // A tank's walls are not in the way of its contents.
        let is_dynamic = |shape: crate::model::event::ShapeInfo| {
            world.body(shape.body.id).is_ok_and(|body| body.body_type() == BodyType::Dynamic)
        };
        if let Some(hit) = world
            .queries()
            .cast_ray(self.ray(view), QueryFilter::default().in_world(view.world).matching(&is_dynamic))?
        {
            let strength = 300.0 * world.body(hit.shape.body.id)?.mass_properties().mass;
            self.hold = Hold::Drag(
                world.add_joint(Joint::mouse(hit.shape.body.id, flattened(view, hit.point), strength))?,
                hit.distance,
            );
        }
        Ok(())
    }

    /// The joint has gone if its body has.
    pub fn release(&mut self, world: &mut World) {
        if let Hold::Drag(joint, _) = std::mem::take(&mut self.hold) {
            _ = world.remove_joint(joint);
        }
    }

    pub fn move_to(&mut self, pointer: Vec2, world: &mut World, view: &mut View) -> Result<()> {
        let shift = (pointer - std::mem::replace(&mut self.pointer, pointer)).as_dvec2();
        let (ray, height) = (self.ray(view), f64::from(view.size.1));
        let seen = *view;
        let (eye, target) = ends(view);
        let back = if seen.is_flat { DVec3::Z * eye.distance(*target) } else { *eye - *target };
        let right = DVec3::Y.cross(back).normalize_or(DVec3::X);
        match self.hold {
            Hold::Nothing => {}
            Hold::Orbit => {
                let pitch = back.normalize().y.asin();
                let rise = (pitch + TURN * shift.y).clamp(-1.5, 1.5) - pitch;
                *eye = *target + DQuat::from_rotation_y(-TURN * shift.x) * DQuat::from_axis_angle(right, -rise) * back;
            }
            Hold::Pan => {
                let step = (back.cross(right) * shift.y - right * back.length() * shift.x) * 0.6 / height;
                (*eye, *target) = (*eye + step, *target + step);
            }
            Hold::Drag(joint, distance) => {
                if let Ok(mut joint) = world.joint_mut(joint) {
                    joint.set_target_point(flattened(&seen, ray.origin() + (ray.direction() * distance).as_dvec3()))?;
                }
            }
        }
        Ok(())
    }

    pub fn shoot(&mut self, world: &mut World, view: &mut View) -> Result<()> {
        let (ray, (eye, target)) = (self.ray(view), *ends(view));
        let bullet = match self.bullet {
            Some(bullet) => bullet,
            None => Shape::new(world.add_geometry(Geometry::sphere(0.3 * world.config().length_unit))?).density(5000.0),
        };
        // In the plane it flies from the pointer to the middle of the view.
        let (start, direction) = match view.is_flat {
            true => (ray.origin().with_z(0.0), (target - ray.origin()).as_vec3().with_z(0.0).normalize_or_zero() / 3.0),
            false => (eye, ray.direction()),
        };
        let shot = Body::dynamic()
            .at(start)
            .velocity(direction * 3.0 * eye.distance(target) as f32)
            .bullet(true)
            .lifetime(20.0);
        world.within(view.world, |world| world.add_body(shot.with(*self.bullet.insert(bullet)))).map(drop)
    }
}
