// A copy of some counters, as `control/launches` last wrote them. A kernel that binds the counters as atomics can read
// these with plain loads.
#import types/tick

#uniform sizes: Sizes
