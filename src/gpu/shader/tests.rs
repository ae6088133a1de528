use super::{Library, ShaderPath, Source, Switch};
use crate::gpu::column::Storage;

const TYPES: &str = "
    struct Inner { first: vec2f, second: vec2u }
    struct Item { position: vec3f, flags: u32, padded: vec3f, inner: Inner, list: array<vec4f, 2> }";

/// A library with a column of each storage, in which `files` can be imported.
fn library(files: &[(&str, &str)]) -> Library {
    let mut generated = vec![("types/test".to_owned(), TYPES.to_owned())];
    generated.extend(files.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())));
    let columns = vec![
        ("plain", Storage::Buffer),
        ("packed", Storage::Texture),
        ("wide", Storage::TextureOnSoftware),
        ("blocked", Storage::Coalesced),
    ];
    Library::new(String::new(), generated, columns, &["FIRST", "SECOND"])
}

/// Assembles and validates a kernel whose entry point runs `statements`.
fn kernel(directives: &str, statements: &str, path: ShaderPath) -> Result<Source, String> {
    let text = format!("#import types/test\n{directives}\n@compute @workgroup_size(1) fn main() {{\n{statements}\n}}");
    let source =
        library(&[("test/main", &text)]).assemble(&["test/main"], 0, path).map_err(|error| error.to_string())?;
    source.parse().map_err(|error| error.to_string())?;
    Ok(source)
}

fn error_of(directives: &str, statements: &str) -> String {
    kernel(directives, statements, ShaderPath::Software).err().expect("the kernel is refused")
}

/// The statements of a generated function.
fn body<'a>(source: &'a Source, function: &str) -> Vec<&'a str> {
    let (_, rest) = source.text.split_once(&format!("fn {function}(")).expect("the function is generated");
    rest.lines().skip(1).take_while(|&line| line != "}").map(str::trim).collect()
}

const EVERY_ACCESSOR: &str = "
    set_wide(0, wide_at(1));
    set_wide_flags(0, wide_flags(1));
    set_wide_padded(0, wide_padded(1));
    set_wide_inner_second(0, wide_inner_second(1));
    set_wide_list_at(0, 1, wide_list_at(1, 0));
    column_barrier();";

#[test]
fn on_a_gpu_an_accessor_reaches_its_member_alone() {
    let source = kernel("#column read_write wide: Item", EVERY_ACCESSOR, ShaderPath::Gpu).unwrap();
    assert_eq!(body(&source, "wide_flags"), ["return wide[index].flags;"]);
    assert_eq!(body(&source, "set_wide_inner_second"), ["wide[index].inner.second = value;"]);
    assert_eq!(body(&source, "set_wide_list_at"), ["wide[index].list[item] = value;"]);
    assert!(!source.text.contains("texture") && !source.text.contains("wide_position"));
}

#[test]
fn on_a_gpu_a_coalesced_column_keeps_each_member_of_32_elements_together() {
    let statements = "set_blocked_padded(0, blocked_padded(1));";
    let source = kernel("#column read_write blocked: Item", statements, ShaderPath::Gpu).unwrap();
    // An item has five texels, of which this member is the second.
    let texel = "blocked[index / 32u * 160u + 32u + index % 32u]";
    assert_eq!(body(&source, "blocked_padded")[0], format!("let t1 = {texel};"));
    assert!(body(&source, "set_blocked_padded")[0].starts_with(&format!("{texel} = ")));
}

#[test]
fn in_a_texture_an_accessor_reaches_only_the_texels_of_its_member() {
    let source = kernel("#column read_write wide: Item", EVERY_ACCESSOR, ShaderPath::Software).unwrap();
    let loads_and_stores = |function| {
        let statements = body(&source, function).concat();
        (statements.matches("textureLoad").count(), statements.matches("textureStore").count())
    };
    assert_eq!(loads_and_stores("wide_at"), (5, 0));
    assert_eq!(loads_and_stores("set_wide"), (0, 5));
    assert_eq!(loads_and_stores("wide_flags"), (1, 0));
    assert_eq!(loads_and_stores("set_wide_padded"), (0, 1));
    assert_eq!(loads_and_stores("set_wide_list_at"), (2, 2));
    assert_eq!(
        body(&source, "set_wide_flags"),
        [
            "let t0 = textureLoad(wide, texel_place(5u * index + 0u));",
            "textureStore(wide, texel_place(5u * index + 0u), vec4(t0.x, t0.y, t0.z, bitcast<u32>(value)));"
        ]
    );
    assert!(source.text.contains("textureBarrier"));
}

#[test]
fn an_accessor_exists_only_if_the_access_and_the_storage_allow_it() {
    for (directive, statement, missing) in [
        ("#column read plain: Item", "set_plain_flags(0, 1);", "set_plain_flags"),
        ("#column write plain: Item", "let item = plain_at(0);", "plain_at"),
        ("#column write packed: Item", "set_packed_flags(0, 1);", "set_packed_flags"),
    ] {
        assert!(error_of(directive, statement).contains(&format!("`{missing}`")), "{directive}");
    }
    let both = "#column read packed: Item\n    #column write packed: Item // An indented directive counts too.";
    for path in [ShaderPath::Gpu, ShaderPath::Software] {
        kernel(both, "set_packed(0, packed_at(packed_flags(1)));", path).unwrap();
    }
}

#[test]
fn a_faulty_directive_is_refused_at_its_line() {
    for (directives, expected) in [
        ("#colum read plain: Item", "2: there is no directive `#colum`"),
        ("#column plain: Item", "2: expected `read`, `write` or `read_write`"),
        ("#uniform item", "2: expected `name: Type`"),
        ("#import test/absent", "2: there is no shader named `test/absent`"),
        ("#column read absent: Item", "2: there is no column named `absent`"),
        ("#column read wide: u32", "2: `wide` is kept in texels"),
        ("#column read plain: Absent", "2: no definition in scope"),
        ("#buffer read wide: array<Item>", "2: `wide` is a column that can be a texture"),
        ("#column read plain: Item\n#column read plain: u32", "3: `plain` is declared differently"),
        ("fn wait() { storageBarrier(); }", "2: call `column_barrier`"),
        ("var<storage> unbound: Item;", "2: Global variable"),
    ] {
        let error = error_of(directives, "");
        assert!(error.starts_with(&format!("test/main (generated):{expected}")), "{error}");
    }
}

#[test]
fn an_error_in_an_imported_file_names_that_file_and_its_line() {
    let main = "// A comment.\n#import types/test\n#import test/faulty\n@compute @workgroup_size(1) fn main() {}";
    // The first fault stops the parser, and the second the validator.
    for fault in ["let sum = 1 +;", "let sum = vec2(x) + vec3(x);"] {
        let faulty = format!("#import types/test\n#column read wide: Item\n\nfn faulty(x: f32) {{\n    {fault}\n}}");
        let library = library(&[("test/main", main), ("test/faulty", &faulty)]);
        for path in [ShaderPath::Gpu, ShaderPath::Software] {
            let error = library.assemble(&["test/main"], 0, path).unwrap().parse().unwrap_err().to_string();
            assert!(error.starts_with("test/faulty (generated):5: ") && error.contains(fault), "{error}");
        }
    }
}

#[test]
fn a_switch_is_a_constant_that_is_true_only_when_it_is_on() {
    let library = library(&[("test/main", "const_assert !FIRST && SECOND && !SOFTWARE_PATH;")]);
    let holds = |switches, path| library.assemble(&["test/main"], switches, path).unwrap().parse().is_ok();
    assert!(holds(Switch::new(1).bit(), ShaderPath::Gpu));
    assert!(!holds(0, ShaderPath::Gpu) && !holds(Switch::new(1).bit(), ShaderPath::Software));
}
