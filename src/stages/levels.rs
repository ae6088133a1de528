//! The narrow phase against meshes and height fields. The work is spread as it widens: an invocation for
//! each pair, then for each part of the level that it reaches, then for each triangle. Then it is merged back.

use super::{Forecast, Needs, Plan, count_launches};
use crate::gpu::{Column, Kernel, Recorder, Size, Switch};
use crate::schema::tables::Table;
use crate::schema::{ALL_PARTS, FACET_CLASSES, FACETS, Facet, Part, QUEUE_LEVELS};

const PARTS: Kernel = Kernel::new("levels/parts");
const TRIANGLES: Kernel = Kernel::new("levels/triangles");
const CHECK: Kernel = Kernel::new("control/check_levels");
const IMPRINT: Kernel = Kernel::new("levels/facets");
const CONDENSE: Kernel = Kernel::new("levels/condense");
const COMBINE: Kernel = Kernel::new("levels/combine");
const MANIFOLDS: Kernel = Kernel::new("levels/manifolds");

pub const COLUMNS: &[(Table, Column)] = &[
    (Table::Parts, Column::carried::<Part>("parts")),
    (Table::Facets, Column::carried::<Facet>("facets")),
    (Table::Facets, Column::scratch::<[u32; FACET_CLASSES as usize / 2]>("classed_facets")),
];

pub fn kernels() -> Vec<Kernel> {
    [&[PARTS, TRIANGLES, CHECK, CONDENSE, COMBINE, MANIFOLDS][..], &IMPRINT.variants(Switch::Curved)].concat()
}

pub fn needed(Needs { census, .. }: &Needs) -> Vec<Kernel> {
    if !census.has_levels() {
        return Vec::new();
    }
    vec![PARTS, TRIANGLES, CHECK, IMPRINT.switched(Switch::Curved, census.has_curves()), CONDENSE, COMBINE, MANIFOLDS]
}

pub fn record_facets(recorder: &mut Recorder<'_>, plan: &Plan, _: &Forecast) {
    if !plan.census.has_levels() {
        return;
    }
    count_launches(recorder);
    recorder.run(PARTS, Size::Counted(QUEUE_LEVELS));
    recorder.run(CHECK, Size::Groups(1));
    recorder.run(TRIANGLES, Size::Counted(ALL_PARTS));
    recorder.run(CHECK, Size::Groups(1));
    recorder.run(IMPRINT.switched(Switch::Curved, plan.census.has_curves()), Size::Counted(FACETS));
    recorder.run(CONDENSE, Size::Counted(ALL_PARTS));
    recorder.run(COMBINE, Size::Counted(QUEUE_LEVELS));
}

pub fn record_manifolds(recorder: &mut Recorder<'_>, plan: &Plan, _: &Forecast) {
    if plan.census.has_levels() {
        recorder.run(MANIFOLDS, Size::Counted(QUEUE_LEVELS));
    }
}
