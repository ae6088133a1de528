//! Rays that come from a buffer on the GPU.

use wgpu::BufferUsages as Usages;

use crate::support::*;

fn packed(position: Vec3, direction: Vec3, reach: f32) -> [[f32; 4]; 2] {
    [position.extend(reach).to_array(), direction.extend(0.0).to_array()]
}

#[test]
fn rays_from_a_buffer_hit_what_the_same_rays_from_the_host_do() {
    let mut world = weightless();
    let origin = DVec3::new(1e6 + 3.0, 0.0, 0.0);
    let cubes = [0.0, 40.0].map(|x| world.add_cube([origin.x + x, 0.0, 0.0]));
    let good = [
        (Vec3::new(0.2, 5.0, 0.0), -7.0 * Vec3::Y, 10.0),
        (Vec3::new(40.0, 0.1, -30.0), Vec3::Z, f32::INFINITY),
        (Vec3::new(0.0, 5.0, 0.0), -Vec3::Y, 4.0),
    ];
    let bad = [
        (Vec3::NAN, Vec3::X, 9.0),
        (Vec3::splat(1e20), Vec3::X, 9.0),
        (Vec3::ZERO, Vec3::ZERO, 9.0),
        (Vec3::ZERO, Vec3::NAN, 9.0),
        (Vec3::ZERO, Vec3::X, -1.0),
        (Vec3::ZERO, Vec3::X, f32::NAN),
    ];
    let rays: Vec<_> = good.iter().chain(&bad).map(|&(at, direction, reach)| packed(at, direction, reach)).collect();
    let buffer = buffer_of(&rays, Usages::STORAGE);
    let options = RayBatchOptions::default();
    let all = world.cast_rays_from_buffer(&buffer, 9, origin, options).unwrap();
    let filtered = world.cast_rays_from_buffer(&buffer, 2, origin, options.excluding(cubes[0])).unwrap();
    let unread = world.cast_rays_from_buffer(&buffer, 1, origin, options.read_back(false)).unwrap();
    let empty = world.cast_rays_from_buffer(&buffer, 0, origin, options).unwrap();
    let on_host = good.map(|(at, direction, reach)| Ray::new(origin + at.as_dvec3(), direction, reach));
    let expected = world.cast_rays(&on_host, options).unwrap();
    world.tick();

    let hits = all.hits().unwrap();
    for index in 0..2 {
        let (hit, expected) = (hits[index].unwrap(), expected.hits().unwrap()[index].unwrap());
        assert_eq!((hit.shape.body.id, hit.normal), (cubes[index], expected.normal));
        assert_close(hit.point, expected.point.to_array(), 1e-4);
    }
    assert_eq!(hits[2..], [None; 7]);
    assert_eq!(filtered.hits().unwrap(), [None, hits[1]]);
    assert_eq!((unread.hits(), empty.hits()), (None, Some(&[][..])));
    assert_near(read_back::<f32>(unread.buffer())[3], 4.5, 1e-4);
}

#[test]
fn a_buffer_that_will_not_do_is_refused_and_spoils_no_tick() {
    let mut world = weightless();
    let rays = [packed(Vec3::ZERO, Vec3::X, 1.0)];
    let destroyed = buffer_of(&rays, Usages::STORAGE);
    destroyed.destroy();
    let cases = [
        (buffer_of(&rays, Usages::VERTEX), 1, "VERTEX"),
        (buffer_of(&rays, Usages::STORAGE), 2, "count of rays is 2"),
        (destroyed, 1, "buffer of rays"),
    ];
    for (buffer, count, named) in cases {
        let error = world.cast_rays_from_buffer(&buffer, count, DVec3::ZERO, Default::default()).unwrap_err();
        assert!(matches!(error, Error::InvalidValue { .. }) && error.to_string().contains(named), "{error}");
    }
    world.tick();
}
