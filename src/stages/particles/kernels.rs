//! The kernels of particles, and the variants of them that each kind of pool runs.

use super::pool::PoolKind;
use crate::gpu::Kernel;
use crate::particles::Kind;
use crate::schema::switch;
use crate::stages::Needs;

// These run before and after the solver.
pub const UPDATE_STATUS: Kernel = Kernel::new("particles/update_status");
pub const OPEN_PASS: Kernel = Kernel::new("particles/user_pass/open");
pub const APPLY_PASS: Kernel = Kernel::new("particles/user_pass/apply");
pub const SPAWN: Kernel = Kernel::new("particles/spawn");
pub const EDIT: Kernel = Kernel::new("particles/edit");
pub const MARK_SURVIVORS: Kernel = Kernel::new("particles/mark_survivors");
pub const CULL: Kernel = Kernel::new("particles/cull");
pub const PUT_BACK: Kernel = Kernel::new("particles/put_back");
pub const PLAN_MOVE: Kernel = Kernel::new("particles/fabric/plan_move");
pub const MOVE: Kernel = Kernel::new("particles/fabric/move");
pub const FORGET_TEARS: Kernel = Kernel::new("particles/fabric/forget_tears");
pub const SURVEY: Kernel = Kernel::new("particles/survey");
pub const STORE: Kernel = Kernel::new("particles/store");
pub const CLOSE: Kernel = Kernel::new("particles/close");
pub const DIGEST: Kernel = Kernel::new("particles/digest");

// These run once in a substep.
pub const PLAN: Kernel = Kernel::new("particles/plan");
pub const KEYS: Kernel = Kernel::new("particles/keys");
pub const LOAD: Kernel = Kernel::new("particles/load");
pub const SEARCH: Kernel = Kernel::new("particles/search");
pub const FIND_MET_PARTICLES: Kernel = Kernel::new("particles/meeting/find_particles");
pub const FIND_MET_TRIANGLES: Kernel = Kernel::new("particles/meeting/find_triangles");
pub const COUPLE: Kernel = Kernel::new("particles/couple");
pub const COUPLE_PINS: Kernel = Kernel::new("particles/fabric/couple_pins");
pub const COUPLE_TRIANGLES: Kernel = Kernel::new("particles/fabric/couple_triangles");
pub const WET: Kernel = Kernel::new("particles/fluid/wet");
pub const DISPLACE: Kernel = Kernel::new("particles/fluid/displace");
pub const BUOY: Kernel = Kernel::new("particles/fluid/buoy");
pub const TEAR: Kernel = Kernel::new("particles/fabric/tear");

// These run in a pass.
pub const CROWD: Kernel = Kernel::new("particles/meeting/crowd");
pub const MEET: Kernel = Kernel::new("particles/meeting/meet");
pub const VISCOSITY: Kernel = Kernel::new("particles/fluid/viscosity");
pub const GRAINS: Kernel = Kernel::new("particles/grains");
pub const NORMALS: Kernel = Kernel::new("particles/fabric/normals");
pub const LINKS: Kernel = Kernel::new("particles/fabric/links");
pub const HINGES: Kernel = Kernel::new("particles/fabric/hinges");
pub const TOUCH: Kernel = Kernel::new("particles/fabric/touch");
pub const APPLY_COUPLING: Kernel = Kernel::new("particles/apply_coupling");

/// The kernels whose variants follow from a pool's kind and from the world's shapes.
pub struct Variants {
    pub watch: Kernel,
    pub bin: Kernel,
    pub begin_substep: Kernel,
    pub find_planes: Kernel,
    pub find_fabric_planes: Kernel,
    pub pressure: Kernel,
    pub advance: Kernel,
}

impl Variants {
    pub fn of(kind: PoolKind, has_concave: bool) -> Self {
        let with_fabric = |file| Kernel::new(file).switched(switch::FABRIC, kind.may_have(Kind::Fabric));
        let with_meetings = |kernel: Kernel| kernel.switched(switch::MEETS, kind == PoolKind::Meeting);
        let with_concave = |kernel: Kernel| kernel.switched(switch::CONCAVE, has_concave);
        Self {
            watch: with_concave(with_fabric("particles/watch")),
            bin: with_meetings(Kernel::new("particles/bin")),
            begin_substep: with_fabric("particles/begin_substep"),
            find_planes: with_concave(Kernel::new("particles/find_planes")),
            find_fabric_planes: with_concave(Kernel::new("particles/fabric/find_planes")),
            pressure: with_meetings(Kernel::new("particles/fluid/pressure")),
            advance: with_meetings(with_fabric("particles/advance"))
                .switched(switch::FLUID, kind.may_have(Kind::Fluid)),
        }
    }
}

/// The kernels that a pool of one kind can dispatch in any tick.
fn of_pool(kind: PoolKind, has_concave: bool, may_sleep: bool) -> Vec<Kernel> {
    let variants = Variants::of(kind, has_concave);
    let mut kernels = vec![UPDATE_STATUS, SPAWN, EDIT, PLAN, LOAD, COUPLE, APPLY_COUPLING, STORE, CLOSE];
    kernels.extend([variants.begin_substep, variants.find_planes, variants.advance]);
    if may_sleep {
        kernels.push(variants.watch);
    }
    if kind.has_grids() {
        kernels.extend([SURVEY, KEYS, variants.bin, SEARCH]);
    }
    if kind != PoolKind::Alone(Kind::Fabric) {
        kernels.extend([MARK_SURVIVORS, CULL, PUT_BACK]);
    }
    if kind.may_have(Kind::Fluid) {
        kernels.extend([VISCOSITY, variants.pressure, WET, DISPLACE, BUOY]);
    }
    if kind.may_have(Kind::Grains) {
        kernels.push(GRAINS);
    }
    if kind.may_have(Kind::Fabric) {
        kernels.extend([PLAN_MOVE, MOVE, FORGET_TEARS, TEAR, COUPLE_PINS, COUPLE_TRIANGLES]);
        kernels.extend([variants.find_fabric_planes, NORMALS, LINKS, HINGES, TOUCH]);
    }
    if kind == PoolKind::Meeting {
        kernels.extend([FIND_MET_PARTICLES, FIND_MET_TRIANGLES, CROWD, MEET]);
    }
    kernels
}

pub fn kernels() -> Vec<Kernel> {
    let mut kernels = vec![OPEN_PASS, APPLY_PASS, DIGEST];
    for kind in PoolKind::ALL {
        kernels.extend([false, true].into_iter().flat_map(|has_concave| of_pool(kind, has_concave, true)));
    }
    kernels
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let mut kernels = Vec::new();
    for &kind in &needs.particle_pools {
        kernels.extend(of_pool(kind, needs.feature_counts.may_have_concave(), needs.has_sleepers));
        if needs.is_hashed {
            kernels.push(DIGEST);
        }
    }
    if needs.has_particle_passes {
        kernels.extend([OPEN_PASS, APPLY_PASS]);
    }
    kernels
}
