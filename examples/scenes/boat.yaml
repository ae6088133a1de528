# A boat with a cargo rides the waves, beside a moored buoy and some driftwood.
version: 1
bodies:
  - {name: seabed, type: static, position: [0, -4.5, 0], shapes: [{box: {size: [400, 1, 400]}}]}
  - {name: rock, type: static, position: [-5, -2.4, -4], shapes: [{sphere: {radius: 3}}]}
  - name: boat
    position: [0, 0.2, 0]
    shapes:
      - hull: {points: [[2.4, 0.4, 0], [1, 0.4, 0.85], [1, 0.4, -0.85], [-1.8, 0.4, 0.8], [-1.8, 0.4, -0.8], [1.5, -0.4, 0], [0.8, -0.4, 0.55], [0.8, -0.4, -0.55], [-1.6, -0.4, 0.55], [-1.6, -0.4, -0.55]]}
        density: 300
      - {box: {size: [1, 0.7, 0.9]}, position: [-0.8, 0.75, 0], density: 60}
      - {capsule: {radius: 0.04, a: [0.3, 0.4, 0], b: [0.3, 2.6, 0]}, density: 300}
      - {box: {size: [1.6, 0.4, 0.1]}, position: [-0.2, -0.6, 0], density: 5000}
  - {name: cargo, position: [0.9, 0.8, 0], shapes: [{box: {size: [0.4, 0.4, 0.4]}, density: 400}]}
  - {name: buoy, position: [3, 0, 3], shapes: [{sphere: {radius: 0.4}, density: 200}]}
  - {name: log, position: [-3, 0, 2.5], grid: {count: [1, 1, 2], step: [0, 0, 0.9]}, shapes: [{capsule: {radius: 0.18, a: [-0.8, 0, 0], b: [0.8, 0, 0]}, density: 500}]}
joints:
  - {type: distance, a: seabed, b: buoy, anchor: [3, -4, 3], anchor_b: [3, -0.4, 3], limits: [0, 4.2]}
fields:
  - water:
      position: [0, -2, 0]
      size: [400, 4, 400]
      waves:
        - {amplitude: 0.25, wavelength: 11, direction: [1, 0, 0.4]}
        - {amplitude: 0.09, wavelength: 4.3, direction: [0.5, 0, -1]}
        - {amplitude: 0.03, wavelength: 1.7, direction: [1, 0, -0.2]}
camera: {eye: [6, 4, 11], target: [0, 0.3, 0]}
