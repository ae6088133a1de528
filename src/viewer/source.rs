//! The file that a viewer shows.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::base::error::{Error, Result};
use crate::persist::recording::Recording;
use crate::persist::replay::Replay;
use crate::render::View;
use crate::scene::{Scene, Script, Warning};
use crate::world::World;

#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    /// Its time and length as it was last read.
    version: Option<(SystemTime, u64)>,
}

pub enum Content {
    Scene(Box<World>, Box<Script>, Box<View>, Vec<Warning>),
    Recording(Box<Replay>),
}

impl Source {
    pub fn new(path: PathBuf) -> Self {
        Self { path, version: None }
    }

    fn version_now(&self) -> Option<(SystemTime, u64)> {
        std::fs::metadata(&self.path).and_then(|file| Ok((file.modified()?, file.len()))).ok()
    }

    pub fn has_changed(&self) -> bool {
        self.version != self.version_now()
    }

    pub fn read(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Content> {
        self.version = self.version_now();
        if std::fs::read(&self.path).is_ok_and(|bytes| bytes.starts_with(b"TALUS")) {
            return Ok(Content::Recording(Replay::new(device, queue, Recording::load(&self.path)?)?.into()));
        }
        let build = || {
            let scene = Scene::load(&self.path)?;
            let mut world = World::new(device, queue, scene.config())?;
            let script = scene.build(&mut world)?;
            Ok(Content::Scene(world.into(), script.into(), scene.view().into(), scene.warnings().to_vec()))
        };
        build().map_err(
            |error| if matches!(error, Error::File { .. }) { error } else { Error::in_file(&self.path, error) },
        )
    }

    /// The crate's example scenes if its source is still there, and the scenes beside this one.
    pub fn neighbors(&self) -> Vec<PathBuf> {
        let folders = [Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/scenes"), self.path.with_file_name(".")];
        let files = folders
            .into_iter()
            .filter_map(|folder| folder.canonicalize().and_then(std::fs::read_dir).ok())
            .flatten()
            .flatten();
        let is_scene = |path: &PathBuf| {
            path.extension()
                .is_some_and(|kind| ["yaml", "yml", "json"].iter().any(|known| kind.eq_ignore_ascii_case(known)))
        };
        let mut scenes: Vec<_> = files.map(|entry| entry.path()).filter(is_scene).collect();
        scenes.sort_unstable();
        scenes.dedup();
        scenes
    }
}
