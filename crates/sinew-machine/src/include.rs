//! Following the files that a source names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sinew::limits;

use crate::diagnostic::{Diagnostic, Result};
use crate::text::{File, Place, Text};

pub(crate) type Open<'a> = &'a dyn Fn(&Path) -> Result<Arc<File>, String>;

/// What all files of one controller share while they are read.
pub(crate) struct Includes<'a> {
    open: Open<'a>,
    /// In the order first named.
    pub included: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
    /// Whether the controller declares its flags, so that no diagram infers any.
    pub declares_flags: bool,
    /// The machines around the one that is being read.
    depth: usize,
    machines: usize,
}

impl<'a> Includes<'a> {
    pub fn new(open: Open<'a>) -> Self {
        Self {
            open,
            included: Vec::new(),
            warnings: Vec::new(),
            declares_flags: false,
            depth: 0,
            machines: 0,
        }
    }

    /// Opens a file, relative to the one that names it.
    pub fn include(&mut self, name: &Text) -> Result<Arc<File>> {
        let path = name.path()?;
        let file = (self.open)(&path).map_err(|cause| name.place.error(cause))?;
        if !self.included.contains(&path) {
            self.included.push(path);
        }
        Ok(file)
    }

    pub fn is_nested(&self) -> bool {
        self.depth > 0
    }

    /// Reads the machine of the state at `place`.
    pub fn nested<T>(
        &mut self,
        place: &Place,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.depth += 1;
        self.machines += 1;
        if self.depth > limits::NESTING {
            let most = limits::NESTING;
            let fault =
                format!("machines are nested over {most} deep; does a diagram include itself?");
            return Err(place.error(fault));
        }
        limits::check("nested machines", self.machines, limits::STATES)
            .map_err(|cause| place.error(cause))?;
        let machine = read(self);
        self.depth -= 1;
        machine
    }
}
