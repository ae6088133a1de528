// A gear's four bodies: those of its first joint, then those of its second. It keeps the first joint's
// coordinate plus `ratio` times the second's as they were, and its Jacobian is fixed through a tick.
#import joints/coordinates

#column read joints: Joint

struct Train {
    bodies: vec4u,
    // A column for each body. One that comes twice has its whole share in its first place, and NONE in the other.
    linear: mat4x3f,
    angular: mat4x3f,
}

// Adds the column `later`, which is 2 or 3, to the column `earlier`, which is 0 or 1.
fn with_column_added(m: mat4x3f, earlier: u32, later: u32) -> mat4x3f {
    let added = select(m[2], m[3], later == 3u);
    return mat4x3(select(m[0], m[0] + added, earlier == 0u), select(m[1], m[1] + added, earlier == 1u), m[2], m[3]);
}

// A gear has the axes of its joints in place of ropes, and their moments in place of levers (about a) and frames (about b).
fn train_of(gear: Joint, row: JointRow, frames: JointFrames) -> Train {
    let first = joints_at(gear.partners.x);
    let second = joints_at(gear.partners.y);
    let slides = vec2(f32(first.kind == JOINT_PRISMATIC), f32(second.kind == JOINT_PRISMATIC));
    let u = frames.rope_a;
    let v = frames.rope_b * gear.ratio;
    var t = Train(
        vec4(first.body_a, first.body_b, second.body_a, second.body_b),
        mat4x3(-u * slides.x, u * slides.x, -v * slides.y, v * slides.y),
        mat4x3(-row.lever_a, frames.frame_a.xyz, -row.lever_b * gear.ratio, frames.frame_b.xyz * gear.ratio),
    );
    for (var i = 0u; i < 4u; i++) {
        let earlier = i / 2u;
        let later = 2u + i % 2u;
        if t.bodies[earlier] == t.bodies[later] {
            t.linear = with_column_added(t.linear, earlier, later);
            t.angular = with_column_added(t.angular, earlier, later);
            t.bodies = select(t.bodies, vec4(NONE), lane_mask(later));
        }
    }
    return t;
}
