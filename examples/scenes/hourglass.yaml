# Sand runs through the neck of an hourglass, whose near walls face away from the camera and so are not drawn.
version: 1
bodies:
  - {name: base, type: static, position: [0, -0.1, 0], shapes: [{box: {size: [3, 0.2, 3]}}]}
  - name: glass
    type: static
    shapes:
      - friction: 0.2
        mesh:
          vertices:
            [[-0.8, 0, -0.8], [0.8, 0, -0.8], [0.8, 0, 0.8], [-0.8, 0, 0.8],
             [-0.14, 1, -0.14], [0.14, 1, -0.14], [0.14, 1, 0.14], [-0.14, 1, 0.14],
             [-0.8, 2, -0.8], [0.8, 2, -0.8], [0.8, 2, 0.8], [-0.8, 2, 0.8]]
          triangles:
            [[0, 1, 5], [0, 5, 4], [1, 2, 6], [1, 6, 5], [2, 3, 7], [2, 7, 6], [3, 0, 4], [3, 4, 7],
             [4, 5, 9], [4, 9, 8], [5, 6, 10], [5, 10, 9], [6, 7, 11], [6, 11, 10], [7, 4, 8], [7, 8, 11]]
  - {name: marble, position: [0.2, 0.1, 0.2], shapes: [{sphere: {radius: 0.1}}]}
particles:
  - {name: sand, kind: granular, radius: 0.025, position: [-0.375, 1.5, -0.375], count: [16, 12, 16], density: 1600}
camera: {eye: [1.3, 2, 5], target: [0, 1, 0]}
