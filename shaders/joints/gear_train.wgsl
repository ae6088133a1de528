// A gear's four bodies: those of its first joint, then those of its second. It keeps the first joint's
// coordinate plus `ratio` times the second's as they were, and its Jacobian is fixed through a tick.
#import joints/coordinates

#sheet joints: Joint
#sheet joint_rows: JointRow

struct Train {
    bodies: vec4u,
    // A column for each body. One that comes twice has its whole share in its first place, and NONE in the other.
    linear: mat4x3f,
    angular: mat4x3f,
}

// A gear's row has the axes of its joints in `rope_a` and `rope_b`, and their moments about each a in the levers.
fn train_of(gear: Joint, row: JointRow) -> Train {
    let first = joints_at(gear.partners.x);
    let second = joints_at(gear.partners.y);
    let slides = vec2(f32(first.kind == JOINT_PRISMATIC), f32(second.kind == JOINT_PRISMATIC));
    let u = row.rope_a;
    let v = row.rope_b * gear.ratio;
    var t = Train(
        vec4(first.body_a, first.body_b, second.body_a, second.body_b),
        mat4x3(-u * slides.x, u * slides.x, -v * slides.y, v * slides.y),
        mat4x3(-row.lever_a, row.frame_a.xyz, -row.lever_b * gear.ratio, row.frame_b.xyz * gear.ratio),
    );
    for (var i = 0u; i < 4u; i++) {
        let earlier = i / 2u;
        let later = 2u + i % 2u;
        if t.bodies[earlier] == t.bodies[later] {
            t.linear[earlier] += t.linear[later];
            t.angular[earlier] += t.angular[later];
            t.bodies[later] = NONE;
        }
    }
    return t;
}
