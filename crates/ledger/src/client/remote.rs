//! Asks a ledger's server.

use std::fs::File;
use std::io::{self, BufReader};
use std::time::Duration;
use std::{fmt, thread};

use command::Answer;
use diagnostics::Outcome;
use serde_json::Value;
use url::Url;
use web::{AddressPolicy, Fetcher, Reply};

use crate::calls::{Call, Method};
use crate::service::{ANSWER_HEADER, LINES_HEADER};

const TOKEN_VARIABLE: &str = "ONRECORD_LEDGER_TOKEN";
/// An export, or a first semantic search of a large matter, takes minutes.
const TIMEOUT: Duration = Duration::from_secs(3600);
/// How often it asks again after it was told to slow down.
const RETRIES: usize = 30;

pub struct Remote {
    /// It ends in `/v1/`.
    base: Url,
    token: String,
    fetcher: Fetcher,
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Remote({})", self.base)
    }
}

impl Remote {
    /// The token comes from the environment, since any user can read a command line.
    pub fn new(mut base: Url) -> io::Result<Self> {
        if base.scheme() != "https" && !(base.scheme() == "http" && web::is_loopback(&base)) {
            return Err(io::Error::other(
                "the server's address must be https, or http on loopback, so that nobody can read the token",
            ));
        }
        let token = std::env::var(TOKEN_VARIABLE).unwrap_or_default();
        let token = text::trim_invisible(&token).to_owned();
        if token.is_empty() || !token.bytes().all(|it| it.is_ascii_graphic()) {
            return Err(io::Error::other(format!(
                "set {TOKEN_VARIABLE} to your token alone, which begins with onrl_; an administrator makes one with `token create`"
            )));
        }
        base.set_path(&format!("{}/v1/", base.path().trim_end_matches('/')));
        // The user has named this host, and a firm's server is mostly on a private address.
        let fetcher = Fetcher::new(AddressPolicy::Anywhere);
        let fetcher = if web::is_loopback(&base) { fetcher.without_proxy() } else { fetcher };
        Ok(Self { base, token, fetcher })
    }

    pub(super) fn call<C: Call>(&self, call: &C) -> io::Result<Answer> {
        let mut url = self.base.join(C::PATH).map_err(io::Error::other)?;
        let reply = if C::METHOD == Method::Get {
            url.set_query(Some(&serde_urlencoded::to_string(call).map_err(io::Error::other)?));
            self.send(&url, None)?
        } else {
            self.send(&url, Some(&serde_json::to_string(call)?))?
        };
        self.read(reply)
    }

    pub(super) fn export(&self, mut draft: &File) -> io::Result<Answer> {
        let reply = self.send(&self.base.join("export").map_err(io::Error::other)?, Some("{}"))?;
        let Some(json) = reply.header(ANSWER_HEADER) else { return self.read(reply) };
        let answer = self.answer(reply.status, serde_json::from_str(&json).ok())?;
        io::copy(&mut reply.into_reader(), &mut draft).map_err(|why| self.failure(why))?;
        Ok(answer)
    }

    fn send(&self, url: &Url, body: Option<&str>) -> io::Result<Reply> {
        let headers = [
            ("authorization", format!("Bearer {}", self.token)),
            (LINES_HEADER, "true".to_owned()),
        ];
        let mut retries = 0..RETRIES;
        loop {
            let reply = match body {
                Some(json) => self.fetcher.send(url.clone(), &headers, json, TIMEOUT),
                None => self.fetcher.ask(url.clone(), &headers, TIMEOUT),
            };
            let reply = reply.map_err(|why| self.failure(why))?;
            if reply.status != 429 || retries.next().is_none() {
                return Ok(reply);
            }
            thread::sleep(Duration::from_secs(1));
        }
    }

    fn read(&self, reply: Reply) -> io::Result<Answer> {
        self.answer(reply.status, serde_json::from_reader(BufReader::new(reply.into_reader())).ok())
    }

    fn answer(&self, status: u16, json: Option<Value>) -> io::Result<Answer> {
        let foreign = || self.failure(format!("the reply, of status {status}, is not a ledger's"));
        let mut json = json.ok_or_else(foreign)?;
        let lines = json.as_object_mut().and_then(|it| it.remove("lines"));
        let lines = lines.and_then(|it| serde_json::from_value(it).ok());
        let outcome = match (status, json["outcome"].as_str()) {
            (200, Some("pass")) => Outcome::Holds,
            (403 | 404 | 409, Some("fail")) => Outcome::Fails,
            (400 | 424, Some("error")) => Outcome::Error,
            (_, Some("error")) => {
                return Err(self.failure(json["message"].as_str().unwrap_or_default()));
            }
            _ => return Err(foreign()),
        };
        Ok(Answer { outcome, json, lines: lines.ok_or_else(foreign)? })
    }

    fn failure(&self, why: impl fmt::Display) -> io::Error {
        io::Error::other(format!("{}: {why}", self.base.origin().ascii_serialization()))
    }
}
