//! Packs through the server, on PostgreSQL and on SQLite, for one client and for many.
//! `tests/postgres.sh` provides the database.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Child;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;
use testing::database::Database;

use super::packs::{QUERIES, fill};
use super::{Rig, median, milliseconds};
use crate::Result;

const CLIENTS: usize = 16;
const ROUND: Duration = Duration::from_secs(2);
const ROUNDS: usize = 5;
const MOST_OVER_SQLITE: f64 = 3.0;
const MOST_GROWTH: f64 = 10.0;
const LEAST_GAIN: f64 = 1.5;

struct Server {
    process: Child,
    url: String,
    token: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

impl Server {
    fn with(count: usize, db: &str, rig: &Rig, folder: &Path) -> Result<Self> {
        fill(rig, folder, db, count)?;
        let ledger = |line: &str| rig.job(&format!("onrecord ledger --db {db} {line}"), folder);
        let made = ledger("--as agent token create agent").read()?;
        let token = made.lines().last().ok_or("no token")?.to_owned();
        let process = ledger("serve --port 0 --rate 100000").start()?;
        let mut server = Self { process, url: String::new(), token };
        let said = server.process.stderr.as_mut().ok_or("no stream")?;
        let line = BufReader::new(said).lines().next().ok_or("the server ended")??;
        server.url = line.strip_prefix("Listening on ").ok_or(line.clone())?.to_owned();
        Ok(server)
    }

    /// In packs a second. A request that fails ends the benchmark.
    fn pace(&self, query: &str, clients: usize) -> Result<f64> {
        let (body, start) = (json!({"matter": "m", "query": query}).to_string(), Instant::now());
        let client = || {
            let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
            let mut packs = 0;
            while start.elapsed() < ROUND {
                let request = agent.post(format!("{}/v1/pack", self.url));
                let request = request.header("authorization", format!("Bearer {}", self.token));
                request.send(&body)?.body_mut().read_to_vec()?;
                packs += 1;
            }
            Ok::<u32, ureq::Error>(packs)
        };
        let packs = thread::scope(|scope| {
            let all = Vec::from_iter((0..clients).map(|_| scope.spawn(client)));
            all.into_iter()
                .map(|it| Ok(it.join().map_err(|_| "a client crashed")??))
                .sum::<Result<u32>>()
        })?;
        Ok(f64::from(packs) / start.elapsed().as_secs_f64())
    }
}

pub(super) fn run(rig: &mut Rig) -> Result {
    let database = || Database::fresh().ok_or("run this part under tests/postgres.sh");
    let (large, small, folder) = (database()?, database()?, tempfile::tempdir()?);
    let serve = |count, db| Server::with(count, db, rig, folder.path());
    let (large, small, sqlite) =
        (serve(100_000, &large.url)?, serve(10_000, &small.url)?, serve(100_000, "l.db")?);
    rig.head(&[
        "Query",
        "PostgreSQL",
        "Over SQLite",
        "Over 10,000 assertions",
        "Packs a second, 1 client",
        "16 clients",
        "Gain",
    ])?;
    for (name, query) in QUERIES {
        let round = |_| {
            let runs = [(&large, 1), (&sqlite, 1), (&small, 1), (&large, CLIENTS)];
            runs.into_iter().map(|(server, clients)| server.pace(query, clients)).collect()
        };
        let rounds: Vec<Vec<f64>> = (0..ROUNDS).map(round).collect::<Result<_>>()?;
        let [one, many] = [0, 3].map(|run| median(rounds.iter().map(|it| it[run])));
        let [over_sqlite, growth, gain] =
            [1, 2, 3].map(|run| median(rounds.iter().map(|it| it[run] / it[0])));
        rig.row(
            &[
                name,
                &milliseconds(1.0 / one),
                &format!("{over_sqlite:.1}"),
                &format!("{growth:.1}"),
                &format!("{one:.0}"),
                &format!("{many:.0}"),
                &format!("{gain:.1}"),
            ],
            over_sqlite <= MOST_OVER_SQLITE && growth <= MOST_GROWTH && gain >= LEAST_GAIN,
        )?;
    }
    Ok(())
}
