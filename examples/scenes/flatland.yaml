# In two dimensions: a buggy drives down a chain of hills into a pyramid, under a spout of water.
version: 1
world: {planar: true}
bodies:
  - name: ground
    type: static
    shapes: [{chain: {points: [[13, 8], [12, 0], [-2, 0], [-5, 0.6], [-8, 2], [-12, 2.6], [-13, 8]]}, friction: 0.9}]
  - {name: shelf, type: static, shapes: [{segment: {a: [6, 6], b: [10, 7]}}]}
  - {position: [3, 0.4], grid: {count: [4, 1], step: [0.85, 1]}, shapes: &crate [{box: {size: [0.8, 0.8]}, density: 30}]}
  - {position: [3.425, 1.2], grid: {count: [3, 1], step: [0.85, 1]}, shapes: *crate}
  - {position: [3.85, 2], grid: {count: [2, 1], step: [0.85, 1]}, shapes: *crate}
  - {position: [-1, 6], rotation: 0.4, grid: {count: [3, 2], step: [1.3, 1.3]}, shapes: [{polygon: {points: [[-0.4, -0.3], [0.4, -0.3], [0, 0.4]], rounding: 0.1}, density: 30}]}
  - {position: [0, 9], angular_velocity: 2, grid: {count: [3, 1], step: [1.5, 1]}, shapes: [{capsule: {a: [-0.4, 0], b: [0.4, 0], radius: 0.2}, density: 30}]}
  - {name: buggy, position: [-10, 3.8], shapes: [{polygon: {points: [[-1.2, -0.2], [1.2, -0.2], [1.2, 0], [0.2, 0.5], [-1.2, 0.5]]}, density: 100}]}
  - {name: wheel, position: [-10.8, 3.3], grid: {count: [2, 1], step: [1.6, 0]}, shapes: [{circle: {radius: 0.4}, density: 60, friction: 1}]}
joints:
  - {type: wheel, a: buggy, b: "wheel[0]", anchor: [-10.8, 3.3], axis: [0, 1], spring: {hertz: 8, damping_ratio: 0.7}, motor: {speed: -14, max_force: 300}}
  - {type: wheel, a: buggy, b: "wheel[1]", anchor: [-9.2, 3.3], axis: [0, 1], spring: {hertz: 8, damping_ratio: 0.7}}
particles:
  - {name: water, kind: fluid, radius: 0.06, density: 20, position: [9.5, 9], velocity: [0, -3], lifetime: 12, emitter: {radius: 0.3}}
camera: {eye: [0, 4.5, 25], target: [0, 4.5]}
