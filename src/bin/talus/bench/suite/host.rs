//! The runs that measure the host's time in a frame, and the spikes in a step's time from spawning, waking and sorting.

use std::time::Duration;

use talus_physics::wgpu::CommandEncoder;
use talus_physics::{Body, BodyId, Geometry, Result, Shape, Transforms, World, WorldConfig};

use super::results::{Run, median};
use super::runs::Context;
use super::stepper::{Stepper, fall_asleep};

const FRAME: Duration = Duration::from_micros(16_667);
/// The host's time in a frame should grow by less than this factor, for a hundred times the bodies.
const FRAME_GOAL: f64 = 1.5;
/// No step should take more than so many times the median step of the same bodies awake.
const SPIKE_GOAL: f64 = 3.0;
const BRICK_LAYERS: u32 = 4;

fn verdict(ratio: f64, goal: f64) -> String {
    format!("{} the goal of under {goal}", if ratio < goal { "meets" } else { "misses" })
}

/// Compares the host's time in a frame for few bodies and for many. With the mirror off it should hardly grow.
pub fn frame(context: &Context, run: &mut Run) -> Result<()> {
    let few = host_time(&Context { size: context.size.div_ceil(100), ..context.part(2) }, run, "few")?;
    let many = host_time(context, run, "many")?;
    let ratio = many / few;
    run.figures.insert("host_ratio", ratio);
    run.notes.push(format!("the ratio of the host's times {}", verdict(ratio, FRAME_GOAL)));
    Ok(())
}

/// The median time to record a tick and the transforms, submit them and take in the report. It leaves out the wait
/// for the GPU. The bodies are all awake, and all moving.
fn host_time(context: &Context, run: &mut Run, label: &'static str) -> Result<f64> {
    let mut world = context.world(WorldConfig::default().with_gravity([0.0; 3]).with_mirror(false))?;
    let mut stepper = Stepper::new(&mut world, run.add_series(label, context.size), context.deadline);
    stepper.spawn(|world| {
        let cube = Shape::new(world.add_geometry(Geometry::cuboid([1.0; 3]))?);
        let place = |i: u32| [i % 100, i / 100 % 100, i / 10_000].map(|row| 2.0 * f64::from(row));
        let bodies = (0..context.size).map(|i| Body::dynamic().at(place(i)).velocity([0.1, 0.0, 0.0]).with(cube));
        world.add_bodies(bodies)?;
        Ok(())
    })?;
    let mut transforms = Transforms::default();
    let mut record_frame = |world: &mut World, encoder: &mut CommandEncoder| {
        world.advance(encoder, FRAME)?;
        world.update_transforms(encoder, &mut transforms, [0.0; 3])?;
        Ok(())
    };
    // The first frame makes the buffer of transforms.
    stepper.step_with(|_| Ok(()), &mut record_frame)?;
    stepper.end_warm_up();
    while stepper.wants_step(context.steps) {
        stepper.step_with(|_| Ok(()), &mut record_frame)?;
    }
    let time = median(stepper.series.timed_steps().iter().map(|step| step.ms - step.host_ms.wait));
    let awake = world.stats().awake_bodies;
    if awake != context.size {
        run.faults.push(format!("{awake} of {} moving bodies are awake", context.size));
    }
    Ok(time.unwrap_or(f64::NAN))
}

/// Times the steps that spawn one island of bricks, that wake it, and that sort its whole tree.
pub fn spikes(context: &Context, run: &mut Run) -> Result<()> {
    let side = (context.size / BRICK_LAYERS).isqrt().max(6);
    let size = side * side * BRICK_LAYERS;
    let mut world = context.world(WorldConfig::default())?;
    let floor = Shape::new(world.add_geometry(Geometry::cuboid([400.0, 1.0, 400.0]))?);
    world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(floor))?;
    let mut stepper = Stepper::new(&mut world, run.add_series("", size), context.deadline);
    let mut bricks = Vec::new();
    stepper.spawn(|world| {
        bricks = lay_bricks(world, side)?;
        Ok(())
    })?;
    let spawn_ms = stepper.series.steps[0].ms;
    let fault = fall_asleep(&mut stepper)?;
    if stepper.world.stats().awake_bodies > 0 {
        run.faults.extend(fault);
        return Ok(());
    }

    let wake = stepper.step(|world| world.body_mut(bricks[0]).map(|mut brick| brick.set_may_sleep(false)))?;
    let wake_ms = wake.ms;
    let woken = wake.report.awake_bodies;
    stepper.run(1 + context.steps)?;
    let median_ms = median(stepper.series.timed_steps()[1..].iter().map(|step| step.ms)).unwrap_or(f64::NAN);
    // A restored world sorts its whole tree in its first step.
    let snapshot = stepper.world.snapshot()?;
    stepper.world.restore(&snapshot)?;
    let sort_ms = stepper.step(|_| Ok(()))?.ms;

    // The bricks that overhang two edges of the top layer fall off, and may form islands of their own.
    if woken < size - 2 * side {
        run.faults.push(format!("only {woken} of {size} bricks woke as one island"));
    }
    run.figures.insert("awake_median_ms", median_ms);
    for (name, time) in [("spawn_ms", spawn_ms), ("wake_ms", wake_ms), ("sort_ms", sort_ms)] {
        let ratio = time / median_ms;
        run.figures.insert(name, time);
        run.notes.push(format!("{name} is {ratio:.2} times the median, which {}", verdict(ratio, SPIKE_GOAL)));
    }
    Ok(())
}

/// Lays boxes so that each rests on four, which makes them one island.
fn lay_bricks(world: &mut World, side: u32) -> Result<Vec<BodyId>> {
    let cube = Shape::new(world.add_geometry(Geometry::cuboid([1.0; 3]))?);
    let mut bricks = Vec::new();
    for layer in 0..BRICK_LAYERS {
        let shift = 0.55 * f64::from(layer % 2);
        for i in 0..side * side {
            let place = [1.1 * f64::from(i % side) + shift, 0.5 + f64::from(layer), 1.1 * f64::from(i / side) + shift];
            bricks.push(Body::dynamic().at(place).with(cube));
        }
    }
    world.add_bodies(bricks)
}
