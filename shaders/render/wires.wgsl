// The edges of shapes.

#import render/line
#import render/shape

const SENSOR = vec3(0.9, 0.1, 0.8);

@vertex
fn from_eye(vertex: Vertex) -> End {
    let color = color_of(vertex.body).rgb * select(1.0, 0.2, has(camera.layers, LAYER_SOLIDS));
    return end_at(position_of(vertex), select(color, SENSOR, vertex.is_sensor == 1u), transforms[vertex.body].flags != 0u);
}
