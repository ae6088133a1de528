//! Draws a run as an animated GIF, for `talus run --gif`.

use std::io;
use std::path::Path;

use talus_physics::{View, World};

use crate::Failure;
use crate::output::Output;

/// The time between frames, in hundredths of a second, which is the format's unit.
const DELAY: u16 = 5;
/// The most pixels along either side. A larger view is divided by the smallest whole number that makes it fit.
const MAX_SIDE: u32 = 640;
/// The palette is chosen from one pixel in this many.
const QUANTIZER_SPEED: i32 = 20;

pub struct Film<'a> {
    path: &'a Path,
    encoder: gif::Encoder<io::BufWriter<Box<dyn io::Write>>>,
    view: View,
    /// The simulated seconds until the next frame is due.
    wait: f64,
}

impl<'a> Film<'a> {
    /// Starts the file. The camera never moves. If the view has none of its own, it frames the world as it is now.
    pub fn create(path: &'a Path, world: &World, view: View) -> Result<Self, Failure> {
        let (width, height) = view.pixels();
        let shrink = width.max(height).div_ceil(MAX_SIDE);
        let [width, height] = [width, height].map(|side| side.div_ceil(shrink));
        let mut encoder = gif::Encoder::new(Output::create(path)?.into_writer(), width as u16, height as u16, &[])
            .map_err(failed(path))?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failed(path))?;
        Ok(Self { path, encoder, view: view.size(width, height).framing(world), wait: 0.0 })
    }

    /// Call this after each step. It draws a frame if one is due.
    pub fn add(&mut self, world: &mut World) -> Result<(), Failure> {
        let tick = world.clock().tick_seconds();
        // The picture is shown for one `DELAY` for each frame that falls due in this tick. The nanosecond keeps
        // rounding from bringing forward a frame that is due just as the next tick starts.
        let mut delay = 0;
        while self.wait < tick - 1e-9 {
            self.wait += f64::from(DELAY) / 100.0;
            delay += DELAY;
        }
        self.wait -= tick;
        if delay == 0 {
            return Ok(());
        }
        let mut picture = world.picture(&self.view)?;
        let frame = gif::Frame::from_rgba_speed(
            picture.width as u16,
            picture.height as u16,
            &mut picture.rgba,
            QUANTIZER_SPEED,
        );
        self.encoder.write_frame(&gif::Frame { delay, ..frame }).map_err(failed(self.path))
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.encoder.into_inner().and_then(|mut out| Ok(io::Write::flush(&mut out)?)).map_err(failed(self.path))
    }
}

fn failed(path: &Path) -> impl Fn(gif::EncodingError) -> Failure {
    move |cause| Failure::Output { path: path.into(), cause: io::Error::other(cause) }
}
