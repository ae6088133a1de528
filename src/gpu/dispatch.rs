//! What all dispatches have in common: the size of a workgroup, and the uniform that tells dispatches apart.

/// The invocations in a workgroup of an ordinary kernel.
pub const GROUP_SIZE: u32 = 64;
/// The most invocations that a workgroup may have, which is WebGPU's default limit.
pub const MAX_GROUP_SIZE: u32 = 256;
/// The most workgroups in one dimension of a dispatch, which is WebGPU's default limit.
pub const MAX_GROUPS: u32 = 65_535;

/// The size of a dispatch.
#[derive(Clone, Copy)]
pub enum Size {
    /// Exactly this many workgroups.
    Groups(u32),
    /// About this many invocations. The kernel has to stride over its items, so a wrong number only costs time.
    Items(u32),
    /// An indirect dispatch, whose size the GPU has written to this entry of the column of indirect arguments.
    Counted(u32),
}

impl Size {
    /// Returns the number of invocations of a size that is given by items.
    pub fn items(self) -> u32 {
        let Self::Items(items) = self else { panic!("the size is not given by items") };
        items
    }
}

/// The two numbers that tell one dispatch of a kernel from another. Each kernel gives them its own meaning.
///
/// WebGPU has no push constants. A device therefore keeps one uniform buffer with every `Launch` that there can be,
/// and a dispatch picks its own by a dynamic offset.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Launch {
    /// A number below 256, such as the round of an algorithm.
    pub index: u32,
    /// Either 0 or 1.
    pub mode: u32,
}

impl Launch {
    /// The name of the uniform in a shader. No other binding has a dynamic offset.
    pub const BINDING: &str = "launch";
    /// The declaration that every shader gets.
    pub(super) const WGSL: &str = "struct Launch { index: u32, mode: u32 }\n";
    /// The size of the binding, which some back ends need to be a multiple of 16 bytes.
    pub(super) const BOUND_BYTES: u64 = 16;

    const INDICES: u32 = 256;
    const MODES: u32 = 2;
    /// The largest alignment that a device can ask of a dynamic offset.
    const STRIDE: u32 = 256;

    /// Returns the contents of the uniform buffer.
    pub(super) fn table() -> Vec<u8> {
        let mut table = vec![0; (Self::STRIDE * Self::INDICES * Self::MODES) as usize];
        for mode in 0..Self::MODES {
            for index in 0..Self::INDICES {
                let launch = Self { index, mode };
                table[launch.offset() as usize..][..size_of::<Self>()].copy_from_slice(bytemuck::bytes_of(&launch));
            }
        }
        table
    }

    /// Returns the place of this value in the uniform buffer.
    pub(super) fn offset(self) -> u32 {
        (self.mode * Self::INDICES + self.index) * Self::STRIDE
    }
}
