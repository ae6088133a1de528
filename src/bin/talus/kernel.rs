//! `talus kernel`: lists the kernels, or prints one as the compiler gets it. It needs no adapter.

use std::path::Path;

use clap::Args;
use talus_physics::kernel_listing::{kernel_names, kernel_source};

use crate::Failure;
use crate::output::Output;

#[derive(Args)]
pub struct KernelArgs {
    /// Shader files and switches joined by `+`, as the list shows them. Without a name, the kernels are listed.
    name: Option<String>,
    /// Prints the form for a software driver, which keeps wide columns in textures, and not the form for a GPU.
    #[arg(long, requires = "name")]
    software: bool,
}

pub fn run(args: &KernelArgs) -> Result<(), Failure> {
    let text = match &args.name {
        Some(name) => kernel_source(name, args.software).map_err(Failure::Shader)?,
        None => kernel_names().into_iter().map(|name| name + "\n").collect(),
    };
    Output::create(Path::new("-"))?.write(|out| out.write_all(text.as_bytes()))
}
