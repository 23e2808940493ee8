//! A request's body, within limits of size and time.

use std::future::poll_fn;
use std::pin::Pin;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::StatusCode;
use tokio::time::{Instant, timeout, timeout_at};

use crate::Refusal;
use crate::connections::CLIENT_TIMEOUT;

/// A large body gets a second more for each so many bytes that have come.
const LEAST_BYTES_A_SECOND: u64 = 64 << 10;

async fn next(body: &mut Body) -> Option<Result<Bytes, axum::Error>> {
    let frame = poll_fn(|waker| Pin::new(&mut *body).poll_frame(waker)).await?;
    Some(frame.map(|it| it.into_data().unwrap_or_default()))
}

pub async fn read(mut body: Body, limit: usize) -> Result<Vec<u8>, Refusal> {
    let (start, mut all) = (Instant::now(), Vec::new());
    while all.len() as u64 + body.size_hint().lower() <= limit as u64 {
        let earned = start + Duration::from_secs(all.len() as u64 / LEAST_BYTES_A_SECOND);
        match timeout_at(earned.min(Instant::now()) + CLIENT_TIMEOUT, next(&mut body)).await {
            Ok(Some(Ok(bytes))) => all.extend(bytes),
            Ok(None) => return Ok(all),
            Ok(Some(Err(why))) => return Err(Refusal::new(StatusCode::BAD_REQUEST, why)),
            Err(_) => {
                return Err(Refusal::new(
                    StatusCode::REQUEST_TIMEOUT,
                    "the body did not come in time",
                ));
            }
        }
    }
    discard(body).await;
    let why = format!("the body is larger than the limit of {} MiB", limit >> 20);
    Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, why))
}

/// Most clients send all of a body before they read a reply, and would otherwise see only a broken pipe.
pub async fn discard(mut body: Body) {
    let all = async { while let Some(Ok(_)) = next(&mut body).await {} };
    let _ = timeout(Duration::from_secs(1), all).await;
}
