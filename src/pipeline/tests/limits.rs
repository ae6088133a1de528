//! The numbers of docs/limits.md, against the code that enforces them.

use std::time::Duration;

use glam::{DVec3, Vec3};

use crate::assembly::{Bone, Bridge, Skeleton};
use crate::base::check;
use crate::base::clock::{Clock, TickRate};
use crate::base::error::{Error, Result};
use crate::base::math::Pose;
use crate::model;
use crate::model::config::WorldConfig;
use crate::particles::{self, Matter};
use crate::planar;
use crate::schema::tables::Table;
use crate::schema::{self, column};
use crate::shape::{Geometry, Mesh};
use crate::stages;
use crate::testing;
use crate::world::World;

/// Asserts that the row whose first cell starts with these words has exactly these numbers in its other cells.
#[track_caller]
fn assert_row<const N: usize>(words: &str, expected: [f64; N]) {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/limits.md")).unwrap();
    let row = page.lines().find(|line| line.starts_with(&format!("| {words}")));
    let cells = row.unwrap_or_else(|| panic!("no row starts with `{words}`")).splitn(3, '|').last().unwrap();
    let stated: Vec<f64> = cells.replace([',', ';'], "").split(' ').filter_map(|word| word.parse().ok()).collect();
    assert_eq!(
        stated, expected,
        "docs/limits.md has the numbers on the left for `{words}`, and the code those on the right"
    );
}

/// The end of the range that an error names for a value that is too large.
#[track_caller]
fn most_allowed<T>(result: Result<T>) -> f64 {
    let Err(Error::InvalidValue { requirement, .. }) = result else { panic!("the value is not refused") };
    requirement.rsplit(' ').next().unwrap().parse().unwrap()
}

/// The shortest decimal that stands for an `f32`.
fn decimal(value: f32) -> f64 {
    value.to_string().parse().unwrap()
}

#[test]
fn the_page_has_the_room_that_a_device_gives() {
    let gpu = testing::plain_gpu();
    assert_eq!(gpu.device.limits(), wgpu::Limits::default());
    let world = World::new(&gpu.device, &gpu.queue, WorldConfig::default()).unwrap();
    let pipeline = &world.pipeline;
    let tables = [
        ("bodies |", Table::Bodies),
        ("shapes", Table::Shapes),
        ("joints", Table::Joints),
        ("pairs |", Table::Pairs),
        ("manifolds", Table::Manifolds),
    ];
    for (words, table) in tables {
        assert_row(words, [pipeline.limit(table), pipeline.columns().ceiling(table)].map(f64::from));
    }
    let Err(Error::Limit { most, .. }) = stages::particles::check_count(&gpu, u64::MAX) else { panic!("no limit") };
    assert_row("particles in a set", [most as f64]);
    assert_row("hits in a tick", [pipeline.limit(column::HITS).into(), (gpu.binding_limit().0 >> 20) as f64]);
}

#[test]
fn the_page_has_the_ranges_of_lengths() {
    let (smallest, largest) = (*check::SIZES.start(), *check::SIZES.end());
    assert_row("a size", [smallest, largest].map(decimal));
    assert_row("a coordinate", [-largest, largest].map(decimal));
    assert!(check::local("", Vec3::X * -largest).is_ok() && check::local("", Vec3::X * largest.next_up()).is_err());

    let Err(Error::InvalidValue { requirement, .. }) = WorldConfig::default().with_length_unit(0.0).validate() else {
        panic!("a length unit of zero is not refused")
    };
    let ends: Vec<f64> = requirement.split(' ').filter_map(|word| word.parse().ok()).collect();
    assert_row("`length_unit`", [ends[0], ends[1]]);
}

#[test]
fn the_page_has_the_counts() {
    let config = WorldConfig::default();
    let mut world = testing::world(config);
    let of_particles = most_allowed(Matter::fluid(0.1).substeps(u32::MAX).check());
    assert_row("substeps", [most_allowed(config.with_substeps(u32::MAX).validate()), of_particles]);
    assert_row("ticks of rollback", [most_allowed(WorldConfig { rollback_ticks: u32::MAX, ..config }.validate())]);
    assert_row("ticks in flight", [World::MAX_TICKS_IN_FLIGHT.into()]);
    let frame = Clock::new(TickRate::hz(1000.0)).unwrap().advance(Duration::from_secs(1));
    assert_row("ticks in a frame", [frame.steps.into()]);
    assert_row("events that wait", [config.max_event_backlog as f64]);
    assert_row("timed stages", [crate::gpu::TIMED_PASSES.into()]);
    assert_row("vertices of a hull", [Geometry::MAX_HULL_VERTICES as f64]);
    assert_row("corners of a polygon", [planar::Geometry::MAX_CORNERS as f64]);
    assert_row("triangles and vertices", [Mesh::MAX_TRIANGLES as f64, 2.0 * Mesh::MAX_TRIANGLES as f64]);
    assert_row("hulls of a decomposition", [most_allowed(Geometry::convex_decomposition(&Mesh::default(), u32::MAX))]);
    assert_row("pieces of a rope", [most_allowed(world.add_bridge("", &Bridge::new(DVec3::ZERO, DVec3::X, u32::MAX)))]);
    let no_bones = Skeleton::new(Vec::<Bone>::new());
    assert_row("bones of a skeleton", [most_allowed(world.add_ragdoll("", &no_bones, [Pose::default()]))]);
    assert_row("fields in a world", [World::MAX_FIELDS as f64]);
    assert_row("sensors that count", [particles::MOST_WATCHED as f64]);
    assert_row("hashes kept", [model::KEPT_HASHES as f64]);
    assert_row("worlds in a batch", [schema::MAX_WORLDS.into()]);
    assert_row("entries of an `Interface`", [model::MAX_CHANNELS as f64]);
    #[cfg(feature = "viewer")]
    assert_row("bodies of a scene", [crate::viewer::MAX_RECORDED_BODIES as f64]);
}

#[cfg(feature = "scene")]
#[test]
fn the_page_has_the_limits_of_scene_files() {
    use crate::scene::{node, yaml};
    assert_row("values and bytes", [yaml::MAX_ALIASED as f64]);
    assert_row("memory for the lists", [(node::BUDGET_BYTES >> 20) as f64, node::BUDGET_PER_BYTE as f64]);
    assert_row("nesting", [yaml::MAX_DEPTH as f64]);
    assert_row("keys in one map", [yaml::MAX_KEYS as f64]);
    assert_row("bytes of a key", [yaml::MAX_TEXT as f64]);
}
