//! Telling which values of a scene have the same contents, without writing out their aliases.

use std::collections::HashMap;

use super::yaml::Value;

/// A description that is longer than this is replaced by a number.
const MAX_DESCRIPTION_BYTES: usize = 200;

/// Gives a number to each distinct large value.
#[derive(Default)]
pub struct Interner {
    by_description: HashMap<String, usize>,
    /// The numbers of the large values that have been described, so that an alias of one is not walked again.
    by_address: HashMap<usize, usize>,
}

impl Interner {
    /// A short text that is the same for two values of one document exactly if their contents are.
    pub fn describe(&mut self, value: &Value) -> String {
        if let Some(number) = value.address().and_then(|address| self.by_address.get(&address)) {
            return format!("#{number}");
        }
        let description = match value {
            Value::List(items) => {
                let members: String = items.iter().map(|item| self.describe(&item.value) + ",").collect();
                format!("[{members}]")
            }
            Value::Map(entries) => {
                let members: String =
                    entries.iter().map(|(key, item)| format!("{key:?}:{},", self.describe(&item.value))).collect();
                format!("{{{members}}}")
            }
            scalar => format!("{scalar:?}"),
        };
        let Some(address) = value.address().filter(|_| description.len() > MAX_DESCRIPTION_BYTES) else {
            return description;
        };
        let next = self.by_description.len();
        let number = *self.by_description.entry(description).or_insert(next);
        self.by_address.insert(address, number);
        format!("#{number}")
    }
}
