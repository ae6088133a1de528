use std::collections::HashSet;

use super::{BODIES, Declaration, SUBJECTS, TRENDS, declarations, specs};
use crate::gpu::{ColumnSpec, Columns, Lifetime, Storage, TableSpec, shader};
use crate::schema::Trend;
use crate::schema::tables::{self, Table};
use crate::testing;

#[test]
fn every_file_of_columns_is_in_the_list_of_subjects() {
    let mut files = 0;
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/schema/column")).unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        if text.lines().any(|line| line.starts_with("columns!")) {
            files += 1;
        }
    }
    assert_eq!(files, SUBJECTS.len(), "each file that declares columns has to be in `SUBJECTS`");
}

#[test]
fn no_two_columns_share_a_name_and_a_role_has_one_storage() {
    let mut names = HashSet::new();
    for spec in specs() {
        for &name in [spec.name].iter().chain(spec.aliases) {
            assert!(names.insert(name), "two columns are named `{name}`");
        }
    }
    for spec in specs() {
        for role in spec.roles {
            assert!(!names.contains(role), "the role `{role}` has the name of a column");
            assert!(specs().filter(|other| other.answers_to(role)).all(|other| other.storage == spec.storage));
        }
    }
}

#[test]
fn the_columns_of_one_follower_agree_on_their_noun() {
    let follower_of = |column: &Declaration| (column.table, column.feature);
    for column in declarations() {
        for other in declarations().filter(|other| follower_of(other) == follower_of(column)) {
            assert_eq!(column.noun, other.noun, "`{}` and `{}`", column.spec.name, other.spec.name);
        }
    }
}

#[test]
#[should_panic(expected = "two columns are named `bodies`")]
fn an_alias_that_is_the_name_of_another_column_is_refused() {
    let bodies = ColumnSpec::new(BODIES, "Body", Lifetime::Scratch, Storage::Buffer);
    let trends = ColumnSpec::new(TRENDS, "Trend", Lifetime::Scratch, Storage::Buffer).aliases(&["bodies"]);
    let table = TableSpec { id: Table::Bodies.into(), noun: "bodies", ceiling: 1, columns: vec![bodies, trends] };
    let _ = Columns::new(&testing::gpu(), [table]);
}

#[test]
fn an_optional_column_has_a_capacity_of_its_own_and_reads_as_zero_beyond_it() {
    let gpu = testing::gpu();
    let mut columns = tables::allocate(&gpu).unwrap();
    columns.grow(&gpu, &[(Table::Bodies, 100)]).unwrap();
    assert_eq!((columns.capacity(BODIES), columns.capacity(TRENDS)), (100, 1));

    let trend = Trend { largest_change: 2.0, ..Trend::default() };
    columns.write(&gpu, TRENDS, false, &[trend]).unwrap();
    let read = pollster::block_on(columns.read(&gpu, TRENDS, false, 2, crate::gpu::WaitMode::Block)).unwrap();
    assert_eq!(read, [trend, Trend::default()]);
}

#[test]
fn a_shader_declares_a_column_with_the_type_that_rust_has() {
    for (file, text) in shader::files() {
        for declaration in text.lines().filter_map(|line| line.strip_prefix("#column ")) {
            let (access_and_name, in_shader) = declaration.split_once(": ").unwrap();
            let name = access_and_name.rsplit(' ').next().unwrap();
            // An alias or a role may give the memory another type.
            let Some(spec) = specs().find(|spec| spec.name == name) else { continue };
            // Shaders see a column of arrays as a longer column of their elements.
            let in_rust = spec.element.trim_start_matches('[').split(';').next().unwrap();
            if in_rust.starts_with(char::is_uppercase) || ["f32", "i32", "u32"].contains(&spec.element) {
                assert_eq!(in_shader.trim(), in_rust, "the elements of `{name}` in {file}");
            }
        }
    }
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "the binding `trends` has the name of a column")]
fn a_dispatch_cannot_hide_a_column_by_accident() {
    use crate::gpu::{BindGroups, Kernel, Launch, Recorder, Size};
    let gpu = testing::gpu();
    let columns = tables::allocate(&gpu).unwrap();
    let mut bind_groups = BindGroups::default();
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut recorder = Recorder::new(&gpu, &columns, &mut bind_groups, &mut encoder);
    let buffer = testing::storage(&gpu, &[0]);
    recorder.run_with(Kernel::new("control/launch"), Size::Groups(1), Launch::default(), &[("trends", &buffer)]);
}

#[test]
fn only_scratch_is_coalesced() {
    assert!(specs().all(|spec| spec.storage != Storage::Coalesced || spec.lifetime == Lifetime::Scratch));
}
