//! The viewer, with no window.

use std::path::PathBuf;
use std::time::Duration;

use talus_physics::viewer::{Button, Input, Viewer};

use crate::support::*;

const SCENE: &str = "
version: 1
camera: {eye: [0, 0.5, 10], target: [0, 0.5, 0], tint: Sleep, layers: [solids, contacts], force_scale: 0.001}
bodies:
  - {type: static, position: [0, -0.5, 0], shapes: [{box: {size: [40, 1, 40]}}]}
  - {position: [0, 0.5, 0], shapes: [{box: {size: [1, 1, 1]}}]}
";

fn open() -> (Viewer, PathBuf, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.yaml");
    std::fs::write(&path, SCENE).unwrap();
    (Viewer::open(&device().0, &device().1, &path).unwrap(), path, folder)
}

/// Gives it the inputs, and then so many frames. Returns the tick that it shows.
fn play(viewer: &mut Viewer, inputs: impl IntoIterator<Item = Input>, frames: u32) -> u64 {
    for input in inputs {
        viewer.input(input);
    }
    for frame in 0..=frames {
        viewer.frame(Duration::from_nanos(16_666_667) * frame.min(1));
        let world = viewer.world_mut();
        world.wait_for(world.recorded_tick());
    }
    viewer.world().finished_tick()
}

fn key(key: char) -> [Input; 2] {
    [Input::Key(key, true), Input::Key(key, false)]
}

fn drag(button: Button, from: [f32; 2], to: [f32; 2]) -> [Input; 3] {
    [Input::Pointer(from.into()), Input::Button(button, true), Input::Pointer(to.into())]
}

fn cube(viewer: &Viewer) -> DVec3 {
    viewer.world().bodies().nth(1).unwrap().position().unwrap()
}

#[test]
fn a_body_is_dragged_and_the_timeline_scrubs_both_ways() {
    let (mut viewer, _, _folder) = open();
    play(&mut viewer, [], 5);
    play(&mut viewer, drag(Button::Left, [640.0, 360.0], [640.0, 120.0]), 55);
    let lifted = cube(&viewer);
    assert_near(lifted.y, 2.4, 0.5);
    assert_eq!(play(&mut viewer, [Input::Button(Button::Left, false)], 60), 120);
    assert!(cube(&viewer).y < 0.9 && viewer.timeline() == Some(0..=120));

    assert_eq!(play(&mut viewer, [Input::Scrub(3)], 4), 3);
    assert_near(cube(&viewer).y, 0.5, 0.01);
    assert_eq!((play(&mut viewer, [Input::Scrub(60)], 0), cube(&viewer)), (60, lifted));
    assert!(
        play(&mut viewer, key('p'), 70) >= 129
            && viewer.message().is_none()
            && viewer.timeline().unwrap().contains(&125)
    );
}

#[test]
fn time_pauses_steps_and_slows_and_the_camera_orbits_pans_zooms_and_shoots() {
    let (mut viewer, _, _folder) = open();
    assert_eq!([play(&mut viewer, [], 4), play(&mut viewer, key('p'), 4), play(&mut viewer, key('.'), 4)], [4, 4, 5]);
    assert_eq!(play(&mut viewer, [key('p'), key('m')].concat(), 21), 7);
    assert_eq!(
        play(&mut viewer, [Input::Speed(1.0), Input::Pointer([640.0, 330.0].into()), Input::Key('f', true)], 40),
        47
    );
    assert!(viewer.world().body_count() == 3 && cube(&viewer).z < -0.5);

    let mut eye_after = |inputs: &[Input]| {
        play(&mut viewer, inputs.iter().cloned(), 0);
        viewer.view().ray([0.0; 2]).unwrap().origin()
    };
    assert_close(eye_after(&drag(Button::Left, [9.0, 9.0], [9.0 + 261.8, 9.0])), [-10.0, 0.5, 0.0], 0.01);
    assert_close(eye_after(&[Input::Button(Button::Left, false), Input::Scroll(1.0)]), [-9.0, 0.5, 0.0], 0.01);
    assert_close(eye_after(&drag(Button::Middle, [9.0, 9.0], [9.0, 129.0])), [-9.0, 1.4, 0.0], 0.01);
}

#[test]
fn a_scenes_warning_is_shown() {
    let (mut viewer, path, _folder) = open();
    std::fs::write(&path, SCENE.replace("type: static", "type: ")).unwrap();
    play(&mut viewer, [], 0);
    assert_eq!(viewer.message(), Some("warning: line 5: `type` has no value, so it keeps its default"));
}

#[test]
fn a_broken_scene_shows_its_message_and_the_viewer_carries_on() {
    let (mut viewer, path, folder) = open();
    play(&mut viewer, [], 3);
    std::fs::write(&path, SCENE.replace("type: static", "tpye: static\n")).unwrap();
    assert_eq!(play(&mut viewer, [], 3), 6);
    assert!(viewer.message().is_some_and(|message| message.contains("scene.yaml")), "{:?}", viewer.message());
    std::fs::write(&path, SCENE.replace("position: [0, 0.5, 0]", "position: [3.25, 0.5, 0]")).unwrap();
    assert_eq!((play(&mut viewer, [], 2), viewer.message()), (2, None));
    assert_near(cube(&viewer).x, 3.25, 0.01);

    let recording = folder.path().join("run.rec");
    viewer.world().recording().unwrap().save(&recording).unwrap();
    assert_eq!((play(&mut viewer, [Input::Open(recording)], 9), viewer.timeline()), (2, Some(0..=2)));
}

#[test]
fn a_planar_scene_is_seen_from_the_front_and_dragged_in_its_plane() {
    let (mut viewer, path, _folder) = open();
    let flat = SCENE.replace("version: 1", "version: 1\nworld: {planar: true}").replace("[1, 1, 1]", "[1, 1]");
    std::fs::write(&path, flat).unwrap();
    play(&mut viewer, [Input::Open(path)], 2);
    play(&mut viewer, drag(Button::Left, [640.0, 360.0], [872.8, 127.2]), 90);
    assert_close(cube(&viewer), [2.0, 2.5, 0.0], 0.05);
    play(&mut viewer, [drag(Button::Right, [9.0; 2], [129.0, 9.0]).as_slice(), &key('f')].concat(), 1);
    assert!(
        viewer
            .view()
            .ray([640.0, 360.0])
            .is_some_and(|ray| ray.direction() == Vec3::NEG_Z && (ray.origin().x + 1.0).abs() < 0.01)
    );
    assert_eq!((viewer.world().body_count(), viewer.message()), (3, None));
}
