# A car rams a wall, a charge goes off under a tower, and arrows fly at a crate that a porter is pushing.
version: 1
camera: {eye: [-14, 9, -12], target: [0, 1, 4]}
bodies:
  - {name: ground, type: static, position: [0, -0.5, 0], shapes: [{box: {size: [200, 1, 200]}}]}
  - name: wall
    type: static
    position: [0, 1, 8]
    shapes: [{box: {size: [6, 2, 0.2]}, density: 300}]
    fracture: {pieces: 60, strength: 3.0e+4, focus: {position: [0, -0.5, 0], radius: 1.2}, debris: {max_mass: 3, lifetime: 4}}
  - name: tower
    type: static
    position: [7, 2.5, 4]
    shapes: [{cylinder: {radius: 0.5, height: 5}, density: 400}]
    fracture: {pieces: 40, seed: 2, strength: 1.0e+5}
  - {name: crate, position: [-6, 0.5, 2], shapes: [{box: {size: [1, 1, 1]}, density: 40}]}
assemblies:
  - {name: ram, car: {position: [0, 0.4, -6], torque: 1200, driven_wheels: all, anti_roll: [9000, 6000], tire: {sliding_grip: 0.8}}}
  - {name: porter, character: {position: [-6, 0, 0], mass: 80, strength: 700}}
script:
  - {step: 1, controls: {name: ram, throttle: 1}}
  - {step: 1, walk: {name: porter, velocity: [0, 0, 1], heading: 0.5}}
  - {step: 30, detonate: {position: [6.2, 0.8, 4], radius: 2, impulse_per_area: 15000}}
  - step: 40
    add: {name: arrow, position: [-12, 0.8, 2], velocity: [60, 0, 0], bullet: true, on_hit: stick, shapes: [{sphere: {radius: 0.04}}]}
  - {step: 150, controls: {name: ram, brake: 1}}
