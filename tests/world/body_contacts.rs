//! The streamed contacts of one body, and of a pair.

use crate::support::*;

/// Checks both look-ups against a scan of all the contacts.
fn assert_indexed(world: &World) {
    let has = |contact: &Contact, body| contact.a.body.id == body || contact.b.body.id == body;
    for a in world.bodies().map(BodyRef::id) {
        let scanned: Vec<_> = world.contacts().filter(|contact| has(contact, a)).collect();
        assert_eq!(world.contacts_of(a).unwrap().count(), scanned.len());
        for b in world.bodies().map(BodyRef::id).filter(|&b| b != a) {
            assert!(
                world.contacts_between(a, b).unwrap().eq(scanned.iter().copied().filter(|contact| has(contact, b)))
            );
        }
    }
}

#[test]
fn the_contacts_of_a_body_follow_removals_rollbacks_and_restores() {
    let mut world = grounded(config().with_rollback_ticks(8));
    let cube = world.cube();
    let streaming = |x, y| Body::dynamic().at([x, y, 0.0]).stream_contacts(true).with(cube);
    let [lower, upper, aside] = [(0.0, 0.5), (0.0, 1.5), (3.0, 0.5)].map(|(x, y)| world.add(streaming(x, y)));
    world.run(30);
    assert_indexed(&world);
    assert_eq!([lower, upper, aside].map(|body| world.contacts_of(body).unwrap().count()), [2, 1, 1]);
    let load: Vec3 = world.contacts_between(upper, lower).unwrap().map(Contact::force).sum();
    assert_near(load.y.abs(), 1000.0 * G, 200.0);

    // The new body takes the slots of the old one and of its shape, but not its contacts.
    world.remove_body(upper).unwrap();
    let successor = world.add(streaming(3.0, 1.5));
    assert_eq!((successor.index(), world.contacts_of(successor).unwrap().count()), (upper.index(), 0));
    assert!(matches!(world.contacts_of(upper).err(), Some(Error::StaleId { .. })));
    world.run(4);
    assert_indexed(&world);
    assert_eq!(world.contacts_between(aside, successor).unwrap().count(), 1);

    world.rollback(30).unwrap();
    assert_indexed(&world);
    let snapshot = world.snapshot().unwrap();
    world.restore(&snapshot).unwrap();
    assert_indexed(&world);
    assert_eq!(world.contacts_of(lower).unwrap().count(), 2);
}
