//! Short scenes that stand for vast ones. Each is read by a process with a cap on its memory and its time.
#![cfg(target_os = "linux")]

use std::process::Command;

/// What `talus run` says of a scene, with 400 MB of address space and 60 s of processor time. It must exit with 2.
fn refusal_under_a_cap(scene: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.yaml"), format!("version: 1\n{scene}\n")).unwrap();
    let output = Command::new("sh")
        .args(["-c", "ulimit -v 400000 && ulimit -t 60 && exec \"$0\" run scene.yaml", env!("CARGO_BIN_EXE_talus")])
        .current_dir(folder.path())
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.code() == Some(2) && said.len() < 1000, "{}: {said:.1000}", output.status);
    said
}

/// A list of an anchored value and so many aliases of it.
fn repeated(anchor: &str, value: &str, aliases: usize) -> String {
    format!("[&{anchor} {value}{}]", format!(", *{anchor}").repeat(aliases))
}

/// A list of values, each of which `wrap` makes of an alias of the one before.
fn chain(first: &str, levels: usize, wrap: impl Fn(&str) -> String) -> String {
    let links: String = (0..levels).map(|level| format!(", &a{} {}", level + 1, wrap(&format!("*a{level}")))).collect();
    format!("bodies: [&a0 {first}{links}]")
}

#[test]
fn an_alias_bomb_of_any_kind_is_refused_within_a_cap_on_memory() {
    let long = "x".repeat(200_000);
    let name = "x".repeat(1000);
    let ball = "{sphere: {radius: 1}}";
    let row = format!("[{}0]", "0,".repeat(50_000));
    let keys: String = (0..3000).map(|key| format!("k{key}: 1, ")).collect();
    let bones = repeated("b", &format!("{{name: {name}, head: [0, 0, 0], tail: [0, 1, 0], radius: 1}}"), 899);
    let ragdoll = format!("{{name: a, ragdoll: {{position: [0, 0, 0], bones: {bones}}}}}");
    let too_much = "the aliases so far stand for more than";
    let bombs = [
        (format!("bodies: {}", repeated("s", &long, 50_000)), too_much),
        (chain("[1]", 30, |alias| format!("[{}]", [alias; 9].join(", "))), too_much),
        (chain("[]", 40, |alias| format!("[{alias}, {alias}]")), too_much),
        (chain("{mass: 1}", 30, |alias| format!("{{<<: [{}]}}", [alias; 9].join(", "))), too_much),
        (format!("bodies: [{{shapes: [{{height_field: {{heights: {}}}}}]}}]", repeated("r", &row, 50_000)), too_much),
        (
            format!("bodies: {}", repeated("b", &format!("{{shapes: {}}}", repeated("s", ball, 20_000)), 20_000)),
            too_much,
        ),
        // The rest stand for less than that limit.
        (format!("assemblies: {}", repeated("r", &ragdoll, 999)), "aliases repeat more than 128 MiB"),
        (
            format!("bodies: {}", repeated("b", &format!("{{name: {long}, shapes: [{ball}]}}"), 5000)),
            "aliases repeat more than 128 MiB",
        ),
        (format!("bodies: [&m {{{keys}}}{}]", ", {<<: *m}".repeat(20_000)), "more than 64 keys"),
        (format!("bodies: [&k {long}{}]", ", {*k : 1}".repeat(5000)), "a key must be a word"),
        (chain("[]", 20_000, |alias| format!("[{alias}]")), "nested more than 64 deep"),
        (format!("bodies: {}", "[".repeat(100_000)), "nested more than 64 deep"),
        (format!("bodies:\n{}1", "- ".repeat(100_000)), "nested more than 64 deep"),
        ("bodies: &all [*all]".into(), "inside the value that it stands for"),
    ];
    for (bomb, words) in bombs {
        let said = refusal_under_a_cap(&bomb);
        assert!(said.contains("scene.yaml: line ") && said.contains(words), "{words}: {said}");
    }
}

/// The script is read last, so its mistake shows that all the bodies were read, and ends the run before it needs a device.
#[test]
fn a_hundred_thousand_bodies_that_share_forty_shapes_are_read_within_the_same_cap() {
    let shape =
        |x| format!("{{box: {{size: [1, 1, 1]}}, position: [{x}, 0, 0], rotation: [0, 0, 0, 1], friction: 0.5}}, ");
    let shapes: String = (0..40).map(shape).collect();
    let others = "- shapes: *shapes\n".repeat(99_999);
    let said = refusal_under_a_cap(&format!("bodies:\n- shapes: &shapes [{shapes}]\n{others}script: [{{step: 0}}]"));
    assert!(said.contains("line 100003, script[0].step: steps count from 1"), "{said}");
}
