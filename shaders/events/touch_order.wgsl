// The order of touches, for `events/sort`: the ends before the begins, and each by the slots of their two shapes. A
// sensor is the first of those, and otherwise the lower slot is. `PackedTouch` has the same order on the host.

#column read_write touches: Touch
#column read_write spare_touches: Touch

// A list that does not fit the report stalls the tick, and is sorted in the next attempt.
fn item_count() -> u32 {
    return select(0u, count(TOUCHES), count(TOUCHES) <= tick.report_room.y);
}

fn touch_at(index: u32) -> Touch {
    if FROM_SPARE {
        return spare_touches_at(index);
    }
    return touches_at(index);
}

fn key_at(index: u32) -> vec2u {
    let touch = touch_at(index);
    let is_sensor = has(touch.flags, TOUCH_SENSOR);
    let is_in_order = select((touch.a < touch.b), !has(touch.flags, TOUCH_SECOND), is_sensor);
    let slots = select(vec2(touch.b, touch.a), vec2(touch.a, touch.b), is_in_order);
    return vec2((u32(has(touch.flags, TOUCH_BEGIN)) << 31u) | slots.x, (slots.y << 1u) | u32(is_sensor));
}

fn move_entry(index: u32, place: u32) {
    if FROM_SPARE {
        set_touches(place, touch_at(index));
    } else {
        set_spare_touches(place, touch_at(index));
    }
}
