# A flag in the wind, a lamp on a rope, a soft rock, and sparks.
version: 1
bodies:
  - {name: floor, type: static, position: [0, -0.5, 0], shapes: [{box: {size: [30, 1, 30]}}]}
  - {name: pole, type: static, position: [-1.1, 0, 0], shapes: [{capsule: {radius: 0.04, a: [0, 0, 0], b: [0, 3.1, 0]}}]}
  - {name: lamp, position: [-3.2, 2.8, 0], shapes: [{box: {size: [0.2, 0.3, 0.2]}, density: 100}]}
particles:
  - name: flag
    kind: cloth
    radius: 0.035
    position: [-1, 3, 0]
    u: [0, -1.2, 0]
    v: [2, 0, 0]
    count: [19, 31]
    mass: 0.5
    pin: [0, 3, 6, 9, 12, 15, 18]
    wind: [9, 0, 2]
  - name: cord
    kind: rope
    radius: 0.04
    points: [[-2.2, 3, 0], [-2.3, 3, 0], [-2.4, 3, 0], [-2.5, 3, 0], [-2.6, 3, 0], [-2.7, 3, 0], [-2.8, 3, 0], [-2.9, 3, 0], [-3, 3, 0], [-3.1, 3, 0], [-3.2, 3, 0]]
    mass: 0.3
    pin: [0]
    attach: [{particle: 10, body: lamp, point: [0, 0.2, 0]}]
  - {name: jelly, kind: soft_body, radius: 0.07, position: [0, 1, 1], mesh: {file: ../models/rock.obj}, mass: 10}
  - name: sparks
    kind: debris
    radius: 0.015
    position: [2, 0.1, 0]
    velocity: [0, 5, 0]
    lifetime: 2
    restitution: 0.5
    emitter: {radius: 0.03, rate: 500, spread: 0.8}
script:
  - {step: 100, set_particles: {name: flag, wind: [9, 0, -3]}}
camera: {eye: [1, 2.5, 8], target: [0, 1.5, 0]}
