//! What is legal in a scene, but is probably not what its author meant.

use std::fmt;

/// Something in a scene that was read, but is probably a slip. From [`Scene::warnings`](super::Scene::warnings).
///
/// It displays as its line and what was found there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    line: usize,
    cause: String,
}

impl Warning {
    pub(super) fn empty_value(line: usize, key: &str) -> Self {
        Self { line, cause: format!("`{key}` has no value, so it keeps its default") }
    }

    /// The line of the scene's text, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}
