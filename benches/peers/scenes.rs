//! Scenes in no engine's terms. Each has about 10,000 bodies, and a floor whose top is at y = 0.

use talus_physics::glam::Vec3;

#[derive(Clone, Copy)]
pub enum Solid {
    Cube,
    Ball,
    Capsule,
    Prism,
}

pub const SOLIDS: [Solid; 4] = [Solid::Cube, Solid::Ball, Solid::Capsule, Solid::Prism];

#[derive(Clone, Copy)]
pub struct Part {
    pub solid: Solid,
    pub at: Vec3,
    pub turn: Vec3,
}

#[derive(Default)]
pub struct Scene {
    pub parts: Vec<Part>,
    /// From the middle to each of four walls.
    pub pen: Option<f32>,
    pub hills: Option<(Vec<Vec3>, Vec<[u32; 3]>)>,
    /// Ball joints: a part, its place, and whether that holds it to the part before or to the world.
    pub joints: Vec<(usize, Vec3, bool)>,
    pub sleeps: bool,
    /// In each step so many parts are removed, and added again where they began.
    pub churn: usize,
}

pub fn prism() -> impl Iterator<Item = Vec3> {
    (0..16_u8)
        .map(|i| (f32::from(i / 2) * std::f32::consts::FRAC_PI_4).sin_cos())
        .zip([-0.4, 0.4].into_iter().cycle())
        .map(|((z, x), y)| Vec3::new(0.42 * x, y, 0.42 * z))
}

fn cube(at: Vec3) -> Part {
    Part { solid: Solid::Cube, at, turn: Vec3::ZERO }
}

fn lattice(side: u16, layers: u16) -> impl Iterator<Item = Vec3> {
    let row = move |i: u16| 1.5 * (f32::from(i) - 0.5 * f32::from(side - 1));
    (0..layers)
        .flat_map(move |y| (0..side).flat_map(move |z| (0..side).map(move |x| Vec3::new(row(x), y.into(), row(z)))))
}

fn poured(side: u16, layers: u16, base: f32, solids: &[Solid]) -> Scene {
    let mut rng = fastrand::Rng::with_seed(1);
    let part = |at: Vec3| {
        let shift = 0.75 * (at.y % 2.0) - 0.375;
        let turn = Vec3::from([(); 3].map(|()| 0.4 * rng.f32() - 0.2));
        Part {
            solid: solids[rng.usize(..solids.len())],
            at: Vec3::new(at.x + shift, base + 1.5 * at.y, at.z + shift),
            turn,
        }
    };
    Scene {
        parts: lattice(side, layers).map(part).collect(),
        pen: Some(0.75 * f32::from(side + 1)),
        ..Scene::default()
    }
}

fn pyramids(count: u16, base: u16) -> Scene {
    let row = move |z, y: u16| {
        (0..base - y).map(move |x| cube(Vec3::new(f32::from(x) + 0.5 * f32::from(y), 0.5 + f32::from(y), z)))
    };
    let pyramid = |i: u16| (0..base).flat_map(move |y| row(2.0 * f32::from(i) - f32::from(count), y));
    Scene { parts: (0..count).flat_map(pyramid).collect(), ..Scene::default() }
}

fn terrain() -> Scene {
    let vertex = |i: u32| {
        let [x, z] = [i % 129, i / 129].map(|row| row as f32 - 64.0);
        Vec3::new(0.7 * x, 1.0 + (0.3 * x).sin() * (0.23 * z).cos(), 0.7 * z)
    };
    let cells = (0..128 * 129).filter(|i| i % 129 < 128).flat_map(|i| [[i, i + 129, i + 1], [i + 1, i + 129, i + 130]]);
    Scene { hills: Some(((0..129 * 129).map(vertex).collect(), cells.collect())), ..poured(50, 2, 3.0, &SOLIDS) }
}

fn chains() -> Scene {
    let anchor = |i: usize| Vec3::new(1.4 * (i % 20) as f32, 40.0, (i / 20) as f32 - 250.0);
    let parts = (0..10_000).map(|i| Part { solid: Solid::Capsule, ..cube(anchor(i) + 0.7 * Vec3::X) }).collect();
    Scene { parts, joints: (0..10_000).map(|i| (i, anchor(i), i % 20 > 0)).collect(), ..Scene::default() }
}

fn columns(side: u16, layers: u16) -> Scene {
    Scene { parts: lattice(side, layers).map(|at| cube(at + 0.5 * Vec3::Y)).collect(), ..Scene::default() }
}

/// A few keep falling on their own corner of a field of 100,000.
fn sleepers() -> Scene {
    let mut scene = Scene { sleeps: true, churn: 5, ..columns(316, 1) };
    scene.parts.splice(..0, lattice(20, 1).map(|at| cube(at + Vec3::new(260.0, 6.0, 0.0))));
    scene
}

pub type Builder = fn() -> Scene;

pub const ALL: [(&str, Builder); 9] = [
    ("columns", || columns(32, 10)),
    ("pile", || poured(25, 16, 1.0, &[Solid::Cube])),
    ("mixed", || poured(25, 16, 1.0, &SOLIDS)),
    ("large_pyramid", || pyramids(1, 100)),
    ("many_pyramids", || pyramids(180, 10)),
    ("joints", chains),
    ("terrain", terrain),
    ("sleepers", sleepers),
    ("churn", || Scene { churn: 4, ..poured(70, 2, 1.0, &[Solid::Cube]) }),
];
