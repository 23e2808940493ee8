//! Asks a service no faster than it allows.

use std::sync::{Mutex, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use web::{AddressPolicy, Fetcher, Redirects};

use super::Error;

/// How often a busy service is asked.
const ATTEMPTS: u32 = 3;
/// The first wait after a refusal that names none. Each later one is longer.
const BACK_OFF: Duration = Duration::from_secs(1);

pub(super) struct Service {
    pub(super) name: &'static str,
    /// The environment variable that replaces `url`.
    pub(super) variable: &'static str,
    pub(super) url: &'static str,
    /// The least time between two requests.
    pub(super) interval: Duration,
    /// When the last request ended. It is locked during a request, so that there is one at a time.
    pub(super) last: Mutex<Option<Instant>>,
}

pub(crate) struct Client {
    fetcher: Fetcher,
    /// For each request, with its repeats.
    timeout: Duration,
}

impl Client {
    pub(crate) fn new(reach: AddressPolicy, timeout: Duration) -> Self {
        Self { fetcher: Fetcher::new(reach), timeout }
    }

    /// The body, or `None` if the status is 404.
    pub(super) fn get(&self, service: &Service, path: &str) -> Result<Option<Vec<u8>>, Error> {
        let base = std::env::var(service.variable).ok().filter(|url| !url.is_empty());
        let url = format!("{}{path}", base.as_deref().unwrap_or(service.url).trim_end_matches('/'));
        let failed = |error| Error::Request(service.name, error);
        let mut last = service.last.lock().unwrap_or_else(PoisonError::into_inner);
        sleep(last.map_or(Duration::ZERO, |last| service.interval.saturating_sub(last.elapsed())));
        let (started, mut attempt) = (Instant::now(), 1);
        let left = || self.timeout.saturating_sub(started.elapsed());
        loop {
            let reply = self.fetcher.get(&url, Redirects::Follow, left());
            *last = Some(Instant::now());
            let reply = reply.map_err(failed)?;
            match reply.status {
                200 => return reply.bytes().map(Some).map_err(failed),
                404 => return Ok(None),
                status @ (429 | 502..=504) => {
                    let asked = reply.retry_after();
                    let wait =
                        asked.map_or(BACK_OFF * attempt, Duration::from_secs).max(service.interval);
                    if attempt == ATTEMPTS || wait >= left() {
                        return Err(Error::Busy(service.name, status));
                    }
                    sleep(wait);
                    attempt += 1;
                }
                status => return Err(Error::Status(service.name, status)),
            }
        }
    }

    /// The object at `pointer` in the reply.
    pub(super) fn get_json(
        &self,
        service: &Service,
        path: &str,
        pointer: &str,
    ) -> Result<Option<Value>, Error> {
        let read = |body: Vec<u8>| {
            Some(serde_json::from_slice::<Value>(&body).ok()?.pointer_mut(pointer)?.take())
        };
        let object = |body| read(body).filter(Value::is_object).ok_or(Error::Form(service.name));
        self.get(service, path)?.map(object).transpose()
    }
}

/// A DOI may hold any character. Its slashes are escaped too, so that `..` in it is no step.
pub(super) fn in_path(doi: &str) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_').remove(b'(').remove(b')');
    utf8_percent_encode(doi, ESCAPED).to_string()
}

/// The members of a list, or none.
pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
