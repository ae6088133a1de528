// Writes the transforms that a frame draws. One invocation is a body slot: it reads the body and its previous pose, and
// writes the interpolated pose to the renderer's buffer, `words`.
//
// If the GPU is stalled in an earlier tick, the buffer is left as it was. A slot that gains or loses a body is written
// as empty until the GPU has the new body, so that no body is drawn at another's pose.

#import common/counts
#import common/for_all
#import common/public

#uniform blend: Blend
#column read bodies: Body
#column read previous_poses: PreviousPose
// The slots that gain or lose a body, in order and each once. An entry is twice the slot, plus one if the change is in
// a tick that has been recorded already.
#buffer read handovers: array<u32>
#buffer read_write words: array<u32>

// Whether the GPU has finished exactly the ticks that the host had recorded when it recorded this kernel.
fn is_current() -> bool {
    return count(DUE_TICK) == blend.next_serial && count(DUE_PHASE) == PHASE_START && count(EPOCH) <= blend.epoch;
}

fn item_count() -> u32 {
    return blend.slots;
}

// Finds a slot's entry in `handovers` by a binary search. Returns NONE if it has none.
fn handover_of(slot: u32) -> u32 {
    var first = 0u;
    var length = blend.reassigned_slots;
    while length > 1u {
        let half = length / 2u;
        first += select(0u, half, handovers[first + half] / 2u <= slot);
        length -= half;
    }
    let entry = handovers[first];
    return select(NONE, entry, length > 0u && entry / 2u == slot);
}

// The column of previous poses gets its room in the first tick after a world has been drawn. Until then a body has no
// previous pose.
fn previous_pose_or_none(slot: u32) -> PreviousPose {
    if slot >= blend.known_previous_poses {
        return PreviousPose();
    }
    return previous_poses_at(slot);
}

fn blended(slot: u32) -> TalusTransform {
    // A body that was added since the last tick may lie beyond the end of `bodies`.
    if slot >= blend.known_slots || slot % blend.worlds != blend.world {
        return TalusTransform();
    }
    let body = bodies_at(slot);
    var transform = transform_of(body, blend.origin);
    let previous = previous_pose_or_none(slot);
    let has_moved = previous.next_serial == blend.next_serial
        && any(previous.rotation != vec4(0.0))
        && !has(body.flags, BODY_JUMPED);
    if has_moved && transform.flags != 0u && blend.alpha < 1.0 {
        let previous_position = seen_from(blend.origin, previous.cell, previous.offset);
        transform.position = mix(previous_position, transform.position, blend.alpha);
        let delta_rotation = turn_of(compose(body.rotation, conjugate(previous.rotation)));
        transform.rotation = compose(rotation_by(blend.alpha * delta_rotation), previous.rotation);
    }
    return transform;
}

// A piece that is carried keeps its place on its carrier.
fn transform_at(slot: u32) -> TalusTransform {
    if slot >= blend.known_slots || !has(bodies_flags(slot), BODY_CARRIED) {
        return blended(slot);
    }
    let piece = bodies_at(slot);
    var transform = blended(piece.island);
    if transform.flags == 0u || has(piece.flags, BODY_DISABLED) {
        return TalusTransform();
    }
    transform.position += rotate(transform.rotation, vec3f(piece.cell) * blend.origin.cell_size + piece.offset);
    return transform;
}

fn write_words(first: u32, four: vec4u) {
    words[first] = four.x;
    words[first + 1u] = four.y;
    words[first + 2u] = four.z;
    words[first + 3u] = four.w;
}

fn run(slot: u32) {
    let handover = handover_of(slot);
    if !is_current() && handover == NONE {
        return;
    }
    var transform = TalusTransform();
    // An even entry is a change that no tick has been recorded for yet, so that slot stays empty.
    if is_current() && handover != 2u * slot {
        transform = transform_at(slot);
    }
    let first = blend.first_word + slot * blend.stride;
    if blend.is_matrix == 0u {
        write_words(first, vec4(bits_of(transform.position), transform.flags));
        write_words(first + 4u, bitcast<vec4u>(transform.rotation));
        return;
    }
    // The matrix of an empty slot has no size, so its mesh is drawn as a point.
    let size = f32(transform.flags & TALUS_PRESENT);
    let axes = rotation_matrix(transform.rotation) * size;
    write_words(first, bitcast<vec4u>(vec4(axes[0], 0.0)));
    write_words(first + 4u, bitcast<vec4u>(vec4(axes[1], 0.0)));
    write_words(first + 8u, bitcast<vec4u>(vec4(axes[2], 0.0)));
    write_words(first + 12u, bitcast<vec4u>(vec4(transform.position, 1.0)));
}
