//! The frame of a page: its HTML, style and helpers, and the headers that confine it.

use axum::Router;
use axum::http::HeaderValue;
use axum::http::header::CONTENT_TYPE;
use axum::response::Response;
use axum::routing::get;

/// Trusted types with no policy make it an error for a script to parse any text as HTML.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
                      require-trusted-types-for 'script'; trusted-types 'none'";
const HEADERS: [(&str, &str); 5] = [
    ("content-security-policy", POLICY),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];
const FRAME: [(&str, &str); 4] = [
    ("index.html", include_str!("../page/index.html")),
    ("frame.css", include_str!("../page/frame.css")),
    ("frame.js", include_str!("../page/frame.js")),
    ("icon.svg", include_str!("../page/icon.svg")),
];

/// The frame, and the name and text of each of the page's own scripts. It starts `app.js`.
pub fn routes<S: Clone + Send + Sync + 'static>(
    scripts: &[(&'static str, &'static str)],
) -> Router<S> {
    FRAME.iter().chain(scripts).fold(Router::new(), |router, &(name, text)| {
        let (path, kind) = match name.rsplit('.').next() {
            Some("html") => ("", "text/html; charset=utf-8"),
            Some("css") => (name, "text/css; charset=utf-8"),
            Some("svg") => (name, "image/svg+xml"),
            _ => (name, "text/javascript; charset=utf-8"),
        };
        router
            .route(&format!("/{path}"), get(move || async move { ([(CONTENT_TYPE, kind)], text) }))
    })
}

/// For every reply of a server that has a page.
pub async fn confine(mut response: Response) -> Response {
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
