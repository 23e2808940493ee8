//! Asks hosts politely: one request a second to each, within their limits, and as robots.txt allows.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use time::OffsetDateTime;
use time::format_description::well_known::Rfc2822;
use url::Url;
use web::{AddressPolicy, Fetcher, Reply};

use crate::robots::Robots;
use crate::settings::NotSetUp;

pub(crate) const AGENT: &str = concat!("onrecord/", env!("CARGO_PKG_VERSION"));
const PAUSE: Duration = Duration::from_secs(1);
/// A host that asks for a longer wait is left alone.
const LONGEST_WAIT: Duration = Duration::from_secs(15);
/// After a refusal that names no time.
const BACK_OFF: Duration = Duration::from_secs(60);
const TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Failure {
    #[error("robots.txt forbids it")]
    Forbidden,
    #[error("the server answered {0}")]
    Status(u16),
    #[error(transparent)]
    NotSetUp(#[from] NotSetUp),
    /// What a note is to say of it.
    #[error("{0}")]
    Other(String),
}

impl Failure {
    pub(crate) fn other(why: impl ToString) -> Self {
        Self::Other(why.to_string())
    }

    pub(crate) fn is_gone(&self) -> bool {
        matches!(self, Self::Status(404 | 410))
    }
}

impl From<web::Error> for Failure {
    fn from(error: web::Error) -> Self {
        Self::other(error)
    }
}

/// When a host may be asked.
#[derive(Default)]
struct Turn {
    last: Option<Instant>,
    crawl_delay: Duration,
    /// From `last`, as the host itself asked.
    rest: Duration,
    /// It let a request time out, and is not waited for again.
    is_silent: bool,
}

type Rules = Result<Robots, Failure>;
type ByHost<T> = Mutex<HashMap<String, Arc<T>>>;

pub(crate) struct Client {
    fetcher: Fetcher,
    paces_loopback: bool,
    timeout: Duration,
    turns: ByHost<Mutex<Turn>>,
    robots: ByHost<OnceLock<Rules>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Client {
    pub(crate) fn new(reach: AddressPolicy, paces_loopback: bool) -> Self {
        Self {
            fetcher: Fetcher::new(reach),
            paces_loopback,
            timeout: TIMEOUT,
            turns: ByHost::default(),
            robots: ByHost::default(),
        }
    }

    /// A public page. Each redirect is held to the robots.txt of its own site.
    pub(crate) fn page(&self, url: &Url) -> Result<Reply, Failure> {
        self.follow(url, &[], |url| self.may_crawl(url))
    }

    /// A service's interface for programs. No header is sent beyond its origin.
    pub(crate) fn call(&self, url: &Url, headers: &[(&str, String)]) -> Result<Reply, Failure> {
        self.follow(url, headers, |next| match next.origin() == url.origin() {
            true => Ok(()),
            false => Err(Failure::other("it redirects to another host")),
        })
    }

    fn follow(
        &self,
        url: &Url,
        headers: &[(&str, String)],
        permit: impl Fn(&Url) -> Result<(), Failure>,
    ) -> Result<Reply, Failure> {
        let reply = web::follow(url.clone(), |url| {
            if url.authority().contains('@') {
                return Err(Failure::other("it needs a login"));
            }
            permit(&url)?;
            self.send(&url, headers)
        })?;
        if reply.is_success() { Ok(reply) } else { Err(Failure::Status(reply.status)) }
    }

    /// As RFC 9309 says: no file allows all, and one that cannot be had allows nothing.
    fn may_crawl(&self, url: &Url) -> Result<(), Failure> {
        let rules =
            Arc::clone(locked(&self.robots).entry(url.origin().ascii_serialization()).or_default());
        let fetch = || match self.follow(
            &url.join("/robots.txt").map_err(Failure::other)?,
            &[],
            |_| Ok(()),
        ) {
            Err(Failure::Status(400..500)) => Ok(Robots::default()),
            Err(Failure::Status(status)) => {
                Err(Failure::Other(format!("its robots.txt answered {status}")))
            }
            Err(failure) => Err(failure),
            Ok(reply) => {
                let robots = Robots::parse(&reply.bytes()?);
                locked(&self.turn(url)).crawl_delay = robots.crawl_delay;
                Ok(robots)
            }
        };
        match rules.get_or_init(fetch) {
            Ok(robots) if !robots.allows(url) => Err(Failure::Forbidden),
            Ok(_) => Ok(()),
            Err(failure) => Err(failure.clone()),
        }
    }

    fn turn(&self, url: &Url) -> Arc<Mutex<Turn>> {
        Arc::clone(locked(&self.turns).entry(crate::home::domain_of(url)).or_default())
    }

    /// Waits for the host's turn. A request that is refused for its rate is tried once more.
    fn send(&self, url: &Url, headers: &[(&str, String)]) -> Result<Reply, Failure> {
        let pause =
            if web::is_loopback(url) && !self.paces_loopback { Duration::ZERO } else { PAUSE };
        let mut headers = headers.to_vec();
        if headers.iter().all(|(name, _)| *name != "user-agent") {
            headers
                .push(("user-agent", format!("{AGENT} (reads public pages for a sourced brief)")));
        }
        let turn = self.turn(url);
        let mut turn = locked(&turn);
        if turn.is_silent {
            return Err(Failure::other("its host did not answer an earlier request"));
        }
        for _ in 0..2 {
            let gap = pause.max(turn.crawl_delay).max(turn.rest);
            let wait = turn.last.map_or(Duration::ZERO, |last| gap.saturating_sub(last.elapsed()));
            if wait > LONGEST_WAIT {
                return Err(Failure::Other(format!(
                    "its rate limit asks for a wait of {} s",
                    gap.as_secs()
                )));
            }
            std::thread::sleep(wait);
            let asked = Instant::now();
            let reply = self.fetcher.ask(url.clone(), &headers, self.timeout);
            turn.is_silent = reply.is_err() && asked.elapsed() > self.timeout / 2;
            turn.last = Some(Instant::now());
            let reply = reply?;
            let rest = asked_rest(&reply);
            // GitHub's secondary limit may be a bare 403, after which it asks for a minute's rest.
            let may_be_limit =
                reply.status == 403 && reply.header("x-ratelimit-resource").is_some();
            turn.rest = rest.or(may_be_limit.then_some(BACK_OFF)).unwrap_or_default();
            if rest.is_none() || !matches!(reply.status, 403 | 429 | 503) {
                return Ok(reply);
            }
        }
        Err(Failure::other("its rate limit refused the request twice"))
    }
}

/// GitHub and Companies House spell "remaining" differently, and both give the reset in epoch seconds.
fn asked_rest(reply: &Reply) -> Option<Duration> {
    let number = |name: &str| reply.header(name)?.trim().parse::<u64>().ok();
    let until = |time: SystemTime| time.duration_since(SystemTime::now()).unwrap_or_default();
    let dated =
        || Some(until(OffsetDateTime::parse(&reply.header("retry-after")?, &Rfc2822).ok()?.into()));
    let is_spent =
        number("x-ratelimit-remaining").or_else(|| number("x-ratelimit-remain")) == Some(0);
    let reset = || {
        SystemTime::UNIX_EPOCH
            .checked_add(Duration::from_secs(number("x-ratelimit-reset")?))
            .map(until)
    };
    let named = reply
        .retry_after()
        .map(Duration::from_secs)
        .or_else(dated)
        .or_else(|| reset().filter(|_| is_spent));
    named.or((is_spent || reply.status == 429).then_some(BACK_OFF))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silent_host_is_waited_for_once() {
        let host = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/", host.local_addr().unwrap()).parse().unwrap();
        let client = Client {
            timeout: Duration::from_millis(50),
            ..Client::new(AddressPolicy::Anywhere, false)
        };
        let [first, second] = [(); 2].map(|()| client.call(&url, &[]).unwrap_err().to_string());
        assert!(
            first.contains("timeout") && second.contains("an earlier request"),
            "{first}; {second}"
        );
    }
}
