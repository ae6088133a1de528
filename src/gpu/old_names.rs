#![allow(dead_code, unused_imports, non_upper_case_globals)]
use super::*;
use crate::base::error::Result;
pub use crate::base::profile::Profile;
use crate::schema::{library::library, switch};
pub type Gauge = Profiler;
pub type Pass = MeasuredPass;
pub type Texture = TextureBuffer;
impl Switch {
    pub const Extras: Self = Self(
        switch::CONTACT_EXTRAS.0
            | switch::JOINT_EXTRAS.0
            | switch::FABRIC.0
            | switch::PARTICLE_COUPLING.0
            | switch::SEPARATE_START.0,
    );
    pub const Curved: Self = switch::CURVED;
    pub const Concave: Self = switch::CONCAVE;
    pub const WarmStart: Self = switch::WARM_START;
    pub const InTurn: Self = switch::IN_TURN;
    pub const Tumbles: Self = switch::TUMBLES;
}
impl Profile {
    pub(crate) fn check(self, gpu: &Gpu) -> Result<()> {
        Profiler::check(gpu, self)
    }
}
impl Gpu {
    pub fn of(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<std::sync::Arc<Self>> {
        Self::shared(device, queue, library())
    }
    pub fn sheet(&self, name: &'static str, bytes: u64) -> Result<TextureBuffer> {
        self.texture_buffer(name, bytes)
    }
    pub fn sheet_limit(&self) -> (u64, &'static str) {
        self.texture_limit()
    }
}
impl Recorder<'_> {
    pub fn hand_over(&mut self, name: impl AsRef<str>) {
        self.swap(self.columns.named(name.as_ref()).unwrap())
    }
}
impl Kernel {
    pub fn metered(self) -> Self {
        self.counting_work()
    }
    pub fn source(&self, _: bool) -> String {
        self.assemble(library(), ShaderPath::Gpu).unwrap().text
    }
    pub fn bindings(module: &naga::Module, info: &naga::valid::ModuleInfo) -> Vec<Binding> {
        Binding::all_in(module, info)
    }
}
