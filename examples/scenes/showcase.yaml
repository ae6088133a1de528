# The README's animation. A ball goes through a wall and a tower, while water pours onto crates and a flag flies.
version: 1
camera: {eye: [3, 7.5, 17], target: [0, 2.6, 0]}
bodies:
  - {name: ground, type: static, position: [0, -0.5, 0], shapes: [{box: {size: [200, 1, 200]}}]}
  - name: wall
    type: static
    position: [-5, 1.75, 0]
    shapes: [{box: {size: [0.3, 3.5, 5]}, density: 600}]
    fracture: {pieces: 120, strength: 4.0e+4, focus: {position: [0, 0, 0], radius: 1.5}}
  - name: tower
    position: [-1.2, 0.2, -1.8]
    grid: {count: [9, 18, 9], step: [0.41, 0.4, 0.41]}
    shapes: [{box: {size: [0.4, 0.4, 0.4]}, density: 150}]
  - {name: pole, type: static, position: [-9.1, 0, -4], shapes: [{capsule: {radius: 0.08, a: [0, 0, 0], b: [0, 7.2, 0]}}]}
  - {name: spout, type: static, position: [9.4, 2.2, 3], shapes: [{box: {size: [1.2, 4.4, 1.6]}}]}
  - name: crate
    position: [5, 0.4, 2.2]
    grid: {count: [1, 3, 2], step: [0, 0.8, 0.9]}
    shapes: [{box: {size: [0.8, 0.8, 0.8]}, density: 60}]
particles:
  - name: flag
    kind: cloth
    radius: 0.07
    position: [-8.9, 7, -4]
    u: [0, -2.2, 0]
    v: [3.6, 0, 0]
    count: [17, 27]
    mass: 1.5
    pin: [0, 4, 8, 12, 16]
    wind: [11, 0, 3]
  - name: water
    kind: fluid
    radius: 0.07
    position: [8.65, 3.7, 3]
    velocity: [-4.5, 0, 0]
    lifetime: 2
    emitter: {radius: 0.45}
script:
  - step: 30
    add: {name: ball, position: [-16, 3.6, 0], velocity: [20, 0, 0], shapes: [{sphere: {radius: 0.9}, density: 2500}]}
