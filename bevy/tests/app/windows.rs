//! The plugin beside a real window, which needs a display.

use bevy::log::LogPlugin;
use bevy::winit::WinitPlugin;

use crate::support::*;

#[test]
fn a_window_can_be_resized_in_each_frame_while_ticks_are_submitted() {
    let mut app = App::new();
    let window = Window { resolution: (100, 100).into(), ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(WinitPlugin { run_on_any_thread: true })
        .disable::<bevy::audio::AudioPlugin>()
        .disable::<LogPlugin>();
    app.add_plugins((plugins, TalusPlugin::default()));
    catch_errors();
    app.spawn((Camera3d::default(), Msaa::Off));
    app.spawn(Collider::cuboid(100.0, 1.0, 100.0));
    let places = (0..400_u16).map(|index| Vec3::new(f32::from(index % 20), 0.5, f32::from(index / 20)) * 2.0);
    app.spawn((Crowd::new(places), Collider::cuboid(1.0, 1.0, 1.0), SleepingDisabled));
    app.add_systems(
        Update,
        |mut window: Single<&mut Window>, mut frame: Local<u8>, mut exit: MessageWriter<AppExit>| {
            *frame += 1;
            window.resolution.set(100.0 + f32::from(*frame), 100.0);
            if *frame == 80 {
                exit.write(AppExit::Success);
            }
        },
    );
    assert_eq!(app.run(), AppExit::Success);
    assert_eq!(errors_with("Surface"), [""; 0]);
}
