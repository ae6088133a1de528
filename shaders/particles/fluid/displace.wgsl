// One invocation per active shape, once in each substep: see `particles/fluid/wetting`. `launch.mode` is one in a
// planar world. Measures a shape of a wet body below the lowest and the highest that the fluid's surface can be.
//
// Reads the shape, its body and the body's wetting. Writes the wetting's volumes and its count of shapes.
#import common/counts
#import common/for_each
#import common/ordered_bits
#import geometry/submersion
#import particles/fluid/wetting
#import types/body
#import types/scratch

#column read kept_shapes: u32
#column read shapes: Shape
#column read bodies: Body
#column read dynamics: Dynamics
#column read delta_rotations: DeltaRotation

// The surface lies between these many spacings over the centre of the highest particle that touches the body.
const LEVEL_BOUNDS = vec2(0.0, 1.2);

fn item_count() -> u32 {
    return count(KEPT_SHAPES);
}

fn run(item: u32) {
    let shape = shapes_at(kept_shapes_at(item));
    if !displaces_fluid(shape) || atomicLoad(&wettings[shape.body].particles) == 0u {
        return;
    }
    let turn = delta_rotations_at(shape.body).change + IDENTITY;
    let solid = convex(shape, -rotate(turn, bodies_arm(shape.body)), compose(turn, bodies_rotation(shape.body)));
    let up = -normalize(gravity_on_wet(shape.body));
    let highest = from_ordered_bits(atomicLoad(&wettings[shape.body].level));
    let levels = highest + LEVEL_BOUNDS * bitcast<f32>(atomicLoad(&wettings[shape.body].spacing));
    let is_planar = launch.mode == 1u;
    for (var bound = 0u; bound < 2u; bound++) {
        let volume = submersion_of(shape, solid, up, levels[bound], is_planar).volume;
        let fraction = volume / unit_volume(dynamics_reach(shape.body), is_planar);
        atomicAdd(&wettings[shape.body].submerged[bound], to_fixed(fraction));
    }
    atomicAdd(&wettings[shape.body].shapes, 1u);
}
