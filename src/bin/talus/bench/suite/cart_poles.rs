//! A batch of cart-poles, stepped as a learner does: observe, act, and wait for the tick.

use talus_physics::planar::{Body, Geometry, Joint, Shape};
use talus_physics::{Interface, Result, World, WorldConfig};

use super::results::{Run, median};
use super::runs::Context;
use super::stepper::Stepper;

/// The angle that each pole starts at, in radians.
const TILT: f32 = 0.1;
/// A world's observations are the pose and the velocity of its cart, and then those of its pole. A pose is a position
/// and a quaternion (7 numbers), and a velocity is linear and then angular (6 numbers).
const OBSERVATIONS: usize = 26;

/// The state of one world, from its observations.
struct State {
    position: f32,
    speed: f32,
    angle: f32,
    spin: f32,
}

impl State {
    fn of(observed: &[f32]) -> Self {
        let angle = 2.0 * observed[18].atan2(observed[19]);
        Self { position: observed[0], speed: observed[7], angle, spin: observed[25] }
    }

    /// The force of a linear regulator that balances a pole of 1 m and 0.1 kg on a cart of 1 kg.
    fn balancing_force(&self) -> f32 {
        self.position + 2.3 * self.speed - 32.0 * self.angle - 8.2 * self.spin
    }
}

pub fn measure(context: &Context, run: &mut Run) -> Result<()> {
    let mut config = WorldConfig::default().with_worlds(context.size).with_sleep(false).with_mirror(false);
    config.batch_features = talus_physics::BatchFeatures::JOINT_EXTRAS;
    config.planar = true;
    let mut batch = context.world(config)?;
    let mut stepper = Stepper::new(&mut batch, run.add_series("", context.size), context.deadline);
    stepper.spawn(build)?;
    let mut actions = Vec::new();
    while stepper.wants_step(context.steps) {
        stepper.step(|batch| {
            actions.clear();
            for observed in batch.observations().chunks(OBSERVATIONS) {
                actions.extend([State::of(observed).balancing_force(), 0.0, 0.0]);
            }
            batch.set_actions(&actions)
        })?;
    }
    if let Some(step_ms) = median(stepper.series.timed_steps().iter().map(|step| step.ms)) {
        run.figures.insert("world_steps_a_second", 1e3 * f64::from(context.size) / step_ms);
    }

    // The regulator only ever brings a pole nearer to upright than it began. Left alone it would fall further.
    let upright = batch.observations().chunks(OBSERVATIONS).filter(|seen| State::of(seen).angle.abs() < TILT).count();
    if upright != context.size as usize {
        run.faults.push(format!("only {upright} of {} poles are being balanced", context.size));
    }
    Ok(())
}

fn build(batch: &mut World) -> Result<()> {
    let cart = Shape::new(batch.add_geometry(Geometry::rectangle([0.5, 0.2]).into())?).density(10.0);
    let pole = Shape::new(batch.add_geometry(Geometry::rectangle([0.05, 1.0]).into())?).at([0.0, 0.5]).density(2.0);
    let mut interface = Interface::default();
    for index in 0..batch.config().worlds {
        batch.within(index, |world| {
            let cart = world.add_body(Body::dynamic().with(cart).into())?;
            let pole = world.add_body(Body::dynamic().angle(TILT).with(pole).into())?;
            world.add_joint(Joint::prismatic(None, cart, [0.0; 2], [1.0, 0.0]).into())?;
            world.add_joint(Joint::revolute(cart, pole, [0.0; 2]).into())?;
            if index == 0 {
                interface = Interface::default().force(cart).pose(cart).velocity(cart).pose(pole).velocity(pole);
            }
            Ok(())
        })?;
    }
    batch.set_interface(interface)
}
