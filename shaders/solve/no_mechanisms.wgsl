// Takes the place of `joints/mechanism/solve` in a world without joints.
#import constraint/zone_pass

fn solve_mechanism(index: u32, visit: ZoneVisit, invocation: u32) {}
