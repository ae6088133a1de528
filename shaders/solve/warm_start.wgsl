// The pass that applies the last tick's impulses, in the first substep.
#import solve/rows

fn apply(c: ptr<function, Contact>, index: u32, row: Row, stiffness: f32) -> Impulses {
    let held = impulses[index];
    var couple = vec3(0.0, 0.0, held.twist);
    if EXTRAS {
        couple = vec3(extras[index].rolling, held.twist);
    }
    push(c, (*c).frame * vec3(held.friction, sum4(held.normal)), (*c).frame * couple + couple_of(*c, held.normal));
    return held;
}
