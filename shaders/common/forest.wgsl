// A lock-free union-find over the bodies, which finds the islands.
//
// A root is only ever attached to a root whose slot has a lower hash. So an island's root is its body with the lowest
// hash, whatever the order of the unions, and the trees stay shallow even for a row of bodies in slot order.
#import common/math
#import types/scratch

#buffer read_write claims: array<Claims>

// A parent is stored XOR-ed with its child, so that zero means a root.
fn parent_of(body: u32) -> u32 {
    return atomicLoad(&claims[body].parent) ^ body;
}

// Finds a body's root, and halves the path on the way.
fn root_of(start: u32) -> u32 {
    var body = start;
    loop {
        let parent = parent_of(body);
        let grandparent = parent_of(parent);
        if parent == grandparent {
            body = parent;
            break;
        }
        // This body is no root, and never will be again, so any of its ancestors will do as its parent.
        atomicStore(&claims[body].parent, grandparent ^ body);
        body = grandparent;
    }
    return body;
}

// Unites the islands of two bodies. The exchange is tried again if it fails, which it does if another invocation has
// attached that root first, and may do spuriously.
fn join(a: u32, b: u32) {
    // Most bodies of a pile soon have its root as their parent, and so need not all read that one word.
    var roots = vec2(parent_of(a), parent_of(b));
    if roots.x == roots.y {
        return;
    }
    loop {
        roots = vec2(root_of(roots.x), root_of(roots.y));
        roots = select(roots, roots.yx, hash(roots.x) < hash(roots.y));
        if roots.x == roots.y || atomicCompareExchangeWeak(&claims[roots.x].parent, 0u, roots.x ^ roots.y).exchanged {
            break;
        }
    }
}
