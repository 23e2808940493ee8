//! `onrecord dossier serve`. It has no login: whoever can open a socket on this machine can call it.
//! A page of another site cannot.

use std::io;
use std::sync::{Arc, Mutex};

use axum::Json;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, MethodRouter, on};
use clap::Args;
use command::{Answer, Network};
use diagnostics::Outcome;
use serde::de::DeserializeOwned;
use server::{Listener, Refusal, body, origin, page};

use super::verbs::{self, Session, Verb};
use crate::Paths;

const MAX_BODY: usize = 1 << 20;
const WORKERS: usize = 8;
const SCRIPTS: [(&str, &str); 1] = [("app.js", include_str!("../../page/app.js"))];

#[derive(Debug, Args)]
pub(super) struct Serve {
    /// 0 takes any that is free
    #[arg(long, default_value_t = 9081)]
    port: u16,
    #[command(flatten)]
    network: Network,
}

struct Service {
    paths: Paths,
    reach: web::AddressPolicy,
    port: u16,
    /// Calls take turns. Each opens the store's file, which would release the locks of another, and two
    /// refreshes must not ask one host at once.
    turn: Mutex<()>,
}

impl Serve {
    pub(super) fn run(self, paths: Paths) -> io::Result<Outcome> {
        let listener = Listener::on_loopback(self.port)?;
        let (reach, port) = (self.network.reach(), listener.address.port());
        let service = Arc::new(Service { paths, reach, port, turn: Mutex::default() });
        let app = page::routes(&SCRIPTS)
            .route("/api/list", route(MethodFilter::GET, verbs::list))
            .route("/api/show", route(MethodFilter::GET, verbs::show))
            .route("/api/history", route(MethodFilter::GET, verbs::history))
            .route("/api/diff", route(MethodFilter::GET, verbs::diff))
            .route("/api/refresh", route(MethodFilter::POST, verbs::refresh))
            .route("/api/forget", route(MethodFilter::POST, verbs::forget))
            .layer(middleware::from_fn_with_state(Arc::clone(&service), admit))
            .layer(middleware::map_response(page::confine))
            .with_state(service);
        listener.serve(app, WORKERS).map(|()| Outcome::Holds)
    }
}

fn refused(Refusal { status, why }: Refusal) -> Response {
    (status, Json(Answer::error(&why).json)).into_response()
}

async fn admit(service: State<Arc<Service>>, request: Request, next: Next) -> Response {
    match origin::require_loopback(request.headers(), service.port) {
        Ok(()) => next.run(request).await,
        Err(why) => refused(why),
    }
}

/// The verb's arguments are the query of a GET, or the JSON of a POST.
fn route<V: DeserializeOwned + Send + 'static>(
    method: MethodFilter,
    verb: Verb<V>,
) -> MethodRouter<Arc<Service>> {
    let answer = async move |service: Arc<Service>, request: Request| {
        origin::require_same_origin(request.headers())?;
        let arguments = if method == MethodFilter::GET {
            serde_urlencoded::from_str(request.uri().query().unwrap_or_default())
                .map_err(|why| why.to_string())
        } else {
            serde_json::from_slice(&body::read(request.into_body(), MAX_BODY).await?)
                .map_err(|why| why.to_string())
        };
        let arguments = arguments.map_err(|why| Refusal::new(StatusCode::BAD_REQUEST, why))?;
        server::work(move || {
            let _turn = service.turn.lock();
            verbs::answer(verb(
                &Session { paths: &service.paths, reach: service.reach, progress: &() },
                arguments,
            ))
        })
        .await
    };
    on(method, move |State(service), request| async move {
        answer(service, request).await.map_or_else(refused, |answer| {
            let status = if answer.outcome == Outcome::Holds {
                StatusCode::OK
            } else {
                StatusCode::CONFLICT
            };
            (status, Json(answer.json)).into_response()
        })
    })
}
