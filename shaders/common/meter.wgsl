// What src/gpu/meter.rs makes a kernel call. An invocation counts by itself and reports once, as it returns: an atomic
// at every load makes kernels that SwiftShader needs tens of gigabytes to compile.

struct Meter {
    low_bytes: atomic<u32>,
    high_bytes: atomic<u32>,
    most_laps: atomic<u32>,
}

#buffer read_write meter: Meter
var<private> metered_bytes: u32;
var<private> laps: u32;

fn meter_bytes(bytes: u32) {
    metered_bytes += bytes;
}

fn meter_lap() {
    laps++;
}

fn meter_report() {
    if atomicAdd(&meter.low_bytes, metered_bytes) > ~metered_bytes {
        atomicAdd(&meter.high_bytes, 1u);
    }
    atomicMax(&meter.most_laps, laps);
}
