// One invocation per uploaded shape. Stores the shape in its slot, as `common/shape_edit` describes. The
// shape of a piece goes on whichever body carries that piece now.
//
// Reads the upload, the slot's proxy and the piece. Writes the shape, parts of its proxy, the active list of shapes,
// and a request to wake the shape's dormant pairs.
#import common/for_each
#import common/shape_edit
#import geometry/fracture

#buffer read shape_writes: array<ShapeWrite>
#column read pieces: Piece

fn item_count() -> u32 {
    return arrayLength(&shape_writes);
}

fn run(item: u32) {
    var shape = shape_writes[item].shape;
    if has(shape.flags, SHAPE_PIECE | SHAPE_OUTLINE) {
        shape = mounted(shape, pieces_at(shape.body));
    }
    replace_shape(shape_writes[item].slot, shape, shape_writes[item].flags, false);
}
