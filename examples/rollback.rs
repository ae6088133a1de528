//! Two peers of a networked game, with no window. Each rolls a ball, and hears of the other's moves 6 ticks late.
//! Until then it guesses. When a guess was wrong it rolls back, and records the ticks again without waiting.
//!
//!     cargo run --release --example rollback

use talus_physics::glam::Vec3;
use talus_physics::{AdapterChoice, Body, BodyId, EventKind, Geometry, Result, Shape, World, WorldConfig, wgpu};

const DELAY: u64 = 6;
const TICKS: u64 = 150;

/// Where a player really steers in a tick.
fn input(player: usize, tick: u64) -> Vec3 {
    let swerve = ((tick + 7 * player as u64) / 20 % 3) as f32 - 1.0;
    Vec3::new(1.0 - 2.0 * player as f32, 0.0, 0.5 * swerve)
}

struct Peer {
    world: World,
    player: usize,
    balls: Vec<BodyId>,
    /// The other's last input that is known, which is the guess for all later ticks.
    guess: Vec3,
    /// The tick of each hit.
    hits: Vec<u64>,
    rollbacks: u32,
}

impl Peer {
    fn new(device: &wgpu::Device, queue: &wgpu::Queue, player: usize) -> Result<Self> {
        let mut config = WorldConfig::default();
        config.rollback_ticks = DELAY as u32 + 1;
        config.hashes = true;
        let mut world = World::new(device, queue, config)?;
        let mut shape = |geometry| world.add_geometry(geometry).map(Shape::new);
        let floor = shape(Geometry::cuboid([99.0, 1.0, 99.0]))?;
        let cube = shape(Geometry::cuboid([0.5; 3]))?;
        let ball = shape(Geometry::sphere(0.5))?.events(true);
        world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(floor))?;
        world
            .add_bodies((0..24).map(|i| {
                Body::dynamic().at([0.0, 0.25 + 0.5 * (i / 8) as f64, 0.5 * (i % 8) as f64 - 2.0]).with(cube)
            }))?;
        let balls = world.add_bodies([-4.0, 4.0].map(|x| Body::dynamic().at([x, 0.5, 0.0]).with(ball)))?;
        world.step()?;
        Ok(Self { world, player, balls, guess: Vec3::ZERO, hits: Vec::new(), rollbacks: 0 })
    }

    fn frame(&mut self, now: u64) -> Result<()> {
        let heard = now.saturating_sub(DELAY);
        if heard > 1 && input(1 - self.player, heard) != self.guess {
            self.guess = input(1 - self.player, heard);
            self.world.rollback(heard - 1)?;
            self.rollbacks += 1;
        }
        let mut encoder = self.world.device().create_command_encoder(&Default::default());
        for tick in self.world.recorded_tick() + 1..=now {
            for (player, &ball) in self.balls.iter().enumerate() {
                let steering = if player == self.player { input(player, tick) } else { self.guess };
                self.world.body_mut(ball)?.apply_force(3000.0 * steering)?;
            }
            self.world.record_step(&mut encoder)?;
        }
        self.world.queue().submit([encoder.finish()]);
        // A real game's display would pace it, and it would only poll.
        self.world.wait(now.saturating_sub(3))?;
        for event in self.world.drain_events() {
            match event.kind {
                EventKind::Hit(_) => self.hits.push(event.tick),
                EventKind::Rewind => self.hits.retain(|&tick| tick < event.tick),
                _ => {}
            }
        }
        Ok(())
    }
}

/// Returns, for each peer, the hash of the last tick whose inputs both know, the hits up to it, and the rollbacks.
fn play() -> Result<[(Option<u64>, usize, u32); 2]> {
    let (device, queue) = pollster::block_on(talus_physics::request_device(&AdapterChoice::Fastest))?;
    let mut peers = [Peer::new(&device, &queue, 0)?, Peer::new(&device, &queue, 1)?];
    for now in 2..=TICKS + DELAY {
        for peer in peers.iter_mut() {
            peer.frame(now)?;
        }
    }
    Ok(peers.map(|peer| (peer.world.hash(TICKS), peer.hits.partition_point(|&tick| tick <= TICKS), peer.rollbacks)))
}

fn main() -> Result<()> {
    for (hash, hits, rollbacks) in play()? {
        println!("tick {TICKS} has the hash {:016x}, after {hits} hits and {rollbacks} rollbacks", hash.unwrap_or(0));
    }
    Ok(())
}

#[test]
fn the_peers_agree() {
    let [(hash, hits, rollbacks), other] = play().unwrap();
    assert!(hash.is_some() && hits > 0 && rollbacks > 5 && (hash, hits) == (other.0, other.1));
}
