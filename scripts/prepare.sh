# Sourced by the other scripts. Installs what a bare Debian machine with Rust lacks.

cd "$(dirname "${BASH_SOURCE[0]}")/.."
# Mesa complains on every start without it.
export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}"

# All but the second wgpu, which `scripts/package` tries.
FEATURES=cli,viewer,unstable-internals

# The examples that hold tests. Clippy compiles the others.
TESTED_EXAMPLES=(
    --example cart_pole --example demolition --example rollback --example skittles --example slingshot --example sparks
)

run_tests() {
    cargo test --locked --features "$FEATURES" "$@"
}

build_tests() {
    run_tests --no-run --tests
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian: install your system's equivalent of $*, and try again." >&2
        exit 1
    fi
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Takes the path of a `talus` command.
ensure_adapter() {
    if ! "$1" adapter 2>/dev/null; then
        echo "No GPU adapter found: installing Mesa's software Vulkan driver, which runs the shaders on the CPU."
        install_packages mesa-vulkan-drivers libvulkan1
        "$1" adapter
    fi
}

if ! command -v cc >/dev/null; then
    echo "No linker found: installing gcc."
    install_packages gcc libc6-dev
fi
