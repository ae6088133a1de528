//! The file that a viewer shows.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::scene::{Scene, Script, Warning};
use crate::{Error, Recording, Replay, Result, View, World, wgpu};

/// The first bytes of both a recording and a snapshot. A file that starts with them is loaded as a recording, so a
/// snapshot gets an error that says what it is. Any other file is read as a scene.
const RECORDING_MAGIC: &[u8] = b"TALUS";
const SCENE_EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    /// The file's modification time and length when it was last read.
    version: Option<(SystemTime, u64)>,
}

/// What a file holds.
pub enum Content {
    Scene(Box<BuiltScene>),
    Recording(Box<Replay>),
}

pub struct BuiltScene {
    pub world: World,
    pub script: Script,
    pub view: View,
    pub warnings: Vec<Warning>,
}

impl Source {
    pub fn new(path: PathBuf) -> Self {
        Self { path, version: None }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn current_version(&self) -> Option<(SystemTime, u64)> {
        let metadata = std::fs::metadata(&self.path).ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    }

    /// Whether the file has changed since it was last read, with or without success.
    pub fn has_changed(&self) -> bool {
        self.version != self.current_version()
    }

    pub fn read(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Content> {
        self.version = self.current_version();
        if std::fs::read(&self.path).is_ok_and(|bytes| bytes.starts_with(RECORDING_MAGIC)) {
            let replay = Replay::new(device, queue, Recording::load(&self.path)?)?;
            return Ok(Content::Recording(Box::new(replay)));
        }
        match self.build_scene(device, queue) {
            Ok(scene) => Ok(Content::Scene(Box::new(scene))),
            Err(error @ Error::File { .. }) => Err(error),
            Err(error) => Err(Error::in_file(&self.path, error)),
        }
    }

    fn build_scene(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<BuiltScene> {
        let scene = Scene::load(&self.path)?;
        let mut world = World::new(device, queue, scene.config())?;
        let script = scene.build(&mut world)?;
        Ok(BuiltScene { world, script, view: scene.view(), warnings: scene.warnings().to_vec() })
    }

    /// The scenes beside this file, and the crate's example scenes if its source is still there.
    pub fn neighbors(&self) -> Vec<PathBuf> {
        let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/scenes");
        let mut scenes = Vec::new();
        for folder in [examples, self.path.with_file_name(".")] {
            let Ok(entries) = folder.canonicalize().and_then(std::fs::read_dir) else { continue };
            scenes.extend(entries.flatten().map(|entry| entry.path()).filter(|path| is_scene(path)));
        }
        scenes.sort_unstable();
        scenes.dedup();
        scenes
    }
}

fn is_scene(path: &Path) -> bool {
    let Some(extension) = path.extension() else { return false };
    SCENE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}
