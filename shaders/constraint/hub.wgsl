// Sums a workgroup's changes to one body in workgroup memory, before they go to that body's `velocity_sums`.
//
// A dynamic tray under ten thousand boxes has nearly all its contacts in the Jacobi set, and they would all queue at
// the tray's few words. A workgroup that names the tray as its *hub* adds to those words once. The sums are integers,
// so the choice of a hub changes no result.
#import constraint/velocity_sums

// The slot of the workgroup's hub, or NONE.
var<private> hub: u32 = NONE;

var<workgroup> hub_low_words: array<atomic<u32>, VELOCITY_SUMS>;
var<workgroup> hub_high_words: array<atomic<u32>, VELOCITY_SUMS>;

// The whole workgroup has to call this, with one slot.
fn open_hub(slot: u32, invocation: u32) {
    hub = slot;
    if invocation < VELOCITY_SUMS {
        atomicStore(&hub_low_words[invocation], 0u);
        atomicStore(&hub_high_words[invocation], 0u);
    }
    workgroupBarrier();
}

fn add_to_sum_or_hub(slot: u32, component: u32, value: f32) {
    let words = fixed_point(value);
    if slot == hub {
        let old_low = atomicAdd(&hub_low_words[component], words.x);
        atomicAdd(&hub_high_words[component], high_word_with_carry(words, old_low));
    } else {
        add_words_to_sum(slot, component, words);
    }
}

// The whole workgroup has to call this, once it has added all its changes.
fn close_hub(invocation: u32) {
    workgroupBarrier();
    if invocation < VELOCITY_SUMS && hub != NONE {
        let words = vec2(atomicLoad(&hub_low_words[invocation]), atomicLoad(&hub_high_words[invocation]));
        add_words_to_sum(hub, invocation, words);
    }
}
