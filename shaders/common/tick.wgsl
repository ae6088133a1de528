// What the host tells every kernel: the tick's parameters, and which of a kernel's dispatches this is.
#import common/math
#import types/tick

var<uniform> tick: Tick;
var<uniform> launch: Launch;
