//! A snapshot: all of a world at the end of a tick.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::id::ANY_TAG;
use crate::gpu::{ShaderPath, Tuning, runs_as_gpu};
use crate::model::Model;
use crate::model::config::WorldConfig;
use crate::persist::container::{Format, Reader, read_file, write_atomically};
use crate::persist::definitions::StoredModel;
use crate::persist::state::State;

/// The build, adapter and driver that simulated a run. Two runs can be expected to agree bit for bit, and so to have
/// the same hashes, only if their origins are equal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Origin {
    /// The version of Talus.
    pub release: String,
    /// The adapter's name and back end, followed by "as a GPU" for a software driver that takes a GPU's path.
    pub adapter: String,
    /// The driver's name and version.
    pub driver: String,
    /// A checksum of the build's shaders. For a software driver that takes its own path, "on textures" or "on buffers"
    /// follows, to say where it kept the widest columns. It is empty in a file from a build that did not store it, so
    /// such a file is comparable with no later build.
    #[serde(default)]
    pub shaders: String,
}

impl Origin {
    /// The origin of a run of this build on a device.
    pub fn of(device: &wgpu::Device) -> Self {
        let info = device.adapter_info();
        let path = if runs_as_gpu(&info) { ", as a GPU" } else { "" };
        let form = match Tuning::of(device) {
            Tuning { shader_path: ShaderPath::Software, .. } => " on textures",
            Tuning { is_software: true, .. } => " on buffers",
            _ => "",
        };
        Self {
            release: env!("CARGO_PKG_VERSION").into(),
            adapter: format!("{} on {:?}{path}", info.name, info.backend),
            driver: format!("{} {}", info.driver, info.driver_info),
            shaders: format!("{:08x}{form}", crate::schema::library::checksum()),
        }
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let shaders = if self.shaders.is_empty() { "unknown" } else { &self.shaders };
        write!(f, "Talus {} (shaders {shaders}), {}, {}", self.release, self.adapter, self.driver)
    }
}

/// The world that a snapshot holds. It is the second chunk of a file, after the [`Origin`].
#[derive(Serialize, Deserialize)]
pub(crate) struct Contents {
    /// The host's half: what the user has made, and the edits that are queued.
    pub definitions: StoredModel,
    /// The GPU's half: the simulated state of the bodies, shapes, joints, pairs and particles.
    pub state: State,
}

/// A world as [`World::snapshot`](crate::World::snapshot) found it, with the edits that were queued then. It needs
/// no device, and is cheap to clone.
///
/// ```
/// # use talus_physics::*;
/// # let mut world = World::headless(WorldConfig::default())?;
/// # let ball = Shape::new(world.add_geometry(Geometry::sphere(0.5))?);
/// let id = world.add_body(Body::dynamic().with(ball))?;
/// let bytes = world.snapshot()?.to_bytes();
/// world.step()?;
///
/// let mut twin = World::from_snapshot(world.device(), world.queue(), &Snapshot::from_bytes(&bytes)?)?;
/// twin.step()?;
/// assert_eq!(twin.body(id)?.pose()?, world.body(id)?.pose()?);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Snapshot {
    pub(crate) origin: Origin,
    pub(crate) contents: Arc<Contents>,
    /// The number by which the snapshot's world tells its own ids from those of other worlds. A snapshot that was read
    /// from bytes has `ANY_TAG`, so a world that is made from it does not check this.
    pub(crate) tag: u16,
}

impl Snapshot {
    /// The last tick that had run when the snapshot was taken.
    pub fn tick(&self) -> u64 {
        self.contents.definitions.tick
    }

    /// Where the snapshot was taken. It can be restored under another origin too, but the ticks that follow may then
    /// round differently.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// The settings of the snapshot's world.
    pub fn config(&self) -> WorldConfig {
        self.contents.definitions.config
    }

    /// The bytes that [`save`](Self::save) writes.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encoded(Format::SNAPSHOT)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave, in this release or an earlier one.
    ///
    /// # Errors
    /// [`Error::Format`](crate::Error::Format), if the bytes are truncated or corrupt, or have a newer version of the
    /// format than this release reads.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Format::SNAPSHOT.open(bytes)?;
        let snapshot = Self::decoded(&mut reader, Format::SNAPSHOT)?;
        reader.finish()?;
        Ok(snapshot)
    }

    /// Writes a file, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path.as_ref(), &self.to_bytes())
    }

    /// Reads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        read_file(path.as_ref(), Self::from_bytes)
    }

    /// A file's header, followed by the snapshot's two chunks. A recording starts with these too.
    pub(crate) fn encoded(&self, format: Format) -> Vec<u8> {
        let mut bytes = format.header();
        Format::push_chunk(&mut bytes, &self.origin);
        Format::push_chunk(&mut bytes, &self.contents);
        bytes
    }

    /// Reads the two chunks, and checks them by building a model from them.
    pub(crate) fn decoded(reader: &mut Reader<'_>, format: Format) -> Result<Self> {
        let snapshot = Self { origin: reader.require()?, contents: reader.require()?, tag: ANY_TAG };
        let Contents { definitions, state } = &*snapshot.contents;
        let checked = Model::restored(definitions, ANY_TAG).and_then(|model| state.check(&model));
        checked.map_err(|error| format.fault(format!("it is corrupt: {error}")))?;
        Ok(snapshot)
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("tick", &self.tick()).field("origin", &self.origin).finish_non_exhaustive()
    }
}
