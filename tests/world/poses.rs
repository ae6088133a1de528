//! The arithmetic of poses.

use std::f32::consts::{FRAC_PI_2, PI};

use crate::support::*;

#[test]
fn poses_compose_and_invert_far_from_the_origin() {
    let parent = Pose::new([1e7, 0.0, 0.0], Quat::from_rotation_z(FRAC_PI_2));
    let child = Pose::new([2.0, 0.0, 0.0], Quat::from_rotation_x(0.3));
    let placed = parent * child;
    assert_close(placed.position, [1e7, 2.0, 0.0], 1e-6);
    let back = parent.inverse() * placed;
    assert_close(back.position, [2.0, 0.0, 0.0], 1e-6);
    assert!(back.rotation.abs_diff_eq(child.rotation, 1e-6));
    assert_eq!(Pose::IDENTITY * child, child);
    assert_close(child.to_mat4().transform_point3(Vec3::Y), child.transform_point(Vec3::Y).to_array(), 1e-6);

    let half_way = Pose::IDENTITY.lerp(parent, 0.5);
    assert_close(half_way.position, [5e6, 0.0, 0.0], 0.0);
    assert!(half_way.rotation.abs_diff_eq(Quat::from_rotation_z(0.5 * FRAC_PI_2), 1e-6));
}

#[test]
fn planar_poses_agree_with_their_3d_forms() {
    let (a, b) = (planar::Pose::new([1.0, 2.0], 3.0), planar::Pose::new([-4.0, 0.5], -3.0));
    let expected = Pose::from(a).inverse() * Pose::from(b);
    assert!((a.inverse() * b).to_mat4().abs_diff_eq(expected.to_mat4(), 1e-5));
    assert_near(a.lerp(b, 0.5).angle.abs(), PI, 1e-5);
}
