//! Chores of this repository: `cargo xtask --help`.

mod bench;
mod dist;
mod job;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use clap::Parser;

use self::job::Job;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Writes the manual's lists of commands, rules and signatures, and the core's products.json
    Docs,
    /// Writes the skill's folder that a release publishes for hubs
    Bundle {
        /// The folder to put it in [default: target/bundle]
        parent: Option<PathBuf>,
    },
    /// Measures a release build against its peers, its growth and its limits
    Bench(bench::Bench),
    /// Installs from a wheel, from the packaged crates and from git, and tries each
    DistCheck(dist::DistCheck),
}

fn main() -> ExitCode {
    let Err(error) = run(Task::parse()) else { return ExitCode::SUCCESS };
    let _ = writeln!(io::stderr(), "error: {error}");
    ExitCode::FAILURE
}

fn run(task: Task) -> Result {
    match task {
        Task::Docs => onrecord::products::generated::files()?
            .into_iter()
            .try_for_each(|(file, text)| Ok(fs::write(root().join(file), text)?)),
        Task::Bundle { parent } => {
            let folder = parent.unwrap_or(target().join("bundle")).join(onrecord::bundle::NAME);
            onrecord::bundle::bundle(&folder)?;
            Ok(writeln!(io::stdout(), "{}", folder.canonicalize()?.display())?)
        }
        Task::Bench(bench) => bench.run(),
        Task::DistCheck(check) => check.run(),
    }
}

fn root() -> PathBuf {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask).to_owned()
}

fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

fn cargo(line: &str) -> Job {
    Job::new(env!("CARGO"), &root()).line(line)
}
