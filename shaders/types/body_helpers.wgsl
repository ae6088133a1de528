// Functions that come with the generated structs of `types/body`.

fn edit_kind(edit: Edit) -> u32 {
    return extractBits(edit.kind, 0u, EDIT_KIND_BITS);
}
