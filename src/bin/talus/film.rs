//! `talus run --gif`.

use std::io;
use std::path::Path;

use talus_physics::{View, World};

use crate::Failure;
use crate::output::Output;

/// In hundredths of a second, which is all that the format can tell.
const DELAY: u16 = 5;
const WIDEST: u32 = 640;

pub struct Film<'a> {
    path: &'a Path,
    encoder: gif::Encoder<io::BufWriter<Box<dyn io::Write>>>,
    view: View,
    /// In seconds, until the next frame.
    wait: f64,
}

impl<'a> Film<'a> {
    /// The camera stands still, where it would be for the world as it now is.
    pub fn create(path: &'a Path, world: &World, view: View) -> Result<Self, Failure> {
        let (width, height) = view.pixels();
        let shrink = width.max(height).div_ceil(WIDEST);
        let [width, height] = [width, height].map(|side| side.div_ceil(shrink));
        let mut encoder = gif::Encoder::new(Output::create(path)?.into_writer(), width as u16, height as u16, &[])
            .map_err(failed(path))?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failed(path))?;
        Ok(Self { path, encoder, view: view.size(width, height).framing(world), wait: 0.0 })
    }

    /// After each step.
    pub fn add(&mut self, world: &mut World) -> Result<(), Failure> {
        let (tick, mut delay) = (world.clock().tick_seconds(), 0);
        while self.wait < tick - 1e-9 {
            (self.wait, delay) = (self.wait + f64::from(DELAY) / 100.0, delay + DELAY);
        }
        self.wait -= tick;
        if delay == 0 {
            return Ok(());
        }
        let mut picture = world.picture(&self.view)?;
        let frame = gif::Frame::from_rgba_speed(picture.width as u16, picture.height as u16, &mut picture.rgba, 20);
        self.encoder.write_frame(&gif::Frame { delay, ..frame }).map_err(failed(self.path))
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.encoder.into_inner().and_then(|mut out| Ok(io::Write::flush(&mut out)?)).map_err(failed(self.path))
    }
}

fn failed(path: &Path) -> impl Fn(gif::EncodingError) -> Failure {
    move |cause| Failure::Output { path: path.into(), cause: io::Error::other(cause) }
}
