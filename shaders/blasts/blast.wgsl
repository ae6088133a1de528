// What the kernels that apply a blast share. Each applies field `launch.index` of every world, if that is a blast.
// Points are measured from the blast's centre.
#import common/state
#import geometry/ray_static

#buffer read fields: array<Field>

fn item_count() -> u32 {
    return tick.leaf_count;
}

fn blast_on(shape_slot: u32) -> Field {
    return fields[launch.index * tick.worlds + world_of(shape_slot)];
}

fn acts_on(blast: Field, shape: Shape) -> bool {
    let is_solid = shape.kind != SHAPE_NONE && !has(shape.flags, SHAPE_SENSOR);
    return blast.kind == FIELD_BLAST && is_solid && has(shape.category, blast.mask);
}

// A ray from the blast's centre that starts `start` along its way.
fn ray_from(blast: Field, direction: vec3f, start: f32, reach: f32, shape_slot: u32, excluded: u32) -> Ray {
    return Ray(blast.cell, NONE, blast.offset + start * direction, excluded, direction, reach, world_of(shape_slot));
}

// The impulse on a unit of area that faces the blast at a point of `body`. It is zero in the shadow of a static shape.
// The ray stops short at both ends, since a blast is often centred on a surface, and a body lies on one.
fn impulse_at(blast: Field, direction: vec3f, distance: f32, shape_slot: u32, body: u32) -> vec3f {
    var fraction = max(1.0 - distance / blast.radius, 0.0);
    if fraction > 0.0 && has(blast.flags, FIELD_SHIELDED) && distance > 2.0 * tick.margin {
        let ray = ray_from(blast, direction, tick.margin, distance - 2.0 * tick.margin, shape_slot, body);
        fraction *= f32(cast_at_statics(ray).shape == NONE);
    }
    return direction * (blast.strength * fraction);
}
