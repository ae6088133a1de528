// What the invocations that solve a mechanism find out for each other.

// The matrix has to be factored again.
const NEEDS_FACTORS: u32 = 1u;
// The mechanism has to be solved again.
const IS_UNSETTLED: u32 = 2u;

struct Findings {
    flags: u32,
    // The least fraction of its load that a joint can bear, up to one.
    bearable: f32,
    // The greatest `LinkOutcome::haste`, from one up.
    haste: f32,
}

// The floats are positive, so their bits sort as their values do.
var<workgroup> found_flags: atomic<u32>;
var<workgroup> found_bearable: atomic<u32>;
var<workgroup> found_haste: atomic<u32>;
var<workgroup> shared_findings: Findings;

fn note_flags(flags: u32) {
    if flags != 0u {
        atomicOr(&found_flags, flags);
    }
}

fn note_bearable(fraction: f32) {
    if fraction < 1.0 {
        atomicMin(&found_bearable, bitcast<u32>(abs(fraction)));
    }
}

fn note_haste(haste: f32) {
    if haste > 1.0 {
        atomicMax(&found_haste, bitcast<u32>(haste));
    }
}

// Returns the findings to the whole workgroup, once all that it has written can be read, and begins new ones.
fn take_findings(invocation: u32) -> Findings {
    column_barrier();
    workgroupBarrier();
    if invocation == 0u {
        let one = bitcast<u32>(1.0f);
        shared_findings = Findings(
            atomicExchange(&found_flags, 0u),
            bitcast<f32>(atomicExchange(&found_bearable, one)),
            bitcast<f32>(atomicExchange(&found_haste, one)),
        );
    }
    return workgroupUniformLoad(&shared_findings);
}
