//! How long to wait after a fault, and when to give up.

use chrono::TimeDelta;
use uuid::Uuid;

/// Failures while the provider is accepting other mail.
pub const MOST_FAILURES: i32 = 5;
/// How long mail is held for a provider that is down.
pub const HOLD: TimeDelta = TimeDelta::days(3);

/// About 30 s, 2 m, 8 m and then 32 m. The jitter comes from `seed`, so that a batch stays together.
pub fn retry(attempts: i32, seed: Uuid) -> TimeDelta {
    let millis = 30_000 * 4_i64.pow((attempts - 1).clamp(0, 3).cast_unsigned());
    let percent = 85 + (seed.as_u128() % 31) as i64;
    TimeDelta::milliseconds(millis * percent / 100)
}

/// 30 s, doubling up to 5 m.
pub fn probe(failed_probes: i32) -> TimeDelta {
    TimeDelta::seconds((30 << failed_probes.clamp(0, 4)).min(300))
}

/// As told, within reason.
pub fn throttled(told: Option<std::time::Duration>) -> TimeDelta {
    let told = told.map_or(TimeDelta::seconds(5), |told| TimeDelta::from_std(told).unwrap_or(TimeDelta::MAX));
    told.clamp(TimeDelta::milliseconds(100), TimeDelta::days(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retries_stay_within_a_sixth_of_their_step() {
        for (attempts, seconds) in [(1, 30), (2, 120), (3, 480), (4, 1920), (90, 1920)] {
            for seed in 0..31 {
                let wait = retry(attempts, Uuid::from_u128(seed)).num_seconds();
                assert!((wait - seconds).abs() <= seconds / 6, "{wait} s after attempt {attempts}");
            }
        }
    }
}
