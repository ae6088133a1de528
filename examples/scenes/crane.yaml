# A crane slews, and swings a ball of 2 t on a chain of 2 kg links into a building of loose bricks.
version: 1
camera: {eye: [-7, 8, 20], target: [-1.5, 4.5, -3]}
bodies:
  - {name: ground, type: static, position: [0, -0.5, 0], shapes: [{box: {size: [40, 1, 30]}}]}

  - {name: mast, type: static, position: [-3, 5, -10], shapes: [{box: {size: [0.8, 10, 0.8]}}]}
  - name: jib
    position: [-3, 10.3, -10]
    rotation: {axis: [0, 1, 0], degrees: -60}
    shapes:
      - {box: {size: [0.5, 0.5, 11]}, position: [0, 0, 2.5], density: 300}
      - {box: {size: [1.4, 1, 1.4]}, position: [0, 0, -3], density: 2400}
  - {name: ball, position: [-9.928, 2.2, -6], mass: 2000, shapes: [{sphere: {radius: 0.6}}]}

  # Each entry is every other course of two opposite walls. The courses overlap at the corners.
  - {name: front, position: [0.3, 0.15, -1.65], grid: {count: [5, 7, 2], step: [0.6, 0.6, 3.3]}, shapes: &brick [{box: {size: [0.6, 0.3, 0.3]}, density: 900}]}
  - {name: front_over, position: [0.6, 0.45, -1.65], grid: {count: [4, 7, 2], step: [0.6, 0.6, 3.3]}, shapes: *brick}
  - {name: side, position: [0.15, 0.15, -1.2], grid: {count: [2, 7, 5], step: [2.7, 0.6, 0.6]}, shapes: &turned [{box: {size: [0.3, 0.3, 0.6]}, density: 900}]}
  - {name: side_over, position: [0.15, 0.45, -1.5], grid: {count: [2, 7, 6], step: [2.7, 0.6, 0.6]}, shapes: *turned}
  - {name: roof, position: [1.5, 4.3, 0], shapes: [{box: {size: [3.2, 0.2, 3.8]}, density: 600}]}
joints:
  - {name: slew, type: revolute, a: mast, b: jib, anchor: [-3, 10.3, -10], axis: [0, 1, 0], limits: [0, 1.35], motor: {speed: 0.7, max_force: 4e5}}
assemblies:
  - {name: chain, rope: {points: [[-9.928, 10.05, -6], [-9.928, 2.8, -6]], radius: 0.05, link_length: 0.3, density: 750, ends: [jib, ball]}}
