# A belt carries crates through a gate and off its end, into a side wind and a kill box.
version: 1
world: {strongest_hits: 4}
camera: {eye: [9, 9, 22], target: [0, 1, 0]}
groups: [{name: confetti, collide: false}]
fields:
  - {name: fan, wind: {position: [7, 1.5, 0], size: [4, 3, 6], velocity: [0, 0, 8], drag: 40}}
  - {kill: {position: [7, 0, 6], size: [8, 4, 3]}}
bodies:
  - {name: floor, type: static, position: [0, -0.5, 0], shapes: [{box: {size: [300, 1, 300]}, friction: 0.2}]}
  - {name: belt, type: static, position: [-2, 1, 0], shapes: [{box: {size: [14, 2, 3]}, surface_velocity: [2, 0, 0]}]}
  - {name: gate, type: static, position: [2, 3, 0], shapes: [{box: {size: [0.2, 2, 3]}, sensor: true}]}
  - name: crate
    position: [-8, 2.5, -0.6]
    grid: {count: [6, 2, 2], step: [1.3, 0.9, 1.2]}
    shapes: [{box: {size: [0.8, 0.8, 0.8]}, density: 100, events: true, material_tag: 1}]
  - {name: stack, position: [-6, 0.5, 5], asleep: true, grid: {count: [3, 4, 1], step: [1.05, 1, 1]}, shapes: [{box: {size: [1, 1, 1]}}]}
script:
  - {step: 2, raycast: {origin: [-6, 9, 5], direction: [0, -1, 0]}}
  - {step: 150, explosion: {position: [-5, 0.5, 6.5], radius: 4, impulse: 9000}}
  - step: 150
    add: {group: confetti, lifetime: 2, position: [-5.5, 1, 6.6], grid: {count: [6, 6, 3], step: [0.2, 0.2, 0.2]},
          max_speed: 9, shapes: [{sphere: {radius: 0.08}}]}
