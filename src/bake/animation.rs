//! Writes the bodies as a glTF animation. Each body is a node, and each of its shapes a child node, whose scale is zero
//! in the frames in which the shape does not exist.

use std::collections::HashMap;
use std::io::{self, Seek, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::sample::SampledShape;
use super::spill_file::{self, Key, TemporaryFile};
use crate::base::id::{BodyId, GeometryId, ShapeId};
use crate::base::math::Pose;
use crate::shape::ConcaveShape;

const BINARY: &str = "bodies.bin";
/// The number by which glTF names the component type `f32`.
const FLOAT: u32 = 5126;

/// The animation of one body, for a run of frames in which it exists.
struct Track {
    id: BodyId,
    frames: Range<u32>,
    first: (Vec3, Quat),
    last_rotation: Quat,
    has_moved: bool,
}

/// The node of a shape, for the run of frames in which its mesh and its placement stay the same.
struct ShapeNode {
    track: u32,
    mesh: usize,
    /// The shape's translation, rotation and scale in its body.
    placement: (Vec3, Quat, Vec3),
    frames: Range<u32>,
}

/// The binary file, with the buffer views and accessors that describe it in the JSON.
struct BinaryFile {
    temporary: TemporaryFile,
    length: u64,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

pub struct Animation {
    data: BinaryFile,
    /// The pose of every body in every frame, in the order of the frames. `finish` regroups them by body.
    keys: TemporaryFile,
    tracks: Vec<Track>,
    track_of: HashMap<BodyId, u32>,
    children: Vec<ShapeNode>,
    child_of: HashMap<ShapeId, usize>,
    meshes: Vec<Value>,
    /// The mesh of each geometry. A height field that has been edited is at a new address, and gets a new mesh.
    mesh_of: HashMap<GeometryId, (Option<Arc<ConcaveShape>>, usize)>,
}

impl BinaryFile {
    /// Reserves room for `count` vectors of `width` floats, and returns the index of their accessor.
    fn reserve(&mut self, count: usize, width: usize) -> usize {
        let bytes = (count * width * size_of::<f32>()) as u64;
        let kind = if width == 1 { "SCALAR".into() } else { format!("VEC{width}") };
        self.accessors
            .push(json!({"bufferView": self.views.len(), "componentType": FLOAT, "count": count, "type": kind}));
        self.views.push(json!({"buffer": 0, "byteOffset": self.length, "byteLength": bytes}));
        self.length += bytes;
        self.accessors.len() - 1
    }

    fn add<const N: usize>(&mut self, values: &[[f32; N]]) -> io::Result<usize> {
        self.temporary.file.write_all(bytemuck::cast_slice(values))?;
        let accessor = self.reserve(values.len(), N);
        let bound = |pick: fn(f32, f32) -> f32| -> Value {
            (0..N).map(|part| values.iter().map(|value| value[part]).reduce(pick)).collect()
        };
        self.accessors[accessor]["min"] = bound(f32::min);
        self.accessors[accessor]["max"] = bound(f32::max);
        Ok(accessor)
    }
}

impl Animation {
    pub fn create(folder: &Path) -> io::Result<Self> {
        let temporary = |name| TemporaryFile::create(folder.join(format!("{name}.part")));
        Ok(Self {
            data: BinaryFile { temporary: temporary(BINARY)?, length: 0, views: Vec::new(), accessors: Vec::new() },
            keys: temporary("keys")?,
            tracks: Vec::new(),
            track_of: HashMap::new(),
            children: Vec::new(),
            child_of: HashMap::new(),
            meshes: Vec::new(),
            mesh_of: HashMap::new(),
        })
    }

    pub fn add_frame(
        &mut self,
        frame: u32,
        bodies: impl Iterator<Item = (BodyId, Pose)>,
        shapes: &[SampledShape],
    ) -> io::Result<()> {
        for (id, Pose { position, rotation }) in bodies {
            let translation = position.as_vec3();
            let first = (translation, rotation);
            let known =
                self.track_of.get(&id).copied().filter(|&index| self.tracks[index as usize].frames.end == frame);
            let index = known.unwrap_or_else(|| {
                self.track_of.insert(id, self.tracks.len() as u32);
                self.tracks.push(Track { id, frames: frame..frame, first, last_rotation: rotation, has_moved: false });
                self.tracks.len() as u32 - 1
            });
            let track = &mut self.tracks[index as usize];
            // A rotation has two quaternions. The one that is nearer to the last key interpolates the short way round.
            track.last_rotation = if rotation.dot(track.last_rotation) < 0.0 { -rotation } else { rotation };
            track.has_moved |= track.first != first;
            track.frames.end += 1;
            self.keys.file.write_all(bytemuck::bytes_of(&Key {
                track: index,
                translation,
                rotation: track.last_rotation.into(),
            }))?;
        }
        for shape in shapes {
            let mesh = self.mesh_for(shape)?;
            let placement = shape.placement;
            match self.child_of.get(&shape.id).map(|&index| &mut self.children[index]) {
                Some(child) if (child.mesh, child.placement, child.frames.end) == (mesh, placement, frame) => {
                    child.frames.end += 1
                }
                _ => {
                    self.child_of.insert(shape.id, self.children.len());
                    self.children.push(ShapeNode {
                        track: self.track_of[&shape.body],
                        mesh,
                        placement,
                        frames: frame..frame + 1,
                    });
                }
            }
        }
        Ok(())
    }

    fn mesh_for(&mut self, SampledShape { geometry, cooked, .. }: &SampledShape) -> io::Result<usize> {
        let address = |concave: &Option<Arc<ConcaveShape>>| concave.as_ref().map(Arc::as_ptr);
        if let Some((_, mesh)) =
            self.mesh_of.get(geometry).filter(|(concave, _)| address(concave) == address(&cooked.concave))
        {
            return Ok(*mesh);
        }
        let mut vertices = crate::shape::surface::triangles(cooked);
        // A height field can be all holes, and glTF allows no empty mesh.
        vertices.resize(vertices.len().max(3), [Vec3::ZERO; 2]);
        let (positions, normals): (Vec<_>, Vec<_>) =
            vertices.iter().map(|[at, normal]| (at.to_array(), normal.normalize_or(Vec3::Y).to_array())).unzip();
        let attributes = json!({"POSITION": self.data.add(&positions)?, "NORMAL": self.data.add(&normals)?});
        self.meshes.push(json!({"name": geometry.to_string(), "primitives": [{"attributes": attributes}]}));
        self.mesh_of.insert(*geometry, (cooked.concave.clone(), self.meshes.len() - 1));
        Ok(self.meshes.len() - 1)
    }

    /// Puts the binary file in place, and returns the JSON.
    pub fn finish(mut self, times: &[f32], name_of: impl Fn(BodyId) -> Option<String>) -> io::Result<Vec<u8>> {
        let mut nodes = Vec::new();
        for &Track { id, first: (translation, rotation), .. } in &self.tracks {
            let name = name_of(id).unwrap_or_else(|| id.to_string());
            nodes.push(json!({"name": name, "translation": translation, "rotation": rotation}));
        }
        let mut channels = Vec::new();
        let mut samplers = Vec::new();
        let mut animate = |node: usize, path, input: usize, output: usize, interpolation| {
            channels.push(json!({"sampler": samplers.len(), "target": {"node": node, "path": path}}));
            samplers.push(json!({"input": input, "output": output, "interpolation": interpolation}));
        };
        for ShapeNode { track, mesh, placement: (translation, rotation, size), frames } in self.children {
            let scale_at = |frame| if frames.contains(&frame) { size } else { Vec3::ZERO };
            let index = nodes.len();
            let parent = &mut nodes[track as usize];
            match parent["children"].as_array_mut() {
                Some(children) => children.push(index.into()),
                None => parent["children"] = json!([index]),
            }
            nodes.push(json!({"mesh": mesh, "translation": translation, "rotation": rotation, "scale": scale_at(0)}));
            let mut changes = vec![0, frames.start, frames.end];
            changes.retain(|&frame| (frame as usize) < times.len());
            changes.dedup();
            if changes.len() > 1 {
                let (when, scales): (Vec<_>, Vec<_>) =
                    changes.into_iter().map(|frame| ([times[frame as usize]], scale_at(frame).to_array())).unzip();
                animate(index, "scale", self.data.add(&when)?, self.data.add(&scales)?, "STEP");
            }
        }

        let mut inputs = HashMap::new();
        for Track { frames, .. } in self.tracks.iter().filter(|track| track.has_moved) {
            if !inputs.contains_key(frames) {
                inputs.insert(
                    frames.clone(),
                    self.data.add(times[frames.start as usize..frames.end as usize].as_chunks::<1>().0)?,
                );
            }
        }
        let mut offsets = vec![None; self.tracks.len()];
        for (node, Track { frames, .. }) in self.tracks.iter().enumerate().filter(|(_, track)| track.has_moved) {
            offsets[node] = Some([("translation", 3), ("rotation", 4)].map(|(path, width)| {
                let place = self.data.length;
                animate(node, path, inputs[frames], self.data.reserve(frames.len(), width), "LINEAR");
                place
            }));
        }
        let BinaryFile { mut temporary, length, views, accessors } = self.data;
        spill_file::regroup(&mut self.keys, &mut offsets, &mut temporary.file)?;
        temporary.file.rewind().and_then(|()| temporary.file.get_ref().sync_all())?;
        std::fs::rename(&temporary.path, temporary.path.with_file_name(BINARY))?;

        let mut root = json!({"asset": {"version": "2.0", "generator": concat!("Talus ", env!("CARGO_PKG_VERSION"))}});
        let only_if = |is_there: bool, value| Vec::from_iter(is_there.then_some(value));
        let lists = [
            ("scenes", only_if(!nodes.is_empty(), json!({"nodes": Vec::from_iter(0..self.tracks.len())}))),
            (
                "animations",
                only_if(!channels.is_empty(), json!({"name": "physics", "channels": channels, "samplers": samplers})),
            ),
            ("buffers", only_if(length > 0, json!({"uri": BINARY, "byteLength": length}))),
            ("nodes", nodes),
            ("meshes", self.meshes),
            ("bufferViews", views),
            ("accessors", accessors),
        ];
        // glTF allows no empty list.
        for (key, list) in lists {
            if !list.is_empty() {
                root[key] = list.into();
            }
        }
        if root.get("scenes").is_some() {
            root["scene"] = 0.into();
        }
        Ok(serde_json::to_vec(&root)?)
    }
}
