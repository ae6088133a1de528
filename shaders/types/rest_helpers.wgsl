// Functions that come with the generated structs of `types/rest`.

// An item is a body, shape, joint or dormant pair: its kind, over its slot or index.
fn resting_item(kind: u32, index: u32) -> u32 {
    return (kind << ITEM_INDEX_BITS) | index;
}

fn island_key(root: u32) -> u32 {
    return 2u * root;
}

// The key of the dormant pairs of a shape whose body belongs to no island.
fn shape_key(shape: u32) -> u32 {
    return 2u * shape + 1u;
}
