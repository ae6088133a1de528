//! The keys of a field.

use super::node::{Map, Node};
use crate::base::error::Result;
use crate::base::math::Pose;
use crate::model::{Explosion, Field, Region, Water, Wave};

const KINDS: [&str; 4] = ["attractor", "wind", "kill", "water"];
const REGION_KEYS: [&str; 5] = ["position", "rotation", "size", "radius", "outside"];

/// Reads a field, and its name if it has one.
pub fn read(node: &Node<'_>) -> Result<(Option<String>, Field)> {
    let named = node.map(&[&["name", "mask"][..], &KINDS].concat())?;
    let (kind, node) = named.one_of(&KINDS)?;
    let field = match kind {
        "attractor" => {
            let map = node.map(&["position", "radius", "acceleration"])?;
            Field::attractor(
                map.require("position")?.point()?,
                map.require("radius")?.float()?,
                map.require("acceleration")?.float()?,
            )
        }
        "wind" => {
            let map = node.map(&[&["velocity", "drag"][..], &REGION_KEYS].concat())?;
            Field::wind(region(&map)?, map.require("velocity")?.vector()?, map.require("drag")?.float()?)
        }
        "water" => Field::water(water(&node)?),
        _ => Field::kill(plain_region(&node)?),
    };
    Ok((named.read("name", Node::text)?, named.apply("mask", field, Node::integer32, Field::mask)?))
}

fn water(node: &Node<'_>) -> Result<Water> {
    let map =
        node.map(&["position", "rotation", "size", "density", "linear_drag", "drag_coefficient", "current", "waves"])?;
    let mut water = Water::new(map.read("position", Node::point)?.unwrap_or_default(), map.require("size")?.size()?);
    water = map.apply("rotation", water, Node::rotation, Water::rotated)?;
    water = map.apply("density", water, Node::float, Water::density)?;
    water = map.apply("linear_drag", water, Node::float, Water::linear_drag)?;
    water = map.apply("drag_coefficient", water, Node::float, Water::drag_coefficient)?;
    water = map.apply("current", water, Node::vector, Water::current)?;
    Ok(map.list("waves", wave)?.into_iter().fold(water, Water::wave))
}

fn wave(node: &Node<'_>) -> Result<Wave> {
    let map = node.map(&["amplitude", "wavelength", "direction", "speed", "phase"])?;
    let direction = map.read("direction", Node::vector)?.unwrap_or(glam::Vec3::X);
    let wave =
        Wave::new(map.require("amplitude")?.float()?, map.require("wavelength")?.float()?, [direction.x, direction.z]);
    let wave = map.apply("speed", wave, Node::float, Wave::speed)?;
    map.apply("phase", wave, Node::float, Wave::phase)
}

pub fn explosion(node: &Node<'_>) -> Result<Explosion> {
    let map = node.map(&["position", "radius", "impulse_per_area", "mask", "shielded"])?;
    let center = map.require("position")?.point()?;
    let explosion = Explosion::new(center, map.require("radius")?.float()?, map.require("impulse_per_area")?.float()?);
    let explosion = map.apply("mask", explosion, Node::integer32, Explosion::mask)?;
    map.apply("shielded", explosion, Node::flag, Explosion::shielded)
}

/// Reads a map that has only the keys of a region.
pub fn plain_region(node: &Node<'_>) -> Result<Region> {
    region(&node.map(&REGION_KEYS)?)
}

/// Reads the keys of a region. With none of them the region is all of space.
fn region(map: &Map<'_>) -> Result<Region> {
    if REGION_KEYS.iter().all(|key| map.get(key).is_none()) {
        return Ok(Region::EVERYWHERE);
    }
    let pose = Pose::new(
        map.read("position", Node::point)?.unwrap_or_default(),
        map.read("rotation", Node::rotation)?.unwrap_or_default(),
    );
    let region = match map.one_of(&["size", "radius"])? {
        ("size", size) => Region::cuboid(pose, size.size()?),
        (_, radius) => Region::sphere(pose.position, radius.float()?),
    };
    Ok(if map.read("outside", Node::flag)? == Some(true) { region.outside() } else { region })
}
