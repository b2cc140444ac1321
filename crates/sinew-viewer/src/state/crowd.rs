//! Where the copies of the character stand.

use sinew::glam::Vec3;

use super::bounds::Bounds;

pub struct Formation {
    /// With the character itself, which stands at the origin.
    pub count: usize,
    spacing: f32,
}

/// One copy.
pub struct Place {
    pub position: Vec3,
    /// How far ahead it is in the clip, from 0 to 1.
    pub phase: f32,
}

impl Formation {
    pub const MOST: usize = 10_000;

    pub fn new(character: Bounds) -> Self {
        let size = character.size();
        Self { count: 1, spacing: (1.15 * size.x.max(size.z)).max(0.55 * character.diagonal()) }
    }

    /// The copies, in rows beside and behind the character. Each keeps its place as the count grows.
    pub fn copies(&self) -> impl Iterator<Item = Place> {
        const GOLDEN_RATIO: f32 = 0.618_034;
        (1..self.count).map(|index| Place {
            position: cell(index) * self.spacing,
            phase: (index as f32 * GOLDEN_RATIO).fract(),
        })
    }

    pub fn bounds(&self, one: Bounds) -> Bounds {
        let corners =
            self.copies().flat_map(|copy| [one.min, one.max].map(|own| own + copy.position));
        corners.fold(one, Bounds::with)
    }
}

/// Fills a square that grows backwards, and to the left and right in turn.
fn cell(index: usize) -> Vec3 {
    let side = index.isqrt();
    let along = index - side * side;
    let (column, row) = if along < side { (side, along) } else { (along - side, side) };
    let sign = if column % 2 == 0 { 1.0 } else { -1.0 };
    Vec3::new(sign * column.div_ceil(2) as f32, 0.0, -(row as f32))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_hundred_fill_a_square_of_ten_with_no_place_taken_twice() {
        let cells: HashSet<_> = (0..100).map(cell).map(|at| (at.x as i32, at.z as i32)).collect();
        assert_eq!(cells.len(), 100);
        assert!(cells.iter().all(|(x, z)| (-5..5).contains(x) && (-9..=0).contains(z)));
    }
}
