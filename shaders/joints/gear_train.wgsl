// The Jacobian of a gear, which couples two revolute or prismatic joints with the coordinates q1 and q2:
//   C = q1 + ratio q2 - constant
//   J = (J1, ratio J2)
// J covers four bodies: a and b of the first joint, then a and b of the second. It is fixed through a tick.
//
// A gear has no anchors or frames of its own, so `joints/prepare` stores the parts of J in the fields of its row and
// frames. In each field's name, a stands for the first joint and b for the second:
//   rope_a, rope_b      the joint's axis
//   lever_a, lever_b    the moment of a unit impulse along that axis about the joint's body a
//   frame_a, frame_b    the same moment about the joint's body b
#import joints/coordinates

#column read joints: Joint

const GEAR_BODIES: u32 = 4u;

struct GearTrain {
    // A body that belongs to both joints is listed once, with the sum of its two parts of J. NONE takes its other
    // place.
    bodies: vec4u,
    // The linear and the angular parts of J, with a column for each body.
    linear: mat4x3f,
    angular: mat4x3f,
}

// Adds the column `later`, which is 2 or 3, to the column `earlier`, which is 0 or 1.
fn with_column_added(m: mat4x3f, earlier: u32, later: u32) -> mat4x3f {
    let added = select(m[2], m[3], later == 3u);
    return mat4x3(select(m[0], m[0] + added, earlier == 0u), select(m[1], m[1] + added, earlier == 1u), m[2], m[3]);
}

fn gear_train_of(gear: Joint, row: JointRow, frames: JointFrames) -> GearTrain {
    let first = joints_at(gear.partners.x);
    let second = joints_at(gear.partners.y);
    // A revolute joint has no linear part.
    let slides = vec2(f32(first.kind == JOINT_PRISMATIC), f32(second.kind == JOINT_PRISMATIC));
    let first_axis = frames.rope_a;
    let second_axis = frames.rope_b * gear.ratio;
    var train = GearTrain(
        vec4(first.body_a, first.body_b, second.body_a, second.body_b),
        mat4x3(-first_axis * slides.x, first_axis * slides.x, -second_axis * slides.y, second_axis * slides.y),
        mat4x3(-row.lever_a, frames.frame_a.xyz, -row.lever_b * gear.ratio, frames.frame_b.xyz * gear.ratio),
    );
    // Each body of the first joint is compared with each body of the second.
    for (var pairing = 0u; pairing < 4u; pairing++) {
        let earlier = pairing / 2u;
        let later = 2u + pairing % 2u;
        if train.bodies[earlier] == train.bodies[later] {
            train.linear = with_column_added(train.linear, earlier, later);
            train.angular = with_column_added(train.angular, earlier, later);
            train.bodies = select(train.bodies, vec4(NONE), component_mask(later));
        }
    }
    return train;
}
