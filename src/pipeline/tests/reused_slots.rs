//! A new body can take the slot of a removed one, and must inherit nothing from it.

use crate::gpu::{ColumnSpec, Lifetime, WaitMode};
use crate::model::Body;
use crate::model::config::WorldConfig;
use crate::schema::column::{self, Declaration};
use crate::schema::tables::Table;
use crate::schema::type_files;
use crate::testing;

/// A word that is an ordinary number as a float too.
const LEFT_OVER: u32 = 0x3f12_3456;

/// Returns the words of a new body's element after its first tick. Before it, all those words are `left_over`.
fn element_of_a_new_body(spec: &ColumnSpec, left_over: u32) -> Vec<u32> {
    let mut world = testing::world(WorldConfig::default());
    let old = world.add_body(Body::dynamic()).unwrap();
    testing::step(&mut world);
    world.remove_body(old).unwrap();
    testing::step(&mut world);

    let words = spec.stride as usize / size_of::<u32>();
    let store = world.pipeline.columns().store(spec.handle(), false).clone();
    store.write(world.pipeline.gpu(), &vec![left_over; words]).unwrap();
    assert_eq!(world.add_body(Body::dynamic()).unwrap().index(), 0);
    testing::step(&mut world);
    pollster::block_on(store.read(world.pipeline.gpu(), words, WaitMode::Block)).unwrap()
}

/// Whether a word of an element belongs to a member. A kernel need not write padding.
fn is_member(spec: &ColumnSpec, word: usize) -> bool {
    let generated: String = type_files().into_iter().map(|(_, text)| text).collect();
    let structs: Vec<_> = generated.lines().filter(|line| !line.starts_with('#')).collect();
    let module = naga::front::wgsl::parse_str(&structs.join("\n")).unwrap();
    let named = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(spec.element));
    let Some((_, naga::Type { inner: naga::TypeInner::Struct { members, .. }, .. })) = named else { return true };
    let byte = (word * size_of::<u32>()) as u32;
    let size_of_member = |member: &naga::StructMember| module.types[member.ty].inner.size(module.to_ctx());
    members.iter().any(|member| (member.offset..member.offset + size_of_member(member)).contains(&byte))
}

#[test]
fn every_saved_column_of_the_bodies_is_reset_when_a_body_is_made() {
    // An empty slot's flags and claims are in use. A new body's flags and time at rest say that it has no start and no
    // trend, so those two are not read.
    let unread = [column::BODIES.name(), column::CLAIMS.name(), column::STARTS.name(), column::TRENDS.name()];
    // These are read only for a body of their own kind, and are written when a body becomes one.
    let of_one_kind = [column::PIECES.name(), column::PROJECTILES.name(), column::WALKER_STATES.name()];
    let exempt = [&unread[..], &of_one_kind].concat();
    for Declaration { spec, table, .. } in column::declarations() {
        if *table != Table::Bodies || spec.lifetime != Lifetime::Saved || exempt.contains(&spec.name) {
            continue;
        }
        let [clean, reused] = [0, LEFT_OVER].map(|left_over| element_of_a_new_body(spec, left_over));
        let is_inherited = (0..clean.len()).any(|word| clean[word] != reused[word] && is_member(spec, word));
        assert!(!is_inherited, "`{}` has to be reset at the top of `run` in shaders/edits/dynamics.wgsl", spec.name);
    }
}
