//! `cargo xtask bench`: measures a release build, and prints the tables of `docs/reference/performance.md`.
//!
//! It needs Linux, with GNU `time` and `timeout`.

mod data;
mod documents;
mod dossier;
mod growth;
mod limits;
mod model;
mod pace;
mod packs;
mod peers;
mod race;
mod team;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use crate::job::Job;
use crate::{Result, cargo, target};

#[derive(Args)]
pub(crate) struct Bench {
    /// [default: all]
    parts: Vec<Part>,
    /// Only the rows whose name has this text
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    only: String,
    /// Measure the binaries in this folder, and build none
    #[arg(long, value_name = "FOLDER")]
    binaries: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Our time over that of other tools
    Race,
    /// Extractions checked in a second
    Pace,
    /// A pack from a large ledger, over one from a small
    Packs,
    /// Packs through the server, on PostgreSQL. It needs tests/postgres.sh
    Team,
    /// A dossier, with no host to wait for
    Dossier,
    /// The model against `transformers`. It downloads both
    Model,
    /// What ten times the input costs
    Growth,
    /// Input past each limit, with little memory and time
    Limits,
}

/// What each part is given.
struct Rig {
    binaries: PathBuf,
    only: String,
    missed: usize,
}

impl Bench {
    pub(crate) fn run(self) -> Result {
        let binaries = match self.binaries {
            Some(folder) => folder.canonicalize()?,
            None => {
                cargo("build --release --locked --bins").run().map(|()| target().join("release"))?
            }
        };
        let mut rig = Rig { binaries, only: self.only, missed: 0 };
        for part in if self.parts.is_empty() { Part::value_variants() } else { &self.parts } {
            match part {
                Part::Race => race::run(&mut rig)?,
                Part::Pace if rig.wants("extractions") => pace::run(&mut rig)?,
                Part::Packs if rig.wants("packs") => packs::run(&mut rig)?,
                Part::Team if rig.wants("team") => team::run(&mut rig)?,
                Part::Dossier if rig.wants("dossier") => dossier::run(&mut rig)?,
                Part::Model if rig.wants("model") => model::run(&mut rig)?,
                Part::Pace | Part::Packs | Part::Team | Part::Dossier | Part::Model => {}
                Part::Growth => growth::run(&mut rig)?,
                Part::Limits => limits::run(&mut rig)?,
            }
        }
        if rig.missed == 0 { Ok(()) } else { Err(format!("{} missed", rig.missed).into()) }
    }
}

impl Rig {
    /// `line` begins with the name of one of our binaries. The user's own settings stay out of it.
    fn job(&self, line: &str, folder: &Path) -> Job {
        let (name, rest) = line.split_once(' ').unwrap_or((line, ""));
        let job = Job::new(self.binaries.join(name), folder).line(rest);
        job.env("XDG_CONFIG_HOME", folder).env("XDG_STATE_HOME", folder)
    }

    fn wants(&self, name: &str) -> bool {
        name.contains(&self.only)
    }

    fn head(&self, columns: &[&str]) -> Result {
        let rule = "---|".repeat(columns.len());
        Ok(writeln!(io::stdout(), "\n| {} |\n|{rule}", columns.join(" | "))?)
    }

    fn row(&mut self, cells: &[&str], is_met: bool) -> Result {
        self.missed += usize::from(!is_met);
        let mark = if is_met { "" } else { " **missed**" };
        Ok(writeln!(io::stdout(), "| {}{mark} |", cells.join(" | "))?)
    }
}

/// Medians, in seconds.
struct Paired {
    first: f64,
    second: f64,
    /// The median of each pair's own ratio, from which the machine's drift cancels.
    ratio: f64,
}

impl Paired {
    /// After a run of each to warm the caches, they take turns to go first, for about `seconds`.
    fn of(first: &Job, second: &Job, seconds: f64) -> Result<Self> {
        let once = (first.time()? + second.time()?).as_secs_f64();
        let mut pairs = Vec::new();
        for turn in 0..((seconds / once) as usize).clamp(3, 1000) | 1 {
            let [before, after] = if turn % 2 == 0 { [first, second] } else { [second, first] };
            let [before, after] = [before.time()?, after.time()?].map(|time| time.as_secs_f64());
            pairs.push(if turn % 2 == 0 { (before, after) } else { (after, before) });
        }
        let middle = |of: fn(&(f64, f64)) -> f64| median(pairs.iter().map(of));
        Ok(Self {
            first: middle(|it| it.0),
            second: middle(|it| it.1),
            ratio: middle(|it| it.0 / it.1),
        })
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn milliseconds(seconds: f64) -> String {
    format!("{:.*} ms", usize::from(seconds < 0.01), seconds * 1000.0)
}
