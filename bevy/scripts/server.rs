//! A server with no renderer, which `outside` builds. It ends when a ball has hit the floor.

use bevy::prelude::*;
use bevy_talus::prelude::*;

fn main() -> AppExit {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TalusPlugin::default().with_interpolation(false)));
    app.world_mut().spawn(Collider::cuboid(9.0, 1.0, 9.0));
    let ball = (RigidBody::Dynamic, Collider::sphere(0.5), Transform::from_xyz(0.0, 3.0, 0.0), CollisionEventsEnabled);
    app.world_mut().spawn(ball).observe(|hit: On<CollisionHit>, mut exit: MessageWriter<AppExit>| {
        println!("The ball hit the floor at {:.1} m/s.", hit.speed);
        exit.write(AppExit::Success);
    });
    app.run()
}
