//! Accepts shaders that index their columns and declare their bindings as plain WGSL.

pub fn as_directive(line: &str, library: &super::Library) -> String {
    let code = super::directive::code_of(line).trim_end_matches(';');
    if let Some(rest) = line.strip_prefix("#sheet ") {
        return format!("#texture read_write {rest}");
    }
    let (access, rest) = if !line.starts_with("var") {
        return line.to_owned();
    } else if let Some(rest) = code.strip_prefix("var<uniform> ") {
        return format!("#uniform {rest}");
    } else if let Some(rest) = code.strip_prefix("var ") {
        return format!("#binding {rest}");
    } else if let Some(rest) = code.strip_prefix("var<storage> ") {
        ("read", rest)
    } else if let Some(rest) = code.strip_prefix("var<storage, read_write> ") {
        ("read_write", rest)
    } else {
        return line.to_owned();
    };
    match rest.split_once(": array<") {
        Some((name, element))
            if !element.contains([',', '<'])
                && library.storage(name).is_some_and(|s| s != crate::gpu::Storage::Texture) =>
        {
            format!("#column {access} {name}: {}", element.trim_end_matches('>'))
        }
        _ => format!("#buffer {access} {rest}"),
    }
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

pub fn rewritten(mut text: &str, name: &str) -> String {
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
        let part = member.replacen('_', ".", 1);
        done += &format!(
            "{{ let lowered_index = {index}; var lowered = {name}_at(lowered_index); lowered{path}{}; \
             set_{name}{member}(lowered_index, lowered{part}); }}",
            rewritten(assignment, name)
        );
        text = rest;
    }
    done + text
}
