// The pass of `render/surface/smooth` that runs along the columns.
#import render/surface/smooth

const AXIS = vec2(0.0, 1.0);
