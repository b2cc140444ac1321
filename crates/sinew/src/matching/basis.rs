//! From features to the space that is searched: scaled by their spread and weight, and turned to their principal axes.
//!
//! Turning changes no distance, but puts most of it in the first few numbers.

use super::features::{GROUPS, PATH};
use crate::kernel::nearest::{DIMENSIONS, Point};

type Matrix = [[f64; DIMENSIONS]; DIMENSIONS];

/// The least spread that a group counts as having, so that takes which hardly differ in it do not make it all that counts.
const LEAST_SPREAD: f64 = 0.1;

#[derive(Clone, Debug)]
pub(crate) struct Basis {
    pub means: Point,
    pub scales: Point,
    /// For each feature, its share in each axis.
    pub axes: [Point; DIMENSIONS],
}

impl Basis {
    /// It makes all frames alike.
    pub const NONE: Self = Self {
        means: [0.0; DIMENSIONS],
        scales: [0.0; DIMENSIONS],
        axes: [[0.0; DIMENSIONS]; DIMENSIONS],
    };

    /// `rows` is not empty.
    pub fn of(rows: &[Point], leg: f32, path_weight: f32) -> Self {
        let count = rows.len() as f64;
        let means: [f64; DIMENSIONS] =
            std::array::from_fn(|i| rows.iter().map(|row| f64::from(row[i])).sum::<f64>() / count);
        let mut covariance = [[0.0; DIMENSIONS]; DIMENSIONS];
        for row in rows {
            let offsets: [f64; DIMENSIONS] = std::array::from_fn(|i| f64::from(row[i]) - means[i]);
            for (sums, a) in covariance.iter_mut().zip(offsets) {
                sums.iter_mut().zip(offsets).for_each(|(sum, b)| *sum += a / count * b);
            }
        }
        let mut scales = [0.0; DIMENSIONS];
        for (index, (group, weight)) in GROUPS.into_iter().enumerate() {
            let variance =
                group.clone().map(|i| covariance[i][i]).sum::<f64>() / group.len() as f64;
            let unit = if index == 1 { 1.0 } else { f64::from(leg) };
            let weight = if group.end <= PATH { weight * path_weight } else { weight };
            scales[group].fill(f64::from(weight) / variance.sqrt().max(LEAST_SPREAD * unit));
        }
        let scaled = std::array::from_fn(|i| {
            std::array::from_fn(|j| covariance[i][j] * scales[i] * scales[j])
        });
        let single = |numbers: [f64; DIMENSIONS]| numbers.map(|number| number as f32);
        Self {
            means: single(means),
            scales: single(scales),
            axes: principal_axes(scaled).map(single),
        }
    }

    #[inline]
    pub fn project(&self, features: &Point) -> Point {
        let mut point = [0.0; DIMENSIONS];
        for (index, axis) in self.axes.iter().enumerate() {
            let value = (features[index] - self.means[index]) * self.scales[index];
            point.iter_mut().zip(axis).for_each(|(sum, share)| *sum += value * share);
        }
        point
    }

    /// The cost between two frames that differ only in their paths.
    pub fn path_cost(&self, a: &Point, b: &Point) -> f32 {
        let gaps = (0..PATH).map(|index| (a[index] - b[index]) * self.scales[index]);
        gaps.fold(0.0, |sum, gap| sum + gap * gap)
    }
}

/// A symmetric matrix's eigenvectors as columns, from the largest eigenvalue down, by Jacobi's rotations.
fn principal_axes(mut matrix: Matrix) -> Matrix {
    const SWEEPS: usize = 10;
    let mut vectors: Matrix = std::array::from_fn(|i| std::array::from_fn(|j| f64::from(i == j)));
    let pairs = (0..DIMENSIONS).flat_map(|q| (0..q).map(move |p| (p, q)));
    for (p, q) in (0..SWEEPS).flat_map(|_| pairs.clone()) {
        if matrix[p][q].abs() < 1e-12 {
            continue;
        }
        let angle = libm::atan2(2.0 * matrix[p][q], matrix[q][q] - matrix[p][p]) / 2.0;
        let (sine, cosine) = libm::sincos(angle);
        let turn = |a: f64, b: f64| (cosine * a - sine * b, sine * a + cosine * b);
        for row in matrix.iter_mut().chain(&mut vectors) {
            (row[p], row[q]) = turn(row[p], row[q]);
        }
        let (above, below) = matrix.split_at_mut(q);
        for (a, b) in above[p].iter_mut().zip(&mut below[0]) {
            (*a, *b) = turn(*a, *b);
        }
    }
    let mut order: [usize; DIMENSIONS] = std::array::from_fn(|index| index);
    order.sort_by(|&a, &b| matrix[b][b].total_cmp(&matrix[a][a]));
    vectors.map(|row| order.map(|column| row[column]))
}
