// The counts that `control/launches` last wrote down, which a kernel that changes the counters can read with plain loads.
#import types/tick

var<uniform> sizes: Sizes;
