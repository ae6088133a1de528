# Wheels, cones and concave rings tumble down a height field, and bullets rake a thin fence.
version: 1
bodies:
  - name: ground
    type: static
    position: [-16, 0, -16]
    shapes:
      - height_field:
          cell: [4, 4]
          heights:
            - [7, 6, 5, 4.5, 4, 4.5, 5, 6, 7]
            - [6, 4, 3, 2.5, 2, 2.5, 3, 4, 6]
            - [5, 3, 1.5, 1, 1, 1, 1.5, 3, 5]
            - [4.5, 2.5, 1, 0.3, 0, 0.3, 1, 2.5, 4.5]
            - [4, 2, 1, 0, 0, 0, 1, 2, 4]
            - [4.5, 2.5, 1, 0.3, 0, 0.3, 1, 2.5, 4.5]
            - [5, 3, 1.5, 1, 1, 1, 1.5, 3, 5]
            - [6, 4, 3, 2.5, 2, 2.5, 3, 4, 6]
            - [7, 6, 5, 4.5, 4, 4.5, 5, 6, 7]
  - name: boulder
    type: static
    position: [-4, 0.8, 3]
    shapes: [{mesh: {file: ../models/rock.obj}, scale: [4, 3, 3]}]
  - name: fence
    type: static
    position: [6, 2, -4]
    shapes:
      - mesh: {vertices: [[0, -2, -4], [0, 2, -4], [0, -2, 4], [0, 2, 4]], triangles: [[0, 1, 2], [2, 1, 3]], two_sided: true}
  - {name: shelf, type: static, position: [0, 4, 6], shapes: [{box: {size: [4, 0.2, 3]}, one_way: true}]}
  - name: wheel
    position: [-9, 7, -14]
    rotation: {axis: [0, 0, 1], degrees: 90}
    grid: {count: [12, 2, 2], step: [1.3, 1.5, 1.5]}
    shapes: [{cylinder: {radius: 0.6, height: 0.5}, rolling_resistance: 0.03}]
  - name: cone
    position: [-3, 6, 3]
    grid: {count: [5, 2, 4], step: [1.4, 1.6, 1.4]}
    shapes: [{cone: {radius: 0.5, height: 1.2}}]
  - name: bracket
    position: [-6, 5, -3]
    grid: {count: [3, 3, 2], step: [2.5, 1.5, 2.5]}
    shapes: [{decomposition: {file: ../models/bracket.obj, max_parts: 4}}]
  - name: shot
    position: [-10, 3, -7]
    velocity: [300, 0, 0]
    bullet: true
    grid: {count: [1, 2, 12], step: [1, 0.5, 0.5]}
    shapes: [{sphere: {radius: 0.12}, restitution: 0.02}]
script:
  - {step: 200, reshape: {body: ground, at: [4, 4], heights: [[-1]]}}
camera: {eye: [8, 17, 24], target: [0, 0, 0]}
