# Surfaces that give, rules for mixing materials, a general joint and a pane that breaks.
version: 1
bodies:
  - {name: floor, type: static, position: [0, -0.5, 0], shapes: [{box: {size: [24, 1, 14]}}]}

  # The trampoline throws its ball back up, and the crash mat swallows the blow of its crate.
  - name: trampoline
    type: static
    position: [-7, 0.5, 0]
    shapes: [{box: {size: [3, 1, 3]}, contact_spring: {stiffness: 40000, damping: 20}}]
  - {name: ball, position: [-7, 4, 0], shapes: [{sphere: {radius: 0.5}, density: 100}]}
  - name: mat
    type: static
    position: [-3, 0.5, 0]
    shapes: [{box: {size: [3, 1, 3]}, contact_spring: {stiffness: 20000, damping: 2500}}]
  - {name: crate, position: [-3, 4, 0], shapes: [{box: {size: [1, 1, 1]}, density: 100}]}

  # The ice is slippery whatever slides on it.
  - name: ice
    type: static
    position: [0, 0.05, 4]
    shapes: [{box: {size: [20, 0.1, 2]}, friction: 0.02, friction_rule: least}]
  - {name: puck, position: [-9, 0.25, 4], velocity: [8, 0, 0], shapes: [{cylinder: {radius: 0.4, height: 0.3}, friction: 1}]}
  - {name: pane, position: [2, 1.1, 4], shapes: [{box: {size: [0.05, 2, 1.5]}, density: 100}]}

  # The rocker sinks and tips on its springs, and turns freely.
  - {name: rocker, position: [3, 1.2, 0], angular_velocity: [0, 1, 0], shapes: [{box: {size: [3, 0.2, 2]}, density: 200}]}
  - {name: rider, position: [3.8, 2.5, 0], shapes: [{box: {size: [0.6, 0.6, 0.6]}, density: 400}]}
joints:
  - {name: putty, type: weld, b: pane, anchor: [2, 2.1, 4], break_force: 500}
  - name: mount
    type: general
    b: rocker
    anchor: [3, 1.2, 0]
    y: {spring: {stiffness: 15000, damping: 800}, limits: [-0.5, 0.5]}
    about_x: {spring: {stiffness: 6000, damping: 400}, limits: [-0.4, 0.4]}
    about_y: free
    about_z: {spring: {stiffness: 6000, damping: 400}, limits: [-0.4, 0.4]}
