//! Wavefront OBJ.

use std::fmt::Write;
use std::path::Path;

use glam::Vec3;

use crate::Mesh;

/// Each statement with its line number, without comments, whatever ends its lines.
fn statements(text: &str) -> impl Iterator<Item = (usize, std::borrow::Cow<'_, str>)> {
    let mut lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
    std::iter::from_fn(move || {
        let (number, line) = lines.next()?;
        let mut statement = std::borrow::Cow::from(line.split('#').next().unwrap_or_default().trim());
        while let Some(start) = statement.strip_suffix('\\') {
            statement = format!("{start} {}", lines.next().map_or("", |(_, line)| line.trim())).into();
        }
        Some((number, statement))
    })
}

/// Only the positions and faces, with an object for each run of one material, as the parser likes them.
/// It names no lines, so whatever it would refuse is found here.
fn tidied(text: &str) -> Result<String, String> {
    let (mut out, mut vertices, mut has_faces) = (String::with_capacity(text.len()), 0_i64, false);
    let mut furthest = (0, 0);
    for (line, statement) in statements(text) {
        let wrong = |need: &str| format!("line {line}: {need}, but is `{statement}`; the file may be cut short");
        let mut words = statement.split_ascii_whitespace();
        match words.next() {
            Some("v" | "V") => {
                out.push('v');
                for _ in 0..3 {
                    let word = words.next().filter(|word| word.parse().is_ok_and(f32::is_finite));
                    out.extend([" ", word.ok_or_else(|| wrong("a vertex needs three finite numbers"))?]);
                }
                vertices += 1;
            }
            Some("f" | "F") => {
                out.push('f');
                let mut corners = 0;
                for word in words.filter_map(|corner| corner.split('/').next()) {
                    let index = word.parse().ok().filter(|&index: &i64| index != 0 && index >= -vertices);
                    let index = index.ok_or_else(|| {
                        wrong("a face needs an index of a vertex at each corner, from 1 up or -1 down")
                    })?;
                    furthest = furthest.max((index, line));
                    out.extend([" ", word]);
                    corners += 1;
                }
                if corners < 3 {
                    return Err(wrong("a face needs three corners"));
                }
                has_faces = true;
            }
            Some(word) if word.eq_ignore_ascii_case("usemtl") => {
                out.extend(["o :", statement[word.len()..].trim()]);
            }
            _ => continue,
        }
        out.push('\n');
    }
    if vertices == 0 {
        return Err("it has no vertices, which in an OBJ file are lines such as `v 0 1 0`".into());
    }
    if let (index, line) = furthest
        && index > vertices
    {
        return Err(format!("line {line}: the index {index} is past the file's {vertices} vertices: export it again"));
    }
    for vertex in (1..=vertices).filter(|_| !has_faces) {
        let _ = writeln!(out, "f {vertex}");
    }
    Ok(out)
}

pub fn read(text: &str) -> Result<Mesh, String> {
    let no_materials = |_: &Path| Err(tobj::LoadError::OpenFileFailed);
    let (models, _) = tobj::load_obj_buf(&mut tidied(text)?.as_bytes(), &Default::default(), no_materials)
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
        mesh.append(first, triangles, name.strip_prefix(':').unwrap_or_default());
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
