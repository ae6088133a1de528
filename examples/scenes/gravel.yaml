# 1,440 stones of 1 cm are poured on a table.
version: 1
world: {length_unit: 0.01, substeps: 12}
bodies:
  - {type: static, position: [0, -0.05, 0], shapes: [{box: {size: [4, 0.1, 4]}}]}
  - name: stone
    position: [-0.05, 0.01, -0.05]
    rotation: {axis: [1, 1, 0], degrees: 35}
    grid: &layers {count: [8, 10, 9], step: [0.013, 0.026, 0.013]}
    shapes: &stone [{hull: {file: ../models/rock.obj, scale: 0.005}, density: 2600, friction: 0.9}]
  - name: other
    position: [-0.044, 0.023, -0.045]
    rotation: {axis: [0, 1, 2], degrees: 110}
    grid: *layers
    shapes: *stone
