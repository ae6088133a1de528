//! Snapshots and recordings as plain MessagePack, read by their documented format and with none of the library's types.

use std::io::Read;

use rmpv::Value;

use crate::tampering::rewritten;

/// The signature and the version, in bytes.
const FILE_HEADER: usize = 12;
/// A chunk's length and its two checksums, in bytes.
const CHUNK_HEADER: usize = 16;

/// The flags of version 1. A file names a flag only if it is set, so one of these that appears is no new field, but a
/// value that has changed.
const FLAGS: &str = "exists dynamic kinematic disabled asleep drowsy ordered_to_sleep never_sleeps hidden bullet frozen \
    known_frozen dead released jumped has_start fresh edited reshaped anchor_a anchor_b outside fades changed moved \
    thrown removed x y z rx ry rz in_use broken events sensor sensor_is_second inside touching streamed a_is_dynamic \
    b_is_dynamic flipped perilous";

/// Decodes every chunk of a file.
pub fn chunks(file: &[u8]) -> Vec<Value> {
    let mut values = Vec::new();
    let mut rest = &file[FILE_HEADER..];
    while !rest.is_empty() {
        let length = u64::from_le_bytes(rest[..8].try_into().unwrap()) as usize;
        let mut plain = Vec::new();
        flate2::read::DeflateDecoder::new(&rest[CHUNK_HEADER..][..length]).read_to_end(&mut plain).unwrap();
        values.push(rmpv::decode::read_value(&mut &plain[..]).unwrap());
        rest = &rest[CHUNK_HEADER + length..];
    }
    values
}

/// Returns the file with one number replaced. The path is made of names and indices, as in `/state/bodies/3/velocity/1`.
pub fn with_number(file: &[u8], chunk: usize, path: &str, number: impl Into<Value>) -> Vec<u8> {
    rewritten(file, chunk, |plain| {
        let mut root = rmpv::decode::read_value(&mut &plain[..]).unwrap();
        let mut value = &mut root;
        for step in path.split('/').skip(1) {
            value = match value {
                Value::Array(elements) => &mut elements[step.parse::<usize>().unwrap()],
                Value::Map(fields) => &mut fields.iter_mut().find(|(name, _)| name.as_str() == Some(step)).unwrap().1,
                _ => panic!("{path} leads past a value"),
            };
        }
        *value = number.into();
        plain.clear();
        rmpv::encode::write_value(plain, &root).unwrap();
    })
}

/// Lists, each with its path, the values of `old` that `new` lacks or holds otherwise. `new` may have more fields,
/// because a later release may add some. Floats are compared bit for bit, and NaN equals nothing.
pub fn changed_values(old: &Value, new: &Value) -> Vec<String> {
    let mut changes = Vec::new();
    compare("", old, new, &mut changes);
    changes
}

fn compare(path: &str, old: &Value, new: &Value, changes: &mut Vec<String>) {
    match (old, new) {
        (Value::Map(old_fields), Value::Map(new_fields)) => compare_fields(path, old_fields, new_fields, changes),
        (Value::Array(old_elements), Value::Array(new_elements)) => {
            if old_elements.len() != new_elements.len() {
                changes.push(format!("{path}: had {} elements, has {}", old_elements.len(), new_elements.len()));
            }
            for (index, (old, new)) in old_elements.iter().zip(new_elements).enumerate() {
                compare(&format!("{path}/{index}"), old, new, changes);
            }
        }
        _ => {
            let is_same = match (float(old), float(new)) {
                (Some(old), Some(new)) => !old.is_nan() && old.to_bits() == new.to_bits(),
                _ => old == new,
            };
            if !is_same {
                changes.push(format!("{path}: was {old}, is {new}"));
            }
        }
    }
}

fn compare_fields(path: &str, old: &[(Value, Value)], new: &[(Value, Value)], changes: &mut Vec<String>) {
    for (name, old_value) in old {
        let path = format!("{path}/{}", name.as_str().unwrap());
        match field(new, name) {
            Some(new_value) => compare(&path, old_value, new_value, changes),
            None => changes.push(format!("{path}: was {old_value}, is missing")),
        }
    }
    for (name, new_value) in new {
        let is_flag = FLAGS.split(' ').any(|flag| name.as_str() == Some(flag));
        if is_flag && new_value.as_bool() == Some(true) && field(old, name).is_none() {
            changes.push(format!("{path}/{}: was clear, is set", name.as_str().unwrap()));
        }
    }
}

fn field<'a>(fields: &'a [(Value, Value)], name: &Value) -> Option<&'a Value> {
    fields.iter().find(|(other, _)| other == name).map(|(_, value)| value)
}

fn float(value: &Value) -> Option<f64> {
    match *value {
        Value::F32(number) => Some(number.into()),
        Value::F64(number) => Some(number),
        _ => None,
    }
}

#[test]
fn a_comparison_allows_a_new_field_and_no_other_change() {
    let map = |fields: &[(&str, Value)]| {
        Value::Map(fields.iter().map(|(name, value)| (Value::from(*name), value.clone())).collect())
    };
    let list = |length: usize| ("list", Value::Array(vec![Value::Nil; length]));
    let old = map(&[list(2)]);
    assert!(changed_values(&old, &map(&[("novelty", true.into()), list(2)])).is_empty());
    assert_eq!(changed_values(&old, &map(&[("asleep", true.into()), list(2)])), ["/asleep: was clear, is set"]);
    assert_eq!(changed_values(&old, &map(&[list(3)])), ["/list: had 2 elements, has 3"]);
    assert_eq!(changed_values(&old, &map(&[])), ["/list: was [nil, nil], is missing"]);
    assert_eq!(changed_values(&f32::NAN.into(), &f32::NAN.into()), [": was NaN, is NaN"]);
}
