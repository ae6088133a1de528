//! Starting the command, and reading what it says.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

pub fn scenes() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/scenes")
}

pub fn talus(scene: &Path, flags: &str, variables: &[(&str, &str)]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_talus"));
    command.arg("run").arg(scene).args(flags.split_whitespace()).envs(variables.iter().copied()).output().unwrap()
}

pub fn trace(output: &Output) -> Vec<Value> {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Runs a command line in a folder. Returns the exit code, and standard output followed by standard error.
pub fn talus_in(folder: &Path, line: &str, variables: &[(&str, &str)]) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_talus"));
    for word in line.split(' ') {
        command.arg(word.replace("SCENES", &scenes().display().to_string()));
    }
    let output = command.envs(variables.iter().copied()).current_dir(folder).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[track_caller]
pub fn assert_says(folder: &Path, line: &str, code: i32, words: &str) {
    let (exit, said) = talus_in(folder, line, &[]);
    assert!(exit == Some(code) && said.contains(words), "{exit:?}: {said}");
}

pub fn read_json(path: PathBuf) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

pub fn png_size(bytes: &[u8]) -> (u32, u32) {
    png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap().info().size()
}
