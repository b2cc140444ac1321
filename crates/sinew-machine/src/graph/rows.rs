//! Boxes in rows, linked to boxes in the next row, arranged after Sugiyama: first in an order with
//! few crossings, then with links as upright as the room allows. Each stage makes a fixed number of
//! passes, and no two boxes ever overlap.

use sinew::glam::Vec2;

const ORDER_PASSES: usize = 24;
const PLACE_PASSES: usize = 40;
/// The least room between two boxes of a row, and between two rows.
const GAP: Vec2 = Vec2::new(18.0, 34.0);

/// The two sides of a slot, as indices of [`Slot::links`].
pub const ABOVE: usize = 0;
pub const BELOW: usize = 1;

pub struct Slot {
    pub row: usize,
    pub size: Vec2,
    pub centre: Vec2,
    pub links: [Vec<usize>; 2],
}

#[derive(Default)]
pub struct Rows {
    pub slots: Vec<Slot>,
    /// The slots of each row, from the left.
    rows: Vec<Vec<usize>>,
}

impl Rows {
    pub fn add(&mut self, row: usize, size: Vec2) -> usize {
        self.rows.resize(self.rows.len().max(row + 1), Vec::new());
        let centre = Vec2::X * self.rows[row].len() as f32;
        self.rows[row].push(self.slots.len());
        self.slots.push(Slot { row, size, centre, links: Default::default() });
        self.slots.len() - 1
    }

    /// `lower` is in the row below `upper`'s.
    pub fn link(&mut self, upper: usize, lower: usize) {
        self.slots[upper].links[BELOW].push(lower);
        self.slots[lower].links[ABOVE].push(upper);
    }

    /// Places every slot, from the origin. Returns the size of the whole, and each row's height.
    pub fn arrange(&mut self) -> (Vec2, Vec<f32>) {
        self.order();
        for pass in 0..PLACE_PASSES {
            self.sweep(pass).for_each(|row| self.straighten(row));
        }
        let edges = |side: f32| self.slots.iter().map(move |s| s.centre.x + side * s.size.x / 2.0);
        let left = edges(-1.0).fold(f32::INFINITY, f32::min);
        let width = edges(1.0).fold(left, f32::max) - left;
        self.slots.iter_mut().for_each(|slot| slot.centre.x -= left);
        let (height, heights) = self.stack();
        (Vec2::new(width, height), heights)
    }

    /// The rows, downwards in even passes and upwards in odd ones.
    fn sweep(&self, pass: usize) -> impl Iterator<Item = usize> + use<> {
        let count = self.rows.len();
        (0..count).map(move |row| if pass.is_multiple_of(2) { row } else { count - 1 - row })
    }

    fn x(&self, slot: usize) -> f32 {
        self.slots[slot].centre.x
    }

    /// The mean x of these slots, or else that of `own`.
    fn mean<'a>(&self, own: usize, slots: impl Iterator<Item = &'a usize>) -> f32 {
        let (sum, count) = slots.fold((0.0, 0.0), |(sum, n), &slot| (sum + self.x(slot), n + 1.0));
        if count == 0.0 { self.x(own) } else { sum / count }
    }

    /// While ordering, a slot's x is its index in its row.
    fn number(&mut self, row: usize) {
        for (index, &slot) in self.rows[row].iter().enumerate() {
            self.slots[slot].centre.x = index as f32;
        }
    }

    fn order(&mut self) {
        let mut best = (self.crossings(), self.rows.clone());
        for pass in 0..ORDER_PASSES {
            for row in self.sweep(pass) {
                let mut slots = std::mem::take(&mut self.rows[row]);
                // Ties fall the other way in every second pair of passes, to get out of a rut.
                if pass % 4 >= 2 {
                    slots.reverse();
                }
                let pull = |slot: usize| self.mean(slot, self.slots[slot].links[pass % 2].iter());
                // The bits of floats that are not negative sort as the floats do.
                slots.sort_by_cached_key(|&slot| pull(slot).to_bits());
                self.rows[row] = slots;
                self.number(row);
            }
            let crossings = self.crossings();
            if crossings < best.0 {
                best = (crossings, self.rows.clone());
            }
        }
        self.rows = best.1;
        (0..self.rows.len()).for_each(|row| self.number(row));
    }

    fn crossings(&self) -> usize {
        let below_row = |row: &Vec<usize>| {
            let (mut seen, mut count) = (Vec::new(), 0);
            for &slot in row {
                let ends = self.slots[slot].links[BELOW].iter().map(|&end| self.x(end) as usize);
                let mut ends: Vec<_> = ends.collect();
                ends.sort_unstable();
                for end in ends {
                    let place = seen.partition_point(|&other| other <= end);
                    count += seen.len() - place;
                    seen.insert(place, end);
                }
            }
            count
        };
        self.rows.iter().map(below_row).sum()
    }

    /// Moves a row's slots as near to their links as their order allows, in the sense of least
    /// squares: neighbours that would collide are pooled, and move as one.
    fn straighten(&mut self, row: usize) {
        // Each pool has a count of slots, and the sum of where they want the packed row to start.
        let mut pools: Vec<(usize, f32)> = Vec::new();
        let (mut packed, mut end) = (Vec::new(), 0.0);
        for &slot in &self.rows[row] {
            let Slot { size, links, .. } = &self.slots[slot];
            let offset = end + size.x / 2.0;
            let mut pool = (1, self.mean(slot, links.iter().flatten()) - offset);
            while let Some(last) = pools.pop_if(|l| l.1 / l.0 as f32 > pool.1 / pool.0 as f32) {
                pool = (pool.0 + last.0, pool.1 + last.1);
            }
            pools.push(pool);
            packed.push(offset);
            end += size.x + GAP.x;
        }
        let starts = pools.iter().flat_map(|&(n, sum)| std::iter::repeat_n(sum / n as f32, n));
        for ((&slot, offset), start) in self.rows[row].iter().zip(packed).zip(starts) {
            self.slots[slot].centre.x = start + offset;
        }
    }

    /// Gives each row its y, with more room under it where links would otherwise lie flat.
    fn stack(&mut self) -> (f32, Vec<f32>) {
        let (mut top, mut bottom, mut heights) = (0.0, 0.0, Vec::new());
        for row in &self.rows {
            let slots = row.iter().map(|&slot| &self.slots[slot]);
            let height = slots.clone().map(|slot| slot.size.y).fold(0.0, f32::max);
            let ends = slots.flat_map(|slot| slot.links[BELOW].iter().map(move |&end| (slot, end)));
            let reach = ends.map(|(slot, end)| (slot.centre.x - self.x(end)).abs());
            let gap = (reach.fold(0.0, f32::max) / 4.0).clamp(GAP.y, 6.0 * GAP.y);
            row.iter().for_each(|&slot| self.slots[slot].centre.y = top + height / 2.0);
            heights.push(height);
            bottom = top + height;
            top = bottom + gap;
        }
        (bottom, heights)
    }
}
