//! The bodies as glTF: a node for each, with a child for each shape, which has no size outside its life.

use std::collections::HashMap;
use std::io::{self, Seek, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::sample::Part;
use super::spool::{self, Draft, Key};
use crate::base::id::{BodyId, GeometryId, ShapeId};
use crate::base::math::Pose;
use crate::shape::ConcaveShape;

const BINARY: &str = "bodies.bin";
const FLOAT: u32 = 5126;

struct Track {
    id: BodyId,
    frames: Range<u32>,
    first: (Vec3, Quat),
    last_rotation: Quat,
    has_moved: bool,
}

/// A shape, for as long as it stays the same.
struct Child {
    track: u32,
    mesh: usize,
    placement: (Vec3, Quat, Vec3),
    frames: Range<u32>,
}

/// The binary file, and what the JSON says of it.
struct Data {
    draft: Draft,
    length: u64,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

pub struct Animation {
    data: Data,
    keys: Draft,
    tracks: Vec<Track>,
    track_of: HashMap<BodyId, u32>,
    children: Vec<Child>,
    child_of: HashMap<ShapeId, usize>,
    meshes: Vec<Value>,
    /// A level that has been edited is another, and gets a new mesh.
    mesh_of: HashMap<GeometryId, (Option<Arc<ConcaveShape>>, usize)>,
}

impl Data {
    /// Sets room aside, and returns its accessor.
    fn reserve(&mut self, count: usize, width: usize) -> usize {
        let (bytes, kind) =
            (4 * (count * width) as u64, if width == 1 { "SCALAR".into() } else { format!("VEC{width}") });
        self.accessors
            .push(json!({"bufferView": self.views.len(), "componentType": FLOAT, "count": count, "type": kind}));
        self.views.push(json!({"buffer": 0, "byteOffset": self.length, "byteLength": bytes}));
        self.length += bytes;
        self.accessors.len() - 1
    }

    fn add<const N: usize>(&mut self, values: &[[f32; N]]) -> io::Result<usize> {
        self.draft.file.write_all(bytemuck::cast_slice(values))?;
        let accessor = self.reserve(values.len(), N);
        let bound = |pick: fn(f32, f32) -> f32| -> Value {
            (0..N).map(|part| values.iter().map(|value| value[part]).reduce(pick)).collect()
        };
        (self.accessors[accessor]["min"], self.accessors[accessor]["max"]) = (bound(f32::min), bound(f32::max));
        Ok(accessor)
    }
}

impl Animation {
    pub fn create(folder: &Path) -> io::Result<Self> {
        let draft = |name| Draft::create(folder.join(format!("{name}.part")));
        Ok(Self {
            data: Data { draft: draft(BINARY)?, length: 0, views: Vec::new(), accessors: Vec::new() },
            keys: draft("keys")?,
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
        parts: &[Part],
    ) -> io::Result<()> {
        for (id, Pose { position, rotation }) in bodies {
            let first @ (translation, _) = (position.as_vec3(), rotation);
            let known =
                self.track_of.get(&id).copied().filter(|&index| self.tracks[index as usize].frames.end == frame);
            let index = known.unwrap_or_else(|| {
                self.track_of.insert(id, self.tracks.len() as u32);
                self.tracks.push(Track { id, frames: frame..frame, first, last_rotation: rotation, has_moved: false });
                self.tracks.len() as u32 - 1
            });
            let track = &mut self.tracks[index as usize];
            track.last_rotation = if rotation.dot(track.last_rotation) < 0.0 { -rotation } else { rotation };
            track.has_moved |= track.first != first;
            track.frames.end += 1;
            self.keys.file.write_all(bytemuck::bytes_of(&Key {
                track: index,
                translation,
                rotation: track.last_rotation.into(),
            }))?;
        }
        for part in parts {
            let (mesh, placement) = (self.mesh_for(part)?, part.placement);
            match self.child_of.get(&part.id).map(|&index| &mut self.children[index]) {
                Some(child) if (child.mesh, child.placement, child.frames.end) == (mesh, placement, frame) => {
                    child.frames.end += 1
                }
                _ => {
                    self.child_of.insert(part.id, self.children.len());
                    self.children.push(Child {
                        track: self.track_of[&part.body],
                        mesh,
                        placement,
                        frames: frame..frame + 1,
                    });
                }
            }
        }
        Ok(())
    }

    fn mesh_for(&mut self, Part { geometry, cooked, .. }: &Part) -> io::Result<usize> {
        let address = |level: &Option<Arc<ConcaveShape>>| level.as_ref().map(Arc::as_ptr);
        if let Some((_, mesh)) =
            self.mesh_of.get(geometry).filter(|(level, _)| address(level) == address(&cooked.concave))
        {
            return Ok(*mesh);
        }
        let mut vertices = crate::render::triangles(cooked);
        // A height field can be all holes, and a mesh cannot be empty.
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
        let node = |&Track { id, first: (translation, rotation), .. }| json!({"name": name_of(id).unwrap_or_else(|| id.to_string()), "translation": translation, "rotation": rotation});
        let mut nodes: Vec<_> = self.tracks.iter().map(node).collect();
        let (mut channels, mut samplers) = (Vec::new(), Vec::new());
        let mut animate = |node: usize, path, input: usize, output: usize, interpolation| {
            channels.push(json!({"sampler": samplers.len(), "target": {"node": node, "path": path}}));
            samplers.push(json!({"input": input, "output": output, "interpolation": interpolation}));
        };
        for Child { track, mesh, placement: (translation, rotation, size), frames } in self.children {
            let scale_at = |frame| if frames.contains(&frame) { size } else { Vec3::ZERO };
            let (index, parent) = (nodes.len(), &mut nodes[track as usize]);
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
        let mut places = vec![None; self.tracks.len()];
        for (node, Track { frames, .. }) in self.tracks.iter().enumerate().filter(|(_, track)| track.has_moved) {
            places[node] = Some([("translation", 3), ("rotation", 4)].map(|(path, width)| {
                let place = self.data.length;
                animate(node, path, inputs[frames], self.data.reserve(frames.len(), width), "LINEAR");
                place
            }));
        }
        let Data { mut draft, length, views, accessors } = self.data;
        spool::regroup(&mut self.keys, &mut places, &mut draft.file)?;
        draft.file.rewind().and_then(|()| draft.file.get_ref().sync_all())?;
        std::fs::rename(&draft.path, draft.path.with_file_name(BINARY))?;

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
        lists.into_iter().filter(|(_, list)| !list.is_empty()).for_each(|(key, list)| root[key] = list.into());
        if root.get("scenes").is_some() {
            root["scene"] = 0.into();
        }
        Ok(serde_json::to_vec(&root)?)
    }
}
