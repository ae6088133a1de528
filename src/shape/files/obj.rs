//! Wavefront OBJ files. The text is checked and tidied here, and then parsed by `tobj`.

use std::fmt::Write;
use std::path::Path;

use glam::Vec3;

use crate::shape::Mesh;

/// Cuts off a line's comment.
///
/// A material's name may hold `#`, as in `Material_#25`, `Material #25` and `#ff8800`. So in a `usemtl` line a comment
/// has to start a word. That word is either `#` alone, or comes after the name and has no digit after its `#`.
fn without_comment(line: &str) -> &str {
    let line = line.trim();
    let names_material = line.split_ascii_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("usemtl"));
    let starts_comment = |&at: &usize| {
        let before = &line[..at];
        let next = line[at + 1..].chars().next().unwrap_or(' ');
        let is_after_name = before.split_ascii_whitespace().nth(1).is_some();
        let starts_word = before.ends_with(char::is_whitespace);
        !names_material || (starts_word && (next.is_whitespace() || (is_after_name && !next.is_ascii_digit())))
    };
    let end = line.match_indices('#').map(|(at, _)| at).find(starts_comment).unwrap_or(line.len());
    line[..end].trim_end()
}

/// Lists each statement with its line number and without comments. A backslash continues a statement on the next line,
/// and lines may end in any of the three usual ways.
fn statements(text: &str) -> impl Iterator<Item = (usize, std::borrow::Cow<'_, str>)> {
    let mut lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
    std::iter::from_fn(move || {
        let (number, line) = lines.next()?;
        let mut statement = std::borrow::Cow::from(without_comment(line));
        while let Some(start) = statement.strip_suffix('\\') {
            statement = format!("{start} {}", lines.next().map_or("", |(_, line)| without_comment(line))).into();
        }
        Some((number, statement))
    })
}

/// Returns an OBJ text that has only the positions and the faces, together with a list of the materials' names. Each
/// run of one material becomes an object, whose name is its index among those names.
///
/// The errors of `tobj` give no line numbers, so whatever it would refuse is found here.
fn tidied(text: &str) -> Result<(String, Vec<String>), String> {
    let mut out = String::with_capacity(text.len());
    let mut materials = Vec::new();
    let mut vertices = 0_i64;
    let mut has_faces = false;
    // This is the highest index that a face has used, and the line that used it.
    let mut furthest = (0, 0);
    let mut statements = statements(text).peekable();
    while let Some((line, statement)) = statements.next() {
        let wrong = |need: &str| format!("line {line}: {need}, but is `{statement}`");
        // Only a file that ends within a statement can have been cut there.
        let ends_file = statements.peek().is_none() && !text.ends_with(['\n', '\r']);
        let too_short = |need: &str| wrong(need) + if ends_file { "; the file may be cut short" } else { "" };
        let mut words = statement.split_ascii_whitespace();
        match words.next() {
            Some("v" | "V") => {
                out.push('v');
                for _ in 0..3 {
                    const NEED: &str = "a vertex needs three finite numbers";
                    match words.next() {
                        Some(word) if word.parse().is_ok_and(f32::is_finite) => out.extend([" ", word]),
                        Some(word) if word.contains(',') => {
                            return Err(
                                wrong(NEED) + ": write decimal points in place of commas, with spaces between numbers"
                            );
                        }
                        Some(_) => return Err(wrong(NEED)),
                        None => return Err(too_short(NEED)),
                    }
                }
                vertices += 1;
            }
            Some("f" | "F") => {
                out.push('f');
                let mut corners = 0;
                for word in words.filter_map(|corner| corner.split('/').next()) {
                    let index: i64 = word.parse().map_err(|_| wrong("a face needs a whole number at each corner"))?;
                    if index == 0 {
                        return Err(wrong("a face counts vertices from 1") + ": there is no index 0");
                    }
                    if index < -vertices {
                        return Err(format!("line {line}: the index {index} is before the {vertices} vertices so far"));
                    }
                    furthest = furthest.max((index, line));
                    out.extend([" ", word]);
                    corners += 1;
                }
                if corners < 3 {
                    return Err(too_short("a face needs three corners"));
                }
                has_faces = true;
            }
            Some(word) if word.eq_ignore_ascii_case("usemtl") => {
                let _ = write!(out, "o {}", materials.len());
                materials.push(statement[word.len()..].trim().to_owned());
            }
            _ => continue,
        }
        out.push('\n');
    }
    if vertices == 0 {
        return Err(
            "it has no vertices, which in an OBJ file are lines such as `v 0 1 0`. Only OBJ, glTF and GLB can be read"
                .into(),
        );
    }
    if let (index, line) = furthest
        && index > vertices
    {
        return Err(format!("line {line}: the index {index} is past the file's {vertices} vertices: export it again"));
    }
    // `tobj` drops unused vertices, so a file of points alone gets a face of one corner for each.
    if !has_faces {
        for vertex in 1..=vertices {
            let _ = writeln!(out, "f {vertex}");
        }
    }
    Ok((out, materials))
}

pub fn read(text: &str) -> Result<Mesh, String> {
    let no_materials = |_: &Path| Err(tobj::LoadError::OpenFileFailed);
    let (tidy, materials) = tidied(text)?;
    let (models, _) = tobj::load_obj_buf(&mut tidy.as_bytes(), &Default::default(), no_materials)
        .map_err(|error| format!("{error}: put the vertices before the faces that use them"))?;
    let mut mesh = Mesh::default();
    let mut earcut = earcut::Earcut::new();
    for tobj::Model { mesh: part, name } in models {
        let first = mesh.vertices.len();
        mesh.vertices.extend(part.positions.chunks_exact(3).map(Vec3::from_slice));
        let mut triangles = Vec::new();
        let mut rest = &part.indices[..];
        // `tobj` lists no arities if all the faces are triangles.
        let mut arities = part.face_arities.iter();
        while let Some((face, after)) = rest.split_at_checked(arities.next().map_or(3, |&arity| arity as usize)) {
            triangulate(&mesh.vertices[first..], face, &mut earcut, &mut triangles);
            rest = after;
        }
        let material = name.parse().ok().and_then(|place: usize| materials.get(place));
        mesh.append(first, triangles, material.map_or("", String::as_str));
    }
    Ok(mesh)
}

/// Appends the triangles of a polygon, which may be concave, with the polygon's own winding. Points and lines give
/// none.
fn triangulate(vertices: &[Vec3], face: &[u32], earcut: &mut earcut::Earcut<f64>, triangles: &mut Vec<[u32; 3]>) {
    match *face {
        [] | [_] | [_, _] => return,
        [a, b, c] => return triangles.push([a, b, c]),
        _ => {}
    }
    let point = |index: u32| (vertices[index as usize] - vertices[face[0] as usize]).as_dvec3();
    let area: glam::DVec3 = face.windows(2).map(|side| point(side[0]).cross(point(side[1]))).sum();
    let Some(normal) = area.try_normalize() else { return };
    let (u, v) = normal.any_orthonormal_pair();
    let mut cut: Vec<u32> = Vec::new();
    earcut.earcut(face.iter().map(|&index| [point(index).dot(u), point(index).dot(v)]), &[], &mut cut);
    triangles.extend(cut.as_chunks().0.iter().map(|corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| face[corner as usize]);
        if (point(b) - point(a)).cross(point(c) - point(a)).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
    }));
}
