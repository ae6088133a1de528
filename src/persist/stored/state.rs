//! The GPU's half of a snapshot: what the ticks so far have made of the definitions.

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::marks;
use super::twins::BodyMarks;
use crate::model::TouchingPair;
use crate::schema::{self, *};

/// The first three lists go by slot.
#[derive(Serialize, Deserialize)]
pub struct State {
    pub bodies: Vec<BodyState>,
    pub shapes: Vec<ShapeState>,
    pub joints: Vec<JointState>,
    pub pairs: Vec<PairState>,
    pub particles: Vec<SetState>,
}

impl State {
    /// The pairs whose contact or sensor visit has begun and not yet ended.
    pub fn touching_pairs(&self) -> Vec<TouchingPair> {
        let mut touching = Vec::new();
        for pair in &self.pairs {
            if pair.marks.touching {
                touching.push(TouchingPair {
                    shapes: pair.shapes,
                    has_sensor: pair.marks.sensor,
                    sensor_is_second: pair.marks.sensor_is_second,
                });
            }
        }
        touching
    }

    /// The number of body slots up to the last that has a trend.
    pub fn slots_with_trends(&self) -> usize {
        self.bodies.iter().rposition(|body| body.trend.is_some()).map_or(0, |last| last + 1)
    }
}

#[derive(Serialize, Deserialize)]
pub struct BodyState {
    pub marks: BodyMarks,
    cell: IVec3,
    offset: Vec3,
    rotation: [f32; 4],
    /// From the origin to the centre of mass.
    arm: Vec3,
    velocity: Vec3,
    angular_velocity: Vec3,
    last_shift: Vec3,
    last_turn: Vec3,
    /// Zero unless it is being pushed out of an overlap.
    #[serde(default)]
    pseudo_velocity: u32,
    seconds_at_rest: f32,
    pub island: u32,
    /// Whether the island that is known by this slot wakes in the next tick.
    pub is_roused: bool,
    /// None if it is what its definition gives.
    pub dynamics: Option<Dynamics>,
    /// What it is reset to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Start>,
    /// None unless it is slow and awake.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trend: Option<Trend>,
}

impl BodyState {
    pub fn new(
        body: &Body,
        motion: &Motion,
        is_roused: bool,
        dynamics: Option<Dynamics>,
        start: Start,
        trend: Trend,
    ) -> Self {
        let start = Some(start).filter(|_| body.flags.contains(BodyFlags::HAS_START));
        let Body { cell, offset, rotation, arm, rest_time: seconds_at_rest, .. } = *body;
        let Motion {
            linear: velocity,
            angular: angular_velocity,
            delta_position: last_shift,
            delta_angle: last_turn,
            ..
        } = *motion;
        let (marks, island) = (body.flags.into(), body.island * u32::from(body.flags.contains(BodyFlags::ASLEEP)));
        Self {
            marks,
            cell,
            offset,
            rotation,
            arm,
            velocity,
            angular_velocity,
            last_shift,
            last_turn,
            pseudo_velocity: motion.pseudo_velocity,
            seconds_at_rest,
            island,
            is_roused,
            dynamics,
            start,
            trend: Some(trend).filter(|trend| *trend != Trend::default()),
        }
    }

    pub fn is_awake(&self) -> bool {
        (self.marks.dynamic || self.marks.kinematic) && !self.marks.asleep
    }

    pub fn body(&self) -> Body {
        let Self { cell, offset, rotation, arm, seconds_at_rest: rest_time, island, .. } = *self;
        Body {
            cell,
            flags: BodyFlags::from(self.marks) | BodyFlags::LISTED.when(self.is_awake()),
            offset,
            island,
            rotation,
            arm,
            rest_time,
        }
    }

    pub fn motion(&self) -> Motion {
        Motion {
            linear: self.velocity,
            angular: self.angular_velocity,
            delta_position: self.last_shift,
            pseudo_velocity: self.pseudo_velocity,
            delta_angle: self.last_turn,
            ..Motion::default()
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct ShapeState {
    /// The corners of its fat box.
    pub bounds: Option<[Vec3; 2]>,
    /// Whether the next tick looks at it.
    pub is_active: bool,
}

marks! { JointMarks of JointFlags { in_use: JointFlags::IN_USE, broken: JointFlags::BROKEN, } }

#[derive(Serialize, Deserialize)]
pub struct JointState {
    marks: JointMarks,
    pub is_active: bool,
    pub bodies: [Option<u32>; 2],
    pub anchors: [Anchor; 2],
    coordinates: Vec3,
    targets: [f32; 4],
    linear_impulse: Vec3,
    angular_impulse: Vec3,
    /// For each freedom: of its spring, its drive and its two limits.
    freedom_impulses: [[f32; 4]; 5],
    servo_integrals: [f32; 5],
    /// What its first coordinate is reset to.
    #[serde(default)]
    start: f32,
}

impl JointState {
    pub fn new(state: &schema::JointState, anchors: [Anchor; 2]) -> Self {
        Self {
            marks: state.flags.into(),
            is_active: state.is_listed == 1,
            bodies: [state.body_a, state.body_b].map(|body| some(body).filter(|_| !state.flags.is_empty())),
            anchors,
            coordinates: state.coordinates,
            targets: state.targets,
            linear_impulse: state.linear,
            angular_impulse: state.angular,
            freedom_impulses: state.axis_impulses,
            servo_integrals: state.integrals,
            start: state.start,
        }
    }

    pub fn on_gpu(&self) -> schema::JointState {
        let [body_a, body_b] = self.bodies.map(|body| body.unwrap_or(NONE));
        schema::JointState {
            flags: self.marks.into(),
            is_listed: self.is_active.into(),
            body_a,
            body_b,
            coordinates: self.coordinates,
            targets: self.targets,
            linear: self.linear_impulse,
            angular: self.angular_impulse,
            axis_impulses: self.freedom_impulses,
            integrals: self.servo_integrals,
            start: self.start,
            ..Default::default()
        }
    }
}

marks! {
    PairMarks of PairFlags {
        events: PairFlags::EVENTS,
        sensor: PairFlags::SENSOR,
        sensor_is_second: PairFlags::SENSOR_SECOND,
        inside: PairFlags::INSIDE,
        touching: PairFlags::TOUCHING,
        streamed: PairFlags::STREAMED,
    }
}

#[derive(Serialize, Deserialize)]
pub struct PairState {
    pub shapes: [u32; 2],
    pub marks: PairMarks,
    pub is_dormant: bool,
    pub slack: f32,
    pub manifolds: Vec<ManifoldState>,
}

marks! {
    ManifoldMarks of ManifoldFlags {
        a_is_dynamic: ManifoldFlags::A_DYNAMIC,
        b_is_dynamic: ManifoldFlags::B_DYNAMIC,
        flipped: ManifoldFlags::FLIPPED,
        streamed: ManifoldFlags::STREAMED,
        perilous: ManifoldFlags::MAY_TUNNEL,
        embedded: ManifoldFlags::EMBEDDED,
    }
}

/// A plane in body a and points in body b, with the impulses of one substep.
#[derive(Serialize, Deserialize)]
pub struct ManifoldState {
    pub bodies: [u32; 2],
    marks: ManifoldMarks,
    color: Option<u32>,
    normal: Vec3,
    height: f32,
    pub point_count: u32,
    points: [Vec3; 4],
    radius: f32,
    normal_impulses: [f32; 4],
    friction_impulse: Vec3,
    twist_impulse: f32,
    rolling_impulse: Vec3,
    friction: f32,
    restitution: f32,
    rolling_resistance: f32,
    surface_velocity: Vec3,
    hit_speed: f32,
    time: f32,
    triangle: Option<u32>,
}

impl ManifoldState {
    pub fn new(m: &Manifold) -> Self {
        Self {
            bodies: [m.body_a, m.body_b],
            marks: m.flags().into(),
            color: Some(m.color).filter(|&color| color < UNCOLORED),
            normal: m.normal,
            height: m.height,
            point_count: m.point_count(),
            points: std::array::from_fn(|i| Vec3::new(m.xs[i], m.ys[i], m.zs[i])),
            radius: m.radius,
            normal_impulses: m.normal_impulses,
            friction_impulse: m.friction_impulse,
            twist_impulse: m.twist_impulse,
            rolling_impulse: m.rolling_impulse,
            friction: m.friction,
            restitution: m.restitution,
            rolling_resistance: m.rolling_resistance,
            surface_velocity: m.surface_velocity,
            hit_speed: m.hit_speed,
            time: m.time,
            triangle: some(m.triangle),
        }
    }

    pub fn on_gpu(&self, next: u32) -> Manifold {
        let [xs, ys, zs] = [0, 1, 2].map(|axis| self.points.map(|point| point[axis]));
        Manifold {
            body_a: self.bodies[0],
            body_b: self.bodies[1],
            flags: ManifoldFlags::from(self.marks).bits() | self.point_count,
            color: self.color.unwrap_or(NONE).min(UNCOLORED),
            normal: self.normal,
            height: self.height,
            xs,
            ys,
            zs,
            radius: self.radius,
            normal_impulses: self.normal_impulses,
            friction_impulse: self.friction_impulse,
            twist_impulse: self.twist_impulse,
            rolling_impulse: self.rolling_impulse,
            friction: self.friction,
            restitution: self.restitution,
            rolling_resistance: self.rolling_resistance,
            surface_velocity: self.surface_velocity,
            hit_speed: self.hit_speed,
            time: self.time,
            triangle: self.triangle.unwrap_or(NONE),
            next,
            ..Manifold::default()
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct SetState {
    pub set: crate::base::id::ParticlesId,
    pub particles: Vec<Particle>,
    /// Of a fabric: each particle's normal, and how fast its volume changes with it.
    pub normals: Vec<[f32; 4]>,
}
