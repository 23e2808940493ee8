//! `onrecord guard serve`. It has no login: whoever can open a socket on this machine can call it.
//! A web page cannot, since a browser tells in `Host` and `Origin` for whom it asks.

mod metrics;
mod routes;

use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};

use axum::extract::{Request, State};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use server::Listener;
use system::process::was_interrupted;
use time::OffsetDateTime;
use web::AddressPolicy;

use self::metrics::Metrics;
use self::routes::Refusal;
use crate::Guard;
use crate::notify::{self, Until};

const MAX_BODY: usize = 8 << 20;
/// How many requests are worked on at once. Most of them are waiting for a page or an extractor.
const WORKERS: usize = 64;
/// How often it looks whether the canary is due.
const CANARY_TICK: Duration = Duration::from_secs(60);

struct Service {
    guard: Guard,
    reach: AddressPolicy,
    port: u16,
    started: Instant,
    metrics: Metrics,
}

/// Returns after a signal.
pub(crate) fn serve(guard: Guard, reach: AddressPolicy, port: u16) -> io::Result<()> {
    guard.scanner().and(guard.validate_tool_patterns()).and(guard.validate_schemas())?;
    let listener = Listener::on_loopback(port)?;
    guard.store.canary(true, OffsetDateTime::now_utc())?;
    let service = Arc::new(Service {
        guard,
        reach,
        port: listener.address.port(),
        started: Instant::now(),
        metrics: Metrics::new(),
    });

    // Not waited for: what they have not sent is still in the store at the next start.
    let (sender, keeper) = (Arc::clone(&service), Arc::clone(&service));
    thread::Builder::new().spawn(move || notify::deliver(&sender.guard, Until::Interrupted))?;
    thread::Builder::new().spawn(move || {
        while !was_interrupted() {
            thread::sleep(CANARY_TICK);
            // A store that fails shows in /healthz.
            let _ = keeper.guard.store.canary(false, OffsetDateTime::now_utc());
        }
    })?;
    let admit = middleware::from_fn_with_state(Arc::clone(&service), admit);
    listener.serve(routes::all().layer(admit).with_state(service), WORKERS)
}

async fn admit(State(service): State<Arc<Service>>, request: Request, next: Next) -> Response {
    let response = match server::origin::require_loopback(request.headers(), service.port) {
        Ok(()) => next.run(request).await,
        Err(why) => Refusal::from(why).into_response(),
    };
    service.metrics.shared.replied(response.status());
    response
}
