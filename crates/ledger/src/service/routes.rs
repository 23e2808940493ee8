//! A request on its way to the ledger, and the reply. Only what would be exit 0 is status 200.

use std::io::{self, Seek, Write};
use std::sync::Arc;
use std::time::Instant;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::{
    AUTHORIZATION, CONTENT_LENGTH, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE,
};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, get, on, post};
use axum::{Json, Router};
use command::Answer;
use diagnostics::Outcome;
use serde_json::{Value, json};
use server::{Peer, Refusal, body, page};
use text::Sha256;
use tokio_util::io::ReaderStream;

use super::{ANSWER_HEADER, LINES_HEADER, Service};
use crate::calls::{Method, ROUTES, Route};
use crate::error::Blame;
use crate::render::{Render, refusal};
use crate::{Denial, Error, Ledger, tokens};

const MAX_BODY: usize = 1 << 20;
/// The largest source, in base64.
const MAX_LARGE_BODY: usize = 96 << 20;
const SCRIPTS: [(&str, &str); 6] = [
    ("app.js", include_str!("../../page/app.js")),
    ("ledger.js", include_str!("../../page/ledger.js")),
    ("evidence.js", include_str!("../../page/evidence.js")),
    ("review.js", include_str!("../../page/review.js")),
    ("matter.js", include_str!("../../page/matter.js")),
    ("admin.js", include_str!("../../page/admin.js")),
];

type Shared = State<Arc<Service>>;

pub(super) fn all(service: &Arc<Service>) -> Router {
    let calls = ROUTES.iter().fold(Router::new(), |router, route| {
        let method =
            if route.method == Method::Get { MethodFilter::GET } else { MethodFilter::POST };
        router.route(
            &format!("/v1/{}", route.path),
            on(method, move |it, request| call(it, route, request)),
        )
    });
    calls
        .route("/v1/export", post(export))
        .route("/openapi.json", get(|it: Shared| async move { Json(it.description.clone()) }))
        .route("/healthz", get(health))
        .route("/metrics", get(|it: Shared| async move { it.metrics.response() }))
        .merge(page::routes(&SCRIPTS))
        .fallback(|| async { Refused(StatusCode::NOT_FOUND.into()) })
        .method_not_allowed_fallback(|| async { Refused(StatusCode::METHOD_NOT_ALLOWED.into()) })
        .layer(middleware::map_response(page::confine))
        .layer(middleware::from_fn_with_state(Arc::clone(service), count))
        .with_state(Arc::clone(service))
}

struct Refused(Refusal);

impl From<Refusal> for Refused {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        let Refusal { status, why } = self.0;
        let advice = match status {
            StatusCode::UNAUTHORIZED => Some([(WWW_AUTHENTICATE, "Bearer")]),
            StatusCode::TOO_MANY_REQUESTS => Some([(RETRY_AFTER, "1")]),
            _ => None,
        };
        (status, advice, Json(Answer::error(&why).json)).into_response()
    }
}

async fn count(service: Shared, request: Request, next: Next) -> Response {
    let start = Instant::now();
    let response = next.run(request).await;
    service.metrics.replied(response.status());
    service.durations.observe(start.elapsed().as_secs_f64());
    response
}

async fn call(
    State(service): Shared,
    route: &'static Route,
    request: Request,
) -> Result<Response, Refused> {
    let (head, body) = request.into_parts();
    let is_large = route.method == Method::PostLarge;
    let admitted = async {
        let digest = service.admit(&head)?;
        // No stranger may fill our memory.
        if is_large {
            service.as_bearer(digest.clone(), |_| ()).await?;
        }
        Ok::<_, Refusal>(digest)
    };
    let digest = match admitted.await {
        Ok(digest) => digest,
        Err(why) => {
            body::discard(body).await;
            return Err(why.into());
        }
    };
    let turn =
        if is_large { Arc::clone(&service.uploads).acquire_owned().await.ok() } else { None };
    let given = match route.method {
        Method::Get => head.uri.query().unwrap_or_default().into(),
        Method::Post => body::read(body, MAX_BODY).await?,
        Method::PostLarge => body::read(body, MAX_LARGE_BODY).await?,
    };
    let work = move |ledger: &Ledger| {
        let _turn = turn;
        reply(&head, (route.run)(&given, ledger))
    };
    Ok(service.as_bearer(digest, work).await?)
}

/// It goes to a file with no name first, so that no writer waits for a slow client.
async fn export(State(service): Shared, head: Parts) -> Result<Response, Refused> {
    let digest = service.admit(&head)?;
    let work = move |ledger: &Ledger| {
        let streamed = || {
            let mut file = tempfile::tempfile().map_err(Error::unable)?;
            let answer = wire(&head, ledger.export(&file)?.answer()?).to_string();
            let answer = HeaderValue::try_from(answer)
                .map_err(|why| Error::unable(io::Error::other(why)))?;
            let length = file
                .stream_position()
                .and_then(|it| file.rewind().map(|()| it))
                .map_err(Error::unable)?;
            let headers = [
                (CONTENT_TYPE, HeaderValue::from_static("application/jsonl")),
                (CONTENT_LENGTH, length.into()),
            ];
            let body = Body::from_stream(ReaderStream::with_capacity(
                tokio::fs::File::from(file),
                1 << 18,
            ));
            Ok((headers, [(ANSWER_HEADER, answer)], body).into_response())
        };
        streamed().unwrap_or_else(|why| reply(&head, Err(why)))
    };
    Ok(service.as_bearer(digest, work).await?)
}

async fn health(State(service): Shared) -> Result<Json<Value>, Refused> {
    server::work(move || service.pool.check().map_err(unavailable)).await??;
    Ok(Json(json!({"ok": true, "version": env!("CARGO_PKG_VERSION")})))
}

impl Service {
    /// The digest of the request's token, if the database may be asked about it.
    fn admit(&self, head: &Parts) -> Result<Sha256, Refusal> {
        server::origin::require_same_origin(&head.headers)?;
        let given =
            head.headers.get(AUTHORIZATION).and_then(|it| it.to_str().ok()?.split_once(' '));
        let (_, token) =
            given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).ok_or_else(|| {
                Refusal::new(
                    StatusCode::UNAUTHORIZED,
                    "send your token as Authorization: Bearer TOKEN",
                )
            })?;
        let digest = tokens::digest(token.trim());
        match head.extensions.get() {
            Some(&Peer(address)) if self.rates.allow(&digest, address) => Ok(digest),
            _ => Err(StatusCode::TOO_MANY_REQUESTS.into()),
        }
    }

    async fn as_bearer<T: Send + 'static>(
        self: &Arc<Self>,
        digest: Sha256,
        work: impl FnOnce(&Ledger) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let service = Arc::clone(self);
        server::work(move || {
            let done = service.pool.as_bearer(&digest, work).map_err(unavailable)?;
            service.rates.note(&digest, done.is_some());
            done.ok_or_else(|| {
                let why =
                    "the token is unknown, expired or revoked; ask an administrator for a new one";
                Refusal::new(StatusCode::UNAUTHORIZED, why)
            })
        })
        .await?
    }
}

/// The cause names the database, which is not for one who has not signed in.
fn unavailable(why: Error) -> Refusal {
    let _ = io::stderr().write_all(Answer::error(&why).text().as_bytes());
    Refusal::new(
        StatusCode::SERVICE_UNAVAILABLE,
        "the database does not answer; the server's log says why",
    )
}

fn reply(head: &Parts, result: crate::Result<Answer>) -> Response {
    let status = match &result {
        Ok(answer) if answer.outcome == Outcome::Holds => StatusCode::OK,
        Err(Error::Denied(Denial::Unknown, _)) => StatusCode::NOT_FOUND,
        Err(Error::Denied(Denial::NotPermitted, _)) => StatusCode::FORBIDDEN,
        Ok(_) | Err(Error::Denied(..)) => StatusCode::CONFLICT,
        Err(Error::Unable(fault)) => match fault.blame() {
            Blame::Request => StatusCode::BAD_REQUEST,
            Blame::Model => StatusCode::FAILED_DEPENDENCY,
            Blame::Ledger => StatusCode::INTERNAL_SERVER_ERROR,
        },
    };
    (status, Json(wire(head, result.unwrap_or_else(|why| refusal(&why))))).into_response()
}

fn wire(head: &Parts, Answer { mut json, lines, .. }: Answer) -> Value {
    if head.headers.contains_key(LINES_HEADER) {
        json["lines"] = lines.into();
    }
    json
}
