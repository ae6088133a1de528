# Materials, compound and rounded shapes, a turntable, and a script that fires a ball at a wall.
version: 1
camera: {eye: [10, 11, 24], target: [0, 1, 0]}
bodies:
  - {name: floor, type: static, position: [0, -0.5, 0], shapes: [{box: {size: [300, 1, 300]}}]}
  - name: wall
    position: [-9, 0.3, -3]
    grid: {count: [6, 7, 1], step: [1.25, 0.6, 1]}
    shapes: [{box: {size: [1.2, 0.6, 0.6]}, density: 600}]
  - name: turntable
    type: kinematic
    position: [5, 0.15, 0]
    angular_velocity: [0, 0.8, 0]
    shapes: [{box: {size: [6, 0.3, 6]}}]
  - name: die
    position: [3.8, 1, -1]
    grid: {count: [2, 3, 2], step: [2, 1.1, 2]}
    shapes: [{box: {size: [0.6, 0.6, 0.6], rounding: 0.2}}]
  - name: dumbbell
    position: [-2, 3, 5]
    rotation: {axis: [0, 1, 1], degrees: 40}
    shapes:
      - {capsule: {radius: 0.12, a: [-1, 0, 0], b: [1, 0, 0]}}
      - {sphere: {radius: 0.5}, position: [-1, 0, 0], rolling_resistance: 0.05}
      - {sphere: {radius: 0.5}, position: [1, 0, 0], rolling_resistance: 0.05}
  - {name: bouncer, position: [1, 5, 7], shapes: [{sphere: {radius: 0.4}, restitution: 0.9}]}
  - {name: pebble, position: [5, 2, 7], shapes: [{hull: {file: ../models/rock.obj, scale: 0.6, rounding: 0.25}}]}
script:
  - {step: 60, add: {name: shot, position: [-6, 1.5, 12], velocity: [0, 3, -22], shapes: [{sphere: {radius: 0.6}, density: 4000}]}}
  - {step: 120, impulse: {body: dumbbell, linear: [0, 5000, 0], angular: [0, 0, 3000]}}
  - {step: 240, remove: shot}
