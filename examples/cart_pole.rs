//! Learns to balance a pole on a cart by random search. Each of 256 worlds tries a linear policy of its own, and the
//! next round's are scattered about the best.
//!
//!     cargo run --release --example cart_pole

use talus_physics::planar::{Body, Geometry, Joint, Shape, World};
use talus_physics::{BatchFeatures, Interface, Result, WorldConfig};

const WORLDS: usize = 256;
const TICKS: u32 = 180;
/// In newtons.
const STRONGEST: f32 = 20.0;

/// From the cart's place and speed, and the pole's angle and spin, to a force.
type Policy = [f32; 4];

fn cart_poles() -> Result<World> {
    let config = WorldConfig::default().with_worlds(WORLDS as u32).with_sleep(false).with_mirror(false);
    let mut batch = World::headless(config.with_batch_features(BatchFeatures::JOINT_EXTRAS))?;
    let cart = Shape::new(batch.add_geometry(Geometry::rectangle([0.5, 0.2]))?).density(10.0);
    let pole = Shape::new(batch.add_geometry(Geometry::rectangle([0.05, 1.0]))?).at([0.0, 0.5]).density(2.0);
    let build = |world: &mut World| {
        let cart = world.add_body(Body::dynamic().with(cart))?;
        let pole = world.add_body(Body::dynamic().angle(0.1).with(pole))?;
        world
            .add_joints([Joint::prismatic(None, cart, [0.0; 2], [1.0, 0.0]), Joint::revolute(cart, pole, [0.0; 2])])?;
        Ok(Interface::default().force(cart).pose(cart).velocity(cart).pose(pole).velocity(pole))
    };
    let mut interfaces = (0..WORLDS as u32).map(|index| batch.within(index, build)).collect::<Result<Vec<_>>>()?;
    batch.set_interface(interfaces.swap_remove(0))?;
    batch.save_starts();
    Ok(batch)
}

/// Returns each policy's cost, summed over the ticks. A tick costs up to 1, by how far the pole is from upright and the
/// cart from the middle.
fn try_out(batch: &mut World, policies: &[Policy]) -> Result<Vec<f32>> {
    batch.reset(&Vec::from_iter(0..WORLDS as u32))?;
    let mut costs = vec![0.0; WORLDS];
    let mut actions = vec![0.0; 3 * WORLDS];
    for _ in 0..TICKS {
        batch.set_actions(&actions)?;
        batch.step()?;
        for (world, seen) in batch.observations().chunks(26).enumerate() {
            let state = [seen[0], seen[7], 2.0 * seen[18].atan2(seen[19]), seen[25]];
            actions[3 * world] = policies[world]
                .iter()
                .zip(state)
                .map(|(gain, value)| gain * value)
                .sum::<f32>()
                .clamp(-STRONGEST, STRONGEST);
            costs[world] += (0.1 * state[0].abs() + 3.0 * state[2].abs()).min(1.0);
        }
    }
    Ok(costs)
}

/// The best mean cost of each round.
fn learn(rounds: u32) -> Result<Vec<f32>> {
    let mut batch = cart_poles()?;
    let mut rng = fastrand::Rng::with_seed(1);
    let mut best = Policy::default();
    let round = |round: u32| {
        let spread = [4.0, 4.0, 60.0, 15.0].map(|range| range * 0.6_f32.powi(round as i32));
        let mut scattered = || std::array::from_fn(|i| best[i] + spread[i] * (2.0 * rng.f32() - 1.0));
        let policies: Vec<Policy> = (0..WORLDS).map(|world| if world == 0 { best } else { scattered() }).collect();
        let (cost, winner) = try_out(&mut batch, &policies)?
            .into_iter()
            .zip(policies)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .expect("there are worlds");
        best = winner;
        println!("round {round}: the gains {best:.1?} cost {:.3} a tick", cost / TICKS as f32);
        Ok(cost / TICKS as f32)
    };
    (0..rounds).map(round).collect()
}

fn main() -> Result<()> {
    learn(6)?;
    Ok(())
}

#[test]
fn the_pole_stays_up() {
    let costs = learn(2).unwrap();
    assert!(costs[1] < costs[0] && costs[1] < 0.1, "{costs:?}");
}
