//! The crate embeds the whole folder `shaders`, so Cargo has to build it again when a file is added there.

fn main() {
    println!("cargo::rerun-if-changed=shaders");
}
