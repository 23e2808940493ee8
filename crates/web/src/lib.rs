//! The one way in which onrecord reaches a URL.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

mod address;
mod download;
mod proxy;
pub mod tls;

use std::io::{self, Read};
use std::time::{Duration, Instant};

use text::Labels;
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::unversioned::transport::DefaultConnector;
use url::Url;

pub use self::address::AddressPolicy;
pub use self::download::{Download, download};

const USER_AGENT: &str =
    concat!("onrecord/", env!("CARGO_PKG_VERSION"), " (checks a claim against this source)");
const MAX_REDIRECTS: usize = 10;
/// The size of a body after decompression.
const MAX_BYTES: u64 = 64 << 20;
const MAX_POST_REPLY_BYTES: u64 = 64 << 10;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("not an http or https URL: {0}")]
    Url(String),
    #[error("{0} is a private address; --allow-private permits it")]
    Private(std::net::IpAddr),
    #[error("the proxy in ${0} cannot be used; give an http:// or https:// one")]
    Proxy(String),
    #[error("more than the limit of {MAX_REDIRECTS} redirects")]
    Redirects,
    #[error("the reply is larger than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("the reply is in the unknown encoding {0}")]
    Encoding(String),
    #[error("the status is {0}, so the reply is not the source")]
    Status(u16),
    #[error("the request failed: {0}")]
    Request(Box<ureq::Error>),
    #[error("the reply broke off: {0}")]
    Body(#[from] io::Error),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Redirects {
    Follow,
    Stop,
}

#[derive(Debug)]
pub struct Fetcher {
    agent: Agent,
    reach: AddressPolicy,
    uses_proxy: bool,
}

/// A reply whose body has not been read yet.
#[derive(Debug)]
pub struct Reply {
    /// After redirects.
    pub url: Url,
    pub status: u16,

    headers: ureq::http::HeaderMap,
    body: ureq::Body,
}

/// The reply to a POST.
#[derive(Debug)]
pub struct PostReply {
    pub status: u16,
    /// In seconds.
    pub retry_after: Option<u64>,
    /// Its start.
    pub body: Vec<u8>,
}

impl Fetcher {
    pub fn new(reach: AddressPolicy) -> Self {
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(tls::provider());
        // Redirects are followed here, so that each gets its own proxy and its own address check.
        let config = Agent::config_builder().tls_config(tls.build()).user_agent(USER_AGENT);
        let config = config.max_redirects(0).http_status_as_error(false).proxy(None).build();
        Self {
            agent: Agent::with_parts(
                config,
                DefaultConnector::new(),
                address::FilteringResolver(reach),
            ),
            reach,
            uses_proxy: true,
        }
    }

    /// `timeout` covers every redirect and the reading of the body.
    pub fn get(&self, url: &str, redirects: Redirects, timeout: Duration) -> Result<Reply, Error> {
        let started = Instant::now();
        // Far beyond any wait, and safe to add to the clock.
        let timeout = timeout.min(Duration::from_secs(1 << 24));
        let url = web_url(Url::parse(url), url)?;
        let send = |url| self.ask(url, &[], timeout.saturating_sub(started.elapsed()));
        if redirects == Redirects::Follow { follow(url, send) } else { send(url) }
    }

    /// One GET. A redirect is not followed, since the headers may hold a key.
    pub fn ask(
        &self,
        mut url: Url,
        headers: &[(&str, String)],
        timeout: Duration,
    ) -> Result<Reply, Error> {
        url.set_fragment(None);
        let request = self.agent.get(url.as_str()).config().proxy(self.proxy_for(&url)?);
        let request = request.timeout_global(Some(timeout)).build();
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let (head, body) = request.call().map_err(unwrapped)?.into_parts();
        let (status, headers) = (head.status.as_u16(), head.headers);
        Ok(Reply { url, status, headers, body })
    }

    /// Sends JSON. A redirect is not followed, since the headers may hold a key.
    pub fn post(
        &self,
        url: &str,
        headers: &[(&str, String)],
        json: &str,
        timeout: Duration,
    ) -> Result<PostReply, Error> {
        let reply =
            self.send(web_url(Url::parse(url), "it does not parse")?, headers, json, timeout)?;
        let retry_after = reply.retry_after();
        let (status, mut body) = (reply.status, Vec::new());
        reply.into_reader().take(MAX_POST_REPLY_BYTES).read_to_end(&mut body)?;
        Ok(PostReply { status, retry_after, body })
    }

    /// Like [`Self::post`], for a reply of any size.
    pub fn send(
        &self,
        url: Url,
        headers: &[(&str, String)],
        json: &str,
        timeout: Duration,
    ) -> Result<Reply, Error> {
        let request = self.agent.post(url.as_str()).config().proxy(self.proxy_for(&url)?);
        let request =
            request.timeout_global(Some(timeout)).build().content_type("application/json");
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let (head, body) = request.send(json).map_err(unwrapped)?.into_parts();
        Ok(Reply { url, status: head.status.as_u16(), headers: head.headers, body })
    }

    /// It takes no notice of the proxy variables.
    pub fn without_proxy(self) -> Self {
        Self { uses_proxy: false, ..self }
    }

    fn proxy_for(&self, url: &Url) -> Result<Option<ureq::Proxy>, Error> {
        let proxy =
            proxy::for_url(url, |name| std::env::var(name).ok().filter(|_| self.uses_proxy))?;
        if proxy.is_some() {
            // The proxy resolves the name itself. One that only it can resolve is left to it.
            self.reach.admit(&url.socket_addrs(|| None).unwrap_or_default())?;
        }
        Ok(proxy)
    }
}

impl Reply {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// What it says that its body is.
    pub fn labels(&self) -> Labels {
        let content_type = self.header("content-type").unwrap_or_default().to_ascii_lowercase();
        let mut parts = content_type.split(';').map(str::trim);
        let media_type = parts.next().unwrap_or_default().to_owned();
        let charset = parts
            .find_map(|part| Some(part.strip_prefix("charset=")?.trim_matches('"').to_owned()));
        Labels { name: self.url.path().to_owned(), media_type, charset }
    }

    /// `Retry-After`, if it is given in seconds.
    pub fn retry_after(&self) -> Option<u64> {
        self.header("retry-after")?.trim().parse().ok()
    }

    pub fn header(&self, name: &str) -> Option<String> {
        self.headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
    }

    /// Where it sends the client, if it is a redirect.
    pub fn redirect(&self) -> Option<Result<Url, Error>> {
        let next =
            self.header("location").filter(|_| matches!(self.status, 301..=303 | 307 | 308))?;
        Some(web_url(self.url.join(&next), &next))
    }

    /// The body as it comes, with no limit on its size.
    pub fn into_reader(self) -> impl Read {
        self.body.into_reader()
    }

    pub fn bytes(self) -> Result<Vec<u8>, Error> {
        // The client takes the header away when it undoes an encoding.
        let encoding = self.header("content-encoding");
        if let Some(encoding) = encoding.filter(|name| !matches!(name.as_str(), "" | "identity")) {
            return Err(Error::Encoding(encoding));
        }
        let mut bytes = Vec::new();
        self.body.into_reader().take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_BYTES { Err(Error::TooLarge) } else { Ok(bytes) }
    }
}

/// Our own refusal of an address comes back wrapped in the client's error.
fn unwrapped(error: ureq::Error) -> Error {
    match error {
        ureq::Error::Other(cause) => cause
            .downcast()
            .map_or_else(|cause| Error::Request(Box::new(ureq::Error::Other(cause))), |own| *own),
        other => Error::Request(Box::new(other)),
    }
}

/// Has `send` ask for `url`, and then for each address that a reply redirects to.
pub fn follow<E: From<Error>>(
    mut url: Url,
    mut send: impl FnMut(Url) -> Result<Reply, E>,
) -> Result<Reply, E> {
    for _ in 0..=MAX_REDIRECTS {
        let reply = send(url)?;
        match reply.redirect() {
            Some(next) => url = next?,
            None => return Ok(reply),
        }
    }
    Err(Error::Redirects.into())
}

/// Whether `url` names this machine. No name is looked up.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(url::Host::Ipv4(address)) => address.is_loopback(),
        Some(url::Host::Ipv6(address)) => address.is_loopback(),
        _ => url.host_str() == Some("localhost"),
    }
}

fn web_url(parsed: Result<Url, url::ParseError>, text: &str) -> Result<Url, Error> {
    parsed
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| Error::Url(diagnostics::wording::quoted(text)))
}

/// Whether a source begins with a scheme. Any other is a path.
pub fn is_url(source: &str) -> bool {
    source
        .split_once("://")
        .is_some_and(|(scheme, _)| scheme.bytes().all(|byte| byte.is_ascii_alphabetic()))
}
