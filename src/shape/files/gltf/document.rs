//! A glTF file's JSON, and its buffers, each of which is loaded when it is first needed.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;

use base64::Engine;
use serde::Deserialize;
use serde_json::Value;

use super::schema::{Buffer, Header, Object};

/// The extensions that compress triangles. A file that requires one of them is refused, but any other required
/// extension is ignored.
const COMPRESSIONS: [&str; 3] = ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

pub struct Document<'a> {
    json: Value,
    pub header: Header,
    path: &'a Path,
    /// The binary chunk of a GLB file.
    chunk: Option<Cow<'a, [u8]>>,
    buffers: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Document<'a> {
    pub fn new(bytes: &'a [u8], path: &'a Path) -> Result<Self, String> {
        let (text, chunk) = if bytes.starts_with(b"glTF") {
            let glb = ::gltf::Glb::from_slice(&bytes[..check_glb_length(bytes)?])
                .map_err(|error| format!("it is not a valid GLB file of version 2 ({error}): export it again"))?;
            (glb.json, glb.bin)
        } else {
            (bytes.into(), None)
        };
        let mut json: Value = serde_json::from_slice(&text).map_err(|error| {
            let fault = if error.is_eof() { "is cut short" } else { "is not valid JSON" };
            format!("it {fault} ({error}): export it again")
        })?;
        if let Some(version) = json["asset"]["version"].as_str().filter(|version| !version.starts_with('2')) {
            return Err(format!("it is glTF {version}: export it as glTF 2.0"));
        }
        make_whole_numbers_integers(&mut json);
        let header = Header::deserialize(&json).map_err(|error| format!("it is not valid glTF 2.0 ({error})"))?;
        refuse_compression(&header.extensions_required)?;
        let mut document = Self { json, header, path, chunk, buffers: Vec::new() };
        document.buffers = vec![OnceCell::new(); document.count::<Buffer>()];
        Ok(document)
    }

    pub fn count<T: Object>(&self) -> usize {
        self.json[T::ARRAY].as_array().map_or(0, Vec::len)
    }

    pub fn get<T: Object>(&self, index: usize) -> Result<T, String> {
        let (array, count) = (T::ARRAY, self.count::<T>());
        if index >= count {
            return Err(format!("{array}[{index}] is used, but there are only {count}: export it again"));
        }
        T::deserialize(&self.json[array][index]).map_err(|error| format!("{array}[{index}] is not valid ({error})"))
    }

    /// Fails if the file uses a compression. Callers that find data missing try this first, as the likeliest cause.
    pub fn check_uncompressed(&self) -> Result<(), String> {
        refuse_compression(&self.header.extensions_used)
    }

    pub fn buffer(&self, index: usize) -> Result<&[u8], String> {
        if let Some(bytes) = self.buffers.get(index).and_then(OnceCell::get) {
            return Ok(bytes);
        }
        let Buffer { byte_length, uri } = self.get(index)?;
        let whole = |found: usize| {
            if found >= byte_length {
                return Ok(());
            }
            Err(format!("buffer {index} has only {found} of its {byte_length} bytes: export it again"))
        };
        match (uri, &self.chunk) {
            (Some(uri), _) => {
                let bytes = self.load(&uri).map_err(|cause| format!("buffer {index}: {cause}"))?;
                whole(bytes.len())?;
                Ok(self.buffers[index].get_or_init(|| bytes))
            }
            // The chunk is the first buffer and no other.
            (None, Some(chunk)) if index == 0 => whole(chunk.len()).map(|()| &**chunk),
            (None, _) => {
                self.check_uncompressed()?;
                Err(format!("buffer {index} has no `uri`: export it again"))
            }
        }
    }

    fn load(&self, uri: &str) -> Result<Vec<u8>, String> {
        if let Some((_, data)) = uri.strip_prefix("data:").and_then(|data| data.split_once(',')) {
            return base64::prelude::BASE64_STANDARD
                .decode(data)
                .map_err(|error| format!("it is not base64 ({error})"));
        }
        let name = urlencoding::decode(uri).unwrap_or(uri.into());
        std::fs::read(self.path.with_file_name(&*name))
            .map_err(|error| format!("{name}: {error}; keep it beside the file"))
    }
}

fn refuse_compression(extensions: &[String]) -> Result<(), String> {
    match extensions.iter().find(|name| COMPRESSIONS.contains(&name.as_str())) {
        Some(name) => Err(format!("it is compressed with {name}, which cannot be read: export it without compression")),
        None => Ok(()),
    }
}

/// Returns the length that the header of a GLB file states, if the file has that many bytes.
fn check_glb_length(bytes: &[u8]) -> Result<usize, String> {
    // The file's header takes 12 bytes, and its first chunk's takes 8. The length is the third word of the file.
    const SHORTEST: usize = 20;
    let stated = bytes
        .get(8..12)
        .and_then(|word| word.try_into().ok())
        .map_or(SHORTEST, |word| u32::from_le_bytes(word) as usize);
    if stated < SHORTEST {
        return Err(format!("its header gives a length of only {stated} bytes: export it again"));
    }
    if stated > bytes.len() {
        return Err(format!("it needs {stated} bytes and has {}: it is cut short; export it again", bytes.len()));
    }
    Ok(stated)
}

/// The format lets an index or a count be written as `3.0` or `3e0`.
fn make_whole_numbers_integers(json: &mut Value) {
    match json {
        Value::Array(items) => {
            for item in items {
                make_whole_numbers_integers(item);
            }
        }
        Value::Object(entries) => {
            for value in entries.values_mut() {
                make_whole_numbers_integers(value);
            }
        }
        _ => {
            if let Some(number) = json.as_f64()
                && number.to_bits() == f64::from(number as u32).to_bits()
            {
                *json = Value::from(number as u32);
            }
        }
    }
}
