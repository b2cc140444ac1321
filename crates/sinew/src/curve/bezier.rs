//! Cubic Bezier curves in one dimension.

/// The curve with these control points, at the parameter `u`.
pub(super) fn evaluate([p0, p1, p2, p3]: [f64; 4], u: f64) -> f64 {
    let v = 1.0 - u;
    v * v * (v * p0 + 3.0 * u * p1) + u * u * (3.0 * v * p2 + u * p3)
}

/// The parameter at which the curve (0, `x1`, `x2`, 1) reaches `x`. All three are from 0 to 1, so
/// the curve never falls.
pub(super) fn solve(x1: f64, x2: f64, x: f64) -> f64 {
    let (mut low, mut high, mut u) = (0.0, 1.0, x);
    for _ in 0..48 {
        let miss = evaluate([0.0, x1, x2, 1.0], u) - x;
        if miss.abs() < 1e-12 {
            break;
        }
        (low, high) = if miss < 0.0 { (u, high) } else { (low, u) };
        let v = 1.0 - u;
        let slope = 3.0 * (v * v * x1 + 2.0 * u * v * (x2 - x1) + u * u * (1.0 - x2));
        // Newton's step, or bisection where the curve is too flat for it.
        let next = u - miss / slope;
        u = if next > low && next < high { next } else { (low + high) / 2.0 };
    }
    u
}
