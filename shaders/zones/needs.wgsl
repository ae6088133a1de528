// Says which of the later kernels that find the zones have anything to do. Each function gives one or zero.
#import common/tick

fn has_contact_needs() -> u32 {
    return count(CONTACT_NEEDS) | tick.has_requests;
}

fn has_needs() -> u32 {
    return has_contact_needs() | count(JOINT_NEEDS);
}
