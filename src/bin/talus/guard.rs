//! Keeps the failure of one piece of work from ending the command.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs `work`, and turns its error or its panic into a message. wgpu reports many of a driver's faults by panicking.
pub fn catch<T>(work: impl FnOnce() -> talus_physics::Result<T>) -> Result<T, String> {
    let payload = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => return result.map_err(|error| format!("error: {error}")),
        Err(payload) => payload,
    };
    if let Some(message) = payload.downcast_ref::<String>() {
        Err(format!("panic: {message}"))
    } else if let Some(message) = payload.downcast_ref::<&str>() {
        Err(format!("panic: {message}"))
    } else {
        Err("panic".to_owned())
    }
}
