//! `talus kernel`.

use crate::support::{assert_says, talus_in};

const VARIANT: &str = "solve/tiles+solve/substep_row+CONTACT_EXTRAS";

#[test]
fn a_listed_kernel_is_printed_with_its_switches_for_either_path() {
    let folder = tempfile::tempdir().unwrap();
    let printed = |line: &str| {
        let (code, text) = talus_in(folder.path(), line, &[]);
        assert_eq!(code, Some(0), "{text}");
        text
    };
    assert!(printed("kernel").lines().any(|name| name == VARIANT));

    let for_gpu = printed(&format!("kernel {VARIANT}"));
    naga30::front::wgsl::parse_str(&for_gpu).unwrap();
    assert!(for_gpu.contains("CONTACT_EXTRAS: bool = true") && for_gpu.contains("JOINT_EXTRAS: bool = false"));
    assert!(for_gpu.contains("shaders/solve/substep_row.wgsl") && for_gpu.contains(" motions: array<Motion>"));
    assert!(printed(&format!("kernel {VARIANT} --software")).contains(" motions: texture_storage_2d"));
}

#[test]
fn an_unknown_file_or_switch_is_named() {
    let folder = tempfile::tempdir().unwrap();
    assert_says(folder.path(), "kernel solve/absent", 1, "`solve/absent`");
    assert_says(folder.path(), "kernel solve/start+ABSENT", 1, "`ABSENT`");
}

#[cfg(feature = "unstable-internals")]
#[test]
fn a_fault_in_a_replaced_shader_names_its_file_and_line() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("common")).unwrap();
    std::fs::write(folder.path().join("common/math.wgsl"), "// A comment.\n\nconst BROKEN = ;\n").unwrap();
    let (code, said) = talus_in(folder.path(), "kernel solve/start", &[("TALUS_SHADERS", ".")]);
    assert!(code == Some(1) && said.starts_with("error: shaders/common/math.wgsl:3: "), "{said}");
}
