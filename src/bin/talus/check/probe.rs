//! What a check works with: the device, and the list of what it has measured.

use talus_physics::wgpu::{Device, Queue};
use talus_physics::{Picture, Result, World, WorldConfig};

pub struct Measurement {
    pub quantity: String,
    pub measured: String,
    pub expected: String,
    pub has_passed: bool,
}

pub struct Probe {
    pub device: Device,
    pub queue: Queue,
    pub measurements: Vec<Measurement>,
    /// The picture that `--png` keeps.
    pub picture: Option<Picture>,
}

impl Probe {
    pub fn new(host: &World) -> Self {
        Self { device: host.device().clone(), queue: host.queue().clone(), measurements: Vec::new(), picture: None }
    }

    /// An empty world under gravity. Sleep is off, so that the solver works in every tick.
    pub fn world(&self) -> Result<World> {
        self.world_with(WorldConfig::default().with_sleep(false))
    }

    /// A world without gravity.
    pub fn weightless_world(&self) -> Result<World> {
        self.world_with(WorldConfig::default().with_sleep(false).with_gravity([0.0; 3]))
    }

    pub fn world_with(&self, config: WorldConfig) -> Result<World> {
        World::new(&self.device, &self.queue, config)
    }

    /// Expects a value within an absolute tolerance of another. NaN fails this and every other comparison.
    pub fn near(&mut self, quantity: &str, measured: impl Into<f64>, expected: f64, tolerance: f64) {
        let measured = measured.into();
        let range = format!("{} ± {}", number(expected), number(tolerance));
        self.add(quantity, number(measured), range, (measured - expected).abs() <= tolerance);
    }

    /// Expects a value within so many percent of another.
    pub fn near_percent(&mut self, quantity: &str, measured: impl Into<f64>, expected: f64, percent: f64) {
        self.near(quantity, measured, expected, expected.abs() * percent / 100.0);
    }

    /// Expects a value in a closed range.
    pub fn between(&mut self, quantity: &str, measured: impl Into<f64>, least: f64, most: f64) {
        let measured = measured.into();
        let range = format!("{} to {}", number(least), number(most));
        self.add(quantity, number(measured), range, (least..=most).contains(&measured));
    }

    pub fn count(&mut self, quantity: &str, measured: usize, expected: usize) {
        self.add(quantity, measured.to_string(), expected.to_string(), measured == expected);
    }

    /// Expects two hashes to exist and to be equal.
    pub fn same_hash(&mut self, quantity: &str, measured: Option<u64>, expected: Option<u64>) {
        let text = |hash: Option<u64>| hash.map_or("none".to_owned(), |hash| format!("{hash:016x}"));
        self.add(quantity, text(measured), text(expected), measured.is_some() && measured == expected);
    }

    fn add(&mut self, quantity: &str, measured: String, expected: String, has_passed: bool) {
        self.measurements.push(Measurement { quantity: quantity.to_owned(), measured, expected, has_passed });
    }
}

/// Formats a number with at most four decimals.
fn number(value: f64) -> String {
    let decimals = if value.abs() < 100.0 { 4 } else { 1 };
    let text = format!("{value:.decimals$}");
    let text = text.trim_end_matches('0').trim_end_matches('.');
    if text == "-0" { "0".to_owned() } else { text.to_owned() }
}

/// The larger of two errors. Unlike `f64::max` it keeps a NaN, which must fail the check.
pub fn worse(a: f64, b: f64) -> f64 {
    if a.is_nan() || a > b { a } else { b }
}
