# 4,000 boxes, spheres, capsules and rocks fall into a low pen.
version: 1
camera: {eye: [30, 22, 44], target: [0, 2, 0]}
bodies:
  - name: floor
    type: static
    position: [0, -0.5, 0]
    shapes:
      - box: {size: [600, 1, 600]}
      - {box: {size: [37, 2, 1]}, position: [0, 1.5, -18]}
      - {box: {size: [37, 2, 1]}, position: [0, 1.5, 18]}
      - {box: {size: [1, 2, 35]}, position: [-18, 1.5, 0]}
      - {box: {size: [1, 2, 35]}, position: [18, 1.5, 0]}

  # Four kinds in alternating layers, each shifted and turned its own way so that they tumble.
  - name: box
    position: [-7.2, 1, -6.6]
    rotation: {axis: [1, 2, 3], degrees: 25}
    grid: &layers {count: [10, 10, 10], step: [1.5, 5.6, 1.5]}
    shapes: [{box: {size: [0.9, 0.9, 0.9]}}]
  - name: rock
    position: [-6.5, 2.4, -7.1]
    rotation: {axis: [3, 1, -1], degrees: 70}
    grid: *layers
    shapes: [{hull: {file: ../models/rock.obj, scale: 0.6}, density: 2000}]
  - name: capsule
    position: [-6.9, 3.8, -6.3]
    rotation: {axis: [0, 3, 1], degrees: 40}
    grid: *layers
    shapes: [{capsule: {radius: 0.3, a: [-0.35, 0, 0], b: [0.35, 0, 0]}, rolling_resistance: 0.1}]
  - name: ball
    position: [-6.4, 5.2, -6.8]
    grid: *layers
    shapes: [{sphere: {radius: 0.45}, rolling_resistance: 0.1}]
