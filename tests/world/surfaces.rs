//! The surface of a fluid, as a mesh and in screen space.

use std::collections::HashMap;

use crate::particle_support::*;

/// Checks that each edge is run along as often one way as the other, and returns the volume.
fn closed_volume(triangles: &[[DVec3; 3]]) -> f64 {
    let mut balance = HashMap::<_, i32>::new();
    for corners in triangles.iter().map(|corners| corners.map(|corner| corner.to_array().map(f64::to_bits))) {
        for (tail, head) in [(0, 1), (1, 2), (2, 0)].map(|(tail, head)| (corners[tail], corners[head])) {
            *balance.entry((tail.min(head), tail.max(head))).or_default() += tail.cmp(&head) as i32;
        }
    }
    assert!(!triangles.is_empty() && balance.values().all(|&sum| sum == 0));
    let origin = triangles[0][0];
    triangles.iter().map(|&[a, b, c]| (a - origin).dot((b - origin).cross(c - origin)) / 6.0).sum()
}

fn add_spray(world: &mut World, drops: u32) -> ParticlesId {
    let set = world.add_particles(Matter::fluid(RADIUS)).unwrap();
    let place = |i: u32| 0.437 * DVec3::from([i % 30, i / 30 % 30, i / 900].map(f64::from));
    world.particles_mut(set).unwrap().spawn((0..drops).map(|i| Particle::at(place(i)))).unwrap();
    set
}

#[test]
fn the_mesh_is_closed_and_has_the_fluids_volume_at_rest_and_in_a_wave() {
    let mut world = world_with(config());
    let corner = DVec3::new(1e5, 0.03, -0.02);
    add_tank(&mut world, corner, [1.6, 0.8]);
    let set = pour(&mut world, Matter::fluid(RADIUS), Particle::at(corner), [10, 12, 8]);
    let mut mesh = FluidMesh::default();
    assert_eq!(mesh.read(&mut world, set).unwrap().len(), 0);
    for ticks in [1, 20, 150] {
        world.run(ticks);
        assert_near(closed_volume(&mesh.read(&mut world, set).unwrap()), 0.96, 0.05 * 0.96);
    }
}

#[test]
fn the_buffers_grow_by_themselves_and_hold_an_indirect_draw() {
    let mut world = weightless();
    let set = add_spray(&mut world, 9000);
    world.run(1);
    let (device, queue, _) = device();
    let mut mesh = FluidMesh::default();
    let mut draw = Vec::new();
    for _ in 0..4 {
        let mut encoder = device.create_command_encoder(&Default::default());
        let buffers = mesh.update(&world, &mut encoder, set).unwrap();
        queue.submit([encoder.finish()]);
        draw = read_back::<u32>(buffers.draw);
    }
    let triangles = FluidMesh::default().read(&mut world, set).unwrap();
    assert!(closed_volume(&triangles) > 0.0 && triangles.len() >= 12 * 9000);
    assert_eq!(draw, [3 * triangles.len() as u32, 1, 0, 0]);
}

#[test]
fn a_surface_past_the_devices_limits_and_a_set_of_sand_are_refused() {
    let (device, queue) = own_device(|limits| limits.max_storage_buffer_binding_size = 4 << 20);
    let mut world = World::new(&device, &queue, config().with_gravity([0.0; 3])).unwrap();
    let set = add_spray(&mut world, 5000);
    world.run(1);
    let refusal = FluidMesh::default().read(&mut world, set);
    assert!(matches!(refusal, Err(Error::Limit { .. })));
    assert_names(refusal, "a fluid's surface");
    let sand = world.add_particles(Matter::granular(RADIUS)).unwrap();
    assert_names(FluidMesh::default().read(&mut world, sand), "a fluid");
}

#[test]
fn a_bake_has_the_surface_in_each_frame() {
    let mut world = weightless();
    let set = pour(&mut world, Matter::fluid(RADIUS), Particle::at([0.0; 3]), [4; 3]);
    let folder = tempfile::tempdir().unwrap();
    let mut bake = Bake::create(&folder, 60.0).unwrap();
    bake.capture(&mut world).unwrap();
    world.run(1);
    bake.capture(&mut world).unwrap();
    let faces = FluidMesh::default().read(&mut world, set).unwrap().len();
    for name in ["surface_00000.ply", "surface_00001.ply"] {
        let bytes = std::fs::read(folder.path().join(name)).unwrap();
        let header_length = bytes.windows(11).position(|window| window == b"end_header\n").unwrap() + 11;
        // By Euler's formula a closed surface with no handles has two vertices more than half its triangles.
        assert_eq!(bytes.len() - header_length, 28 * (faces / 2 + 2) + 13 * faces);
    }
}

const SIZE: u32 = 64;

fn image(format: wgpu::TextureFormat, usage: wgpu::TextureUsages) -> wgpu::TextureView {
    let texture = device().0.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE, height: SIZE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        #[cfg(all(feature = "wgpu-31", not(feature = "viewer")))]
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    [color, depth]: &[wgpu::TextureView; 2],
    cleared_depth: Option<f32>,
) -> wgpu::RenderPass<'a> {
    let store = wgpu::StoreOp::Store;
    let load = cleared_depth.map_or(wgpu::LoadOp::Load, |_| wgpu::LoadOp::Clear(wgpu::Color::WHITE));
    let ops = wgpu::Operations { load, store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(wgpu::Operations {
                load: cleared_depth.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
                store,
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

/// Draws the water over a white wall at a height of `wall_z`, seen along -z in a parallel projection two metres wide.
/// Returns the colours, and the z of what each pixel shows.
fn over_a_wall(world: &mut World, wall_z: f32) -> (Vec<[u8; 4]>, Vec<f32>) {
    use wgpu::TextureFormat::{Depth32Float, Rgba8Unorm};
    let images = [Rgba8Unorm, Depth32Float].map(|format| image(format, wgpu::TextureUsages::TEXTURE_BINDING));
    let projection =
        glam::DMat4::from_scale_rotation_translation([1.0, 1.0, -0.1].into(), glam::DQuat::IDENTITY, 0.5 * DVec3::Z);
    let view = View::default().looking([0.0, 0.0, 5.0], [0.0; 3]).projection(projection);
    let mut surface = FluidSurface::new(Target::new(Rgba8Unorm).depth(Depth32Float, wgpu::CompareFunction::Less));
    let mut encoder = device().0.create_command_encoder(&Default::default());
    drop(begin_pass(&mut encoder, &images, Some(0.5 - 0.1 * wall_z)));
    surface.prepare(world, &mut encoder, &view, &images[0], &images[1]).unwrap();
    surface.draw(&mut begin_pass(&mut encoder, &images, None));
    let [colors, depths] = images.map(|image| {
        let buffer = buffer_of(&[0_u32; (SIZE * SIZE) as usize], wgpu::BufferUsages::COPY_DST);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * SIZE), rows_per_image: None };
        let texture = image.texture();
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        buffer
    });
    device().1.submit([encoder.finish()]);
    (read_back(&colors), read_back::<f32>(&depths).iter().map(|depth| 10.0 * (0.5 - depth)).collect())
}

/// A block of water a metre wide, whose front is at a z of zero.
fn block_of_water(layers: u32, velocity: Vec3) -> World {
    let mut world = weightless();
    let corner = DVec3::new(-0.5, -0.5, -0.1 * f64::from(layers)) - velocity.as_dvec3() / 60.0;
    pour(&mut world, Matter::fluid(RADIUS), Particle::at(corner).velocity(velocity), [10, 10, layers]);
    world.run(1);
    world
}

const MIDDLE: usize = (SIZE * SIZE / 2 + SIZE / 2) as usize;

#[test]
fn the_pass_gives_smooth_depth_thickness_and_foam_over_the_users_own_images() {
    let (thin, depths) = over_a_wall(&mut block_of_water(2, Vec3::ZERO), -2.0);
    assert_eq!(thin[0], [255; 4]);
    assert_near(depths[0], -2.0, 1e-4);
    // Balls would be a whole radius deeper between their centres than at them.
    let front = &depths[MIDDLE - 6..MIDDLE + 6];
    assert!(front.iter().all(|z| z.abs() < RADIUS && (z - front[0]).abs() < 0.05 * RADIUS), "{front:?}");

    let (thick, _) = over_a_wall(&mut block_of_water(10, Vec3::ZERO), -2.0);
    assert!(thick[MIDDLE][0] < thin[MIDDLE][0] / 2 && thick[MIDDLE][0] < thick[MIDDLE][2]);
    let red = |colors: &[[u8; 4]]| colors[MIDDLE - 6..MIDDLE + 6].iter().map(|color| u32::from(color[0])).sum::<u32>();
    assert!(red(&over_a_wall(&mut block_of_water(10, 8.0 * Vec3::Z), -2.0).0) > 3 * red(&thick) / 2);
    assert!(over_a_wall(&mut block_of_water(2, Vec3::ZERO), 1.0).0.iter().all(|&color| color == [255; 4]));
}

#[test]
fn an_image_that_cannot_be_read_is_refused() {
    use wgpu::TextureFormat::{Depth32Float, Rgba8Unorm};
    let [color, depth] = [Rgba8Unorm, Depth32Float].map(|format| image(format, wgpu::TextureUsages::empty()));
    let mut encoder = device().0.create_command_encoder(&Default::default());
    let mut surface = FluidSurface::new(Target::new(Rgba8Unorm));
    assert_names(surface.prepare(&mut weightless(), &mut encoder, &View::default(), &color, &depth), "TEXTURE_BINDING");
}

/// Water bends a slanting ray down, so a ball under it shows higher up than it does on dry land.
#[test]
fn pictures_show_fluids_as_water_and_refract_what_is_in_a_lake() {
    let view = View::default().size(96, 96).looking([0.0, 1.0, 2.0], [0.0, -0.3, 0.0]);
    let mut world = block_of_water(4, Vec3::ZERO);
    let [water, beads] = [Layers::default(), Layers::default() | Layers::BEADS]
        .map(|layers| world.picture(&view.layers(layers)).unwrap());
    let [red, _, blue, _] = water.rgba.as_chunks::<4>().0[96 * 40 + 48];
    assert!(red < blue && water != beads);

    let mut world = weightless();
    let ball = world.shape_of(Geometry::sphere(0.1));
    let ball = world.add(Body::fixed().at([0.0, -0.5, 0.0]).with(ball));
    let row_of_ball = |world: &mut World| {
        let [with, without] = [true, false].map(|is_shown| {
            world.edit(ball).set_enabled(is_shown);
            world.run(1);
            world.picture(&view).unwrap().rgba
        });
        let rows =
            Vec::from_iter((0..96 * 96).filter(|i| with[4 * i + 2].abs_diff(without[4 * i + 2]) > 8).map(|i| i / 96));
        rows.iter().sum::<usize>() as f64 / rows.len() as f64
    };
    let dry = row_of_ball(&mut world);
    world.add_field(Field::water(Water::new([0.0, -0.4, 0.0], [9.0, 0.8, 9.0]))).unwrap();
    assert!(row_of_ball(&mut world) < dry - 1.0);
}
