//! Timing on a machine that is busy with other things.

use std::time::{Duration, Instant};

use sinew::Result;

use super::workloads::Workload;

/// How long a workload runs before the next takes its turn.
const TURN: Duration = Duration::from_millis(4);

/// Nanoseconds for one call of each workload, at its best over turns that fill `total`. They take
/// turns so that a slow spell of the machine falls on all alike.
pub fn best_times(workloads: &mut [&mut Workload<'_>], total: Duration) -> Result<Vec<f64>> {
    let (start, mut best) = (Instant::now(), vec![f64::INFINITY; workloads.len()]);
    let mut calls = vec![1_u32; workloads.len()];
    loop {
        for (index, workload) in workloads.iter_mut().enumerate() {
            // The first call brings the workload's memory back into the caches.
            workload()?;
            let turn = Instant::now();
            (0..calls[index]).try_for_each(|_| workload())?;
            let each = (turn.elapsed().as_nanos() as f64 / f64::from(calls[index])).max(1.0);
            best[index] = best[index].min(each);
            calls[index] = (TURN.as_nanos() as f64 / each).ceil() as u32;
        }
        if start.elapsed() >= total {
            return Ok(best);
        }
    }
}
