//! Generates the bindings of a column, and its getters and setters.
//!
//! An accessor has the same name and signature whatever holds the column, so one text serves a GPU and a software
//! driver. Each one moves as little as it can: in a buffer the member alone, and in a texture the texels that hold it.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use super::ShaderPath;
use super::assembly::storage_buffer;
use super::directive::Access;
use super::layout::{Layout, TEXEL_WORDS, loaded_word};
use crate::gpu::column::{BLOCK_LENGTH, Storage};
use crate::gpu::texture_buffer::{READ, WRITTEN};

/// How a shader binds a column.
#[derive(Clone, Copy, PartialEq)]
pub enum Backing {
    Buffer,
    /// One binding to read and another to write. WebGPU does not let a kernel do both to one texture, so a setter
    /// cannot keep the rest of a texel, and only whole elements are stored.
    Texture,
    /// One binding that is both read and written, which a software driver allows.
    ReadWriteTexture,
    /// A buffer of texels, in the blocks that `Storage::Coalesced` describes.
    Blocks,
}

impl Backing {
    pub fn of(storage: Storage, path: ShaderPath) -> Self {
        match storage {
            Storage::Texture | Storage::WideTexture => Self::Texture,
            Storage::TextureOnSoftware | Storage::Coalesced if path == ShaderPath::Software => Self::ReadWriteTexture,
            Storage::TextureOnSoftware | Storage::Buffer => Self::Buffer,
            Storage::Coalesced => Self::Blocks,
        }
    }
}

/// What one getter loads and one setter stores: a whole element, a member, or one item of a member that is an array.
struct Target<'a> {
    getter: String,
    setter: String,
    /// What follows `column[index]` to reach the target in a buffer, such as `.holds[item]`.
    path: String,
    type_name: String,
    /// The layout of the target, or for an item that of its array. It is `None` for an element that is no struct.
    layout: Option<Layout<'a>>,
    is_item: bool,
}

impl Target<'_> {
    fn parameters(&self) -> &'static str {
        if self.is_item { "index: u32, item: u32" } else { "index: u32" }
    }
}

/// The memory that an accessor reaches, for the kernels that count their work.
#[derive(Clone)]
pub struct Footprint {
    pub column: String,
    pub backing: Backing,
    /// It is `None` for an element that is no struct.
    pub element_bytes: Option<u32>,
    /// The texels of the element that hold the member. It is `None` for the accessor of a whole element.
    pub member_texels: Option<Range<u32>>,
}

/// The WGSL for one column.
#[derive(Default)]
pub struct Generated {
    /// The declarations of the bindings, without their groups and numbers.
    pub variables: Vec<String>,
    pub functions: String,
    pub getters: Vec<(String, Footprint)>,
    pub setters: Vec<(String, Footprint)>,
}

pub struct Accessors<'a> {
    column: &'a str,
    element_type: &'a str,
    /// It is `None` for an element that is no struct, which only a buffer can hold.
    element: Option<Layout<'a>>,
    backing: Backing,
    path: ShaderPath,
    /// The function that gives the coordinates of the texel with an index.
    place_function: String,
}

impl<'a> Accessors<'a> {
    pub fn new(
        column: &'a str,
        element_type: &'a str,
        backing: Backing,
        path: ShaderPath,
        types: &'a naga::Module,
    ) -> Result<Self, String> {
        let element = Layout::of_struct(element_type, types);
        let fills_texels = element.is_some_and(|element| element.words().is_multiple_of(TEXEL_WORDS));
        if backing != Backing::Buffer && !fills_texels {
            return Err(format!(
                "`{column}` is kept in texels, so `{element_type}` has to be a struct from `types` whose size is \
                 a multiple of 16 bytes"
            ));
        }
        Ok(Self { column, element_type, element, backing, path, place_function: "texel_place".into() })
    }

    /// Leaves it to the shader to say where a texel lies, as `Storage::WideTexture` describes.
    pub fn placed_by_the_shader(self) -> Self {
        Self { place_function: format!("{}_place", self.column), ..self }
    }

    /// Generates the bindings, and those accessors that `access` allows and that are among the `wanted` names.
    pub fn generate(&self, access: Access, wanted: &HashSet<String>) -> Generated {
        let mut generated = Generated::default();
        for target in self.targets() {
            let parameters = target.parameters();
            let Target { getter, setter, type_name, .. } = &target;
            if access.reads && wanted.contains(getter) {
                let body = self.getter_body(&target);
                generated.functions += &format!("fn {getter}({parameters}) -> {type_name} {{\n{body}}}\n");
                generated.getters.push((getter.clone(), self.footprint(&target)));
            }
            let can_be_stored = self.backing != Backing::Texture || target.path.is_empty();
            if access.writes && can_be_stored && wanted.contains(setter) {
                let body = self.setter_body(&target);
                generated.functions += &format!("fn {setter}({parameters}, value: {type_name}) {{\n{body}}}\n");
                generated.setters.push((setter.clone(), self.footprint(&target)));
            }
        }
        generated.variables = self.variables(access, !generated.setters.is_empty());
        generated
    }

    fn footprint(&self, target: &Target<'a>) -> Footprint {
        let member = target.layout.filter(|_| !target.path.is_empty());
        // Which item of an array is reached is not known here, so the first stands for it.
        let reached = if target.is_item { member.map(|array| array.items()[0]) } else { member };
        Footprint {
            column: self.column.to_owned(),
            backing: self.backing,
            element_bytes: self.element.map(|element| element.words() * size_of::<u32>() as u32),
            member_texels: reached.map(|layout| layout.texels()),
        }
    }

    fn variables(&self, access: Access, has_setters: bool) -> Vec<String> {
        let column = self.column;
        let storage_texture = |name: &str, mode| format!("var {name}: texture_storage_2d<rgba32uint, {mode}>;");
        match self.backing {
            Backing::Buffer => vec![storage_buffer(column, &format!("array<{}>", self.element_type), access)],
            Backing::Blocks => vec![storage_buffer(column, "array<vec4u>", access)],
            Backing::ReadWriteTexture => vec![storage_texture(column, if has_setters { "read_write" } else { "read" })],
            Backing::Texture => {
                let mut variables = Vec::new();
                if access.reads {
                    variables.push(match self.path {
                        ShaderPath::Gpu => format!("var {}: texture_2d<u32>;", self.binding(READ)),
                        // A software driver's loads from a storage texture skip the arithmetic of mip levels.
                        ShaderPath::Software => storage_texture(&self.binding(READ), "read"),
                    });
                }
                if access.writes {
                    variables.push(storage_texture(&self.binding(WRITTEN), "write"));
                }
                variables
            }
        }
    }

    /// The name of the binding that is read or written. Only `Backing::Texture` tells the two apart by a suffix.
    fn binding(&self, suffix: &str) -> String {
        if self.backing == Backing::Texture { format!("{}{suffix}", self.column) } else { self.column.to_owned() }
    }

    fn targets(&self) -> Vec<Target<'a>> {
        let column = self.column;
        let mut targets = vec![Target {
            getter: format!("{column}_at"),
            setter: format!("set_{column}"),
            path: String::new(),
            type_name: self.element_type.to_owned(),
            layout: self.element,
            is_item: false,
        }];
        if let Some(element) = self.element {
            add_members(&mut targets, element, column, "");
        }
        targets
    }

    /// The layouts of the element and of a target, if the column is kept in texels.
    fn in_texels(&self, target: &Target<'a>) -> Option<(Layout<'a>, Layout<'a>)> {
        if self.backing == Backing::Buffer { None } else { self.element.zip(target.layout) }
    }

    fn getter_body(&self, target: &Target<'a>) -> String {
        let Some((element, part)) = self.in_texels(target) else {
            return format!("    return {}[index]{};\n", self.column, target.path);
        };
        let loads = self.loads(element, part.texels());
        let item = if target.is_item { "[item]" } else { "" };
        format!("{loads}    return {}{item};\n", part.unpacked())
    }

    fn setter_body(&self, target: &Target<'a>) -> String {
        let Some((element, part)) = self.in_texels(target) else {
            return format!("    {}[index]{} = value;\n", self.column, target.path);
        };
        // An item is stored by storing its whole array, of which the other items have to be loaded first.
        let new_words: BTreeMap<_, _> =
            part.packed(if target.is_item { "items" } else { "value" }).into_iter().collect();
        let mut loaded_texels = if target.is_item { part.texels().collect() } else { BTreeSet::new() };
        let filled_words: BTreeSet<_> = element.packed("").into_iter().map(|(word, _)| word).collect();

        let mut stores = String::new();
        for texel in part.texels() {
            let mut words = Vec::new();
            for word in texel * TEXEL_WORDS..(texel + 1) * TEXEL_WORDS {
                if let Some(new_word) = new_words.get(&word) {
                    words.push(new_word.clone());
                } else if filled_words.contains(&word) {
                    // The word belongs to another member, and has to keep its value.
                    loaded_texels.insert(texel);
                    words.push(loaded_word(word));
                } else {
                    words.push("0u".to_owned());
                }
            }
            stores += &format!("    {};\n", self.texel_store(element, texel, &words.join(", ")));
        }

        let mut body = self.loads(element, loaded_texels);
        if target.is_item {
            body += &format!("    var items = {};\n    items[item] = value;\n", part.unpacked());
        }
        body + &stores
    }

    /// The statements that load some texels of the element at `index`.
    fn loads(&self, element: Layout<'_>, texels: impl IntoIterator<Item = u32>) -> String {
        let mut statements = String::new();
        for texel in texels {
            statements += &format!("    let t{texel} = {};\n", self.texel_load(element, texel));
        }
        statements
    }

    /// The expression for the coordinates of one texel of the element at `index`.
    fn texel_place(&self, element: Layout<'_>, texel: u32) -> String {
        format!("{}({}u * index + {texel}u)", self.place_function, element.texels().end)
    }

    fn texel_load(&self, element: Layout<'_>, texel: u32) -> String {
        if self.backing == Backing::Blocks {
            return format!("{}[{}]", self.column, index_in_blocks(element, texel));
        }
        // On the GPU's path a texture is read as a sampled one, which has mip levels.
        let level = if self.path == ShaderPath::Gpu { ", 0" } else { "" };
        format!("textureLoad({}, {}{level})", self.binding(READ), self.texel_place(element, texel))
    }

    fn texel_store(&self, element: Layout<'_>, texel: u32, words: &str) -> String {
        if self.backing == Backing::Blocks {
            return format!("{}[{}] = vec4({words})", self.column, index_in_blocks(element, texel));
        }
        format!("textureStore({}, {}, vec4({words}))", self.binding(WRITTEN), self.texel_place(element, texel))
    }
}

/// Adds a target for each member of `parent`, and for all that lies within those. `name` and `path` are the parent's.
fn add_members<'a>(targets: &mut Vec<Target<'a>>, parent: Layout<'a>, name: &str, path: &str) {
    for (member, layout) in parent.members() {
        let name = format!("{name}_{member}");
        let path = format!("{path}.{member}");
        targets.push(Target {
            getter: name.clone(),
            setter: format!("set_{name}"),
            path: path.clone(),
            type_name: layout.type_name(),
            layout: Some(layout),
            is_item: false,
        });
        if let Some(item) = layout.items().first() {
            targets.push(Target {
                getter: format!("{name}_at"),
                setter: format!("set_{name}_at"),
                path: format!("{path}[item]"),
                type_name: item.type_name(),
                layout: Some(layout),
                is_item: true,
            });
        }
        add_members(targets, layout, &name, &path);
    }
}

/// The expression for the index of one texel of the element at `index`, in a buffer of blocks.
fn index_in_blocks(element: Layout<'_>, texel: u32) -> String {
    let block_texels = BLOCK_LENGTH * element.texels().end;
    format!("index / {BLOCK_LENGTH}u * {block_texels}u + {}u + index % {BLOCK_LENGTH}u", BLOCK_LENGTH * texel)
}
