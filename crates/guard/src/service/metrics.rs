//! The service's counters, since it started.

use server::metrics::Counters;

use crate::alert::Layer;

pub(super) struct Metrics {
    pub(super) shared: server::metrics::Metrics,
    verdicts: Counters<2>,
    scans: Counters<1>,
}

impl Metrics {
    pub(super) fn new() -> Self {
        let mut shared = server::metrics::Metrics::new("onrecord_guard");
        let (verdicts, scans) = (Counters::default(), Counters::default());
        shared.registry.register("verdicts", "Verdicts of each layer", verdicts.clone());
        shared.registry.register("scans", "Scans of each severity", scans.clone());
        let metrics = Self { shared, verdicts, scans };
        // A series that is there from the start can be alerted on from its first step.
        for layer in Layer::ALL {
            for allowed in [true, false] {
                drop(metrics.verdicts.get_or_create(&labels(layer, allowed)));
            }
        }
        metrics
    }

    pub(super) fn judged(&self, layer: Layer, allowed: bool) {
        self.verdicts.get_or_create(&labels(layer, allowed)).inc();
    }

    pub(super) fn scanned(&self, severity: scanner::Severity) {
        self.scans.get_or_create(&[("severity", severity.to_string())]).inc();
    }
}

fn labels(layer: Layer, allowed: bool) -> [(&'static str, String); 2] {
    [("layer", layer.name().to_owned()), ("allowed", allowed.to_string())]
}
