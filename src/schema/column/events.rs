//! The lists of events that go back to the host. Each but the spares has room for every pair or manifold.

use super::columns;
use crate::schema::{ContactReport, Hit, Selection, Touch};

columns! {
    TOUCHES("touches"): Touch {
        table: Pairs, lifetime: KeptOnResize, storage: Buffer, feature: TouchEvents, noun: "pairs with events"
    }
    /// The hits that are reported.
    HITS("hits"): Hit {
        table: Manifolds, lifetime: KeptOnResize, storage: Buffer, feature: Hits, noun: "hits in a tick";
        roles: &["found_hits"]
    }
    // The sort moves each of those two lists to its spare and back.
    SPARE_TOUCHES("spare_touches"): Touch { table: SpareTouches, lifetime: Scratch, storage: Buffer }
    SPARE_HITS("spare_hits"): Hit { table: SpareHits, lifetime: Scratch, storage: Buffer }
    /// The hits that the strongest are picked from.
    ALL_HITS("all_hits"): Hit {
        table: Manifolds, lifetime: Scratch, storage: Buffer, feature: RankedHits, noun: "manifolds with hits";
        roles: &["found_hits"]
    }
    SELECTION("selection"): Selection { table: Control, lifetime: Scratch, storage: Buffer }
    CONTACT_REPORTS("contact_reports"): ContactReport {
        table: Manifolds, lifetime: KeptOnResize, storage: Buffer, feature: StreamedContacts, noun: "streamed manifolds"
    }
}
