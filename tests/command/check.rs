//! `talus check`.

use crate::support::{assert_says, png_size, talus_in};

/// The cells of a row of the report.
#[track_caller]
fn row<'a>(report: &'a str, name: &str) -> Vec<&'a str> {
    let line = report.lines().find(|line| line.starts_with(&format!("| {name} |")));
    line.unwrap_or_else(|| panic!("no row {name}: {report}")).trim_matches(['|', ' ']).split(" | ").collect()
}

#[test]
fn every_row_passes_and_needs_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let (exit, report) = talus_in(folder.path(), "check --png out.png", &[]);
    assert_eq!(exit, Some(0), "{report}");
    for name in ["kernels", "free_fall", "gear_joint", "fluid", "picture", "repeat", "replay"] {
        assert!(matches!(row(&report, name)[..], [_, _, _, "pass", _]), "{report}");
    }
    for words in ["- origin: Talus", std::env::consts::OS, "- features: ", "max_buffer_size"] {
        assert!(report.contains(words), "{report}");
    }
    assert_eq!(png_size(&std::fs::read(folder.path().join("out.png")).unwrap()), (320, 180));
}

#[test]
fn an_unknown_row_is_named() {
    assert_says(&std::env::temp_dir(), "check --only free_fall,levitation", 2, "'levitation'");
}

/// Runs some rows with one piece of one shader replaced. Returns the report of a check that has failed.
#[cfg(feature = "unstable-internals")]
fn check_with_fault(shader: &str, right: &str, wrong: &str, rows: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let text = std::fs::read_to_string(format!("{}/shaders/{shader}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    assert!(text.contains(right), "{shader} no longer has `{right}`");
    let copy = folder.path().join(shader);
    std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
    std::fs::write(copy, text.replace(right, wrong)).unwrap();
    let variables = [("TALUS_SHADERS", folder.path().to_str().unwrap())];
    let (exit, report) = talus_in(folder.path(), &format!("check --only {rows}"), &variables);
    assert_eq!(exit, Some(1), "{report}");
    report
}

#[cfg(feature = "unstable-internals")]
#[test]
fn a_kernel_with_a_wrong_sign_fails_the_row_that_depends_on_it() {
    let report = check_with_fault("solve/start.wgsl", "tick.gravity", "(-tick.gravity)", "free_fall,forces");
    let free_fall = row(&report, "free_fall");
    assert!(free_fall[1].contains("**y 4.9") && free_fall[3] == "**FAIL**", "{report}");
    assert_eq!(row(&report, "forces")[3], "pass");
    assert!(report.contains("1 of 2 rows passed"), "{report}");
}

#[cfg(feature = "unstable-internals")]
#[test]
fn a_kernel_that_does_not_compile_fails_its_row_and_later_rows_still_run() {
    let report = check_with_fault("fields/apply.wgsl", "fn run(", "fun run(", "fields,user_pass");
    let fields = row(&report, "fields");
    assert!(fields[1].contains("fun") && fields[3] == "**FAIL**", "{report}");
    assert_eq!(row(&report, "user_pass")[3], "pass");
}
