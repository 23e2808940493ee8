//! Keeps out the pages of other sites. A browser tells in its headers for whom it asks.

use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderValue, StatusCode};

use crate::Refusal;

/// For a server that has no login. A site that points its own name at loopback still sends that name.
pub fn require_loopback(headers: &HeaderMap, port: u16) -> Result<(), Refusal> {
    let is_ours = |scheme: &str, value: &HeaderValue| {
        let authority =
            value.to_str().ok().and_then(|value| value.strip_prefix(scheme)).unwrap_or_default();
        let name = authority.strip_suffix(&format!(":{port}"));
        // A client may leave the port out of Host. A page on port 80 is another origin.
        name.or(scheme.is_empty().then_some(authority))
            .is_some_and(|name| name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
    };
    let is_local = headers.contains_key(HOST)
        && headers.get_all(HOST).iter().all(|host| is_ours("", host))
        && headers.get_all(ORIGIN).iter().all(|origin| is_ours("http://", origin));
    require(is_local, "the Host or the Origin is not this service")
}

/// It needs no knowledge of our own name, which a proxy may have changed. A program that is no browser
/// sends neither header, and passes.
pub fn require_same_origin(headers: &HeaderMap) -> Result<(), Refusal> {
    let header = |name: &str| headers.get(name).map(|it| it.to_str().unwrap_or_default());
    let is_ours = match (header("sec-fetch-site"), header("origin")) {
        (Some(site), _) => matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => {
            origin.split_once("://").is_some_and(|it| Some(it.1) == header("host"))
        }
        (None, None) => true,
    };
    require(is_ours, "a page of another site may not ask this")
}

fn require(is_so: bool, why: &str) -> Result<(), Refusal> {
    is_so.then_some(()).ok_or_else(|| Refusal::new(StatusCode::FORBIDDEN, why))
}
