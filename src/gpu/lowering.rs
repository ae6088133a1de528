//! Moves a shader's wide columns from buffers into sheets, for a software driver.
//!
//! Mesa's binds at most 128 MiB of a buffer, and loads from one a word and a lane at a time. It can both read
//! and write a texture in one kernel, which WebGPU does not promise. So shaders are written for buffers, as a GPU
//! runs them, and this rewrites `bodies[i]` to `bodies_at(i)` and the like.

use super::sheet::Packing;
use crate::schema::WIDE_COLUMNS;

/// The most storage textures that a kernel has once it is lowered.
pub const STORAGE_TEXTURES: u32 = 16;
/// Ends the name of a getter that only fetches what lies around a member that is to be stored. A buffer needs no such load.
pub const AROUND: &str = "_around";

pub fn lowered(source: &str, types: &naga::Module) -> String {
    let mut lowered = source.to_owned();
    for declaration in source.lines().filter(|line| line.starts_with("@group(0)")) {
        if let Some(changed) = lower(&lowered, declaration, types) {
            lowered = changed;
        }
    }
    let source = lowered.replace("storageBarrier();", "storageBarrier(); textureBarrier();");
    // The driver's loads from a storage texture skip the arithmetic of mip levels.
    source.replace("_in: texture_2d<u32>", "_in: texture_storage_2d<rgba32uint, read>").replace("u), 0); ", "u)); ")
}

/// None unless the declaration is of a wide column.
fn lower(source: &str, declaration: &str, types: &naga::Module) -> Option<String> {
    let (attributes, rest) = declaration.split_once("var<")?;
    let (name, element) = rest.split_once("> ")?.1.split_once(": array<")?;
    if !WIDE_COLUMNS.contains(&name) {
        return None;
    }
    let packing = Packing::of(element.trim_end_matches(['>', ';']), types);
    let uses = rewritten(source, name);
    let is_written = uses.contains(&format!("set_{name}"));
    let access = if is_written { "read_write" } else { "read" };
    let mut sheet =
        format!("{attributes}var {name}: texture_storage_2d<rgba32uint, {access}>;\n{}", packing.getter(name, name));
    if uses.contains(&format!("{name}{AROUND}_at(")) {
        sheet += &packing.getter(&format!("{name}{AROUND}"), name);
    }
    let members = packing.members.iter().map(|(member, texels)| (format!("{name}_{member}"), texels.clone()));
    for (setter, texels) in members.chain([(name.to_owned(), packing.texels())]) {
        if uses.contains(&format!("set_{setter}(")) {
            sheet += &packing.setter(&setter, name, texels);
        }
    }
    Some(uses.replace(declaration, &sheet))
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The length of the bracketed text that `text` starts with.
fn bracketed(text: &str) -> usize {
    let mut depth = 0;
    let mut closes = |letter| {
        depth += i32::from(letter == '[') - i32::from(letter == ']');
        depth == 0
    };
    text.find(&mut closes).expect("brackets are balanced") + 1
}

/// The length of the members and indices that `text` starts with.
fn path_length(text: &str) -> usize {
    match text.chars().next() {
        Some('[') => bracketed(text) + path_length(&text[bracketed(text)..]),
        Some(letter) if letter == '.' || is_word(letter) => 1 + path_length(&text[1..]),
        _ => 0,
    }
}

fn rewritten(mut text: &str, name: &str) -> String {
    let (mut done, opening) = (String::new(), format!("{name}["));
    while let Some(start) = text.find(&opening) {
        done += &text[..start];
        text = &text[start + name.len()..];
        if done.ends_with(|letter| letter == '.' || is_word(letter)) {
            done += name;
            continue;
        }
        let index = rewritten(&text[1..bracketed(text) - 1], name);
        text = &text[bracketed(text)..];
        let (path, after) = text.split_at(path_length(text));
        if !["=", "+=", "-=", "*=", "|=", "&="].contains(&after.split_whitespace().next().unwrap_or_default()) {
            done += &format!("{name}_at({index})");
            continue;
        }
        let (assignment, rest) = after.split_once(';').expect("a statement ends");
        let member = path.split(['.', '[']).nth(1).map_or(String::new(), |member| format!("_{member}"));
        let purpose = if assignment.trim_start().starts_with('=') { AROUND } else { "" };
        done += &format!(
            "{{ let lowered_index = {index}; var lowered = {name}{purpose}_at(lowered_index); lowered{path}{}; \
             set_{name}{member}(lowered_index, lowered); }}",
            rewritten(assignment, name)
        );
        text = rest;
    }
    done + text
}

#[cfg(test)]
mod tests {
    use super::rewritten;

    #[test]
    fn reads_and_writes_become_calls_and_lookalikes_stay() {
        assert_eq!(
            rewritten("t.a[0] + kept_a[1] == a[a[b[2]].x].y", "a"),
            "t.a[0] + kept_a[1] == a_at(a_at(b[2]).x).y"
        );
        assert_eq!(
            rewritten("a[i].v[2] += a[j].w; x", "a"),
            "{ let lowered_index = i; var lowered = a_at(lowered_index); lowered.v[2] += a_at(j).w; set_a_v(lowered_index, lowered); } x"
        );
        assert!(rewritten("a[i].v = 1;", "a").contains("var lowered = a_around_at(lowered_index); lowered.v = 1;"));
    }
}
