// The boxes of water, and their waves. A `point` here counts from the centre of a box, in its frame.
#import common/position
#import types/water

// The boxes of a batch's worlds are interleaved, as their slots are.
#buffer read waters: array<WaterBox>

// A body's centre of mass, as such a point.
fn center_in_water(water: WaterBox, body: Body) -> vec3f {
    return rotate(conjugate(water.rotation), body.arm - from_origin(body, water.cell, water.offset));
}

fn is_near_water(water: WaterBox, point: vec3f, reach: f32) -> bool {
    return water.field != NONE && all(abs(point) < water.extent + reach + vec3(0.0, water.highest_crest, 0.0));
}

// The waves' angles as the tick starts.
fn wave_angles(water: WaterBox, point: vec3f) -> vec4f {
    let phases = vec4f((water.phases + tick.number * water.phase_steps) >> vec4(8u)) / 16777216.0;
    let turns = (water.along_x * point.x + water.along_z * point.z) / (2.0 * PI) + phases;
    return 2.0 * PI * (turns - round(turns));
}

// The water's velocity in world axes. Under a wave it goes round in circles, which shrink with depth.
fn flow_at(water: WaterBox, point: vec3f) -> vec3f {
    let angles = wave_angles(water, point);
    let numbers = sqrt(water.along_x * water.along_x + water.along_z * water.along_z);
    let speeds = water.amplitudes * water.frequencies * exp(numbers * min(point.y - water.extent.y, 0.0));
    let forward = speeds * sin(angles) / max(numbers, vec4(TINY));
    let orbit = vec3(dot(forward, water.along_x), -dot(speeds, cos(angles)), dot(forward, water.along_z));
    return water.current + rotate(water.rotation, orbit);
}
