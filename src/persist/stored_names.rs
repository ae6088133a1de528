//! Pins the names that files hold, so that renaming a field or a variant in Rust cannot change a format unnoticed.
//!
//! `stored_names.txt` has a line for each struct and enum in a file: a path that leads to it from a chunk, and its
//! names. The test asks the `Deserialize` code which names it knows at each path. It needs no sample, so it covers the
//! flags, edits and options that no fixture happens to have.
//!
//! A name that is not in the list passes. Before a release, add those that are new: the ignored test prints them all.

use std::collections::{HashSet, VecDeque};

use serde::de::value::{Error, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

use super::recording::RecordedTick;
use super::snapshot::{Contents, Origin};

/// What a path leads to.
enum Found {
    /// A struct or an enum, with its name in Rust and the stored names of its members.
    Named(&'static str, &'static [&'static str]),
    Tuple(usize),
}

/// A deserializer that follows a path into a type, notes what is at its end, and then gives up with an error.
///
/// A step is a field, a variant or an index into a tuple. Options, lists, maps and newtypes take no step.
struct Probe<'a> {
    path: &'a [&'a str],
    found: &'a mut Option<Found>,
}

fn stop<T>() -> Result<T, Error> {
    Err(de::Error::custom("the probe has ended"))
}

impl<'a> Probe<'a> {
    /// Takes one step. At the end of the path, it notes `here` and stops.
    fn step(self, here: Found) -> Result<Step<'a>, Error> {
        match self.path.split_first() {
            Some((&name, path)) => Ok(Step { name, skipped: 0, rest: Some(Self { path, found: self.found }) }),
            None => {
                *self.found = Some(here);
                stop()
            }
        }
    }

    /// Goes into the first element of a list or a map.
    fn enter(self) -> Step<'a> {
        Step { name: "0", skipped: 0, rest: Some(self) }
    }
}

impl<'de> de::Deserializer<'de> for Probe<'_> {
    type Error = Error;

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct identifier ignored_any
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        stop()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(self.enter())
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(self.enter())
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(self.step(Found::Tuple(length))?)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, length: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_map(self.step(Found::Named(name, fields))?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(self.step(Found::Named(name, variants))?)
    }
}

/// Offers a visitor the one member that a step names, with the rest of the probe as its value.
struct Step<'a> {
    name: &'a str,
    /// How many elements of a tuple have been filled in on the way to the named one.
    skipped: usize,
    rest: Option<Probe<'a>>,
}

impl Step<'_> {
    fn descend<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        match self.rest.take() {
            Some(probe) => seed.deserialize(probe),
            None => stop(),
        }
    }
}

impl<'de> de::SeqAccess<'de> for Step<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        if self.name.parse() == Ok(self.skipped) {
            return self.descend(seed).map(Some);
        }
        // What stands before a struct in a stored tuple is always a slot or an id.
        self.skipped += 1;
        seed.deserialize(de::value::U32Deserializer::new(0)).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Step<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        match self.name.parse() {
            _ if self.rest.is_none() => stop(),
            Ok(number) => seed.deserialize(de::value::U32Deserializer::new(number)).map(Some),
            Err(_) => seed.deserialize(StrDeserializer::new(self.name)).map(Some),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.descend(seed)
    }
}

impl<'de, 'a> de::EnumAccess<'de> for Step<'a> {
    type Error = Error;
    type Variant = Probe<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Probe<'a>), Error> {
        let variant = seed.deserialize(StrDeserializer::<Error>::new(self.name))?;
        Ok((variant, self.rest.expect("a step starts with its probe")))
    }
}

impl<'de> de::VariantAccess<'de> for Probe<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        stop()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_tuple(self, length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_struct(self, "", fields, visitor)
    }
}

fn probe<T: DeserializeOwned>(path: &[&str]) -> Option<Found> {
    let mut found = None;
    let result = T::deserialize(Probe { path, found: &mut found });
    assert!(result.is_err(), "a probe never yields a value");
    found
}

/// Follows a path such as `contents.state.bodies`, whose first step names a kind of chunk.
fn find(path: &str) -> Option<Found> {
    match path.split('.').collect::<Vec<_>>()[..] {
        ["origin", ref rest @ ..] => probe::<Origin>(rest),
        ["contents", ref rest @ ..] => probe::<Contents>(rest),
        ["tick", ref rest @ ..] => probe::<RecordedTick>(rest),
        _ => None,
    }
}

/// The names in a listing that the code no longer knows, each with its path.
fn lost_names(listing: &str) -> Vec<String> {
    let mut lost = Vec::new();
    for line in listing.lines() {
        let (path, names) = line.split_once(':').expect("a line has a path and names");
        let known = match find(path) {
            Some(Found::Named(_, names)) => names,
            _ => &[],
        };
        for name in names.split_whitespace() {
            if !known.contains(&name) {
                lost.push(format!("{path}.{name}"));
            }
        }
    }
    lost
}

#[test]
fn no_stored_name_is_lost() {
    let lost = lost_names(include_str!("stored_names.txt"));
    assert!(lost.is_empty(), "files hold these names, so keep each with `#[serde(rename)]`: {lost:#?}");
}

#[test]
fn a_lost_name_is_found_at_any_depth() {
    let listing = "origin: release edition\ntick.edits.Body.1: Wake Nap\ncontents.state.limbs: length";
    assert_eq!(lost_names(listing), ["origin.edition", "tick.edits.Body.1.Nap", "contents.state.limbs.length"]);
}

#[test]
#[ignore = "it only prints the lines for stored_names.txt"]
fn print_stored_names() {
    let mut paths: VecDeque<String> = ["origin", "contents", "tick"].map(String::from).into();
    let mut printed = HashSet::new();
    while let Some(path) = paths.pop_front() {
        match find(&path) {
            Some(Found::Named(type_name, names)) => {
                // A type that several paths lead to is listed once. Its members are still followed on every path, since
                // a generic type may hold a different type on each.
                if printed.insert((type_name, names)) {
                    println!("{path}: {}", names.join(" "));
                }
                paths.extend(names.iter().map(|name| format!("{path}.{name}")));
            }
            Some(Found::Tuple(length)) => paths.extend((0..length).map(|index| format!("{path}.{index}"))),
            None => {}
        }
    }
}
