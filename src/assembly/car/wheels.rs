//! What a car's wheels are doing, for sound and skid marks.

use glam::{DVec3, Vec3};

use super::Car;
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::BodyId;
use crate::model::event::ShapeInfo;
use crate::world::World;

/// A slip is measured against at least this speed, in length units a second, so that it fades out as a car stops.
const MIN_SPEED: f32 = 1.0;

/// One wheel in the last finished tick, from [`Car::wheels`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WheelState {
    /// The force with which it presses on the ground, in newtons.
    pub load: f32,
    /// The shape that bears most of that load, or `None` in the air. Its
    /// [`material_tag`](ShapeInfo::material_tag) is that of the triangle under the wheel, if that has its own.
    pub ground: Option<ShapeInfo>,
    /// Where it touches that shape. In the air this is its hub.
    pub point: DVec3,
    /// The normal of the ground there, or zero.
    pub normal: Vec3,
    /// How much faster its tread runs than the ground under it, as a fraction of the faster. It is -1 for a locked
    /// wheel that slides, and nearly 1 for one that spins on the spot.
    pub slip_ratio: f32,
    /// The angle between where it points and where it goes, in radians. It is positive if it slides to the left.
    pub slip_angle: f32,
    /// The speed at which its tread slides over the ground, in m/s.
    pub sliding_speed: f32,
}

impl Car {
    /// The state of each wheel: front left, front right, rear left, rear right.
    ///
    /// # Errors
    /// Unless the car was made with [`reports_wheels`](crate::CarDesign::reports_wheels), and its wheels are mirrored.
    pub fn wheels(&self, world: &World) -> Result<[WheelState; 4]> {
        let mut states = [WheelState::default(); 4];
        for (state, &wheel) in states.iter_mut().zip(&self.assembly.bodies[1..]) {
            *state = state_of(world, wheel)?;
        }
        Ok(states)
    }
}

fn state_of(world: &World, id: BodyId) -> Result<WheelState> {
    let wheel = world.body(id)?;
    if !wheel.streams_contacts() {
        return Err(check::invalid("reports_wheels", false, "true, for the states of a car's wheels"));
    }
    let hub = wheel.position()?;
    let mut state = WheelState { point: hub, ..WheelState::default() };
    let mut greatest_load = 0.0;
    for contact in world.contacts_of(id)? {
        let load: f32 = contact.points().iter().map(|point| point.force).sum();
        state.load += load;
        if load > greatest_load {
            greatest_load = load;
            let (ground, sign) = if contact.b.body.id == id { (contact.a, 1.0) } else { (contact.b, -1.0) };
            state.ground = Some(ground);
            state.normal = sign * contact.normal;
            let weighted = contact.points().iter().map(|point| point.position * f64::from(point.force / load));
            state.point = weighted.sum();
        }
    }
    let Some(ground) = state.ground else { return Ok(state) };
    // The contact's points are those of the tick's start, and the hub has moved on since.
    let arm = (state.point - hub).as_vec3().project_onto_normalized(state.normal);
    let under = world.body(ground.body.id).and_then(|body| body.velocity_at(state.point)).unwrap_or_default();
    let forward = (wheel.rotation()? * Vec3::X).cross(state.normal).normalize_or_zero();
    let travel = wheel.velocity()? - under;
    let rolling = travel.dot(forward);
    let sideways = travel.dot(state.normal.cross(forward));
    let tread = -wheel.angular_velocity()?.cross(arm).dot(forward);
    let min_speed = MIN_SPEED * world.config().length_unit;
    state.slip_ratio = (tread.abs() - rolling.abs()) / tread.abs().max(rolling.abs()).max(min_speed);
    state.slip_angle = sideways.atan2(rolling.abs().max(min_speed));
    state.sliding_speed = (tread - rolling).hypot(sideways);
    Ok(state)
}
