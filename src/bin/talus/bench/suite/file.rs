//! The suite's JSON file, which is whole at every moment.

use std::fs;
use std::path::{Path, PathBuf};

use super::results::Results;
use crate::Failure;
use crate::output::Output;

/// Whether a path names something that a rename must not replace: standard output, a device, a pipe or a link.
fn is_stream(path: &Path) -> bool {
    path == "-" || fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// Saves the results so far, unless they go to a stream, which can take them only once.
pub fn save_progress(path: &Path, results: &Results) -> Result<(), Failure> {
    if is_stream(path) { Ok(()) } else { save(path, results) }
}

/// Writes a draft beside the file, and renames it over the file. A stream is written directly.
pub fn save(path: &Path, results: &Results) -> Result<(), Failure> {
    if is_stream(path) {
        return Output::create(path)?.write(|out| Ok(serde_json::to_writer(out, results)?));
    }
    let mut draft = path.as_os_str().to_owned();
    draft.push(".draft");
    let draft = PathBuf::from(draft);
    let replace = || {
        fs::write(&draft, serde_json::to_vec(results)?)?;
        fs::rename(&draft, path)
    };
    replace().map_err(|cause| {
        _ = fs::remove_file(&draft);
        Failure::Output { path: path.to_owned(), cause }
    })
}
