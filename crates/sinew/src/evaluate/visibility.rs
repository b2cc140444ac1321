//! Which meshes a pose shows.

use std::sync::Arc;

use crate::asset::MeshTable;
use crate::mesh::VISIBLE_FROM;
use crate::plan::Plan;

/// Whether each mesh of one character is drawn.
#[derive(Clone, Debug)]
pub(crate) struct Visibility {
    pub table: Arc<MeshTable>,
    /// Out of date unless `is_animated`.
    flags: Vec<bool>,
    pub is_animated: bool,
}

impl Visibility {
    pub fn new(table: &Arc<MeshTable>) -> Self {
        Self { table: table.clone(), flags: table.visible_at_rest.clone(), is_animated: false }
    }

    #[inline]
    pub fn fit(&mut self, table: &Arc<MeshTable>) {
        if !Arc::ptr_eq(&self.table, table) {
            self.table = table.clone();
            self.flags.resize(table.visible_at_rest.len(), false);
        }
    }

    /// Follows the plan's visibility curves, if it has any. It is as at rest before.
    pub fn blend(&mut self, plan: &Plan<'_>) {
        let Self { table, flags, is_animated } = self;
        for sample in plan.samples() {
            sample.for_each_visibility_curve(|curve| {
                if !std::mem::replace(is_animated, true) {
                    flags.copy_from_slice(&table.visible_at_rest);
                }
                for mesh in table.meshes_of(curve) {
                    let rest = f32::from(table.visible_at_rest[mesh]);
                    flags[mesh] = plan.curve(curve, rest) >= VISIBLE_FROM;
                }
            });
        }
    }

    #[inline]
    pub fn flags(&self) -> &[bool] {
        if self.is_animated { &self.flags } else { &self.table.visible_at_rest }
    }
}
