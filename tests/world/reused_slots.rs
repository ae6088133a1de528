//! A body that takes a freed slot is never drawn at the pose of the slot's last owner.

use std::time::Duration;

use wgpu::BufferUsages as Usages;

use crate::support::*;

const OLD: [f64; 3] = [5.0, 0.0, 0.0];
const NEW: [f64; 3] = [-7.0, 0.0, 0.0];

/// The buffers that a renderer keeps from frame to frame.
struct Drawing {
    transforms: Transforms,
    matrices: wgpu::Buffer,
}

impl Drawing {
    fn new() -> Self {
        Self { transforms: Transforms::default(), matrices: buffer_of(&[[0.0_f32; 16]; 64], Usages::STORAGE) }
    }

    /// Runs a frame, and returns by slot the x at which a body is drawn.
    fn frame(&mut self, world: &mut World, has_tick: bool) -> Vec<Option<f32>> {
        let mut encoder = world.device().create_command_encoder(&Default::default());
        if has_tick {
            world.record_step(&mut encoder).unwrap();
        }
        world.update_transforms(&mut encoder, &mut self.transforms, DVec3::ZERO).unwrap();
        world.write_transforms(&mut encoder, Instances::matrices(&self.matrices), DVec3::ZERO).unwrap();
        world.queue().submit([encoder.finish()]);
        let transforms = read_back::<[f32; 8]>(self.transforms.buffer().unwrap());
        let mut places = Vec::new();
        for (transform, matrix) in transforms.iter().zip(read_back::<[f32; 16]>(&self.matrices)) {
            let is_present = transform[3].to_bits() & 1 == 1;
            assert_eq!((matrix[0] != 0.0, matrix[12]), (is_present, transform[0]));
            places.push(is_present.then_some(transform[0]));
        }
        places.truncate(world.body_slots() as usize);
        places
    }
}

fn replace(world: &mut World, old: BodyId, body: Body) -> BodyId {
    world.remove_body(old).unwrap();
    let new = world.add(body.at(NEW));
    assert_eq!(new.index(), old.index());
    new
}

#[test]
fn its_transform_is_absent_until_its_first_tick_and_then_its_own() {
    let mut world = weightless();
    let mut drawing = Drawing::new();
    let types = [BodyType::Dynamic, BodyType::Kinematic, BodyType::Static];
    let old = world.add_bodies((0..9).map(|i| Body::new(types[i % 3]).at(OLD))).unwrap();
    drawing.frame(&mut world, false);
    world.run(2);
    world.begin_frame(Duration::from_millis(4));
    assert_eq!(drawing.frame(&mut world, false), [Some(5.0); 9]);

    let changed = [0, 4, 5, 8];
    let new = changed.map(|slot| replace(&mut world, old[slot], Body::new(types[slot % 3])));
    let expected = |x| Vec::from_iter((0..9).map(|slot| if changed.contains(&slot) { x } else { Some(5.0) }));
    for (has_tick, x) in [(false, None), (false, None), (true, Some(-7.0)), (false, Some(-7.0))] {
        world.begin_frame(Duration::from_millis(1));
        assert_eq!(drawing.frame(&mut world, has_tick), expected(x));
        world.wait_for(world.recorded_tick());
        for id in new {
            assert_close(world.get(id).interpolated_pose().position, NEW, 0.0);
        }
    }
}

#[test]
fn its_transform_is_absent_while_its_first_tick_is_stalled() {
    let mut world = grounded(minimal());
    let mut drawing = Drawing::new();
    let old = world.add(Body::kinematic().at(OLD));
    world.run(1);
    assert_eq!(drawing.frame(&mut world, false), [Some(0.0), Some(5.0)]);
    replace(&mut world, old, Body::kinematic());
    for i in 0..50 {
        world.add_cube([2.0 * f64::from(i), 0.5, 0.0]);
    }
    assert_eq!(drawing.frame(&mut world, true)[..2], [Some(0.0), None]);
    world.wait_for(2);
    assert!(world.stats().stalls > 0);
    assert_eq!(drawing.frame(&mut world, false)[..2], [Some(0.0), Some(-7.0)]);
}

#[test]
fn after_a_rollback_neither_body_of_a_slot_is_drawn_at_the_others_pose() {
    let mut config = config().with_gravity(Vec3::ZERO);
    config.rollback_ticks = 8;
    let mut world = world_with(config);
    let mut drawing = Drawing::new();
    let old = world.add(Body::dynamic().at(OLD));
    let tick = Duration::from_nanos(16_666_667);
    for _ in 0..6 {
        world.begin_frame(tick);
        world.tick();
    }
    assert_eq!(drawing.frame(&mut world, false), [Some(5.0)]);

    // The ticks that come again still move the old body, and are taken in after the new one has its slot.
    world.rollback(3).unwrap();
    let commands = [world.record(), world.record(), world.record()];
    let new = replace(&mut world, old, Body::dynamic());
    world.queue().submit(commands);
    world.wait_for(6);
    assert_close(world.get(new).interpolated_pose().position, NEW, 0.0);
    assert_eq!(drawing.frame(&mut world, false), [None]);

    // The old body comes back, while the moves up to the rollback are still waiting to be shown.
    for _ in 0..3 {
        world.step_ahead(0);
    }
    world.rollback(6).unwrap();
    assert_close(world.get(old).interpolated_pose().position, OLD, 0.0);
    world.tick();
    world.step_ahead(0);
    replace(&mut world, old, Body::dynamic());
    world.step_ahead(0);
    world.rollback(8).unwrap();
    assert_close(world.get(old).interpolated_pose().position, OLD, 0.0);
}

#[test]
fn the_renderer_draws_neither_the_old_shapes_nor_the_new_at_the_old_pose() {
    let mut world = weightless();
    let view = View::default().size(64, 64).looking([0.0, 0.0, 30.0], [0.0; 3]).layers(Layers::SOLIDS);
    let cube = world.cube();
    let empty = world.picture(&view).unwrap();
    let old = world.add(Body::dynamic().at(OLD).with(cube));
    world.tick();
    assert!(world.picture(&view).unwrap() != empty);
    replace(&mut world, old, Body::dynamic().with(cube));
    assert!(world.picture(&view).unwrap() == empty);
    world.tick();
    assert!(world.picture(&view).unwrap() != empty);
}
