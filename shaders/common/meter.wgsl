// What src/gpu/meter.rs makes a kernel call.

struct Meter {
    low_bytes: atomic<u32>,
    high_bytes: atomic<u32>,
    most_laps: atomic<u32>,
}

var<storage, read_write> meter: Meter;
var<private> laps: u32;

fn meter_bytes(bytes: u32) {
    if atomicAdd(&meter.low_bytes, bytes) > ~bytes {
        atomicAdd(&meter.high_bytes, 1u);
    }
}

fn meter_lap() {
    laps++;
    atomicMax(&meter.most_laps, laps);
}
