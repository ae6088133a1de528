use glam::Vec3;

use super::shared_structs;

shared_structs! { CONTACT_LAYOUTS:
    /// Two shapes whose fat boxes overlap.
    struct Pair {
        a: u32,
        b: u32,
        /// The slot of its manifold, and flags.
        link: u32,
        /// How far the shapes can move past each other before the narrow phase has to look again.
        slack: f32,
    }

    /// The axis along which a pair meets, and the part of the tick that goes by first.
    struct Approach {
        normal: Vec3,
        time: f32,
    }

    /// A plane in the frame of body a, and up to four points in that of body b.
    struct Manifold {
        body_a: u32,
        body_b: u32,
        color: u32,
        /// Its place among the rows of its shelf in this tick.
        rank: u32,
        normal: Vec3,
        height: f32,
        xs: [f32; 4],
        ys: [f32; 4],
        zs: [f32; 4],
        /// On b in one substep, as are the others. Vectors are in world axes.
        normal_impulses: [f32; 4],
        friction_impulse: Vec3,
        twist_impulse: f32,
        rolling_impulse: Vec3,
        flags: u32,
        /// The points lie on b's core, this far inside its surface.
        radius: f32,
        friction: f32,
        restitution: f32,
        rolling_resistance: f32,
        /// Of b's surface past a's, in a's frame.
        surface_velocity: Vec3,
        hit_speed: f32,
        /// The part of the tick that goes by before the shapes meet.
        time: f32,
        /// The pair's next manifold. Only a pair with a level has several.
        next: u32,
        /// The number of the level's deepest triangle, or `NONE`.
        triangle: u32,
        /// The low bits of its first tick, for drawing.
        born: u32,
    }

    /// What the solver reads of a manifold, fixed through a tick.
    struct Row {
        normal: Vec3,
        friction: f32,
        /// From the centre of mass to the middle of the patch.
        arm_a: Vec3,
        /// The slot of body a, under the row's flags.
        tag: u32,
        arm_b: Vec3,
        body_b: u32,
        /// The points, from the middle and along the tangents.
        us: [f32; 4],
        vs: [f32; 4],
        separations: [f32; 4],
    }

    /// What the solver writes of a row, in the contact's frame.
    struct Impulses {
        normal: [f32; 4],
        friction: [f32; 2],
        twist: f32,
        /// The normal impulse, summed over the tick.
        total: f32,
    }

    /// More of a row, in a world with restitution, rolling resistance, conveyors or streamed contacts.
    struct Extras {
        rolling: [f32; 2],
        friction_total: [f32; 2],
        surface_velocity: [f32; 2],
        /// The most rolling torque per normal force.
        rolling_lever: f32,
        restitution: f32,
    }
}
