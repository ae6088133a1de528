//! Typed reading of the YAML tree, with errors that say where.

use std::cell::Cell;

use glam::{DVec3, Quat, Vec3};

use super::yaml::{self, Item, MAX_TEXT, MapEntry, Value};
use crate::base::error::{Error, Result};

/// The bytes that the lists and names read from any scene may take.
pub const BUDGET_BYTES: usize = 128 << 20;
/// The bytes that each byte of a scene's text adds to that budget.
pub const BUDGET_PER_BYTE: usize = 64;
/// An item of a list costs at least so many bytes, so that the budget bounds time as well as memory.
const MIN_ITEM_BYTES: usize = 16;
/// A little under 2^53, past which an `f64` cannot hold every whole number.
const MAX_EXACT_DOUBLE: f64 = 9e15;

/// The bytes that are left for lists and names. Shapes and geometries are shared among their aliases, but anything else
/// is read anew for each, such as the rows of a height field or the bones of a skeleton.
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn for_text(text: &str) -> Self {
        Self(Cell::new(text.len().saturating_mul(BUDGET_PER_BYTE).saturating_add(BUDGET_BYTES)))
    }

    fn spend(&self, bytes: usize, location: &Location) -> Result<()> {
        let left = self.0.get().checked_sub(bytes).ok_or_else(|| {
            location.error(format!("aliases repeat more than {} MiB of lists and names: use fewer", BUDGET_BYTES >> 20))
        })?;
        self.0.set(left);
        Ok(())
    }
}

/// Where a value stands in a scene: its line, and the path of keys that leads to it.
#[derive(Clone, Debug)]
pub struct Location {
    line: usize,
    path: String,
    /// In a planar scene a vector needs no z, and a rotation no axis.
    pub is_planar: bool,
}

impl Location {
    /// An error that names this location.
    pub fn error(&self, cause: impl ToString) -> Error {
        let path = if self.path.is_empty() { "the scene" } else { &self.path };
        Error::Scene { place: format!("line {}, {path}", self.line.max(1)), cause: cause.to_string() }
    }

    /// Adds this location to an error from the library. An error that has a location, and a lost device, pass
    /// unchanged.
    pub fn annotate<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| match error {
            Error::Scene { .. } | Error::DeviceLost => error,
            _ => self.error(error),
        })
    }
}

/// A value of the scene, with its location.
#[derive(Clone)]
pub struct Node<'a> {
    pub value: &'a Value,
    budget: &'a Budget,
    pub location: Location,
}

/// A node that consists of keys and values.
pub struct Map<'a> {
    entries: &'a [MapEntry],
    budget: &'a Budget,
    pub location: Location,
}

impl<'a> Node<'a> {
    pub fn root(item: &'a Item, budget: &'a Budget, is_planar: bool) -> Self {
        Self::at(item, budget, String::new(), is_planar)
    }

    fn at(item: &'a Item, budget: &'a Budget, path: String, is_planar: bool) -> Self {
        Self { value: &item.value, budget, location: Location { line: item.line, path, is_planar } }
    }

    pub fn error(&self, cause: impl ToString) -> Error {
        self.location.error(cause)
    }

    fn expected(&self, what: &str) -> Error {
        let found = match self.value {
            Value::Null => "nothing".into(),
            Value::Bool(value) => value.to_string(),
            Value::Integer(value) => value.to_string(),
            Value::Number(value) => format!("{value:?}"),
            Value::Text(text) if text.len() > MAX_TEXT => format!("a text of {} bytes", text.len()),
            Value::Text(text) => format!("`{text}`"),
            Value::List(items) => format!("a list of {}", items.len()),
            Value::Map(_) => "keys and values".into(),
        };
        self.error(format!("expected {what}, but found {found}"))
    }

    /// Reads a map without checking its keys.
    pub fn any_map(&self) -> Result<Map<'a>> {
        match self.value {
            Value::Map(entries) => Ok(Map { entries, budget: self.budget, location: self.location.clone() }),
            _ => Err(self.expected("keys and values")),
        }
    }

    /// Reads a map, and refuses a key that is not in `known`. Keys match in any letter case.
    pub fn map(&self, known: &[&str]) -> Result<Map<'a>> {
        let map = self.any_map()?;
        for (key, item) in map.entries {
            if !known.iter().any(|known| known.eq_ignore_ascii_case(key)) {
                let location = Location { line: item.line, ..self.location.clone() };
                return Err(location.error(format!("unknown key `{key}`; the keys here are {}", known.join(", "))));
            }
        }
        Ok(map)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn list<T>(&self, mut read: impl FnMut(&Node<'a>) -> Result<T>) -> Result<Vec<T>> {
        let Value::List(items) = self.value else { return Err(self.expected("a list")) };
        self.budget.spend(items.len().saturating_mul(size_of::<T>().max(MIN_ITEM_BYTES)), &self.location)?;
        let mut values = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let path = format!("{}[{index}]", self.location.path);
            values.push(read(&Self::at(item, self.budget, path, self.location.is_planar))?);
        }
        Ok(values)
    }

    pub fn array<T, const N: usize>(&self, read: impl FnMut(&Node<'a>) -> Result<T>) -> Result<[T; N]> {
        let wrong = || self.expected(&format!("a list of {N}"));
        if !matches!(self.value, Value::List(items) if items.len() == N) {
            return Err(wrong());
        }
        self.list(read)?.try_into().map_err(|_| wrong())
    }

    /// Reads a number that is finite even as an `f32`.
    pub fn double(&self) -> Result<f64> {
        let number = match self.value {
            Value::Integer(value) => Some(*value as f64),
            Value::Number(value) => Some(*value),
            Value::Text(text) if text.len() <= MAX_TEXT => {
                yaml::whole_number(text).map(|whole| whole as f64).or_else(|| text.trim().parse().ok())
            }
            _ => None,
        };
        number.filter(|&number| (number as f32).is_finite()).ok_or_else(|| self.expected("a finite number"))
    }

    pub fn float(&self) -> Result<f32> {
        Ok(self.double()? as f32)
    }

    pub fn integer(&self) -> Result<u64> {
        let exact = match self.value {
            Value::Integer(value) => Some(i128::from(*value)),
            Value::Text(text) if text.len() <= MAX_TEXT => yaml::whole_number(text),
            _ => None,
        };
        let whole = match (exact, self.double()) {
            (Some(value), _) => u64::try_from(value).ok(),
            (None, Ok(value)) if value.fract() == 0.0 && (0.0..MAX_EXACT_DOUBLE).contains(&value) => Some(value as u64),
            (None, _) => None,
        };
        whole.ok_or_else(|| self.expected("a whole number that is not negative"))
    }

    /// Reads a `u32`, such as a mask, an index or a count.
    pub fn integer32(&self) -> Result<u32> {
        self.integer()?.try_into().map_err(|_| self.expected("a whole number of at most 32 bits"))
    }

    pub fn flag(&self) -> Result<bool> {
        match self.value {
            Value::Bool(value) => Ok(*value),
            _ => self.word(&[
                ("true", true),
                ("false", false),
                ("yes", true),
                ("no", false),
                ("on", true),
                ("off", false),
            ]),
        }
    }

    pub fn text(&self) -> Result<String> {
        match self.value {
            Value::Text(text) => {
                self.budget.spend(text.len(), &self.location)?;
                Ok(text.to_string())
            }
            Value::Integer(value) => Ok(value.to_string()),
            _ => Err(self.expected("text, which may need quotes")),
        }
    }

    /// Reads one of the words in `choices`, in any letter case, and returns the value that goes with it.
    pub fn word<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let text = if let Value::Text(text) = self.value { text } else { "" };
        let words = || choices.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(", ");
        let choice = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text.trim()));
        choice.map(|&(_, value)| value).ok_or_else(|| self.expected(&format!("one of {}", words())))
    }

    /// Reads a map that has exactly these keys, each with a number.
    pub fn numbers<const N: usize>(&self, keys: [&str; N]) -> Result<[f32; N]> {
        let map = self.map(&keys)?;
        let mut values = [0.0; N];
        for (value, key) in values.iter_mut().zip(keys) {
            *value = map.require(key)?.float()?;
        }
        Ok(values)
    }

    /// Reads a value for each axis. `depth` stands in for a z that a planar scene leaves out.
    pub fn triple<T: Copy>(&self, read: impl FnMut(&Node<'a>) -> Result<T>, depth: T) -> Result<[T; 3]> {
        if self.location.is_planar && !matches!(self.value, Value::List(items) if items.len() == 3) {
            return self.array(read).map(|[x, y]| [x, y, depth]);
        }
        self.array(read)
    }

    pub fn vector(&self) -> Result<Vec3> {
        self.triple(Self::float, 0.0).map(Vec3::from_array)
    }

    /// Reads three lengths or factors. A planar scene may leave out z, which is then 1.
    pub fn size(&self) -> Result<Vec3> {
        self.triple(Self::float, 1.0).map(Vec3::from_array)
    }

    pub fn point(&self) -> Result<DVec3> {
        self.triple(Self::double, 0.0).map(DVec3::from_array)
    }

    /// The single number that a planar scene may give for an angle or a spin.
    fn about_z(&self) -> Option<f32> {
        self.float().ok().filter(|_| self.location.is_planar)
    }

    /// Reads an angular velocity, an angular impulse or a torque.
    pub fn spin(&self) -> Result<Vec3> {
        match self.about_z() {
            Some(z) => Ok(Vec3::ZERO.with_z(z)),
            None => self.array(Self::float).map(Vec3::from_array),
        }
    }

    /// Reads a quaternion, or an axis and degrees. A planar scene may also give an angle in radians.
    pub fn rotation(&self) -> Result<Quat> {
        if let Some(angle) = self.about_z() {
            return Ok(Quat::from_rotation_z(angle));
        }
        if self.is_map() {
            let map = self.map(&["axis", "degrees"])?;
            if self.location.is_planar && map.get("axis").is_none() {
                return Ok(Quat::from_rotation_z(map.require("degrees")?.float()?.to_radians()));
            }
            let axis = map.require("axis")?;
            let axis = axis.point()?.try_normalize().ok_or_else(|| axis.error("the axis must not be zero"))?;
            return Ok(glam::DQuat::from_axis_angle(axis, map.require("degrees")?.double()?.to_radians()).as_quat());
        }
        let parts = self.array(Self::float)?;
        if parts == [0.0; 4] { Err(self.error("the quaternion must not be zero")) } else { Ok(Quat::from_array(parts)) }
    }
}

impl<'a> Map<'a> {
    fn item(&self, key: &str) -> Option<&'a Item> {
        self.entries.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, item)| item)
    }

    /// The error for the first of these keys that the map has. The caller knows that none of them has a value.
    fn empty_value(&self, keys: &[&str]) -> Option<Error> {
        let (key, item) = keys.iter().find_map(|key| Some((key, self.item(key)?)))?;
        Some(Location { line: item.line, ..self.location.clone() }.error(format!("the key `{key}` needs a value")))
    }

    /// The value of a key. A key with no value counts as absent.
    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        let item = self.item(key)?;
        if matches!(item.value, Value::Null) {
            return None;
        }
        let dot = if self.location.path.is_empty() { "" } else { "." };
        let path = format!("{}{dot}{key}", self.location.path);
        Some(Node::at(item, self.budget, path, self.location.is_planar))
    }

    pub fn require(&self, key: &str) -> Result<Node<'a>> {
        let missing = || self.location.error(format!("the key `{key}` is missing"));
        self.get(key).ok_or_else(|| self.empty_value(&[key]).unwrap_or_else(missing))
    }

    pub fn read<T>(&self, key: &str, read: impl FnOnce(&Node<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).as_ref().map(read).transpose()
    }

    /// Passes the value of a key to a builder of `target`. Without the key, `target` is returned as it is.
    pub fn apply<T, V>(
        &self,
        key: &str,
        target: T,
        read: fn(&Node<'a>) -> Result<V>,
        build: fn(T, V) -> T,
    ) -> Result<T> {
        match self.read(key, read)? {
            Some(value) => Ok(build(target, value)),
            None => Ok(target),
        }
    }

    /// Reads each key of a table that the map has, in the order of the table.
    pub fn read_each<T>(&self, table: &[(&str, impl Fn(&Node<'a>) -> Result<T>)]) -> Result<Vec<T>> {
        let mut values = Vec::new();
        for (key, read) in table {
            if let Some(node) = self.get(key) {
                values.push(read(&node)?);
            }
        }
        Ok(values)
    }

    /// Reads the list under a key. The list is empty if the key is absent.
    pub fn list<T>(&self, key: &str, read: impl FnMut(&Node<'a>) -> Result<T>) -> Result<Vec<T>> {
        Ok(self.read(key, |node| node.list(read))?.unwrap_or_default())
    }

    /// Returns the one of these keys that is present, with its value. None of them, or two, is an error.
    pub fn one_of(&self, keys: &[&'static str]) -> Result<(&'static str, Node<'a>)> {
        let mut present = keys.iter().filter_map(|&key| Some((key, self.get(key)?)));
        match (present.next(), present.next()) {
            (Some(only), None) => Ok(only),
            (Some((first, _)), Some((second, _))) => {
                Err(self.location.error(format!("`{first}` and `{second}` cannot go together")))
            }
            (None, _) => {
                let missing = || self.location.error(format!("needs one of the keys {}", keys.join(", ")));
                Err(self.empty_value(keys).unwrap_or_else(missing))
            }
        }
    }
}
