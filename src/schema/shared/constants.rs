//! Numbers that have one name in Rust and in WGSL.

/// Declares `u32` constants, and a function with the name that comes first, which returns their WGSL.
macro_rules! shared_constants {
    ($wgsl:ident: $($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $(
            $(#[$doc])*
            pub const $name: u32 = $value;
        )*

        fn $wgsl() -> String {
            [$($crate::schema::shared::constant_wgsl(stringify!($name), $name)),*].concat()
        }
    };
}

pub(crate) use shared_constants;

/// The WGSL declaration of a constant.
pub fn constant_wgsl(name: &str, value: u32) -> String {
    format!("const {name}: u32 = {value}u;\n")
}

/// Turns the name of a variant, such as `RoundedBox`, into that of a constant, such as `ROUNDED_BOX`.
pub fn upper_snake_case(variant: &str) -> String {
    let mut name = String::new();
    for letter in variant.chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_uppercase());
    }
    name
}
