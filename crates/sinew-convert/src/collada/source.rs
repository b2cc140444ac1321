//! Sources: arrays of numbers or names, read through their accessors.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::document::Document;
use super::xml::{Element, Read};
use crate::error::Fault;
use crate::text;

/// Rows of numbers. Where the file has one that is not finite, this has NaN.
pub(super) struct Table {
    /// At least 1.
    pub width: usize,
    pub values: Vec<f64>,
}

impl Table {
    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    /// The start of a row, with `padding` where the row is shorter.
    pub fn row<const N: usize>(&self, index: usize, padding: [f32; N]) -> Option<[f32; N]> {
        let row = self.values.chunks_exact(self.width).nth(index)?;
        Some(std::array::from_fn(|at| row.get(at).map_or(padding[at], |&value| value as f32)))
    }
}

/// Parses each source once, when it is first asked for.
pub(super) struct Sources<'a> {
    pub document: &'a Document<'a>,
    tables: RefCell<HashMap<Element<'a>, Rc<Table>>>,
}

impl<'a> Sources<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self { document, tables: RefCell::default() }
    }

    /// The `<source>` of an `<input>`.
    pub fn of(&self, input: Element<'a>) -> Result<Element<'a>, Fault> {
        self.document.follow(input, "source", &["source"])
    }

    pub fn table(&self, input: Element<'a>) -> Result<Rc<Table>, Fault> {
        let source = self.of(input)?;
        if let Some(table) = self.tables.borrow().get(&source) {
            return Ok(table.clone());
        }
        let values = parse(self.array(source, &["float_array", "int_array"])?)?;
        let table = Rc::new(match accessor(source) {
            Some(accessor) => select(accessor, &values)?,
            None => Table { width: 1, values },
        });
        self.tables.borrow_mut().insert(source, table.clone());
        Ok(table)
    }

    /// As [`table`](Self::table), for data in which no number can be done without.
    pub fn finite(&self, input: Element<'a>) -> Result<Rc<Table>, Fault> {
        let table = self.table(input)?;
        self.document.spend(input, table.values.len() / 16)?;
        if table.values.iter().any(|&value| !(value as f32).is_finite()) {
            return Err(self.of(input)?.damaged("holds a number that is not finite"));
        }
        Ok(table)
    }

    /// The array of names, ids or scoped ids behind an `<input>`.
    pub fn names(&self, input: Element<'a>) -> Result<Element<'a>, Fault> {
        self.array(self.of(input)?, &["Name_array", "IDREF_array", "SIDREF_array", "token_array"])
    }

    /// A source's own array, or else the one that its accessor refers to.
    fn array(&self, source: Element<'a>, tags: &[&str]) -> Result<Element<'a>, Fault> {
        let own = source.children().find(|child| tags.contains(&child.tag()));
        let array = match (own, accessor(source)) {
            (Some(own), _) => own,
            (None, Some(accessor)) => self.document.follow(accessor, "source", tags)?,
            (None, None) => return Err(source.damaged(format_args!("has no <{}>", tags[0]))),
        };
        self.document.spend(source, array.range().len() / 4)?;
        Ok(array)
    }
}

fn accessor(source: Element<'_>) -> Option<Element<'_>> {
    source.at(&["technique_common", "accessor"])
}

fn parse(array: Element<'_>) -> Result<Vec<f64>, Fault> {
    // Microsoft's C library writes these as -1.#IND and -nan(ind).
    let lost =
        |word: &str| word.parse::<f64>().is_ok() || word.contains('#') || word.contains("nan");
    let number = |word| {
        (text::number(word).or_else(|| lost(word).then_some(f64::NAN)))
            .ok_or_else(|| array.damaged(format_args!("holds {word:.40}, not a number")))
    };
    array.words().map(number).collect()
}

fn select(accessor: Element<'_>, values: &[f64]) -> Result<Table, Fault> {
    let stride = accessor.count_in("stride")?.unwrap_or(1).max(1);
    let values = values.get(accessor.count_in("offset")?.unwrap_or(0)..).unwrap_or_default();
    let count = accessor.count_in("count")?.unwrap_or(values.len() / stride);
    let columns = columns(accessor, stride.min(values.len()).max(1));
    let last = columns[columns.len() - 1];
    let rows = values.chunks(stride).take(count).filter(|row| row.len() > last);
    let values: Vec<_> = rows.flat_map(|row| columns.iter().map(|&column| row[column])).collect();
    let table = Table { width: columns.len(), values };
    if table.len() < count {
        let found = table.len();
        return Err(accessor.damaged(format_args!("declares {count} items but holds {found}")));
    }
    Ok(table)
}

/// Which numbers of a row count. A `<param>` with no name is skipped, unless none has one.
fn columns(accessor: Element<'_>, stride: usize) -> Vec<usize> {
    let params = || accessor.all("param").take(stride);
    let named = params().enumerate().filter(|(_, param)| param.has_attribute("name"));
    let named: Vec<_> = named.map(|(column, _)| column).collect();
    if named.is_empty() || named.len() == params().count() { (0..stride).collect() } else { named }
}
