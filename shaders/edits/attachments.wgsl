// One invocation per attachment, after the edits. An attachment is a kinematic body that follows a point of another
// body, its carrier. The kernel aims the body at where that point will be when the tick ends, which the host cannot
// know, because its mirror is some ticks old.
//
// Reads both bodies and the carrier's velocity. Writes the attached body's velocity. No attached body is a carrier, so
// no invocation reads what another writes.
#import common/counts
#import common/for_each
#import common/position
#import types/joint

#buffer read attachments: array<Attachment>
#column read bodies: Body
#column read_write motions: Motion

fn item_count() -> u32 {
    return arrayLength(&attachments);
}

fn run(item: u32) {
    let attachment = attachments[item];
    let body = bodies_at(attachment.body);
    let carrier = bodies_at(attachment.carrier);
    let carrier_motion = motions_at(attachment.carrier);
    // A lever leads from the carrier's centre of mass to the point.
    let lever = rotate(carrier.rotation, attachment.point) - carrier.arm;
    let final_lever = rotate(rotation_by(carrier_motion.angular * tick.dt), lever);
    if has(body.flags, BODY_HAS_TARGET) && has(carrier.flags, BODY_DYNAMIC | BODY_KINEMATIC) {
        let to_point = between(body, carrier) + carrier.arm + final_lever;
        set_motions_linear(attachment.body, to_point / tick.dt + carrier_motion.linear);
    }
}
