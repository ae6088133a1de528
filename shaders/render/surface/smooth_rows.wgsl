// The pass of `render/surface/smooth` that runs along the rows.
#import render/surface/smooth

const AXIS = vec2(1.0, 0.0);
