//! An assembled shader, which knows the file and the line that each of its lines came from.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use naga::valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator};

use super::Footprint;
use crate::gpu::wait_mode::IN_BROWSER;

/// A line of a file. Lines are counted from 1.
#[derive(Clone)]
pub(super) struct Location {
    pub file: String,
    pub line: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// A fault in a shader. Its text starts with the file and the line.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ShaderError(pub(super) String);

impl ShaderError {
    pub(super) fn at(location: &Location, message: impl fmt::Display) -> Self {
        Self(format!("{location}: {message}"))
    }
}

/// Where a stretch of an assembled shader came from.
enum Provenance {
    /// The stretch is a whole file, line for line.
    File(String),
    /// The stretch was generated for the directive on this line.
    Directive(Location),
}

struct Section {
    /// The offset of its first byte in the assembled text.
    start: usize,
    provenance: Provenance,
}

/// One WGSL module, as it is given to the compiler.
#[derive(Default)]
pub struct Source {
    pub text: String,
    sections: Vec<Section>,
    /// The generated functions that load from a column, by their names.
    pub(in crate::gpu) getters: HashMap<String, Footprint>,
    /// The generated functions that store to a column, by their names.
    pub(in crate::gpu) setters: HashMap<String, Footprint>,
}

impl Source {
    pub(super) fn push_file(&mut self, title: &str, text: &str) {
        self.push(title, Provenance::File(title.to_owned()), text);
    }

    pub(super) fn push_generated(&mut self, directive: &Location, text: &str) {
        self.push(&format!("generated for {directive}"), Provenance::Directive(directive.clone()), text);
    }

    fn push(&mut self, heading: &str, provenance: Provenance, text: &str) {
        self.text += &format!("// ---- {heading}\n");
        self.sections.push(Section { start: self.text.len(), provenance });
        self.text += text;
        self.text += "\n";
    }

    /// Parses and validates the module.
    pub fn parse(&self) -> Result<(naga::Module, ModuleInfo), ShaderError> {
        let module = naga::front::wgsl::parse_str(&self.text).map_err(|error| {
            let mut message = error.message().to_owned();
            for note in error.notes() {
                message += &format!("; {note}");
            }
            self.error(&message, error.labels())
        })?;
        let info = validate(&module).map_err(|error| {
            // naga lists the spans from the outside in, and the innermost is where a reader has to look.
            let labels: Vec<_> = error.spans().map(|(span, label)| (*span, label.as_str())).collect();
            self.error(&with_causes(error.as_inner()), labels.into_iter().rev())
        })?;
        Ok((module, info))
    }

    /// What to create a shader module from. A browser gets the text. Elsewhere `module` saves parsing the text again.
    pub fn for_device(self, module: naga::Module) -> wgpu::ShaderSource<'static> {
        if IN_BROWSER {
            wgpu::ShaderSource::Wgsl(self.text.into())
        } else {
            wgpu::ShaderSource::Naga(Cow::Owned(module))
        }
    }

    /// An error that is located at the first of the labels, and that quotes the line of each.
    fn error<'a>(&self, message: &str, labels: impl Iterator<Item = (naga::Span, &'a str)>) -> ShaderError {
        let mut first_location = None;
        let mut quotations = String::new();
        for (span, label) in labels {
            let Some(range) = span.to_range() else { continue };
            let Some(location) = self.locate(range.start) else { continue };
            quotations += &format!("\n  {location}: {label}\n      {}", self.line_at(range.start).trim());
            first_location.get_or_insert(location);
        }
        match first_location {
            Some(location) => ShaderError::at(&location, format!("{message}{quotations}")),
            None => ShaderError(message.to_owned()),
        }
    }

    /// The file and the line that a byte of the text came from.
    fn locate(&self, offset: usize) -> Option<Location> {
        let section = self.sections.iter().rfind(|section| section.start <= offset)?;
        match &section.provenance {
            Provenance::File(file) => {
                let lines_before = self.text[section.start..offset].matches('\n').count();
                Some(Location { file: file.clone(), line: lines_before + 1 })
            }
            Provenance::Directive(location) => Some(location.clone()),
        }
    }

    /// The whole line that a byte of the text lies in.
    fn line_at(&self, offset: usize) -> &str {
        let start = self.text[..offset].rfind('\n').map_or(0, |line_end| line_end + 1);
        self.text[start..].lines().next().unwrap_or_default()
    }
}

pub(in crate::gpu) fn validate(module: &naga::Module) -> Result<ModuleInfo, Box<naga::WithSpan<ValidationError>>> {
    Validator::new(ValidationFlags::all(), Capabilities::SUBGROUP).validate(module).map_err(Into::into)
}

/// An error's message, followed by those of its causes.
fn with_causes(mut error: &dyn std::error::Error) -> String {
    let mut message = error.to_string();
    while let Some(cause) = error.source() {
        message += &format!(": {cause}");
        error = cause;
    }
    message
}
