//! Pictures.

use crate::support::*;

fn pixel(picture: &Picture, x: u32, y: u32) -> [i32; 3] {
    let at = 4 * (y * picture.width + x) as usize;
    [0, 1, 2].map(|channel| picture.rgba[at + channel].into())
}

fn brightness(picture: &Picture, x: u32, y: u32) -> i32 {
    pixel(picture, x, y).iter().sum()
}

#[test]
fn a_ball_is_drawn_where_the_gpu_has_it_lit_and_casting_a_shadow() {
    let far = DVec3::new(1e6, 0.0, -1e6);
    let mut world = weightless();
    let slab = world.shape_of(Geometry::cuboid([30.0, 1.0, 30.0]));
    let ball = world.shape_of(Geometry::sphere(1.0));
    world.add(Body::fixed().at(far - DVec3::Y * 0.5).with(slab));
    let view = View::default().size(101, 101).looking(far + DVec3::Y * 16.0, far);
    world.tick();
    let empty = world.picture(&view).unwrap();

    // It is drawn after its flight, and not where the host put it.
    let id = world.add(Body::dynamic().at(far + DVec3::new(-4.0, 4.0, 0.0)).velocity([240.0, 0.0, 0.0]).with(ball));
    let command = world.record();
    world.queue().submit([command]);
    world.edit(id).set_position(far + 50.0).unwrap();
    world.reserve(Capacity::for_heap(1000)).unwrap();
    let picture = pollster::block_on(world.picture_async(&view)).unwrap();

    assert_eq!((picture.width, picture.height, picture.rgba.len()), (101, 101, 4 * 101 * 101));
    assert_ne!(pixel(&picture, 50, 50), pixel(&empty, 50, 50));
    assert_eq!(pixel(&picture, 10, 90), pixel(&empty, 10, 90));
    assert!(brightness(&picture, 43, 57) > brightness(&picture, 58, 42) + 40, "the sunward side is brighter");
    assert!(brightness(&picture, 73, 30) < brightness(&empty, 73, 30) - 80, "the shadow falls away from the sun");
}

#[test]
fn the_default_view_sees_through_the_near_wall_of_a_tank() {
    let mut world = weightless();
    let view = View::default().size(64, 64);
    let sky = world.picture(&view).unwrap();
    let wall = world.shape_of(Geometry::cuboid([40.0, 40.0, 0.2]));
    let cube = world.cube();
    world.add(Body::dynamic().with(cube));
    world.tick();
    let open = world.picture(&view).unwrap();
    world.add(Body::fixed().at([0.0, 0.0, 1.0]).with(wall));
    world.tick();
    assert_ne!(pixel(&open, 32, 32), pixel(&sky, 32, 32));
    assert!(world.picture(&view).unwrap() == open);
}

#[test]
fn a_view_tells_what_it_shows_and_goes_on_cutting_walls_when_it_is_moved() {
    let view = View::default().layers(Layers::JOINTS).tint(Tint::Island).in_world(3);
    assert_eq!((view.shown_layers(), view.shown_tint(), view.shown_world()), (Layers::JOINTS, Tint::Island, 3));
    assert_eq!(view.eye_and_target(), None);

    let mut world = weightless();
    let eye = DVec3::new(1.0, 1.0, 6.0);
    let moved = View::default().size(32, 32).moved_to(eye, DVec3::ZERO);
    assert_eq!(moved.eye_and_target(), Some((eye, DVec3::ZERO)));
    world.add_cube([0.0; 3]);
    world.tick();
    let open = world.picture(&moved).unwrap();
    let wall = world.shape_of(Geometry::cuboid([40.0, 40.0, 0.2]));
    world.add(Body::fixed().at([0.0, 0.0, 1.0]).with(wall));
    world.tick();
    assert!(world.picture(&moved).unwrap() == open);
    assert!(world.picture(&moved.looking(eye, DVec3::ZERO)).unwrap() != open);
}

#[test]
fn an_empty_picture_has_the_colour_of_the_sky() {
    let picture = weightless().picture(&View::default().size(4, 4)).unwrap();
    for (srgb, linear) in pixel(&picture, 1, 1).into_iter().zip([View::SKY.r, View::SKY.g, View::SKY.b]) {
        assert_near(srgb, 255.0 * (1.055 * linear.powf(1.0 / 2.4) - 0.055), 1.0);
    }
}

/// The width and the height of the image that `ball_column` draws. A row of it is as long as a copy needs.
const SIDE: u32 = 64;

type Prepare = fn(&mut Renderer, &mut World, &mut wgpu::CommandEncoder, &View) -> Result<()>;

/// Draws a world on black with a renderer of its own, and returns the mean column of the pixels that are drawn.
fn ball_column(world: &mut World, prepare: Prepare) -> f64 {
    let format = wgpu::TextureFormat::Rgba8UnormSrgb;
    let size = wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        #[cfg(all(feature = "wgpu-31", not(feature = "viewer")))]
        texture_binding_view_dimension: None,
    };
    let image = world.device().create_texture(&descriptor);
    let mut renderer = Renderer::new(Target::new(format));
    let mut encoder = world.device().create_command_encoder(&Default::default());
    let view = View::default().size(SIDE, SIDE).looking([0.0, 0.0, 10.0], [0.0; 3]);
    prepare(&mut renderer, world, &mut encoder, &view).unwrap();
    let color = wgpu::RenderPassColorAttachment {
        view: &image.create_view(&Default::default()),
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations::default(),
    };
    let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
    renderer.draw(&mut encoder.begin_render_pass(&pass));
    let buffer = buffer_of(&vec![0_u32; (SIDE * SIDE) as usize], wgpu::BufferUsages::COPY_DST);
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * SIDE), rows_per_image: None };
    encoder.copy_texture_to_buffer(image.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer: &buffer, layout }, size);
    world.queue().submit([encoder.finish()]);

    let mut columns = Vec::new();
    for (index, pixel) in read_back::<u32>(&buffer).into_iter().enumerate() {
        if pixel != 0 {
            columns.push((index % SIDE as usize) as f64);
        }
    }
    columns.iter().sum::<f64>() / columns.len() as f64
}

#[test]
fn a_still_frame_shows_the_end_of_the_last_tick_whatever_the_clock_says() {
    let mut world = weightless();
    let ball = world.ball();
    world.add(Body::dynamic().at([-4.0, 0.0, 0.0]).velocity([120.0, 0.0, 0.0]).with(ball));
    world.tick();
    // The first frame has the ticks keep their previous poses. The next tick takes the ball from x = -2 to 0.
    ball_column(&mut world, Renderer::prepare_still);
    assert_eq!(world.begin_frame(std::time::Duration::from_secs_f32(1.25 * DT)).steps, 1);
    world.tick();

    let middle = 0.5 * f64::from(SIDE - 1);
    assert_near(ball_column(&mut world, Renderer::prepare_still), middle, 0.5);
    // A quarter of the way through that tick the ball is at x = -1.5, and a metre is 10.3 pixels.
    assert_near(ball_column(&mut world, Renderer::prepare), middle - 1.5 * 10.3, 1.0);
}
