//! What a joint takes in the tick in which it breaks.

use crate::support::*;

/// A cube of a tonne moves at 10 m/s along x, and each joint can take 600 N for a sixtieth of a second.
#[test]
fn a_joint_of_any_kind_that_breaks_takes_its_limit_for_one_tick_and_no_more() {
    let mut world = weightless();
    let cube = world.cube();
    let mut thrown = Vec::new();
    for kind in 0..9 {
        let at = DVec3::Z * 5.0 * f64::from(kind);
        let body = world.add(Body::dynamic().at(at).velocity([10.0, 0.0, 0.0]).with(cube));
        let joint = match kind {
            0 => Joint::spherical(None, body, at),
            1 => Joint::revolute(None, body, at, Vec3::Y),
            2 => Joint::prismatic(None, body, at, Vec3::X).limits(-1.0, 0.1),
            3 => Joint::distance(None, body, at - DVec3::X, at),
            4 => Joint::wheel(None, body, at, Vec3::Y, Vec3::Z),
            5 => Joint::mouse(body, at, 1e9),
            6 => Joint::general(None, body, at, Quat::IDENTITY),
            7 => {
                let other = world.add_cube((at + DVec3::Y * 3.0).into());
                let [a, b] = [other, body].map(|body| world.join(Joint::prismatic(None, body, at, Vec3::X)));
                Joint::gear(a, b, 1.0)
            }
            _ => Joint::weld(None, body, at),
        };
        thrown.push((body, world.join(joint.break_force(600.0))));
    }
    world.run(2);
    for (body, joint) in thrown {
        assert!(world.joint(joint).is_err(), "{joint} is whole");
        assert_close(world.get(body).velocity(), [10.0 - 0.01, 0.0, 0.0], 1e-3);
    }
}

#[test]
fn a_weld_that_is_twisted_off_takes_its_limit_and_one_of_no_strength_takes_nothing() {
    let mut world = weightless();
    let cube = world.cube();
    let spun = [(0.0, 1000.0), (3.0, 0.0)].map(|(x, limit)| {
        let body = world.add(Body::dynamic().at([x, 0.0, 0.0]).angular_velocity([0.0, 5.0, 0.0]).with(cube));
        (body, world.join(Joint::weld(None, body, [x, 0.0, 0.0]).break_torque(limit)), f64::from(limit))
    });
    world.run(2);
    for (body, joint, limit) in spun {
        assert!(world.joint(joint).is_err());
        assert_close(world.get(body).angular_velocity(), [0.0, 5.0 - limit / 60.0 / (1000.0 / 6.0), 0.0], 1e-3);
    }
}

#[test]
fn a_ball_carries_a_weakly_welded_pane_off_and_is_stopped_by_a_strong_one() {
    for (limit, breaks) in [(1.0, true), (1e6, false)] {
        let mut world = weightless();
        let (pane, ball) = (world.shape_of(Geometry::cuboid([0.05, 1.0, 1.0])), world.ball());
        let pane = world.add(Body::dynamic().mass_override(weighing(30.0)).with(pane));
        let ball = world.add(
            Body::dynamic().at([-1.3, 0.0, 0.0]).mass_override(weighing(10.0)).velocity([30.0, 0.0, 0.0]).with(ball),
        );
        let weld = world.join(Joint::weld(None, pane, [0.0; 3]).break_force(limit));
        world.run(30);
        assert_eq!(world.joint(weld).is_err(), breaks);
        let momentum = 10.0 * world.get(ball).velocity().x + 30.0 * world.get(pane).velocity().x;
        if breaks {
            assert_near(momentum, 300.0, 0.1);
        } else {
            assert!(momentum < 0.1, "{momentum}");
        }
    }
}
