// One invocation per entry of the table, twice. Cuts the surface out of the grid as a surface net (Gibson 1998): each
// cell that the surface crosses has one vertex, and each edge that it crosses has a quad between the four cells round
// it. So the mesh is closed. With a `launch.index` of zero the quads are only counted. If they do not fit, the second
// run leaves the last mesh as it is.
//
// Reads the nodes. Writes the counts, the vertices and the arguments of the draw.
#import common/for_all
#import render/mesh/nodes

#buffer read_write mesh_vertices: array<MeshVertex>
#buffer read_write mesh_draw: array<u32>

// The density at the surface. No node can have just this one.
const LEVEL: f32 = 0.500004;
// A vertex stays this far inside its cell, so that no two coincide.
const CELL_MARGIN: f32 = 0.01;

fn item_count() -> u32 {
    return arrayLength(&mesh_nodes);
}

fn corner_of(number: u32) -> vec3u {
    return (vec3(number) >> vec3(0u, 1u, 2u)) & vec3(1u);
}

// The trilinear density at a point of a cell is in w, and its gradient in xyz. Each column has the corners of one z.
fn interpolated(densities: mat2x4f, point: vec3f) -> vec4f {
    let square = mix(densities[0], densities[1], point.z);
    let line = mix(square.xy, square.zw, point.y);
    let along_y = square.zw - square.xy;
    let rises = densities[1] - densities[0];
    let along_z = mix(rises.xy, rises.zw, point.y);
    let gradient = vec3(line.y - line.x, mix(along_y.x, along_y.y, point.x), mix(along_z.x, along_z.y, point.x));
    return vec4(gradient, mix(line.x, line.y, point.x));
}

// The vertex of the cell whose lowest node this is. Newton's method takes it from the cell's centre to the surface.
fn vertex_of_cell(cell: vec3i) -> MeshVertex {
    var densities = mat2x4f();
    for (var number = 0u; number < 8u; number++) {
        let excess = vec4f(component_mask(number % 4u)) * (density_at(cell + vec3i(corner_of(number)), 1u) - LEVEL);
        densities += mat2x4(excess * f32(number < 4u), excess * f32(number >= 4u));
    }
    var point = vec3(0.5);
    var field = interpolated(densities, point);
    for (var round = 0u; round < 4u; round++) {
        let step = field.xyz * (field.w / max(length_squared(field.xyz), 1e-4));
        point = clamp(point - clamp_length(step, 0.5), vec3(CELL_MARGIN), vec3(1.0 - CELL_MARGIN));
        field = interpolated(densities, point);
    }
    let position = (vec3f(cell) + point) * mesh_params.x;
    let normal = direction_or(-field.xyz, vec3(0.0, 1.0, 0.0));
    return MeshVertex(array(position.x, position.y, position.z), array(normal.x, normal.y, normal.z));
}

// Writes the quad across the edge that leads out of the fluid from a node. Its corners run anticlockwise from outside.
fn write_quad(node: vec3i, outward: vec3i) {
    let axis = abs(outward);
    let is_forward = all(outward == axis);
    let first_side = select(axis.yzx, axis.zxy, is_forward);
    let second_side = select(axis.zxy, axis.yzx, is_forward);
    let lowest = min(node, node + outward) - first_side - second_side;
    let first = 6u * atomicAdd(&mesh_counts.written, 1u);
    for (var corner = 0u; corner < 4u; corner++) {
        let offset = first_side * i32(corner == 1u || corner == 2u) + second_side * i32(corner >= 2u);
        let vertex = vertex_of_cell(lowest + offset);
        // The two triangles have the corners 0, 1, 2 and 3, 0, 2.
        mesh_vertices[first + corner] = vertex;
        if corner % 2u == 0u {
            mesh_vertices[first + 4u + corner / 2u] = vertex;
        }
    }
}

fn run(entry: u32) {
    let is_writing = launch.index == 1u;
    if is_writing {
        let vertices = 6u * atomicLoad(&mesh_counts.quads);
        if vertices > arrayLength(&mesh_vertices) || atomicLoad(&mesh_counts.has_overflowed) == 1u {
            return;
        }
        if entry == 0u {
            mesh_draw[0] = vertices;
            mesh_draw[1] = 1u;
        }
    }
    if f32(atomicLoad(&mesh_nodes[entry].densities[1])) / DENSITY_UNIT < LEVEL {
        return;
    }
    let node = node_of_claim(atomicLoad(&mesh_nodes[entry].claim));
    for (var side = 0u; side < 6u; side++) {
        let outward = vec3i(component_mask(side % 3u).xyz) * select(-1, 1, side < 3u);
        if density_at(node + outward, 1u) > LEVEL {
            continue;
        }
        if is_writing {
            write_quad(node, outward);
        } else {
            atomicAdd(&mesh_counts.quads, 1u);
        }
    }
}
