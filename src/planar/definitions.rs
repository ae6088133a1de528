//! The definitions of 2D geometries, shapes, bodies and joints. Each wraps its 3D form, and converts to and from it.

use glam::{DVec2, Mat3, Quat, Vec2, Vec3};

use super::{point, spin, vector};
use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId, GroupId, JointId};
use crate::base::math::Axes;
use crate::model::{self, BodyType, Breakable, Freedom, FreedomSettings, MixRule, OnHit, Servo, with_body_scalars};
use crate::particles::Particle;
use crate::shape::{self, MassOverride, flat};

/// Declares the 2D wrapper of a definition, and forwards the builders that are the same in 2D and 3D.
macro_rules! definition {
    ($layer:ident::$name:ident $(: $copy:ident)? { $($method:ident($($argument:ident: $type:ty),*);)* }) => {
        #[doc = concat!("A [`", stringify!($name), "`](crate::", stringify!($name), ") in the plane.")]
        #[derive(Clone, Debug $(, $copy)?)]
        #[must_use]
        pub struct $name(pub(super) $layer::$name);

        impl $name {
            $(#[doc = concat!("As [`crate::", stringify!($name), "::", stringify!($method), "`].")]
            pub fn $method(self, $($argument: $type),*) -> Self {
                Self(self.0.$method($($argument),*))
            })*
        }

        impl From<$name> for $layer::$name {
            fn from(flat: $name) -> Self {
                flat.0
            }
        }

        impl From<$layer::$name> for $name {
            fn from(solid: $layer::$name) -> Self {
                Self(solid)
            }
        }
    };
}

definition!(shape::Geometry {
    rounded(radius: f32);
});

definition!(model::Shape: Copy {
    density(density: f32);
    friction(friction: f32);
    restitution(restitution: f32);
    friction_rule(rule: Option<MixRule>);
    restitution_rule(rule: Option<MixRule>);
    contact_spring(stiffness: f32, damping: f32);
    rigid_contacts();
    rolling_resistance(resistance: f32);
    material_tag(tag: u32);
    category(category: u32);
    mask(mask: u32);
    sensor(is_sensor: bool);
    contact_events(is_on: bool);
    hit_events(threshold: Option<f32>);
    events(is_on: bool);
    user_data(user_data: u64);
});

definition!(model::Body {
    lock_translation(axes: Axes);
    bullet(is_bullet: bool);
    max_speed(speed: f32);
    max_angular_speed(speed: f32);
    fast_spin(spins_fast: bool);
    solver_iterations(iterations: u32);
    may_sleep(may_sleep: bool);
    asleep(is_asleep: bool);
    sleep_threshold(speed: f32);
    enabled(is_enabled: bool);
    mirrored(is_mirrored: bool);
    always_mirrored(is_always_mirrored: bool);
    stream_contacts(streams: bool);
    group(group: GroupId);
    lifetime(seconds: f32);
    breakable(breakable: Breakable);
    on_hit(on_hit: OnHit);
    user_data(user_data: u64);
});

/// Forwards the builder of each plain number among a body's properties.
macro_rules! scalar_builders {
    ($($method:ident($argument:ident), $setter:ident;)*) => {
        $(#[doc = concat!("As [`crate::Body::", stringify!($method), "`].")]
        pub fn $method(self, $argument: f32) -> Self {
            Self(self.0.$method($argument))
        })*
    };
}

impl Body {
    with_body_scalars!(scalar_builders);
}

definition!(model::Joint: Copy {
    limits(lower: f32, upper: f32);
    spring(hertz: f32, damping_ratio: f32);
    spring_constants(stiffness: f32, damping: f32);
    freedom(freedom: Freedom, settings: FreedomSettings);
    rest(coordinate: f32);
    motor(speed: f32, max_force: f32);
    servo(servo: Servo);
    target(target: f32);
    break_force(newtons: f32);
    break_torque(torque: f32);
    collide(collides: bool);
    mirrored(is_mirrored: bool);
    user_data(user_data: u64);
});

fn collect_points(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Vec<Vec2> {
    points.into_iter().map(Into::into).collect()
}

impl Geometry {
    /// The most corners of a polygon.
    pub const MAX_CORNERS: usize = flat::MAX_CORNERS;

    /// A circle about the origin.
    pub fn circle(radius: f32) -> Self {
        Self(shape::Geometry::sphere(radius))
    }

    /// A capsule whose ends are centred on `a` and `b`.
    pub fn capsule(a: impl Into<Vec2>, b: impl Into<Vec2>, radius: f32) -> Self {
        Self(shape::Geometry::capsule(vector(a), vector(b), radius))
    }

    /// A box about the origin, with these full edge lengths.
    pub fn rectangle(size: impl Into<Vec2>) -> Self {
        Self(shape::Geometry::cuboid(vector(size)))
    }

    /// A convex polygon, from its corners in order, either way round.
    ///
    /// # Errors
    /// If it crosses itself, is concave or has no area.
    pub fn polygon(corners: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Self> {
        shape::Geometry::polygon(&collect_points(corners)).map(Self)
    }

    /// A line segment that is solid from both sides, for a static or a kinematic body.
    pub fn segment(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Result<Self> {
        shape::Geometry::mesh(&flat::strip(&[a.into(), b.into()], false)?.two_sided(true)).map(Self)
    }

    /// Segments for a static or a kinematic body, whose inner corners cause no bumps. It is solid from its right as
    /// you follow its points, so ground runs from right to left. A hit's [triangle](crate::Hit::triangle), halved, is
    /// the index of the segment.
    ///
    /// # Errors
    /// With fewer than two distinct points. A point that repeats the one before it is dropped, and makes no segment.
    pub fn chain(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Self> {
        shape::Geometry::mesh(&flat::strip(&collect_points(points), false)?).map(Self)
    }

    /// A chain that goes back to its start. One that runs counter-clockwise is solid from outside.
    pub fn chain_loop(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Self> {
        shape::Geometry::mesh(&flat::strip(&collect_points(points), true)?).map(Self)
    }
}

impl Shape {
    /// A shape at its body's origin.
    pub fn new(geometry: GeometryId) -> Self {
        Self(model::Shape::new(geometry))
    }

    /// Sets the shape's position in its body's frame.
    pub fn at(self, position: impl Into<Vec2>) -> Self {
        Self(self.0.at(vector(position)))
    }

    /// Sets the shape's angle in its body's frame, in radians.
    pub fn angle(self, angle: f32) -> Self {
        Self(self.0.rotation(Quat::from_rotation_z(angle)))
    }

    /// As [`crate::Shape::one_way`].
    pub fn one_way(self, direction: Option<Vec2>) -> Self {
        Self(self.0.one_way(direction.map(vector)))
    }

    /// As [`crate::Shape::surface_velocity`].
    pub fn surface_velocity(self, velocity: impl Into<Vec2>) -> Self {
        Self(self.0.surface_velocity(vector(velocity)))
    }
}

impl Body {
    /// A body at rest at the origin, with no shapes.
    pub fn new(body_type: BodyType) -> Self {
        Self(model::Body::new(body_type))
    }

    /// A [dynamic](BodyType::Dynamic) body.
    pub fn dynamic() -> Self {
        Self::new(BodyType::Dynamic)
    }

    /// A [kinematic](BodyType::Kinematic) body.
    pub fn kinematic() -> Self {
        Self::new(BodyType::Kinematic)
    }

    /// A [static](BodyType::Static) body.
    pub fn fixed() -> Self {
        Self::new(BodyType::Static)
    }

    /// Adds a shape.
    pub fn with(self, shape: Shape) -> Self {
        Self(self.0.with(shape.0))
    }

    /// Sets the position of the body's origin.
    pub fn at(self, position: impl Into<DVec2>) -> Self {
        Self(self.0.at(point(position)))
    }

    /// Sets the body's angle, in radians.
    pub fn angle(self, angle: f32) -> Self {
        Self(self.0.rotation(Quat::from_rotation_z(angle)))
    }

    /// Sets the velocity of the body's centre of mass.
    pub fn velocity(self, velocity: impl Into<Vec2>) -> Self {
        Self(self.0.velocity(vector(velocity)))
    }

    /// Sets the body's angular velocity, in rad/s.
    pub fn angular_velocity(self, angular_velocity: f32) -> Self {
        Self(self.0.angular_velocity(spin(angular_velocity)))
    }

    /// Sets whether the body is kept from turning.
    pub fn lock_rotation(self, is_locked: bool) -> Self {
        Self(self.0.lock_rotation(if is_locked { Axes::ALL } else { Axes::NONE }))
    }

    /// As [`crate::Body::constant_force`].
    pub fn constant_force(self, force: impl Into<Vec2>) -> Self {
        Self(self.0.constant_force(vector(force)))
    }

    /// As [`crate::Body::constant_torque`].
    pub fn constant_torque(self, torque: f32) -> Self {
        Self(self.0.constant_torque(spin(torque)))
    }

    fn overriding(self, change: impl FnOnce(MassOverride) -> MassOverride) -> Self {
        let mass = change(self.0.mass);
        Self(self.0.mass_override(mass))
    }

    /// Replaces the mass that the body's shapes give. The inertia scales with the mass, unless it is given too.
    pub fn mass(self, mass: f32) -> Self {
        self.overriding(|others| others.with_mass(mass))
    }

    /// Replaces the centre of mass that the body's shapes give. The point is in the body's own frame.
    pub fn center_of_mass(self, center: impl Into<Vec2>) -> Self {
        self.overriding(|others| others.with_center(vector(center)))
    }

    /// Replaces the moment of inertia about the centre of mass that the body's shapes give.
    pub fn inertia(self, inertia: f32) -> Self {
        self.overriding(|others| others.with_inertia(Mat3::from_diagonal(Vec3::splat(inertia))))
    }
}

impl Joint {
    /// A pin at `anchor`, which the bodies turn about.
    pub fn revolute(a: impl Into<Option<BodyId>>, b: BodyId, anchor: impl Into<DVec2>) -> Self {
        Self(model::Joint::revolute(a, b, point(anchor), Vec3::Z))
    }

    /// A slider through `anchor`, along `axis`.
    pub fn prismatic(a: impl Into<Option<BodyId>>, b: BodyId, anchor: impl Into<DVec2>, axis: impl Into<Vec2>) -> Self {
        Self(model::Joint::prismatic(a, b, point(anchor), vector(axis)))
    }

    /// As [`crate::Joint::weld`].
    pub fn weld(a: impl Into<Option<BodyId>>, b: BodyId, anchor: impl Into<DVec2>) -> Self {
        Self(model::Joint::weld(a, b, point(anchor)))
    }

    /// A [general joint](crate::Joint::general) whose frame is turned by `angle`. Its freedoms in the plane are
    /// [`Freedom::X`], [`Freedom::Y`] and [`Freedom::AboutZ`].
    pub fn general(a: impl Into<Option<BodyId>>, b: BodyId, anchor: impl Into<DVec2>, angle: f32) -> Self {
        Self(model::Joint::general(a, b, point(anchor), Quat::from_rotation_z(angle)))
    }

    /// As [`crate::Joint::distance`].
    pub fn distance(a: impl Into<Option<BodyId>>, b: BodyId, on_a: impl Into<DVec2>, on_b: impl Into<DVec2>) -> Self {
        Self(model::Joint::distance(a, b, point(on_a), point(on_b)))
    }

    /// A wheel that spins, and slides along `up`.
    pub fn wheel(
        chassis: impl Into<Option<BodyId>>,
        wheel: BodyId,
        hub: impl Into<DVec2>,
        up: impl Into<Vec2>,
    ) -> Self {
        Self(model::Joint::wheel(chassis, wheel, point(hub), vector(up), Vec3::Z))
    }

    /// As [`crate::Joint::mouse`].
    pub fn mouse(body: BodyId, at: impl Into<DVec2>, max_force: f32) -> Self {
        Self(model::Joint::mouse(body, point(at), max_force))
    }

    /// As [`crate::Joint::pulley`].
    pub fn pulley(
        a: BodyId,
        b: BodyId,
        anchors: [impl Into<DVec2>; 2],
        over: [impl Into<DVec2>; 2],
        ratio: f32,
    ) -> Self {
        Self(model::Joint::pulley(a, b, anchors.map(point), over.map(point), ratio))
    }

    /// As [`crate::Joint::gear`].
    pub fn gear(first: JointId, second: JointId, ratio: f32) -> Self {
        Self(model::Joint::gear(first, second, ratio))
    }

    /// As [`crate::Joint::local_anchors`].
    pub fn local_anchors(self, on_a: impl Into<DVec2>, on_b: impl Into<DVec2>) -> Self {
        Self(self.0.local_anchors(point(on_a), point(on_b)))
    }

    /// Sets the point that a mouse joint drags its body to.
    pub fn target_point(self, target: impl Into<DVec2>) -> Self {
        Self(self.0.target_point(point(target)))
    }
}

/// A particle in the plane. Its mass is its density times the area of the square that just holds it.
pub fn particle(position: impl Into<DVec2>, velocity: impl Into<Vec2>) -> Particle {
    Particle::at(point(position)).velocity(vector(velocity))
}
