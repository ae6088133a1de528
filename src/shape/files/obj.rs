//! Wavefront OBJ.

use std::fmt::Write;
use std::path::Path;

use glam::Vec3;

use crate::shape::Mesh;

/// A line up to its comment. A material's name may hold `#`, as in `Material_#25`, `Material #25` and `#ff8800`, so there
/// a comment starts only with a word: `#` alone, or after the name one in which no digit follows the `#`.
fn without_comment(line: &str) -> &str {
    let line = line.trim();
    let names_material = line.split_ascii_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("usemtl"));
    let starts_comment = |&at: &usize| {
        let (before, next) = (&line[..at], line[at + 1..].chars().next().unwrap_or(' '));
        let is_after_name = before.split_ascii_whitespace().nth(1).is_some();
        let starts_word = before.ends_with(char::is_whitespace);
        !names_material || (starts_word && (next.is_whitespace() || (is_after_name && !next.is_ascii_digit())))
    };
    let end = line.match_indices('#').map(|(at, _)| at).find(starts_comment).unwrap_or(line.len());
    line[..end].trim_end()
}

/// Each statement with its line number, without comments, whatever ends its lines.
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

/// Only the positions and faces, with an object for each run of one material, as the parser likes them.
/// It names no lines, so whatever it would refuse is found here. An object's name is its place among the materials.
fn tidied(text: &str) -> Result<(String, Vec<String>), String> {
    let (mut out, mut vertices, mut has_faces) = (String::with_capacity(text.len()), 0_i64, false);
    let (mut furthest, mut materials) = ((0, 0), Vec::new());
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
    for vertex in (1..=vertices).filter(|_| !has_faces) {
        let _ = writeln!(out, "f {vertex}");
    }
    Ok((out, materials))
}

pub fn read(text: &str) -> Result<Mesh, String> {
    let no_materials = |_: &Path| Err(tobj::LoadError::OpenFileFailed);
    let (tidy, materials) = tidied(text)?;
    let (models, _) = tobj::load_obj_buf(&mut tidy.as_bytes(), &Default::default(), no_materials)
        .map_err(|error| format!("{error}: put the vertices before the faces that use them"))?;
    let (mut mesh, mut earcut) = (Mesh::default(), earcut::Earcut::new());
    for tobj::Model { mesh: part, name } in models {
        let first = mesh.vertices.len();
        mesh.vertices.extend(part.positions.chunks_exact(3).map(Vec3::from_slice));
        let (mut rest, mut arities, mut triangles) = (&part.indices[..], part.face_arities.iter(), Vec::new());
        while let Some((face, after)) = rest.split_at_checked(arities.next().map_or(3, |&arity| arity as usize)) {
            triangulate(&mesh.vertices[first..], face, &mut earcut, &mut triangles);
            rest = after;
        }
        let material = name.parse().ok().and_then(|place: usize| materials.get(place));
        mesh.append(first, triangles, material.map_or("", String::as_str));
    }
    Ok(mesh)
}

/// Keeps the polygon's winding.
fn triangulate(vertices: &[Vec3], face: &[u32], earcut: &mut earcut::Earcut<f64>, triangles: &mut Vec<[u32; 3]>) {
    if face.len() <= 3 {
        return triangles.extend(<[u32; 3]>::try_from(face));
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
