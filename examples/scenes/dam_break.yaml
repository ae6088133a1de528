# A wall of water runs at two wooden crates and a stone, with a lighter oil on top of it.
version: 1
bodies:
  - {name: floor, type: static, position: [0, -0.1, 0], shapes: [{box: {size: [4.4, 0.2, 1.6]}}]}
  - {name: end, type: static, position: [-2.1, 1, 0], grid: {count: [2, 1, 1], step: [4.2, 0, 0]}, shapes: [{box: {size: [0.2, 2, 1.6]}}]}
  - {name: back, type: static, position: [0, 1, -0.7], shapes: [{box: {size: [4, 2, 0.2]}}]}
  - {name: crate, position: [0.4, 0.2, 0], grid: {count: [1, 2, 1], step: [0, 0.4, 0]}, asleep: true, shapes: [{box: {size: [0.4, 0.4, 0.4]}, density: 400}]}
  - {name: stone, position: [1.3, 0.2, 0.2], shapes: [{sphere: {radius: 0.2}, density: 2600}]}
  # Seen from behind it is not drawn, so the camera looks through it.
  - name: glass
    type: static
    shapes: [{mesh: {vertices: [[-2, 0, 0.6], [-2, 4, 0.6], [2, 0, 0.6], [2, 4, 0.6]], triangles: [[0, 1, 2], [2, 1, 3]]}}]
particles:
  - {name: water, kind: fluid, radius: 0.05, position: [-1.95, 0.05, -0.55], count: [13, 12, 12]}
  - {name: oil, kind: fluid, radius: 0.05, position: [-1.95, 1.25, -0.55], count: [13, 4, 12], density: 750}
camera: {eye: [1.2, 2.4, 5.5], target: [0, 0.6, 0]}
