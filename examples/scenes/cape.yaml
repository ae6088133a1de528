# A character runs, turns and jumps, with a cape pinned across its shoulders.
version: 1
bodies:
  - {name: floor, type: static, position: [0, -0.5, 0], shapes: [{box: {size: [60, 1, 60]}}]}
  - {name: crate, position: [-2, 0.25, -2], grid: {count: [2, 2, 1], step: [0.55, 0.5, 0]}, shapes: [{box: {size: [0.5, 0.5, 0.5]}, density: 40}]}
assemblies:
  - {name: hero, character: {position: [-6, 0, 0]}}
particles:
  - name: cape
    kind: cloth
    radius: 0.025
    position: [-6.34, 1.5, -0.3]
    u: [0, 0, 0.6]
    v: [-0.05, -1.1, 0]
    count: [13, 23]
    mass: 0.4
    wind: [0, 0, 0]
    attach:
      - {particle: 0, body: hero, point: [-0.2, 1.5, -0.27]}
      - {particle: 3, body: hero, point: [-0.3, 1.5, -0.15]}
      - {particle: 6, body: hero, point: [-0.34, 1.5, 0]}
      - {particle: 9, body: hero, point: [-0.3, 1.5, 0.15]}
      - {particle: 12, body: hero, point: [-0.2, 1.5, 0.27]}
script:
  - {step: 20, walk: {name: hero, velocity: [5, 0, 0]}}
  - {step: 130, walk: {name: hero, velocity: [0, 0, -5], heading: 1.571}}
  - {step: 170, walk: {name: hero, velocity: [-5, 0, 0], heading: 3.142, jump: 5}}
  - {step: 260, walk: {name: hero, velocity: [0, 0, 0]}}
camera: {eye: [-3, 3.6, 5.5], target: [0, 1, -0.5]}
