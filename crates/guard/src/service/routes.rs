//! The ten routes. Every reply but that of `/metrics` is one JSON object.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use document::Document;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use time::OffsetDateTime;

use super::{MAX_BODY, Service};
use crate::alert::{self, Layer};
use crate::gates::{Call, Quarantined, Verdict};
use crate::{BadRequest, Error, Screening, Versioned};

const DEFAULT_ALERTS: u32 = 100;
const MOST_ALERTS: u32 = 10_000;

type Shared = State<Arc<Service>>;

pub(super) fn all() -> Router<Arc<Service>> {
    let refuse = |status: StatusCode| async move { Refusal::from(server::Refusal::from(status)) };
    Router::new()
        .route("/scan/text", with_body(scan_text))
        .route("/scan/url", with_body(scan_url))
        .route("/quarantine/extract", with_body(quarantine))
        .route(
            "/memory/gate",
            with_body(|service, write: Value| {
                service.counted(Layer::Memory, service.guard.gate_memory(&write))
            }),
        )
        .route(
            "/tool/check",
            with_body(|service, call: Call| {
                service.counted(Layer::Tools, service.guard.check_tool(&call))
            }),
        )
        .route("/canary/current", get(|service| canary(service, false)))
        .route("/canary/rotate", post(|service| canary(service, true)))
        .route("/alerts/recent", get(alerts))
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .fallback(move || refuse(StatusCode::NOT_FOUND))
        .method_not_allowed_fallback(move || refuse(StatusCode::METHOD_NOT_ALLOWED))
}

pub(super) struct Refusal(StatusCode, String);

impl From<server::Refusal> for Refusal {
    fn from(refusal: server::Refusal) -> Self {
        Self(refusal.status, refusal.why)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Invalid(_) => StatusCode::BAD_REQUEST,
            Error::Unanswered(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Error::Broken(_) | Error::Store(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self(status, error.to_string())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        // A caller that reads only the body must not take this for a pass.
        (self.0, Json(Versioned::of(json!({"ok": false, "allowed": false, "error": self.1}))))
            .into_response()
    }
}

async fn work<T: Serialize>(
    State(service): Shared,
    job: impl FnOnce(&Service) -> Result<T, Error> + Send + 'static,
) -> Result<Response, Refusal> {
    let done =
        server::work(move || job(&service).map(|reply| Json(Versioned::of(reply)).into_response()));
    Ok(done.await??)
}

/// The body is JSON whatever its `Content-Type` says, so that a bare `curl -d` works.
fn with_body<B: DeserializeOwned + 'static, T: Serialize + 'static>(
    job: fn(&Service, B) -> Result<T, Error>,
) -> MethodRouter<Arc<Service>> {
    post(move |service: Shared, request: Request| async move {
        let body = server::body::read(request.into_body(), MAX_BODY).await?;
        work(service, move |service| job(service, crate::parse(&body)?)).await
    })
}

impl Service {
    fn counted<T>(
        &self,
        layer: Layer,
        verdict: Result<Verdict<T>, Error>,
    ) -> Result<Verdict<T>, Error> {
        verdict.inspect(|verdict| self.metrics.judged(layer, verdict.allowed))
    }

    fn screen(
        &self,
        content: &Document,
        digest: &text::Sha256,
        source: &str,
    ) -> Result<Screening, Error> {
        self.guard.screen(content, digest, source).inspect(|screening| {
            self.metrics.judged(Layer::Scan, screening.allowed);
            self.metrics.scanned(screening.severity);
        })
    }
}

#[derive(Deserialize)]
struct Text {
    content: String,
    source_url: Option<String>,
}

impl Text {
    fn read(self) -> (Document, text::Sha256, String) {
        let (digest, source) =
            (text::sha256(&self.content), self.source_url.unwrap_or("text".to_owned()));
        (Document::from_text(self.content, &source), digest, source)
    }
}

fn scan_text(service: &Service, text: Text) -> Result<Screening, Error> {
    let (content, digest, source) = text.read();
    service.screen(&content, &digest, &source)
}

#[derive(Deserialize)]
struct Address {
    url: String,
}

fn scan_url(service: &Service, Address { url }: Address) -> Result<Screening, Error> {
    let (content, digest) = crate::sources::fetch(&url, service.reach, None)?;
    service.screen(&content, &digest, &url)
}

#[derive(Deserialize)]
struct Extraction {
    schema_name: String,
    #[serde(flatten)]
    text: Text,
    extraction: Option<Value>,
}

fn quarantine(service: &Service, request: Extraction) -> Result<impl Serialize + use<>, Error> {
    let Extraction { schema_name, text, extraction } = request;
    let (content, digest, source) = text.read();
    let request = Quarantined {
        schema_name: &schema_name,
        content: &content,
        digest: &digest,
        source: &source,
        extraction,
    };
    service.counted(Layer::Quarantine, service.guard.quarantine(request))
}

async fn canary(service: Shared, anew: bool) -> Result<Response, Refusal> {
    work(service, move |service| service.guard.store.canary(anew, OffsetDateTime::now_utc())).await
}

#[derive(Deserialize)]
struct Recent {
    since: Option<String>,
    limit: Option<u32>,
}

async fn alerts(
    service: Shared,
    query: Result<Query<Recent>, QueryRejection>,
) -> Result<Response, Refusal> {
    let Query(Recent { since, limit }) =
        query.map_err(|rejection| Error::Invalid(BadRequest::Query(rejection.body_text())))?;
    let since = alert::since(since.as_deref().unwrap_or("24h"), OffsetDateTime::now_utc());
    let (since, limit) = (
        since.map_err(|why| Error::Invalid(BadRequest::Since(why)))?,
        limit.unwrap_or(DEFAULT_ALERTS).min(MOST_ALERTS),
    );
    work(service, move |service| {
        let mut alerts = service.guard.store.alerts(since, limit + 1)?;
        let more = alerts.drain(alerts.len().min(limit as usize)..).next().is_some();
        Ok(json!({"alerts": alerts, "more": more}))
    })
    .await
}

async fn health(service: Shared) -> Result<Response, Refusal> {
    work(service, |Service { guard, started, .. }| {
        let (now, (phase, locked_by)) = (OffsetDateTime::now_utc(), guard.phase()?);
        Ok(json!({
            "ok": true,
            "version": env!("CARGO_PKG_VERSION"),
            "uptime_seconds": started.elapsed().as_secs(),
            "modes": BTreeMap::from(Layer::ALL.map(|layer| (layer, guard.config.mode(layer)))),
            "phase": phase,
            "locked_by": locked_by,
            "canary_issued_at": guard.store.canary(false, now)?.issued_at,
            "alerts_in_24h": guard.store.summary(now - time::Duration::DAY)?.by_severity,
            "deliveries": guard.store.backlog()?,
        }))
    })
    .await
}

async fn metrics(State(service): Shared) -> Response {
    service.metrics.shared.response()
}
