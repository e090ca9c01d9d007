//! How the work of a slow program grows with its row.

use std::time::Duration;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::trace::{ProgramTrace, list_children};

/// The lengths at which calls are counted.
pub(super) const COUNTED_LENGTHS: [usize; 2] = [8, 12];
/// Shorter times are mostly noise.
const MEASURABLE: Duration = Duration::from_millis(4);

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Growth {
    /// It works the same call out again and again, and each pile multiplies the calls by `factor`.
    Calls { factor: f64 },
    /// Each pile multiplies the time by `factor`.
    Exponential { factor: f64 },
    /// The time grows as this power of the length.
    Power { exponent: f64 },
}

impl Growth {
    /// From runs on rows of the [`COUNTED_LENGTHS`].
    pub(super) fn from_calls(runs: &[ProgramTrace; 2]) -> Option<Self> {
        let [fewer, more] = runs.each_ref().map(|run| {
            run.select_records(|record| !record.is_cell() && run.recursive.contains(&record.name))
        });
        let mut worked_out = FxHashSet::default();
        let mut working = more
            .iter()
            .zip(list_children(&more))
            .filter(|(_, children)| !children.is_empty());
        let repeats =
            working.any(|(record, _)| !worked_out.insert((&record.name, &record.arguments)));
        let factor = (more.len() as f64 / fewer.len() as f64)
            .powf(1.0 / (COUNTED_LENGTHS[1] - COUNTED_LENGTHS[0]) as f64);
        (repeats && !fewer.is_empty() && factor > 1.25).then(|| Self::Calls {
            factor: tenths(factor),
        })
    }

    /// From the time that each length took, in rising order. The least is taken for that of starting up.
    pub(super) fn from_timings(times: &[(usize, Duration)]) -> Option<Self> {
        let start = times.iter().map(|&(_, time)| time).min()?;
        let &[.., (short, quick), (long, slow)] = times else {
            return None;
        };
        let ratio = (slow - start).div_duration_f64(quick - start);
        let exponent = ratio.ln() / (long as f64 / short as f64).ln();
        let growth = match exponent {
            ..5.5 => Self::Power {
                exponent: tenths(exponent),
            },
            _ => Self::Exponential {
                factor: tenths(ratio.powf(1.0 / (long - short) as f64)),
            },
        };
        (quick - start >= MEASURABLE && exponent > 0.5).then_some(growth)
    }
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}
