//! Scene files: a world, its bodies and a script of edits, in YAML or JSON. `docs/scenes.md` lists the keys.
//!
//! ```
//! use talus_physics::World;
//! use talus_physics::scene::Scene;
//!
//! let text = "{version: 1, bodies: [{name: ball, position: [0, 9, 0], shapes: [{sphere: {radius: 1}}]}]}";
//! let scene = Scene::parse(text, ".")?;
//! let mut world = World::headless(scene.config())?;
//! let mut script = scene.build(&mut world)?;
//! for step in 1..=10 {
//!     script.play(&mut world, step)?;
//!     world.step()?;
//! }
//! assert!(world.body(script.body("ball").unwrap())?.position()?.y < 9.0);
//! # Ok::<(), talus_physics::Error>(())
//! ```

mod actions;
mod assemblies;
mod bodies;
mod body_properties;
mod concave;
mod edits;
mod fields;
mod fracture;
mod interner;
mod joints;
mod names;
pub(crate) mod node;
mod particles;
mod queries;
mod script;
mod settings;
mod shapes;
mod warning;
pub(crate) mod yaml;

use std::path::Path;

use node::{Budget, Node};
pub use particles::ParticleGroup;
pub use queries::Answer;
pub use script::Script;
pub use warning::Warning;

use crate::base::error::{Error, Result};
use crate::model::config::WorldConfig;
use crate::render::View;
use crate::world::World;

/// The version of the format that this release reads.
const VERSION: u64 = 1;

/// A scene that has been read, and checked as far as it can be without a world.
#[derive(Clone, Debug)]
pub struct Scene {
    config: WorldConfig,
    view: View,
    geometries: Vec<shapes::GeometrySpec>,
    entries: Vec<actions::ScriptEntry>,
    warnings: Vec<Warning>,
}

impl Scene {
    /// Reads a scene file. The files that it names are relative to it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let in_file = |cause: String| Error::File { path: path.to_owned(), cause };
        let bytes = std::fs::read(path).map_err(|error| in_file(error.to_string()))?;
        let text = crate::base::text::decode(&bytes)
            .ok_or_else(|| in_file("it is not Unicode text: save it as UTF-8".into()))?;
        Self::parse(&text, path.parent().unwrap_or(Path::new(".")))
    }

    /// Reads a scene's text. The files that it names are relative to `folder`.
    pub fn parse(text: &str, folder: impl AsRef<Path>) -> Result<Self> {
        let (document, warnings) = yaml::parse(text)?;
        let budget = Budget::for_text(text);
        // Whether the scene is planar decides how every vector is read, so that key is read first.
        let world = Node::root(&document, &budget, false).any_map()?.get("world");
        let is_planar = world.and_then(|world| world.any_map().ok()?.get("planar")?.flag().ok());
        let root = Node::root(&document, &budget, is_planar == Some(true));
        // A newer scene is refused for its version, and not for the first key that is new.
        let version = root.any_map()?.require("version")?;
        if version.integer()? != VERSION {
            return Err(version.error(format!("this release reads version {VERSION}, and no other")));
        }
        let root = root.map(&[
            "version",
            "world",
            "camera",
            "groups",
            "bodies",
            "assemblies",
            "joints",
            "particles",
            "ignore",
            "fields",
            "script",
        ])?;
        let config = root.read("world", |node| settings::config(node, WorldConfig::default()))?.unwrap_or_default();
        let mut geometries = shapes::Geometries::new(folder.as_ref());
        let mut entries = actions::read_start(&root, &mut geometries)?;
        entries.extend(actions::read_script(root.get("script"), config, &mut geometries)?);
        let view = root.read("camera", settings::view)?.unwrap_or_default();
        Ok(Self { config, view, geometries: geometries.specs, entries, warnings })
    }

    /// What was read but is probably a slip: each key that has no value, and so keeps its default.
    ///
    /// ```
    /// let scene = talus_physics::scene::Scene::parse("version: 1\nworld:\n  gravity:\n", ".")?;
    /// assert_eq!(scene.warnings()[0].to_string(), "line 3: `gravity` has no value, so it keeps its default");
    /// # Ok::<(), talus_physics::Error>(())
    /// ```
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The settings of the scene's world.
    pub fn config(&self) -> WorldConfig {
        self.config
    }

    /// The scene's camera, or the default.
    pub fn view(&self) -> View {
        self.view
    }

    /// Adds everything that the scene starts with to a world, and returns its script.
    ///
    /// # Errors
    /// For a value out of range, a name that is taken or unknown, or a scene past the device's limits.
    /// The world is then as it was.
    pub fn build(&self, world: &mut World) -> Result<Script> {
        Script::start(self, world)
    }
}
