//! `onrecord ledger serve`. The actor of a request comes from its token, and from nothing else.

mod openapi;
mod pool;
mod rates;
mod routes;

use std::io;
use std::net::{IpAddr, Ipv4Addr};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use server::metrics::Metrics;
use server::{Listener, Tls};
use tokio::sync::Semaphore;

use self::pool::Pool;
use self::rates::Rates;
use crate::Location;

/// With this header, a reply also has `lines`: what the command prints for people.
pub(crate) const LINES_HEADER: &str = "onrecord-lines";
/// The reply to an export, whose body is the file.
pub(crate) const ANSWER_HEADER: &str = "onrecord-answer";
/// How many requests are worked on at once, and so how many connections the database gets.
const WORKERS: usize = 16;
/// How many large bodies are in memory at once.
const UPLOADS: usize = 4;

/// Serves the ledger over HTTP, with a page for reviewers
#[derive(Debug, Args)]
pub(crate) struct Serve {
    /// 0 takes any that is free
    #[arg(long, default_value_t = 9080)]
    port: u16,
    /// The address to listen on. Any but loopback needs TLS, or --behind-tls-proxy
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    bind: IpAddr,
    /// The server's certificate and its chain, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// Its private key, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Serve plain HTTP on any address, since a proxy in front provides TLS
    #[arg(long)]
    behind_tls_proxy: bool,
    /// The most requests a second for each token
    #[arg(long, value_name = "N", default_value = "200")]
    rate: NonZeroU32,
}

struct Service {
    pool: Pool,
    rates: Rates,
    uploads: Arc<Semaphore>,
    description: serde_json::Value,
    metrics: Metrics,
    durations: Histogram,
}

impl Serve {
    /// Returns after a signal. `reply_schema` is the text of the schema of a reply.
    pub(crate) fn run(self, location: Location, reply_schema: &str) -> io::Result<()> {
        let tls = self
            .tls_cert
            .zip(self.tls_key)
            .map(|(chain, key)| Tls::load(&chain, &key))
            .transpose()?;
        if !self.bind.is_loopback() && tls.is_none() && !self.behind_tls_proxy {
            return Err(io::Error::other(format!(
                "on {} others could read the tokens; give --tls-cert and --tls-key, or --behind-tls-proxy",
                self.bind
            )));
        }
        let (mut metrics, durations) =
            (Metrics::new("onrecord_ledger"), Histogram::new(exponential_buckets(0.001, 4.0, 9)));
        metrics.registry.register(
            "request_duration_seconds",
            "How long each request took",
            durations.clone(),
        );
        let service = Arc::new(Service {
            pool: Pool::open(location).map_err(io::Error::other)?,
            rates: Rates::new(self.rate),
            uploads: Arc::new(Semaphore::new(UPLOADS)),
            description: openapi::describe(reply_schema)?,
            metrics,
            durations,
        });
        let served = Listener::bind((self.bind, self.port).into(), tls)?
            .serve(routes::all(&service), WORKERS);
        service.pool.close();
        served
    }
}
