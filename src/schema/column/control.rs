//! The columns that steer a tick: its parameters, its counters and the sizes of its dispatches.

use wgpu::BufferUsages as Usages;

use super::columns;
use crate::schema::{Counters, LAUNCHED_COUNTERS, Sizes, Tick};

columns! {
    /// The lengths of all lists, and the predicate. A kernel that only reads them binds `counts`, as a uniform.
    COUNTERS("counters"): Counters {
        table: Control, lifetime: Saved, storage: Buffer; usage: Usages::UNIFORM, aliases: &["counts"]
    }
    /// The parameters of the tick that is running.
    TICK("tick"): Tick { table: Control, lifetime: Scratch, storage: Buffer; usage: Usages::UNIFORM }
    /// The arguments of an indirect dispatch, for each counter that can size one.
    LAUNCHES("launches"): [u32; 4] {
        table: Control, lifetime: Scratch, storage: Buffer; usage: Usages::INDIRECT, length: |_| LAUNCHED_COUNTERS as u64
    }
    SIZES("sizes"): Sizes { table: Control, lifetime: Scratch, storage: Buffer; usage: Usages::UNIFORM }

    /// Nothing writes to this. Clearing a buffer is a copy from it.
    ZERO_BUFFER("zero_buffer"): [u32; 4] { table: Control, lifetime: Scratch, storage: Buffer }
    /// Nothing writes to this. Clearing a texture is a copy from it.
    ZERO_TEXTURE("zero_texture"): [u32; 4] { table: Control, lifetime: Scratch, storage: Texture }
}
