//! The keys `world` and `camera`.

use super::node::Node;
use crate::base::check;
use crate::base::clock::TickRate;
use crate::base::error::Result;
use crate::model::BatchFeatures;
use crate::model::config::WorldConfig;
use crate::render::{Layers, Tint, View};

/// The largest width or height of a picture.
const MAX_SIDE_PIXELS: u64 = 8192;

/// Reads the key `world`, and returns `config` with the settings that it gives.
pub fn config(node: &Node<'_>, mut config: WorldConfig) -> Result<WorldConfig> {
    let keys = [
        "gravity",
        "hz",
        "substeps",
        "sleep",
        "length_unit",
        "time_scale",
        "max_speed",
        "max_angular_speed",
        "mirror",
        "strongest_hits",
        "max_event_backlog",
        "hashes",
        "rollback_ticks",
        "planar",
        "worlds",
        "batch_features",
    ];
    let map = node.map(&keys)?;
    config.gravity = map.read("gravity", Node::vector)?.unwrap_or(config.gravity);
    config.rate = map.read("hz", Node::double)?.map_or(config.rate, TickRate::hz);
    if let Some(substeps) = map.read("substeps", Node::integer)? {
        config.substeps = substeps.try_into().unwrap_or(u32::MAX);
    }
    config.length_unit = map.read("length_unit", Node::float)?.unwrap_or(config.length_unit);
    config.time_scale = map.read("time_scale", Node::double)?.unwrap_or(config.time_scale);
    config.max_speed = map.read("max_speed", Node::float)?.or(config.max_speed);
    config.max_angular_speed = map.read("max_angular_speed", Node::float)?.or(config.max_angular_speed);
    config.sleep = map.read("sleep", Node::flag)?.unwrap_or(config.sleep);
    config.mirror = map.read("mirror", Node::flag)?.unwrap_or(config.mirror);
    config.strongest_hits = map.read("strongest_hits", Node::integer32)?.or(config.strongest_hits);
    if let Some(backlog) = map.read("max_event_backlog", Node::integer32)? {
        config.max_event_backlog = backlog as usize;
    }
    config.planar = map.read("planar", Node::flag)?.unwrap_or(config.planar);
    config.worlds = map.read("worlds", Node::integer32)?.unwrap_or(config.worlds);
    if let Some(list) = map.get("batch_features") {
        let features = list.list(|node| node.word(&BatchFeatures::NAMED))?;
        config.batch_features = features.into_iter().fold(BatchFeatures::NONE, |all, feature| all | feature);
    }
    config.hashes = map.read("hashes", Node::flag)?.unwrap_or(config.hashes);
    config.rollback_ticks = map.read("rollback_ticks", Node::integer32)?.unwrap_or(config.rollback_ticks);
    node.location.annotate(config.validate())?;
    Ok(config)
}

/// Reads the key `camera`.
pub fn view(node: &Node<'_>) -> Result<View> {
    let map = node.map(&["eye", "target", "size", "layers", "tint", "force_scale", "world"])?;
    let mut view = View::default();
    if map.get("eye").or(map.get("target")).is_some() {
        let eye = map.require("eye")?.point()?;
        let target = map.require("target")?.point()?;
        if eye == target {
            return Err(node.error("the eye and the target must differ"));
        }
        view = view.looking(eye, target);
    }
    if let Some(list) = map.get("layers") {
        let layers = list.list(|node| node.word(&Layers::named().collect::<Vec<_>>()))?;
        view = view.layers(layers.into_iter().fold(Layers::NONE, |all, layer| all | layer));
    }
    if let Some(tint) = map.read("tint", |node| node.word(&Tint::named().collect::<Vec<_>>()))? {
        view = view.tint(tint);
    }
    let force_scale = |node: &Node<'_>| node.location.annotate(check::not_negative("force_scale", node.float()?));
    if let Some(metres) = map.read("force_scale", force_scale)? {
        view = view.force_scale(metres);
    }
    if let Some(world) = map.read("world", Node::integer32)? {
        view = view.in_world(world);
    }
    let pixels = |node: &Node<'_>| match node.integer()? {
        count @ 1..=MAX_SIDE_PIXELS => Ok(count as u32),
        _ => Err(node.error(format!("a side must be from 1 to {MAX_SIDE_PIXELS} pixels"))),
    };
    if let Some([width, height]) = map.read("size", |node| node.array(pixels))? {
        view = view.size(width, height);
    }
    Ok(view)
}
