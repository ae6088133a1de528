// Draws the edges of shapes. One instance is a shape, and one vertex is an end of an edge of its geometry.

#import render/line
#import render/shape

const SENSOR_COLOR = vec3(0.9, 0.1, 0.8);
// An edge is darkened by this factor when it is drawn over a solid of the same colour.
const OVER_SOLID = 0.2;

@vertex
fn main_vertex(vertex: ShapeVertex) -> LineVertex {
    let own_color = body_color(vertex.body).rgb * select(1.0, OVER_SOLID, has(camera.layers, LAYER_SOLIDS));
    let color = select(own_color, SENSOR_COLOR, vertex.is_sensor == 1u);
    let is_present = transforms[vertex.body].flags != 0u;
    return line_vertex(vertex_position(vertex), color, is_present);
}
