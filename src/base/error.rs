//! The crate's one error type.

use std::path::PathBuf;

use crate::base::id::{AnyId, Id};

const INSTALL_A_DRIVER: &str = "install a Vulkan, Metal or DirectX 12 driver, and check that WGPU_BACKEND does not rule it \
                                out; on Debian, the package mesa-vulkan-drivers has a software one";

/// The result of a call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. A call that is refused for its input leaves the world as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is not finite, or is out of range.
    #[error("{name} is {value}, but must be {requirement}")]
    #[non_exhaustive]
    InvalidValue {
        /// The property or argument.
        name: &'static str,
        /// The value that was given.
        value: String,
        /// The values that are allowed.
        requirement: String,
    },
    /// Points that enclose no volume.
    #[error("the hull is degenerate: {cause}")]
    #[non_exhaustive]
    DegenerateHull {
        /// How the points lie.
        cause: &'static str,
    },
    /// A mesh or a height field that cannot be built, or an edit that does not fit one.
    #[error("the mesh or height field is refused: {cause}")]
    #[non_exhaustive]
    InvalidLevel {
        /// What is wrong, and where.
        cause: String,
    },
    /// A mesh or a height field where only a convex solid will do.
    #[error("a mesh or height field cannot be {role}: use a convex hull or a convex decomposition of it")]
    #[non_exhaustive]
    NotConvex {
        /// The use that needs a convex solid.
        role: &'static str,
    },
    /// The id of something that has been removed.
    #[error("{id} is stale: what it named has been removed")]
    #[non_exhaustive]
    StaleId {
        /// The id, as it prints.
        id: String,
        /// The id itself, which [`Error::id`] also gives.
        typed_id: AnyId,
    },
    /// An id that another world gave out.
    #[error("{id} belongs to another world")]
    #[non_exhaustive]
    ForeignId {
        /// The id, as it prints.
        id: String,
        /// The id itself, which [`Error::id`] also gives.
        typed_id: AnyId,
    },
    /// The host has no current state for a body or a joint, and will not give an old one.
    #[error("{id} is not mirrored: {advice}")]
    #[non_exhaustive]
    NotMirrored {
        /// The id, as it prints.
        id: String,
        /// The id itself, which [`Error::id`] also gives.
        typed_id: AnyId,
        /// What to do so that the state can be read.
        advice: &'static str,
    },
    /// Events have piled up.
    #[error("{events} events are waiting, which is past the limit of {most}: call `drain_events`")]
    #[non_exhaustive]
    EventBacklog {
        /// How many events are waiting.
        events: usize,
        /// [`WorldConfig::max_event_backlog`](crate::WorldConfig::max_event_backlog).
        most: usize,
    },
    /// A geometry cannot be removed while shapes use it.
    #[error("{id} is used by {shapes} shapes: remove them first")]
    #[non_exhaustive]
    GeometryInUse {
        /// The id, as it prints.
        id: String,
        /// The id itself, which [`Error::id`] also gives.
        typed_id: AnyId,
        /// How many shapes use it.
        shapes: u32,
    },
    /// An edit that makes no sense for the body's type.
    #[error("{edit} needs a {needs} body, and {id} is not one")]
    #[non_exhaustive]
    WrongBodyType {
        /// What was asked for.
        edit: &'static str,
        /// The types that allow it.
        needs: &'static str,
        /// The id, as it prints.
        id: String,
        /// The id itself, which [`Error::id`] also gives.
        typed_id: AnyId,
    },
    /// More of something than the device can bind.
    #[error(
        "{needed} or more {what} are past this device's limit of {most}, set by {limit}: \
         use fewer, or request the device with `required_limits`"
    )]
    #[non_exhaustive]
    Limit {
        /// What there are too many of.
        what: &'static str,
        /// How many were needed, at least.
        needed: u64,
        /// How many fit.
        most: u64,
        /// The field of [`wgpu::Limits`] that decides it.
        limit: &'static str,
    },
    /// The device has no memory left.
    #[error("the device cannot give {bytes} bytes for {what}: free GPU memory, or use a smaller scene")]
    #[non_exhaustive]
    OutOfMemory {
        /// The buffer.
        what: &'static str,
        /// Its size.
        bytes: u64,
    },
    /// No adapter matches the choice.
    #[error(
        "no adapter for {wanted} (found: {found}): {}",
        if found == "none" { INSTALL_A_DRIVER } else { "choose one of those, or install the driver of another" }
    )]
    #[non_exhaustive]
    NoAdapter {
        /// What was asked for.
        wanted: String,
        /// The adapters that there are.
        found: String,
    },
    /// The device cannot run the step.
    #[error("the device cannot run Talus: {cause}")]
    #[non_exhaustive]
    Unsupported {
        /// The limit that is too low, or what the driver said.
        cause: String,
    },
    /// The device was lost or destroyed.
    #[error("the device was lost: request a new one and build the world again; this one can still be read")]
    DeviceLost,
    /// The host has recorded too many ticks ahead of the GPU.
    #[error("{ticks} ticks are in flight, which is the limit: submit them, then call `poll` or `wait`")]
    #[non_exhaustive]
    TooManyTicksInFlight {
        /// How many ticks are in flight.
        ticks: u32,
    },
    /// A wait for a tick that is not on its way to the GPU.
    #[error("tick {tick} would never finish: record it and submit its encoder before waiting for it")]
    #[non_exhaustive]
    TickNotSubmitted {
        /// The first tick that is held up.
        tick: u64,
    },
    /// A file cannot be read, or does not hold what it should.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// Bytes that are not a whole snapshot or recording of a version that this release reads.
    #[error("the {what} is refused: {cause}")]
    #[non_exhaustive]
    Format {
        /// The kind of file that was expected.
        what: &'static str,
        /// What is wrong with the bytes.
        cause: String,
    },
    /// A rollback to a tick that is not kept.
    #[error("cannot roll back to tick {tick}: {cause}")]
    #[non_exhaustive]
    NotKept {
        /// The tick.
        tick: u64,
        /// Which ticks are kept, or why none is.
        cause: String,
    },
    /// A fault in a scene.
    #[error("{place}: {cause}")]
    #[non_exhaustive]
    Scene {
        /// The line and the path of keys.
        place: String,
        /// What is wrong there.
        cause: String,
    },
}

impl Error {
    /// The id that the error is about: one that is stale or foreign, or that names something which is not mirrored, is
    /// in use or has the wrong type. Any other error gives `None`.
    pub fn id(&self) -> Option<AnyId> {
        match *self {
            Self::StaleId { typed_id, .. }
            | Self::ForeignId { typed_id, .. }
            | Self::NotMirrored { typed_id, .. }
            | Self::GeometryInUse { typed_id, .. }
            | Self::WrongBodyType { typed_id, .. } => Some(typed_id),
            _ => None,
        }
    }

    pub(crate) fn stale(id: impl Id) -> Self {
        Self::StaleId { id: id.to_string(), typed_id: id.into() }
    }

    /// Makes an [`Error::Unsupported`], for an application whose own use of the device fails.
    pub fn unsupported(cause: impl ToString) -> Self {
        Self::Unsupported { cause: cause.to_string() }
    }

    /// Makes an [`Error::File`], which names the file in which something went wrong.
    pub fn in_file(path: &std::path::Path, cause: impl ToString) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }
}
