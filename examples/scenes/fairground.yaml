# A car crosses a plank bridge, a wrecking ball swings at ragdolls, a motor turns two gears, and a character climbs steps.
version: 1
bodies:
  - {name: floor, type: static, position: [0, -2.5, 0], shapes: [{box: {size: [60, 1, 40]}}]}
  - {name: bank, type: static, position: [-10, -1, -6], grid: {count: [2, 1, 1], step: [20, 0, 0]}, shapes: [{box: {size: [10, 2, 5]}}]}
  - {name: step, type: static, position: [6, -1.9, 5], shapes: [{box: {size: [8, 0.2, 2]}}]}
  - {name: landing, type: static, position: [7, -1.7, 5], shapes: [{box: {size: [6, 0.2, 2]}}]}
  - {name: ball, position: [-11, 4, 2], shapes: [{sphere: {radius: 0.6}, density: 300}]}
  - {name: small, position: [3, 1, 0], shapes: [{box: {size: [1, 1, 0.3]}}]}
  - {name: large, position: [5.2, 1, 0], shapes: [{box: {size: [2, 2, 0.3]}}]}
joints:
  - {name: drive, type: revolute, b: small, anchor: [3, 1, 0], axis: [0, 0, 1], motor: {speed: 2, max_force: 5000}}
  - {name: driven, type: revolute, b: large, anchor: [5.2, 1, 0], axis: [0, 0, 1]}
  - {type: gear, a: drive, b: driven, ratio: 2}
assemblies:
  - {name: bridge, bridge: {from: [-5, -0.06, -6], to: [5, -0.06, -6], planks: 16, width: 3}}
  - {name: car, car: {position: [-10, 0.8, -6], rotation: {axis: [0, 1, 0], degrees: 90}}}
  - {name: chain, rope: {points: [[-6, 4, 2], [-10.4, 4, 2]], radius: 0.1, ends: [pinned, ball]}}
  - {name: first, ragdoll: {position: [-5, -2, 2]}}
  - {name: second, ragdoll: {position: [-3.5, -2, 2.3]}}
  - {name: hero, character: {position: [0, -2, 5]}}
script:
  - {step: 1, drive: {name: car, speed: 5}}
  - {step: 1, walk: {name: hero, velocity: [2.5, 0, 0]}}
  - {step: 1, pose: {name: second, max_torque: 400}}
  - {step: 200, walk: {name: hero, velocity: [0, 0, 0], jump: 4}}
  - {step: 240, drive: {name: car, speed: 0}}
  - {step: 240, set_joint: {name: drive, motor: {speed: -2, max_force: 5000}}}
  - {step: 360, respawn_assembly: {body: "car[0]", position: [-10, 0.8, -6], rotation: {axis: [0, 1, 0], degrees: 90}}}
camera: {eye: [2, 8, 21], target: [0, -1, 0]}
