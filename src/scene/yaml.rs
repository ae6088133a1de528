//! YAML as a tree that remembers its lines, put together from a parser's events.
//!
//! An alias shares the value of its anchor and does not copy it, so the tree's memory follows the length of the file.
//! A short file can still stand for a vast tree, which is why each value knows its size with its aliases written out.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StrInput, Tag};

use super::Warning;
use crate::base::error::{Error, Result};

/// The most values and bytes of text that all the aliases of a scene may stand for.
pub const MAX_ALIASED: u64 = 1 << 30;
/// The deepest nesting of lists and maps, through aliases too.
pub const MAX_DEPTH: usize = 64;
/// The most keys in one map. It bounds what a merge key copies, and no map of a scene has as many to choose from.
pub const MAX_KEYS: usize = 64;
/// The most bytes in a key or a number, and in a text that a message quotes.
pub const MAX_TEXT: usize = 1024;

#[derive(Clone, Debug)]
pub struct Item {
    /// The line that the value starts on. The value of a key has the key's line.
    pub line: usize,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    /// A whole number in its plain decimal spelling. Any other, such as `0x10` or `007`, may be a name and stays text.
    Integer(i64),
    Number(f64),
    Text(Rc<str>),
    List(Rc<[Item]>),
    Map(Rc<[MapEntry]>),
}

pub type MapEntry = (Rc<str>, Item);

impl Value {
    /// The identity of a text, list or map, which an anchor shares with its aliases and with no other value.
    pub fn address(&self) -> Option<usize> {
        match self {
            Self::Text(text) => Some(text.as_ptr().addr()),
            Self::List(items) => Some(items.as_ptr().addr()),
            Self::Map(entries) => Some(entries.as_ptr().addr()),
            _ => None,
        }
    }
}

/// An item, and its measures with every alias written out.
#[derive(Clone)]
struct Measured {
    item: Item,
    /// The number of values in the item, plus its bytes of text.
    size: u64,
    /// How deeply the item's lists and maps are nested.
    depth: usize,
}

impl Measured {
    fn new(line: usize, value: Value) -> Self {
        let text_bytes = if let Value::Text(text) = &value { text.len() } else { 0 };
        Self { item: Item { line, value }, size: 1 + text_bytes as u64, depth: 0 }
    }

    fn include(&mut self, child: &Self) {
        self.size += child.size;
        self.depth = self.depth.max(child.depth + 1);
    }
}

/// Builds the tree from the parser's events.
struct Composer<'a> {
    text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Measured>,
    /// The total size of the aliases so far.
    aliased: u64,
    warnings: Vec<Warning>,
}

/// Parses the one document of a text. Also returns a warning for each key that has no value.
pub fn parse(text: &str) -> Result<(Item, Vec<Warning>)> {
    let text = text.trim_start_matches('\u{feff}');
    let parser = Parser::new_from_str_with_options(text, granit_parser::options! { emit_comments: false });
    let mut composer = Composer { text, parser, anchors: HashMap::new(), aliased: 0, warnings: Vec::new() };
    let mut root = Item { line: 1, value: Value::Null };
    while let Some(next) = composer.parser.next_event() {
        let (event, span) = next.map_err(|error| syntax_error(text, &error))?;
        if !event.is_node() {
            continue;
        }
        let item = composer.node(event, span.start.line(), 0)?.item;
        match (&root.value, &item.value) {
            (_, Value::Null) => {}
            (Value::Null, _) => root = item,
            _ => return Err(error_at(item.line, "a second document starts here, but a file holds one scene")),
        }
    }
    Ok((root, composer.warnings))
}

impl<'a> Composer<'a> {
    /// The next member of a list or a map, or nothing at its end.
    fn member(&mut self, depth: usize) -> Result<Option<Measured>> {
        let Some(next) = self.parser.next_event() else { return Ok(None) };
        let (event, span) = next.map_err(|error| syntax_error(self.text, &error))?;
        if event.is_node() { self.node(event, span.start.line(), depth).map(Some) } else { Ok(None) }
    }

    /// The value that starts with this event, within `depth` lists and maps.
    fn node(&mut self, event: Event<'a>, line: usize, depth: usize) -> Result<Measured> {
        if depth > MAX_DEPTH {
            return Err(error_at(line, too_deep()));
        }
        let node = match &event {
            Event::Alias { anchor_id, .. } => return self.alias(*anchor_id, line, depth),
            Event::Scalar { value, style, tag, .. } => Measured::new(line, scalar(value, *style, tag.as_deref())),
            Event::SequenceStart { .. } => self.list(line, depth)?,
            _ => self.map(line, depth)?,
        };
        if let Some(id) = event.anchor_id() {
            self.anchors.insert(id, node.clone());
        }
        Ok(node)
    }

    fn alias(&mut self, anchor_id: usize, line: usize, depth: usize) -> Result<Measured> {
        // The parser has seen the anchor, so a value that is not yet known is one that has not yet ended.
        let Some(mut node) = self.anchors.get(&anchor_id).cloned() else {
            return Err(error_at(line, "this alias is inside the value that it stands for"));
        };
        self.aliased += node.size;
        if self.aliased > MAX_ALIASED {
            let cause = format!("the aliases so far stand for more than {MAX_ALIASED} values and bytes of text");
            return Err(error_at(line, cause + ": use fewer, or a `grid` for many bodies"));
        }
        if depth + node.depth > MAX_DEPTH {
            return Err(error_at(line, format!("with this alias, {}", too_deep())));
        }
        node.item.line = line;
        Ok(node)
    }

    fn list(&mut self, line: usize, depth: usize) -> Result<Measured> {
        let mut list = Measured::new(line, Value::Null);
        let mut items = Vec::new();
        while let Some(member) = self.member(depth + 1)? {
            list.include(&member);
            items.push(member.item);
        }
        list.item.value = Value::List(items.into());
        Ok(list)
    }

    fn map(&mut self, line: usize, depth: usize) -> Result<Measured> {
        let mut map = Measured::new(line, Value::Null);
        let mut entries = Vec::new();
        let mut merges = Vec::new();
        while let Some(key) = self.member(depth + 1)? {
            let Some(member) = self.member(depth + 1)? else { break };
            map.include(&key);
            map.include(&member);
            let name = key_text(&key.item)?;
            let item = Item { line: key.item.line, value: member.item.value };
            if entries.iter().any(|(earlier, _): &MapEntry| earlier.eq_ignore_ascii_case(&name)) {
                return Err(error_at(item.line, format!("the key `{name}` is given twice")));
            }
            if matches!(item.value, Value::Null) {
                self.warnings.push(Warning::empty_value(item.line, &name));
            }
            match (&*name, &item.value) {
                ("<<", Value::Null) => {}
                ("<<", _) => merges.push(item),
                _ => add_entry(&mut entries, (name, item))?,
            }
        }
        if !merges.is_empty() {
            merge(&mut entries, &merges)?;
        }
        map.item.value = Value::Map(entries.into());
        Ok(map)
    }
}

fn add_entry(entries: &mut Vec<MapEntry>, entry: MapEntry) -> Result<()> {
    if entries.len() == MAX_KEYS {
        return Err(error_at(entry.1.line, format!("there are more than {MAX_KEYS} keys in one map")));
    }
    entries.push(entry);
    Ok(())
}

/// Adds the entries whose keys are not there yet, in any letter case. Each source is a map or a list of maps.
fn merge(entries: &mut Vec<MapEntry>, sources: &[Item]) -> Result<()> {
    let mut keys: HashSet<String> = entries.iter().map(|(key, _)| key.to_ascii_lowercase()).collect();
    // An alias of what has been merged already can add nothing, and many of them would take long.
    let mut seen = HashSet::new();
    for source in sources {
        if matches!(source.value, Value::List(_)) && !seen.insert(source.value.address()) {
            continue;
        }
        let maps = if let Value::List(maps) = &source.value { maps } else { std::slice::from_ref(source) };
        for map in maps {
            let Value::Map(merged) = &map.value else {
                return Err(error_at(map.line, "`<<` takes keys and values, or a list of those"));
            };
            if !seen.insert(map.value.address()) {
                continue;
            }
            for entry in merged.iter() {
                if keys.insert(entry.0.to_ascii_lowercase()) {
                    add_entry(entries, entry.clone())?;
                }
            }
        }
    }
    Ok(())
}

fn key_text(key: &Item) -> Result<Rc<str>> {
    match &key.value {
        // In JSON such a comment runs into the key after it.
        Value::Text(text) if text.starts_with("//") => Err(error_at(key.line, "a comment starts with `#`, not `//`")),
        Value::Text(text) if text.len() <= MAX_TEXT => Ok(text.clone()),
        Value::Bool(value) => Ok(value.to_string().into()),
        Value::Integer(value) => Ok(value.to_string().into()),
        Value::Number(value) => Ok(value.to_string().into()),
        _ => Err(error_at(key.line, format!("a key must be a word of at most {MAX_TEXT} bytes"))),
    }
}

/// Types a scalar by the core schema of YAML 1.2, in which `y` is text, and so can name an axis.
fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Value {
    let is_text = match tag.and_then(Tag::core_suffix) {
        Some(kind) => kind == "str",
        None => !matches!(style, ScalarStyle::Plain { .. }),
    };
    if is_text {
        return Value::Text(text.into());
    }
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        ".nan" | ".NaN" | ".NAN" => Value::Number(f64::NAN),
        _ => number(text).unwrap_or_else(|| Value::Text(text.into())),
    }
}

fn number(text: &str) -> Option<Value> {
    // Only text with a point or an exponent is tried as a float, since Rust would also parse `inf` and `nan`.
    if text.contains(['.', 'e', 'E']) {
        return text.parse().ok().map(Value::Number);
    }
    let value: i64 = text.parse().ok()?;
    (value.to_string() == text).then_some(Value::Integer(value))
}

/// A whole number in any spelling: with a sign, a prefix for its base, or underscores among its digits.
pub fn whole_number(text: &str) -> Option<i128> {
    let text = text.trim().replace('_', "").to_ascii_lowercase();
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if text.trim_start_matches(['+', '-']).starts_with(prefix) {
            return i128::from_str_radix(&text.replacen(prefix, "", 1), radix).ok();
        }
    }
    text.parse().ok()
}

fn error_at(line: usize, cause: impl Into<String>) -> Error {
    Error::Scene { place: format!("line {line}"), cause: cause.into() }
}

fn too_deep() -> String {
    format!("lists and maps are nested more than {MAX_DEPTH} deep")
}

fn syntax_error(text: &str, error: &ScanError) -> Error {
    let cause = match error.kind() {
        ErrorKind::RecursionLimitExceeded => too_deep(),
        ErrorKind::UnknownAnchor => "this alias has no anchor of its name before it".into(),
        ErrorKind::SimpleKeyExpected | ErrorKind::InvalidSimpleKey => "a key needs a `:` after it".into(),
        ErrorKind::MappingValueNotAllowed | ErrorKind::InvalidColonPlacement => {
            "a `:` cannot stand here: check the indentation and the `:` of the key before, or put text in quotes".into()
        }
        ErrorKind::DirectiveByteLimitExceeded { .. } | ErrorKind::TooManyReservedDirectiveParams { .. } => {
            "the directive is too long".into()
        }
        // The parser gives these for any token that stands where a value should, and not only at the end of the file.
        ErrorKind::UnexpectedEofBlockMapping
        | ErrorKind::UnexpectedEofBlockSequence
        | ErrorKind::UnexpectedEofFlowMapping
        | ErrorKind::UnexpectedEofFlowSequence
        | ErrorKind::UnexpectedEofImplicitFlowMapping => "a value is missing here".into(),
        _ => error.info(),
    };
    // A JSON file may be one long line, so only the text around the fault is quoted.
    const CONTEXT: usize = 40;
    let line = error.marker().line();
    let column = error.marker().col();
    let source = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    let excerpt: String = source.chars().skip(column.saturating_sub(CONTEXT)).take(2 * CONTEXT).collect();
    let near = if excerpt.trim().is_empty() { String::new() } else { format!(", in `{}`", excerpt.trim()) };
    // These two slips can show as a fault on the line after them.
    let mut nearby = text.lines().take(line).skip(line.saturating_sub(2));
    let hint = if nearby.clone().any(|line| line.contains('\u{a0}')) {
        "; a no-break space here or on the line before does not count as a space"
    } else if nearby.any(|line| line.trim_start().starts_with("//")) {
        "; a comment starts with `#`, not `//`"
    } else {
        ""
    };
    Error::Scene {
        place: format!("line {line}, column {}", column + 1),
        cause: format!("the scene is not valid YAML: {cause}{near}{hint}"),
    }
}
