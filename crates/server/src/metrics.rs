//! A server's counters since it started, for Prometheus.

use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::registry::Registry;

pub type Counters<const N: usize> = Family<[(&'static str, String); N], Counter>;

#[derive(Debug)]
pub struct Metrics {
    pub registry: Registry,
    replies: Counters<1>,
}

impl Metrics {
    pub fn new(prefix: &str) -> Self {
        let (mut registry, replies) = (Registry::with_prefix(prefix), Counters::default());
        registry.register("replies", "Replies with each status", replies.clone());
        Self { registry, replies }
    }

    pub fn replied(&self, status: StatusCode) {
        self.replies.get_or_create(&[("status", status.as_str().to_owned())]).inc();
    }

    pub fn response(&self) -> Response {
        const KIND: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
        let mut text = String::new();
        match prometheus_client::encoding::text::encode(&mut text, &self.registry) {
            Ok(()) => ([(CONTENT_TYPE, KIND)], text).into_response(),
            Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        }
    }
}
