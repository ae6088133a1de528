// What a particle meets of other sets in a substep.
//
// Of two particles only the smaller lists the other, since a large one can touch hundreds of small ones. A fabric is
// met by its triangles, so that nothing slips between its particles.
#import particles/contact_planes
#import particles/fluid/smoothing
#import particles/pushes

// A list that is not full ends with NONE.
#texture read met_particles: Neighbors
// The unused entries come last.
#texture read met_triangles: MetTriangle

const MAX_MEETINGS: u32 = 4u * MEETING_TEXELS;

// Two particles of different sets.
struct Meeting {
    other_set: u32,
    other: SetHead,
    // The unit vector from the other particle to this one.
    normal: vec3f,
    distance: f32,
}

fn met_particle(slot: u32, index: u32) -> u32 {
    return met_particles_at(MEETING_TEXELS * slot + index / 4u).slots[index % 4u];
}

fn meeting_with(position: vec3f, other_slot: u32) -> Meeting {
    let other_set = set_of_slot(other_slot);
    let offset = position - (origin_of_set(other_set) + states_place_position(other_slot));
    return Meeting(other_set, sets_head(other_set), direction_or(offset, vec3(0.0, 1.0, 0.0)), length(offset));
}

// The volume of this set's particles over that of the other's, which are no smaller.
fn volume_ratio(meeting: Meeting) -> f32 {
    let ratio = own.spacing / meeting.other.spacing;
    return ratio * ratio * select(ratio, 1.0, has(own.flags, SET_PLANAR));
}

// What a particle of the other set adds to the density of a fluid of this one. The kernel is as wide as that of the
// larger particle. This particle adds `volume_ratio` times as much to the other's density.
fn meeting_density(meeting: Meeting) -> DensityTerm {
    return particle_density(meeting.distance / meeting.other.spacing);
}

// The height of a particle over the surface of the fabric that it meets.
fn height_over_fabric(met: MetTriangle, point: TrianglePoint, position: vec3f) -> f32 {
    let offset = position - (origin_of_set(met.set_index) + point.position);
    return dot(offset, unpack_plane_normal(met.normal)) - 0.5 * sets_head_spacing(met.set_index);
}

// How much a triangle counts as a wall of its own for a fluid. One that faces the same way as the nearest is part of
// the same wall. It would make the density jump as it came and went.
fn wall_share(slot: u32, index: u32) -> f32 {
    let nearest = unpack_plane_normal(met_triangles_normal(MET_TRIANGLES * slot));
    let normal = unpack_plane_normal(met_triangles_normal(MET_TRIANGLES * slot + index));
    return select(saturate(-dot(nearest, normal)), 1.0, index == 0u);
}
