// The report's list of pairs that have begun or ended.
#import common/counters
#import types/contact
#import types/gameplay

var<storage, read_write> touches: array<Touch>;

// `news` has the `TOUCH_` flags of what happened to the pair, and may be zero.
fn report_touch(pair: Pair, news: u32) {
    if news != 0u {
        let sensor = select(0u, TOUCH_SENSOR, has(pair.link, PAIR_SENSOR)) | select(0u, TOUCH_SECOND, has(pair.link, PAIR_SENSOR_SECOND));
        touches[take_place(TOUCHES)] = Touch(pair.a, pair.b, news | sensor);
    }
}
