# A stream falls from a ledge onto a cloth awning, and runs off its hem into a pool.
version: 1
bodies:
  - {name: floor, type: static, position: [0, -1.2, 0], shapes: [{box: {size: [60, 1, 60]}}]}
  - {name: cliff, type: static, position: [-1.9, 0.7, 0], shapes: [{box: {size: [1, 2.8, 2.4]}}]}
  - {name: spout, type: static, position: [-1.95, 2.4, 0], shapes: [{box: {size: [0.9, 0.6, 0.8]}}]}
  - {name: post, type: static, position: [0.45, 0, -0.95], grid: {count: [1, 1, 2], step: [0, 0, 1.9]}, shapes: [{capsule: {radius: 0.03, a: [0, -0.7, 0], b: [0, 1, 0]}}]}
  - {name: toy, position: [0.2, 0.1, 1.6], shapes: [{box: {size: [0.3, 0.2, 0.3]}, density: 300}]}
fields:
  - water: {position: [0, -0.35, 0], size: [60, 0.7, 60]}
particles:
  - name: awning
    kind: cloth
    radius: 0.03
    position: [-1.35, 1.6, -0.9]
    u: [1.8, -0.6, 0]
    v: [0, 0, 1.8]
    count: [25, 25]
    mass: 2
    pin: [0, 24, 600, 624]
  - name: water
    kind: fluid
    radius: 0.025
    meets_sets: true
    position: [-1.36, 2.45, 0]
    velocity: [2, 0, 0]
    viscosity: 0.004
    surface_tension: 3
    friction: 0.1
    sinks: [{position: [0, -1.1, 0], size: [60, 2, 60]}]
    emitter: {radius: 0.19}
camera: {eye: [4.2, 3.4, 5.6], target: [0, 1.3, 0]}
