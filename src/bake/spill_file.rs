//! Animation keys are made frame by frame, and glTF wants them body by body. To keep memory bounded they are spilled to
//! a temporary file, and regrouped a block at a time.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use glam::Vec3;

/// How many keys are regrouped at once.
const BLOCK: u64 = 1 << 19;

/// A file that is removed unless it has been renamed.
pub struct TemporaryFile {
    pub path: PathBuf,
    pub file: BufWriter<File>,
}

impl TemporaryFile {
    pub fn create(path: PathBuf) -> io::Result<Self> {
        let file = File::options().read(true).write(true).create(true).truncate(true).open(&path)?;
        Ok(Self { path, file: BufWriter::new(file) })
    }
}

impl Drop for TemporaryFile {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.path);
    }
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Key {
    pub track: u32,
    pub translation: Vec3,
    pub rotation: [f32; 4],
}

/// Copies the spilled keys to `out`. `offsets[track]` holds the positions in bytes of the track's next translation and
/// next rotation, and advances as they are written. A track with `None` is left out.
pub fn regroup(
    spill_file: &mut TemporaryFile,
    offsets: &mut [Option<[u64; 2]>],
    out: &mut (impl Write + Seek),
) -> io::Result<()> {
    let mut left = spill_file.file.stream_position()? / size_of::<Key>() as u64;
    spill_file.file.rewind()?;
    while left > 0 {
        let mut block = vec![<Key as bytemuck::Zeroable>::zeroed(); left.min(BLOCK) as usize];
        spill_file.file.get_mut().read_exact(bytemuck::cast_slice_mut(&mut block))?;
        left -= block.len() as u64;
        // The sort is stable, so each track's keys stay in the order of their frames.
        block.sort_by_key(|key| key.track);
        for keys in block.chunk_by(|a, b| a.track == b.track) {
            let Some(places) = &mut offsets[keys[0].track as usize] else { continue };
            let translations: Vec<_> = keys.iter().flat_map(|key| key.translation.to_array()).collect();
            let rotations = keys.iter().flat_map(|key| key.rotation).collect();
            for (place, numbers) in places.iter_mut().zip([translations, rotations]) {
                out.seek(SeekFrom::Start(*place))?;
                out.write_all(bytemuck::cast_slice(&numbers))?;
                *place += size_of_val(&numbers[..]) as u64;
            }
        }
    }
    Ok(())
}
