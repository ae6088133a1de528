use std::collections::BTreeSet;

use super::shared::Struct;
use super::*;

fn parse(source: &str) -> naga::Module {
    naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
}

/// Compares layouts with naga's. The compiler has already compared them with Rust's.
fn assert_layouts_match(module: &naga::Module, layouts: impl IntoIterator<Item = &'static Struct>) {
    for layout in layouts {
        let found = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(layout.name));
        let Some((_, naga::Type { inner: naga::TypeInner::Struct { members, span }, .. })) = found else {
            panic!("WGSL has no struct {}", layout.name)
        };
        let mut in_wgsl = Vec::new();
        for member in members {
            let size = module.types[member.ty].inner.size(module.to_ctx());
            in_wgsl.push((member.name.as_deref().unwrap(), member.offset as usize, size as usize));
        }
        let mut in_rust = Vec::new();
        for (index, member) in layout.members.iter().enumerate() {
            in_rust.push((member.name, layout.offset(index), member.ty.size()));
        }
        assert_eq!(in_rust, in_wgsl, "the members of {}", layout.name);
        assert_eq!(layout.size(), *span as usize, "the size of {}", layout.name);
    }
}

#[test]
fn every_generated_struct_has_the_offsets_and_sizes_that_naga_gives_it() {
    let mut source = prelude();
    for (_, text) in type_files() {
        for line in text.lines().filter(|line| !line.starts_with("#import")) {
            source += line;
            source.push('\n');
        }
    }
    assert_layouts_match(&parse(&source), SUBJECTS.iter().flat_map(|subject| subject.structs));
}

#[test]
fn the_structs_offered_to_users_match_their_handwritten_wgsl() {
    assert_layouts_match(&parse(include_str!("../../shaders/types/public.wgsl")), public::STRUCTS);
}

#[test]
fn what_users_and_hashes_see_keeps_its_value() {
    assert_eq!([BodyFlags::FROZEN.bits(), BodyFlags::ASLEEP.bits()], [32, 128]);
    assert_eq!([size_of::<TalusTransform>(), size_of::<TalusTick>()], [32, 16]);
    assert_eq!([size_of::<TalusBody>(), size_of::<TalusForce>()], [80, 32]);
    assert_eq!([size_of::<Particle>(), size_of::<TalusRayHit>()], [48, 32]);
    assert_eq!([size_of::<TalusInstance>(), size_of::<TalusEvents>(), size_of::<TalusRay>()], [96, 16, 32]);
    assert_eq!([size_of::<TalusHit>(), size_of::<TalusContact>()], [64, 128]);
    assert_eq!([TintKind::Body, TintKind::Sleep, TintKind::Island, TintKind::Color].map(TintKind::code), [0, 1, 2, 3]);
}

#[test]
fn the_ranks_of_shapes_put_a_pair_in_the_order_that_the_narrow_phase_expects() {
    let ranks: BTreeSet<u32> = ShapeKind::ALL.iter().map(|kind| kind.rank()).collect();
    assert_eq!(ranks.len(), ShapeKind::ALL.len(), "two kinds have one rank");
    for &kind in ShapeKind::ALL.iter().filter(|&&kind| kind != ShapeKind::None) {
        assert!((ShapeKind::Sphere.rank()..=ShapeKind::Concave.rank()).contains(&kind.rank()), "{kind:?}");
        assert_eq!(kind.is_round(), kind.rank() <= ShapeKind::Capsule.rank(), "{kind:?}");
        assert!(!kind.has_own_core() || kind.rank() > ShapeKind::RoundedBox.rank(), "{kind:?}");
        assert!(kind.triangle_class() < TRIANGLE_CLASSES, "{kind:?}");
        let forms = [kind.is_round(), kind.is_box(), kind.has_own_core()];
        assert_eq!(forms.iter().filter(|&&has_form| has_form).count(), 1, "{kind:?} needs exactly one form of core");
    }
}

#[test]
fn counters_take_words_of_their_own_within_their_groups() {
    assert_eq!(Counter::QueueBoxes.index(), 0);
    assert_eq!(Counter::ColorStarts(0).index(), Counter::ColorSizes(UNCOLORED).index() + 1);
    assert!(Counter::MovedShapes.index() < LAUNCHED_COUNTERS);
    assert!((LAUNCHED_COUNTERS..TICK_COUNTERS).contains(&Counter::KeptBodies.index()));
    assert!((TICK_COUNTERS..FIRST_PERSISTENT_COUNTER).contains(&Counter::Epoch.index()));
    assert!((FIRST_PERSISTENT_COUNTER..COUNTER_COUNT).contains(&Counter::BodyDigest(1).index()));
    assert!(prelude().contains(&format!("const DUE_TICK: u32 = {}u;", Counter::DueTick.index())));
}

#[test]
#[should_panic(expected = "no such word")]
fn a_run_of_counters_refuses_an_index_past_its_end() {
    Counter::ColorSizes(UNCOLORED + 1).index();
}

#[test]
#[should_panic(expected = "sizes dispatches")]
fn only_a_counter_of_the_right_group_can_size_a_dispatch() {
    Counter::KeptPairs.indirect();
}

/// Whether a line of WGSL compares a kind by its order, where `constants` are the names of the kinds' constants.
fn tests_a_kind_by_order(line: &str, constants: &BTreeSet<String>) -> bool {
    let code = line.split("//").next().unwrap_or_default();
    let is_kind = |operand: &str| constants.contains(operand) || operand == "kind" || operand.ends_with(".kind");
    let is_part_of_operand = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
    for operator in [" < ", " <= ", " > ", " >= "] {
        for (start, _) in code.match_indices(operator) {
            let left = code[..start].rsplit(|letter| !is_part_of_operand(letter)).next();
            let right = code[start + operator.len()..].split(|letter| !is_part_of_operand(letter)).next();
            if left.is_some_and(is_kind) || right.is_some_and(is_kind) {
                return true;
            }
        }
    }
    false
}

/// Rust needs no such test, because the kinds do not implement `PartialOrd`.
#[test]
fn no_shader_tests_a_kind_by_its_order() {
    let kinds = [
        ShapeKind::wgsl,
        JointKind::wgsl,
        EditKind::wgsl,
        FieldKind::wgsl,
        ChannelKind::wgsl,
        TintKind::wgsl,
        SolverPass::wgsl,
        StatusUpdate::wgsl,
        ObstacleKind::wgsl,
        FieldPass::wgsl,
    ];
    let mut constants = BTreeSet::new();
    for wgsl in kinds {
        let module = parse(&wgsl());
        constants.extend(module.constants.iter().filter_map(|(_, constant)| constant.name.clone()));
    }
    for line in ["if code >= JOINT_DISTANCE {", "let is_first = (a.kind > b.kind);", "return SHAPE_HULL < other;"] {
        assert!(tests_a_kind_by_order(line, &constants), "{line}");
    }
    for line in ["if shape_rank(a.kind) > shape_rank(b.kind) {", "for (; axis < JOINT_AXES;) { // kind < 2"] {
        assert!(!tests_a_kind_by_order(line, &constants), "{line}");
    }
    for (name, text) in crate::gpu::shader::files() {
        for line in text.lines() {
            assert!(!tests_a_kind_by_order(line, &constants), "{name} should test a property of the kind: {line}");
        }
    }
}
