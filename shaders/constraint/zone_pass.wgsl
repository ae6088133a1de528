// What the sweeps of a zone tell its mechanisms.

// The invocations that solve a zone. A software driver runs eight as one, and pays for those that are idle.
const ZONE_GROUP_SIZE: u32 = u32(SOFTWARE_PATH) * 8u + u32(!SOFTWARE_PATH) * 64u;

// One sweep's visit to a mechanism.
struct ZoneVisit {
    // The `SolverPass` that is running.
    solver_pass: u32,
    is_first_substep: bool,
    is_first_sweep: bool,
    is_last_sweep: bool,
    // Whether the bodies have burdens: see `solve/burden`.
    has_burdens: bool,
    // These two are as the `Zone` has them.
    attempts: u32,
    heaviest: f32,
}
