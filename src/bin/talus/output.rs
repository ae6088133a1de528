//! Where the command writes.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use talus_physics::Picture;

use crate::Failure;

/// A file, or standard output for `-`.
pub struct Output<'a> {
    pub path: &'a Path,
    out: BufWriter<Box<dyn Write>>,
}

impl<'a> Output<'a> {
    pub fn create(path: &'a Path) -> Result<Self, Failure> {
        let out: Box<dyn Write> = if path == "-" {
            Box::new(io::stdout())
        } else {
            Box::new(File::create(path).map_err(|cause| Failure::Output { path: path.to_owned(), cause })?)
        };
        Ok(Self { path, out: BufWriter::with_capacity(1 << 16, out) })
    }

    pub fn into_writer(self) -> BufWriter<Box<dyn Write>> {
        self.out
    }

    pub fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
        write(&mut self.out)
            .and_then(|()| self.out.flush())
            .map_err(|cause| Failure::Output { path: self.path.to_owned(), cause })
    }
}

pub fn write_png(out: &mut dyn Write, picture: &Picture) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, picture.width, picture.height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&picture.rgba)?;
    Ok(writer.finish()?)
}
