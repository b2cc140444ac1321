//! An asset's matching databases, and their tags.

use super::Asset;
use crate::matching::{Database, Tags};
use crate::{Error, Result, names, sort};

impl Asset {
    /// The databases for [motion matching](crate::matching).
    #[must_use]
    pub fn databases(&self) -> &[Database] {
        &self.0.contents.databases
    }

    /// The matching database of this name.
    ///
    /// # Errors
    /// There is none; the message suggests the nearest.
    pub fn database(&self, name: &str) -> Result<&Database> {
        Ok(&self.databases()[self.database_index(name)?])
    }

    /// The set of these tags, to [steer](crate::matching::Steering::tags) by.
    ///
    /// # Errors
    /// No take has just these.
    pub fn tags<'a>(&self, wanted: impl IntoIterator<Item = &'a str>) -> Result<Tags> {
        let groups = self.databases().iter().flat_map(|database| &database.table.groups);
        let known =
            sort::distinct(groups.clone().flat_map(|group| &group.names).map(String::as_str));
        let find = |name| Ok(known[names::find("tag", name, known.iter().copied())?]);
        let wanted = sort::distinct(wanted.into_iter().map(find).collect::<Result<Vec<_>>>()?);
        let tags = Tags::of(wanted.iter().copied());
        if tags == Tags::NONE || groups.clone().any(|group| group.tags == tags) {
            return Ok(tags);
        }
        let sets: Vec<_> = groups.map(|group| &group.names).collect();
        Err(Error::Invalid(format!("no take has just the tags {wanted:?}; there are {sets:?}")))
    }

    pub(crate) fn database_index(&self, name: &str) -> Result<usize> {
        if self.databases().is_empty() {
            return Err(Error::Invalid(
                "the asset has no matching database; convert it with takes and --match".into(),
            ));
        }
        names::find("matching database", name, self.databases().iter().map(Database::name))
    }
}
