// Starts the arguments of the indirect draws. One invocation is a list, which is a mesh in a frustum: it reads the
// mesh, and writes arguments that draw no instances yet.
#import common/for_all
#import types/draw_lists

#uniform culling: Culling
#buffer read drawn_meshes: array<DrawnMesh>
#buffer read_write draw_arguments: array<array<u32, 5>>

fn item_count() -> u32 {
    return culling.frusta * culling.meshes;
}

fn run(list: u32) {
    let mesh = drawn_meshes[list % culling.meshes];
    draw_arguments[list] = array(mesh.index_count, 0u, mesh.first_index, mesh.base_vertex, 0u);
}
