//! Follows the directives of a shader's files, and joins the files into one module.
//!
//! The module has the prelude, then each file after the files that it imports, and last what is generated for the
//! bindings. WGSL lets a name be used before its declaration, so a file needs no change but to comment out its
//! directives.

use std::collections::HashSet;

use super::accessors::{Accessors, Backing};
use super::directive::{self, Access, Directive, Keyword};
use super::source::{Location, ShaderError, Source};
use super::{Library, ShaderPath};
use crate::gpu::column::Storage;

/// The file that the accessors of a texture need, for `texel_place`.
const TEXEL_ADDRESSING: &str = "common/texels";

/// A generated function that makes the workgroup's stores to columns visible to the rest of the workgroup.
const COLUMN_BARRIER: &str = "column_barrier";

/// What a directive has asked for, once the storage of a column is known.
#[derive(Clone, Copy, PartialEq)]
enum Resource {
    Elements(Backing),
    Buffer,
    Uniform,
    Handle,
}

/// One name that the shader binds. Several files may declare it, and it gets all the access that they ask for.
struct Declaration {
    resource: Resource,
    access: Access,
    name: String,
    type_name: String,
    /// The first directive that declared it.
    location: Location,
}

struct Assembly<'a> {
    library: &'a Library,
    path: ShaderPath,
    source: Source,
    imported: HashSet<String>,
    declarations: Vec<Declaration>,
    /// Every word of the files' code. Only the functions that are named there are generated.
    words: HashSet<String>,
}

/// `declarations` is WGSL that follows the prelude.
pub fn assemble(
    library: &Library,
    declarations: &str,
    files: &[&str],
    path: ShaderPath,
) -> Result<Source, ShaderError> {
    let mut assembly = Assembly {
        library,
        path,
        source: Source::default(),
        imported: HashSet::new(),
        declarations: Vec::new(),
        words: HashSet::new(),
    };
    assembly.source.push_file("the prelude", &library.prelude);
    assembly.source.push_file("the assembler's own declarations", declarations);
    for file in files {
        assembly.import(file, &Location { file: library.title(file), line: 1 })?;
    }
    assembly.generate_bindings()?;
    assembly.generate_barrier();
    Ok(assembly.source)
}

impl Assembly<'_> {
    /// Adds a file, unless it has been added already. `importer` is the line that asked for it.
    fn import(&mut self, name: &str, importer: &Location) -> Result<(), ShaderError> {
        if !self.imported.insert(name.to_owned()) {
            return Ok(());
        }
        let Some(text) = self.library.text(name) else {
            return Err(ShaderError::at(importer, format!("there is no shader named `{name}`")));
        };
        let mut location = Location { file: self.library.title(name), line: 0 };
        let mut wgsl = String::new();
        for line in text.lines() {
            location.line += 1;
            match directive::parse(line).map_err(|message| ShaderError::at(&location, message))? {
                Some(directive) => {
                    self.follow(directive, &location)?;
                    wgsl += "// ";
                }
                None if directive::code_of(line).contains("storageBarrier") => {
                    let message = format!("call `{COLUMN_BARRIER}`, since `storageBarrier` does not cover textures");
                    return Err(ShaderError::at(&location, message));
                }
                None => self.note_words(line),
            }
            wgsl += line;
            wgsl += "\n";
        }
        self.source.push_file(&location.file, &wgsl);
        Ok(())
    }

    fn note_words(&mut self, line: &str) {
        for word in directive::code_of(line).split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
            if !word.is_empty() && !self.words.contains(word) {
                self.words.insert(word.to_owned());
            }
        }
    }

    fn follow(&mut self, directive: Directive<'_>, location: &Location) -> Result<(), ShaderError> {
        match directive {
            Directive::Import(name) => self.import(name, location),
            Directive::Declare { keyword, access, name, type_name } => {
                let resource = self.resource(keyword, name).map_err(|message| ShaderError::at(location, message))?;
                if matches!(resource, Resource::Elements(Backing::Texture | Backing::ReadWriteTexture)) {
                    self.import(TEXEL_ADDRESSING, location)?;
                }
                self.declare(Declaration {
                    resource,
                    access,
                    name: name.to_owned(),
                    type_name: type_name.to_owned(),
                    location: location.clone(),
                })
            }
        }
    }

    fn resource(&self, keyword: Keyword, name: &str) -> Result<Resource, String> {
        let storage = match keyword {
            Keyword::Column => {
                self.library.storage(name).ok_or_else(|| format!("there is no column named `{name}`"))?
            }
            Keyword::Texture => Storage::Texture,
            Keyword::Buffer if self.library.storage(name).is_some_and(|storage| storage != Storage::Buffer) => {
                return Err(format!("`{name}` is a column that can be a texture, so declare it with `#column`"));
            }
            Keyword::Buffer => return Ok(Resource::Buffer),
            Keyword::Uniform => return Ok(Resource::Uniform),
            Keyword::Binding => return Ok(Resource::Handle),
        };
        Ok(Resource::Elements(Backing::of(storage, self.path)))
    }

    fn declare(&mut self, new: Declaration) -> Result<(), ShaderError> {
        let Some(earlier) = self.declarations.iter_mut().find(|earlier| earlier.name == new.name) else {
            self.declarations.push(new);
            return Ok(());
        };
        if earlier.resource != new.resource || earlier.type_name != new.type_name {
            let message = format!("`{}` is declared differently at {}", new.name, earlier.location);
            return Err(ShaderError::at(&new.location, message));
        }
        earlier.access = earlier.access.union(new.access);
        Ok(())
    }

    /// Bindings are numbered in the order of their declarations. The host binds them by name.
    fn generate_bindings(&mut self) -> Result<(), ShaderError> {
        let mut next_binding = 0;
        for Declaration { resource, access, name, type_name, location } in &self.declarations {
            let mut functions = String::new();
            let variables = match *resource {
                Resource::Buffer => vec![storage_buffer(name, type_name, *access)],
                Resource::Uniform => vec![format!("var<uniform> {name}: {type_name};")],
                Resource::Handle => vec![format!("var {name}: {type_name};")],
                Resource::Elements(backing) => {
                    let mut accessors = Accessors::new(name, type_name, backing, self.path, self.library.types()?)
                        .map_err(|message| ShaderError::at(location, message))?;
                    if self.library.storage(name) == Some(Storage::WideTexture) {
                        accessors = accessors.placed_by_the_shader();
                    }
                    let generated = accessors.generate(*access, &self.words);
                    functions = generated.functions;
                    self.source.getters.extend(generated.getters);
                    self.source.setters.extend(generated.setters);
                    generated.variables
                }
            };
            let mut wgsl = String::new();
            for variable in variables {
                wgsl += &format!("@group(0) @binding({next_binding}) {variable}\n");
                next_binding += 1;
            }
            self.source.push_generated(location, &(wgsl + &functions));
        }
        Ok(())
    }

    /// WebGPU has `textureBarrier` only as an extension, so the GPU's path must not even name it.
    fn generate_barrier(&mut self) {
        if self.words.contains(COLUMN_BARRIER) {
            let barriers = match self.path {
                ShaderPath::Gpu => "storageBarrier();",
                ShaderPath::Software => "storageBarrier(); textureBarrier();",
            };
            self.source.push_file("the barrier for columns", &format!("fn {COLUMN_BARRIER}() {{ {barriers} }}\n"));
        }
    }
}

/// The declaration of a storage buffer, without its group and binding.
pub fn storage_buffer(name: &str, type_name: &str, access: Access) -> String {
    let mode = if access.writes { "read_write" } else { "read" };
    format!("var<storage, {mode}> {name}: {type_name};")
}
