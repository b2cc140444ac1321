//! Settings and their values, which mean the same in a diagram and in TOML.

use std::ops::RangeInclusive;

use crate::diagnostic::{Diagnostic, Result};
use crate::text::{Place, Text};

/// A string, a number, a list or a table. Each method that reads it fails with what was expected.
#[derive(Clone, Debug)]
pub struct Value {
    pub(crate) kind: Kind,
    /// Where it was written.
    pub place: Place,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    String(String),
    /// From a diagram, where a value is text or a number as its key requires.
    Word(String),
    Number(f64),
    Switch(bool),
    List(Vec<Value>),
    Table(Table),
}

impl Value {
    pub(crate) fn word(Text { text, place }: Text) -> Self {
        Self { kind: Kind::Word(text), place }
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let found = match &self.kind {
            Kind::String(text) => format!("the string {text:?}"),
            Kind::Word(text) => format!("{text:?}"),
            Kind::Number(number) => number.to_string(),
            Kind::Switch(on) => on.to_string(),
            Kind::List(_) => "a list".into(),
            Kind::Table(_) => "a table".into(),
        };
        self.place.error(format!("expected {what}, but found {found}"))
    }

    /// One string.
    pub fn text(&self) -> Result<Text> {
        match &self.kind {
            Kind::String(text) | Kind::Word(text) => Ok(Text::new(text, &self.place)),
            _ => Err(self.expected("one string")),
        }
    }

    fn as_number(&self) -> Option<f64> {
        match &self.kind {
            Kind::Number(number) => Some(*number),
            Kind::Word(text) => text.parse().ok(),
            _ => None,
        }
    }

    /// A number in a range.
    pub fn number(&self, range: RangeInclusive<f32>) -> Result<f32> {
        let number = self.as_number().ok_or_else(|| self.expected("a number such as 0.25"))? as f32;
        let outside =
            || self.expected(&format!("a number from {} to {}", range.start(), range.end()));
        if range.contains(&number) { Ok(number) } else { Err(outside()) }
    }

    /// A whole number in a range.
    pub fn whole(&self, range: RangeInclusive<i32>) -> Result<i32> {
        let exact = self.as_number().filter(|&number| f64::from(number as i32) == number);
        exact.map(|number| number as i32).filter(|number| range.contains(number)).ok_or_else(|| {
            self.expected(&format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    /// True or false.
    pub fn switch(&self) -> Result<bool> {
        match &self.kind {
            Kind::Switch(on) => Ok(*on),
            Kind::Word(text) if text == "true" || text == "1" => Ok(true),
            Kind::Word(text) if text == "false" || text == "0" => Ok(false),
            _ => Err(self.expected("true or false")),
        }
    }

    /// What the value names among `options`.
    pub fn choice<T: Clone>(&self, kind: &'static str, options: &[(&str, T)]) -> Result<T> {
        Ok(options[self.text()?.find(kind, options.iter().map(|(name, _)| *name))?].1.clone())
    }

    /// The items of a list. Any other value stands for a list of itself.
    pub fn items(&self) -> &[Self] {
        if let Kind::List(items) = &self.kind { items } else { std::slice::from_ref(self) }
    }

    /// The table, if it is one.
    pub fn as_table(&self) -> Option<&Table> {
        if let Kind::Table(table) = &self.kind { Some(table) } else { None }
    }

    /// A table.
    pub fn table(&self) -> Result<&Table> {
        self.as_table().ok_or_else(|| self.expected("a table"))
    }

    /// A table that has no keys but these.
    pub fn table_of(&self, keys: &[&[&str]]) -> Result<&Table> {
        let table = self.table()?;
        table.0.iter().try_for_each(|(key, _)| known(key, keys)).map(|()| table)
    }

    /// Names that may each have a value: `["a", "b"]`, `{ a = 1, b = 2 }` or, in a diagram, `a,b:2`.
    pub fn entries(&self) -> Result<Vec<(Text, Option<Self>)>> {
        if let Some(table) = self.as_table() {
            return Ok(table
                .0
                .iter()
                .map(|(key, value)| (key.clone(), Some(value.clone())))
                .collect());
        }
        let entry = |item: &Self| {
            let whole = item.text()?;
            let colon = whole.text.rfind(':').filter(|_| matches!(item.kind, Kind::Word(_)));
            let value = colon.map(|at| Self::word(whole.part(at + 1..whole.text.len())));
            Ok(match colon.zip(value.filter(|value| value.as_number().is_some())) {
                Some((at, value)) => (whole.part(0..at), Some(value)),
                None => (whole, None),
            })
        };
        self.items().iter().map(entry).collect()
    }
}

/// Refuses a key that is in none of the lists.
pub(crate) fn known(key: &Text, keys: &[&[&str]]) -> Result<()> {
    key.find("key", keys.iter().copied().flatten().copied()).map(drop)
}

/// Keys and their values, as written. Of two with one key, the later counts.
#[derive(Clone, Debug, Default)]
pub struct Table(pub Vec<(Text, Value)>);

impl Table {
    /// A key's value.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().rfind(|(written, _)| written.text == key).map(|(_, value)| value)
    }

    /// A key's value as `read` understands it, if the key is there.
    pub fn read<T>(&self, key: &str, read: impl FnOnce(&Value) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// A key's number, if the key is there.
    pub fn number(&self, key: &str, range: RangeInclusive<f32>) -> Result<Option<f32>> {
        self.read(key, |value| value.number(range))
    }

    /// A key's value, or an error at the table's `owner`.
    pub fn require(&self, key: &str, owner: &Place) -> Result<&Value> {
        self.get(key).ok_or_else(|| owner.error(format!("the key {key:?} is missing")))
    }

    /// The entries whose keys are in one of the lists.
    pub(crate) fn only(&self, keys: &[&[&str]]) -> Self {
        let is_listed = |key: &Text| keys.iter().any(|keys| keys.contains(&key.text.as_str()));
        Self(self.0.iter().filter(|(key, _)| is_listed(key)).cloned().collect())
    }

    /// The items of a key's list, or none.
    pub fn items(&self, key: &str) -> &[Value] {
        self.get(key).map_or(&[], Value::items)
    }
}
