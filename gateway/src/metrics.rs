//! Prometheus metrics. No label names a recipient or a tenant.

use prometheus_client::encoding::EncodeLabelSet;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
pub struct RequestLabels {
    pub route: String,
    pub status: u16,
}

pub struct Metrics {
    pub registry: Registry,
    pub request_seconds: Family<RequestLabels, Histogram>,
    pub streams: Gauge,
    pub listening: Gauge,
    pub wake_ups: Counter,
    pub stream_reads: Counter,
    pub stream_batch_seconds: Histogram,
}

impl Metrics {
    pub fn new() -> Self {
        let mut registry = Registry::with_prefix("easy_ping_gateway");
        let r = &mut registry;
        let by_route = Family::new_with_constructor(latencies as fn() -> Histogram);
        Self {
            request_seconds: add(r, "request_seconds", "Time until a reply's headers", by_route),
            streams: add(r, "streams", "Open event streams", Gauge::default()),
            listening: add(r, "listening", "1 while wake-ups are heard, 0 while polling", Gauge::default()),
            wake_ups: add(r, "wake_ups", "Wake-ups received from Postgres", Counter::default()),
            stream_reads: add(r, "stream_reads", "Times that a stream caught up", Counter::default()),
            stream_batch_seconds: add(r, "stream_batch_seconds", "Time to catch a batch up", latencies()),
            registry,
        }
    }
}

fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

fn latencies() -> Histogram {
    Histogram::new(exponential_buckets(0.0005, 2.0, 14))
}
