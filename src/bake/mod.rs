//! A run as files that animation programs import.

mod animation;
mod ply;
mod sample;
mod spill_file;
mod surface;

use std::path::{Path, PathBuf};

use animation::Animation;
use sample::Sample;

use crate::base::check;
use crate::base::error::{Error, Result};
use crate::base::id::BodyId;
use crate::gpu::WaitMode;
use crate::persist::container::write_atomically;
use crate::render::FluidMesh;
use crate::world::World;

/// A frame that is due within this many seconds of a tick's end is taken from that tick, with no blending.
const ROUNDING: f64 = 1e-9;

/// Writes a run to a folder: the bodies as an animation in `bodies.gltf` and `bodies.bin`, all particles as
/// `particles_00000.ply` and so on, and the [mesh](FluidMesh) of all fluids as `surface_00000.ply` and so on.
/// Frames go to the disk as they come, so its memory does not grow with them.
///
/// ```
/// # use talus_physics::*;
/// # let mut world = World::headless(WorldConfig::default())?;
/// # let folder = tempfile::tempdir().unwrap();
/// let mut bake = Bake::create(&folder, 24.0)?;
/// bake.capture(&mut world)?;
/// for _ in 0..60 {
///     world.step()?;
///     bake.capture(&mut world)?;
/// }
/// assert_eq!(bake.frames(), 25);
/// bake.finish(|_| None)?;
/// # Ok::<(), Error>(())
/// ```
pub struct Bake {
    folder: PathBuf,
    fps: f64,
    frames: u32,
    animation: Animation,
    mesh: FluidMesh,
    /// The last sample, with its time in seconds.
    last: Option<(f64, Sample)>,
}

impl Bake {
    /// Starts a bake of `fps` frames a second, from 0.001 to 10,000. It makes the folder if need be.
    pub fn create(folder: impl AsRef<Path>, fps: f64) -> Result<Self> {
        let folder = folder.as_ref();
        check::within("fps", fps, 1e-3..=1e4)?;
        let animation = std::fs::create_dir_all(folder).and_then(|()| Animation::create(folder));
        Ok(Self {
            folder: folder.into(),
            fps,
            frames: 0,
            animation: animation.map_err(|error| Error::in_file(folder, error))?,
            mesh: FluidMesh::default(),
            last: None,
        })
    }

    /// Waits for every recorded tick, and writes the frames whose times have come. The first call is time 0, and you
    /// then call it after each tick. A frame between two ticks blends them, except for a body that was teleported,
    /// added or removed.
    pub fn capture(&mut self, world: &mut World) -> Result<()> {
        let last_tick = self.last.as_ref().map_or(world.recorded_tick(), |(_, last)| last.tick);
        let ticks = check::within("the world's tick", world.recorded_tick(), last_tick..=u64::MAX)? - last_tick;
        let now = crate::gpu::block_on(Sample::of(world, WaitMode::Block))?;
        let (start, last) = self.last.as_ref().map_or((0.0, &now), |(time, last)| (*time, last));
        let end = start + ticks as f64 * world.clock().tick_seconds();
        while let time = f64::from(self.frames) / self.fps
            && time <= end + ROUNDING
        {
            let (from, alpha) =
                if time < end - ROUNDING { (last, (time - start) / (end - start)) } else { (&now, 0.0) };
            if !from.sets.is_empty() {
                let path = self.folder.join(format!("particles_{:05}.ply", self.frames));
                write_atomically(&path, &ply::encode(&from.sets, &now.sets, alpha, time))?;
            }
            if from.sets.iter().any(|set| set.is_fluid) {
                let bytes = surface::encode(&mut self.mesh, world, [&from.sets, &now.sets], alpha, time)?;
                write_atomically(&self.folder.join(format!("surface_{:05}.ply", self.frames)), &bytes)?;
            }
            let added = self.animation.add_frame(self.frames, from.bodies_toward(&now, alpha), &from.shapes);
            added.map_err(|error| Error::in_file(&self.folder, error))?;
            self.frames += 1;
        }
        self.last = Some((end, now));
        Ok(())
    }

    /// How many frames it has written.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// Writes the animation. A body that `name_of` has no name for is named by its id.
    pub fn finish(self, name_of: impl Fn(BodyId) -> Option<String>) -> Result<()> {
        let times: Vec<_> = (0..self.frames).map(|frame| (f64::from(frame) / self.fps) as f32).collect();
        let json = self.animation.finish(&times, name_of).map_err(|error| Error::in_file(&self.folder, error))?;
        write_atomically(&self.folder.join("bodies.gltf"), &json)
    }
}

impl std::fmt::Debug for Bake {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bake").field("folder", &self.folder).field("frames", &self.frames).finish_non_exhaustive()
    }
}
