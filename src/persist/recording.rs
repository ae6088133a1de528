//! A recording: a run, kept as a snapshot and the edits of each tick after it.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::model::Command;
use crate::persist::container::{Format, read_file, write_atomically};
use crate::persist::snapshot::Snapshot;
use crate::pipeline::{TickLog, TickOutcome};
use crate::stages::exchange::PassOutputs;
use crate::stages::overflow::SkipPoint;
use crate::stages::particles::ParticlePassOutputs;

/// One chunk of a recording.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RecordedTick {
    /// The calls that the world accepted before the tick.
    pub edits: Vec<Command>,
    /// What the user's passes wrote. A replay has no passes, and uploads these in their place.
    #[serde(rename = "given", default, skip_serializing_if = "PassOutputs::is_empty")]
    pub pass_outputs: PassOutputs,
    /// The same for the passes over sets of particles.
    #[serde(rename = "particle_passes", default, skip_serializing_if = "Vec::is_empty")]
    pub particle_pass_outputs: Vec<ParticlePassOutputs>,
    /// Where the tick was skipped for lack of room. A replay skips it too, however much room its own device has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skipped_at: Option<SkipPoint>,
    pub hash: u64,
}

/// A run, from [`World::start_recording`](crate::World::start_recording) on, for a [`Replay`](crate::Replay).
#[derive(Clone)]
pub struct Recording {
    /// The world before the first tick.
    start: Snapshot,
    ticks: Vec<RecordedTick>,
    /// How many of the ticks have finished and are past the reach of a rollback. Only those are played or saved.
    settled: usize,
    is_complete: bool,
}

impl Recording {
    pub(crate) fn new(start: Snapshot) -> Self {
        Self { start, ticks: Vec::new(), settled: 0, is_complete: false }
    }

    /// The world before the recording's first tick.
    pub fn start(&self) -> &Snapshot {
        &self.start
    }

    /// The last tick that the recording can play, or the tick of its start if there is none.
    pub fn last_tick(&self) -> u64 {
        self.start.tick() + self.settled as u64
    }

    /// Whether the recording has its end. It has none while it is being made, or if its file was cut short.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The hash that one of the recording's ticks had.
    pub fn hash(&self, tick: u64) -> Option<u64> {
        self.tick(tick).map(|tick| tick.hash)
    }

    /// The bytes that [`save`](Self::save) writes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.start.encoded(Format::RECORDING);
        self.push_ticks(&mut bytes, 0);
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave, in this release or an earlier one. If the bytes end among
    /// the ticks, the recording has those that are whole.
    ///
    /// # Errors
    /// [`Error::Format`], if the bytes are corrupt, are in a newer version of the format, or end within the snapshot.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Format::RECORDING.open(bytes)?;
        let mut recording = Self::new(Snapshot::decoded(&mut reader, Format::RECORDING)?);
        while let Some(chunk) = reader.next::<Option<RecordedTick>>()? {
            let Some(tick) = chunk else {
                reader.finish()?;
                return Ok(recording.completed());
            };
            recording.ticks.push(tick);
            recording.settled += 1;
        }
        Ok(recording)
    }

    /// Writes a file, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path.as_ref(), &self.to_bytes())
    }

    /// Reads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        read_file(path.as_ref(), Self::from_bytes)
    }

    /// Appends a chunk for each settled tick from the index `first` on. A complete recording ends with a nil chunk.
    fn push_ticks(&self, bytes: &mut Vec<u8>, first: usize) {
        for tick in self.ticks[..self.settled].iter().skip(first) {
            Format::push_chunk(bytes, &Some(tick));
        }
        if self.is_complete {
            Format::push_chunk(bytes, &None::<RecordedTick>);
        }
    }

    pub(crate) fn tick(&self, tick: u64) -> Option<&RecordedTick> {
        let index = usize::try_from(tick.checked_sub(self.first_tick())?).ok()?;
        self.ticks[..self.settled].get(index)
    }

    /// Marks the end of the recording. Every tick has to have finished.
    pub(crate) fn completed(self) -> Self {
        Self { settled: self.ticks.len(), is_complete: true, ..self }
    }
}

impl TickLog for Recording {
    fn first_tick(&self) -> u64 {
        self.start.tick() + 1
    }

    fn add_tick(&mut self, edits: Vec<Command>) {
        self.ticks.push(RecordedTick {
            edits,
            pass_outputs: PassOutputs::default(),
            particle_pass_outputs: Vec::new(),
            skipped_at: None,
            hash: 0,
        });
    }

    fn finish_tick(&mut self, outcome: TickOutcome) {
        let index = (outcome.tick - self.first_tick()) as usize;
        let recorded = &mut self.ticks[index];
        recorded.hash = outcome.hash;
        recorded.pass_outputs = outcome.pass_outputs;
        recorded.particle_pass_outputs = outcome.particle_pass_outputs;
        recorded.skipped_at = outcome.skipped_at;
        self.settled = (outcome.settled_tick - self.start.tick()) as usize;
    }

    fn cancel_after(&mut self, tick: u64) {
        self.ticks.truncate((tick - self.start.tick()) as usize);
    }
}

/// A file that is extended while a recording is being made, so that after a crash it still plays up to its last update.
#[derive(Debug)]
pub struct RecordingFile {
    path: PathBuf,
    file: File,
    start: Snapshot,
    /// How many ticks the file holds.
    written: usize,
    is_complete: bool,
}

impl RecordingFile {
    /// [Saves](Recording::save) the recording so far.
    pub fn create(path: impl AsRef<Path>, recording: &Recording) -> Result<Self> {
        let path = path.as_ref();
        recording.save(path)?;
        let file = File::options().append(true).open(path).map_err(|error| Error::in_file(path, error))?;
        let Recording { start, settled: written, is_complete, .. } = recording;
        Ok(Self { path: path.into(), file, start: start.clone(), written: *written, is_complete: *is_complete })
    }

    /// Appends the ticks that are new, and the end of a recording that has been stopped.
    pub fn update(&mut self, recording: &Recording) -> Result<()> {
        if !std::sync::Arc::ptr_eq(&self.start.contents, &recording.start.contents) {
            return Err(Error::in_file(&self.path, "it holds another recording"));
        }
        if self.is_complete {
            return Ok(());
        }
        let mut bytes = Vec::new();
        recording.push_ticks(&mut bytes, self.written);
        let length = self.file.metadata().map_err(|error| Error::in_file(&self.path, error))?.len();
        if let Err(error) = self.file.write_all(&bytes) {
            // Half a chunk would spoil whatever a later call added.
            let _ = self.file.set_len(length);
            return Err(Error::in_file(&self.path, error));
        }
        self.written = self.written.max(recording.settled);
        self.is_complete = recording.is_complete;
        Ok(())
    }
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recording")
            .field("start", &self.start)
            .field("last_tick", &self.last_tick())
            .finish_non_exhaustive()
    }
}
