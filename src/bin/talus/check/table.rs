//! The report, in Markdown.

use std::io::{self, Write};
use std::time::Duration;

use talus_physics::wgpu::Device;

use super::probe::Measurement;

/// A compiler's message can hold a whole shader, so a cell keeps only so many characters of it.
const LONGEST_ERROR: usize = 600;

pub struct Row<'a> {
    pub measurements: &'a [Measurement],
    pub error: Option<String>,
    pub has_passed: bool,
    pub time: Duration,
}

pub fn write_header(out: &mut dyn Write, device: &Device) -> io::Result<()> {
    writeln!(out, "### talus check\n")?;
    for (name, value) in crate::summary::platform(device) {
        writeln!(out, "- {name}: {value}")?;
    }
    writeln!(out, "\n| name | measured | expected | result | time |\n| --- | --- | --- | --- | --- |")
}

pub fn start_row(out: &mut dyn Write, name: &str) -> io::Result<()> {
    write!(out, "| {name} ")
}

pub fn finish_row(out: &mut dyn Write, row: &Row) -> io::Result<()> {
    let mut measured = Vec::new();
    let mut expected = Vec::new();
    for measurement in row.measurements {
        let emphasis = if measurement.has_passed { "" } else { "**" };
        measured.push(format!("{emphasis}{} {}{emphasis}", measurement.quantity, measurement.measured));
        expected.push(measurement.expected.as_str());
    }
    if row.error.is_some() || row.measurements.is_empty() {
        measured.push(row.error.as_deref().map_or("no error".to_owned(), as_cell));
        expected.push("no error");
    }
    let result = if row.has_passed { "pass" } else { "**FAIL**" };
    writeln!(out, "| {} | {} | {result} | {:.2} s |", measured.join("; "), expected.join("; "), row.time.as_secs_f64())
}

/// Puts a message on one line, with nothing in it that would end the cell.
fn as_cell(message: &str) -> String {
    let words: Vec<&str> = message.split_whitespace().collect();
    let line: String = words.join(" ").chars().take(LONGEST_ERROR).collect();
    format!("`{}`", line.replace('`', "'").replace('|', "\\|"))
}
