//! What the servers of the guard, the ledger and the dossiers share: sockets, limits on clients, the
//! checks that keep other sites' pages out, counters, and the frame of a page.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

pub mod body;
mod connections;
mod listener;
pub mod metrics;
pub mod origin;
pub mod page;

use axum::http::StatusCode;

pub use self::connections::Peer;
pub use self::listener::{Listener, Tls};

/// Why a request was not worked on. Each server words it as its other replies are.
#[derive(Debug)]
pub struct Refusal {
    pub status: StatusCode,
    pub why: String,
}

impl Refusal {
    pub fn new(status: StatusCode, why: impl ToString) -> Self {
        Self { status, why: why.to_string() }
    }
}

impl From<StatusCode> for Refusal {
    fn from(status: StatusCode) -> Self {
        Self::new(status, status.canonical_reason().unwrap_or_default().to_lowercase())
    }
}

/// Runs `job` off the threads that take requests, since all work either computes or waits.
pub async fn work<T: Send + 'static>(
    job: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(job).await.map_err(|_| {
        Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, diagnostics::wording::INTERNAL_FAILURE)
    })
}
