//! Generation-checked ids.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{self, AtomicU16};

/// The most slots that an arena can have. A contact row on the GPU has 26 bits for a body's slot.
pub const MAX_SLOTS: u32 = 1 << 26;
/// The tag that matches any other. An id that came from a number or a file has it, and so does a world that takes any
/// id.
pub const ANY_TAG: u16 = 0;

/// The contents of an id. The tag names the `World` that gave it out, and so catches an id that is given to the wrong
/// one. Comparison and hashing ignore the tag, so that two worlds that have had the same edits have equal ids.
#[derive(Clone, Copy)]
pub struct Key {
    pub index: u32,
    pub generation: u32,
    pub tag: u16,
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key {}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.index, self.generation).cmp(&(other.index, other.generation))
    }
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.index, self.generation).hash(state);
    }
}

pub fn new_tag() -> u16 {
    static NEXT: AtomicU16 = AtomicU16::new(0);
    NEXT.fetch_add(1, atomic::Ordering::Relaxed) % u16::MAX + 1
}

/// Returns a number that is unique in the process. A cache compares such numbers to learn whether its source has
/// changed.
pub fn new_version() -> u64 {
    static NEXT: atomic::AtomicU64 = atomic::AtomicU64::new(1);
    NEXT.fetch_add(1, atomic::Ordering::Relaxed)
}

/// An id of any kind, from [`Error::id`](crate::Error::id).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AnyId {
    /// The id of a body.
    Body(BodyId),
    /// The id of a shape.
    Shape(ShapeId),
    /// The id of a geometry.
    Geometry(GeometryId),
    /// The id of a group.
    Group(GroupId),
    /// The id of a field.
    Field(FieldId),
    /// The id of a joint.
    Joint(JointId),
    /// The id of a particle set.
    Particles(ParticlesId),
    /// The id of a particle emitter.
    Emitter(EmitterId),
}

pub trait Id: Copy + fmt::Display + Into<AnyId> {
    fn from_key(key: Key) -> Self;
    fn key(self) -> Key;
}

macro_rules! id {
    ($name:ident, $variant:ident, $noun:literal) => {
        #[doc = concat!("Names a ", $noun, " in one world. The id goes stale when that is removed.")]
        /// It is never given out again, unless the world goes back to an earlier state by a rollback or a snapshot.
        ///
        /// It converts to and from a `u64`, which is the same in every world that has had the same edits.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(from = "u64", into = "u64")]
        pub struct $name(Key);

        impl $name {
            #[doc = concat!("The ", $noun, "'s slot: small, fixed for its life, and used again after it.")]
            pub fn index(self) -> u32 {
                self.0.index
            }
        }

        impl From<$name> for u64 {
            fn from(id: $name) -> Self {
                Self::from(id.0.generation) << 32 | Self::from(id.0.index)
            }
        }

        impl From<u64> for $name {
            fn from(bits: u64) -> Self {
                Self(Key { index: bits as u32, generation: (bits >> 32) as u32, tag: ANY_TAG })
            }
        }

        impl From<$name> for AnyId {
            fn from(id: $name) -> Self {
                Self::$variant(id)
            }
        }

        impl Id for $name {
            fn from_key(key: Key) -> Self {
                Self(key)
            }

            fn key(self) -> Key {
                self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{} {}v{}", $noun, self.0.index, self.0.generation)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    };
}

id!(BodyId, Body, "body");
id!(ShapeId, Shape, "shape");
id!(GeometryId, Geometry, "geometry");
id!(GroupId, Group, "group");
id!(FieldId, Field, "field");
id!(JointId, Joint, "joint");
id!(ParticlesId, Particles, "particle set");
id!(EmitterId, Emitter, "particle emitter");
