// Gives a cluster its place in the queue of its class: see `layout/clusters`.
#import common/counters
#import layout/clusters

fn issue_ticket(cluster: u32, members: u32) {
    let family = family_of(cluster);
    let class_number = SIZE_CLASSES * family + firstLeadingBit(capacity_of(family) / members);
    clusters[cluster].ticket = take_place(CLASS_CLUSTERS + class_number) * ALL_CLASSES + class_number;
}
