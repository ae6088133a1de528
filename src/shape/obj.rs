//! The points of a Wavefront OBJ file.

use std::path::Path;

use glam::Vec3;

/// The vertices that the file's faces use, or all of them if it has no faces.
pub fn read_points(path: &Path) -> Result<Vec<Vec3>, String> {
    let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
    let text = crate::text::decode(&bytes).unwrap_or_else(|| String::from_utf8_lossy(&bytes).into_owned());
    let mut statements = Vec::new();
    let (mut vertices, mut has_faces) = (0, false);
    for (number, line) in
        (1..).zip(text.replace("\\\r\n", " ").replace("\\\n", " ").replace("\r\n", "\n").split(['\n', '\r']))
    {
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        // Only positions matter, so materials, normals and texture coordinates are never looked up.
        match words.next() {
            Some("v" | "V") => {
                let numbers: Vec<_> = words.take(3).collect();
                if numbers.len() < 3 || !numbers.iter().all(|word| word.parse().is_ok_and(f32::is_finite)) {
                    return Err(format!(
                        "line {number}: a vertex needs three finite numbers, but is `{}`",
                        line.trim()
                    ));
                }
                statements.push(format!("v {}", numbers.join(" ")));
                vertices += 1;
            }
            Some("f" | "F") => {
                let corners: Vec<_> = words.filter_map(|corner| corner.split('/').next()).collect();
                statements.push(format!("f {}", corners.join(" ")));
                has_faces = true;
            }
            _ => {}
        }
    }
    if vertices == 0 {
        return Err("it has no vertices, which in an OBJ file are lines such as `v 0 1 0`".into());
    }
    if !has_faces {
        statements.extend((1..=vertices).map(|vertex| format!("f {vertex}")));
    }
    let no_materials = |_: &Path| Err(tobj::LoadError::OpenFileFailed);
    let (models, _) = tobj::load_obj_buf(&mut statements.join("\n").as_bytes(), &Default::default(), no_materials)
        .map_err(|error| error.to_string())?;
    Ok(models.iter().flat_map(|model| model.mesh.positions.chunks_exact(3).map(Vec3::from_slice)).collect())
}
