// Tells the bodies that a fabric is pinned to of its weight.
#import particles/medium
#import particles/pins
#import particles/splash
#import particles/state

fn run(slot: u32) {
    let ties = vec2(knots[slot].pin, knots[slot].tether_pin);
    for (var i = 0u; i < 2u; i++) {
        if ties[i] != NONE && pins[ties[i]].body != NONE && is_holding(pins[ties[i]]) {
            lean_on(pins[ties[i]].body, anchor_of(pins[ties[i]]), abs(paces_at(slot).mass));
        }
    }
}
