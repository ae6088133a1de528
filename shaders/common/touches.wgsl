// Appends to the report's list of pairs that have begun or ceased to touch.
#import common/counters
#import types/contact
#import types/gameplay

#column read_write touches: Touch

// `events` holds the `TOUCH_` flags of what happened to the pair. If it is zero, nothing is reported.
fn report_touch(pair: Pair, events: u32) {
    if events != 0u {
        let sensor = select(0u, TOUCH_SENSOR, has(pair.link, PAIR_SENSOR))
            | select(0u, TOUCH_SECOND, has(pair.link, PAIR_SENSOR_SECOND));
        set_touches(take_place(TOUCHES), Touch(pair.a, pair.b, events | sensor));
    }
}
