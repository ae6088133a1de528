// The square that a particle is drawn on, as six vertices.

// Bit n of each is the coordinate of vertex n, for the two triangles of a unit square.
const CORNER_XS = 0x32u;
const CORNER_YS = 0x2cu;

// A corner of the square from -1 to 1.
fn square_corner(vertex: u32) -> vec2f {
    return vec2f(vec2(CORNER_XS >> vertex, CORNER_YS >> vertex) & vec2(1u)) * 2.0 - 1.0;
}
