//! `check-evidence-record`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Parser;
use command::args::timestamp;
use command::output::{Format, Labels, Output};
use diagnostics::format::summary;
use diagnostics::{Finding, Outcome, Report, Source};
use record::files::{self, Layout};
use record::schema::Schema;
use record::{Checker, Mode, Settings};
use time::OffsetDateTime;

use crate::schemas;

/// Checks evidence records against their schema and the protocol's rules. Opens no source
#[derive(Debug, Parser)]
#[command(name = "check-evidence-record", version, after_help = super::EXIT_CODES)]
pub struct CheckEvidenceRecord {
    /// A record, a JSON Lines file, a folder of either, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// A JSON Schema to use in place of the built-in one. The rules still apply
    // `--s` is a unique prefix to callers of the Python helper, which has no `--strict`.
    #[arg(long, alias = "s", value_name = "FILE")]
    schema: Option<PathBuf>,
    /// Also refuse overstated states, respelt sources, hearsay and old observations
    #[arg(long)]
    strict: bool,
    /// With --strict, how old a T3 observation of a current state may be
    #[arg(long, value_name = "DURATION", default_value = "24h", requires = "strict", value_parser = humantime::parse_duration)]
    max_age: Duration,
    /// Check as if this were the time
    #[arg(long, value_name = "RFC3339", value_parser = timestamp)]
    now: Option<OffsetDateTime>,
    #[command(flatten)]
    output: Output<Format>,
}

impl CheckEvidenceRecord {
    pub fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        self.output.refuse_to_overwrite(&self.paths)?;
        self.output.refuse_to_overwrite(self.schema.as_slice())?;
        let mode =
            if self.strict { Mode::Strict { max_age: self.max_age } } else { Mode::Compatible };
        let settings = Settings { now: self.now.unwrap_or_else(OffsetDateTime::now_utc), mode };
        let (report, layout) = match own_schema(self.schema.as_deref()) {
            Ok(schema) => {
                let checker = Checker::<checks::Check>::new(schemas::RECORD, schema, settings);
                let judge =
                    |source: &Source<'_>, report: &mut Report| report.add(checker.check(source));
                files::check_paths(&judge, &self.paths)
            }
            Err(findings) => {
                let mut report = Report::default();
                findings.into_iter().for_each(|finding| report.note(finding));
                (report, Layout::One)
            }
        };
        let labels = Labels {
            tool: "check-evidence-record",
            verdict: Some(("EVIDENCE RECORD", "STRUCTURALLY_VALID")),
            counts: (layout == Layout::Many).then_some(summary::valid),
        };
        self.output.print(out, &labels, &report)
    }
}

/// The one that was named, or else that of the launcher's skill. A copy of the built-in one is not
/// compiled, which would take longer than all the rest.
fn own_schema(named: Option<&Path>) -> Result<Option<Schema>, Vec<Finding>> {
    let of_skill = || Some(skill::launching_skill()?.join(skill::SCHEMA));
    let Some(path) = named.map(Path::to_owned).or_else(of_skill) else { return Ok(None) };
    let text = files::read(&path).map_err(|finding| vec![*finding])?;
    let is_built_in = named.is_none() && text.lines().eq(schemas::RECORD.lines());
    (!is_built_in).then(|| Schema::compile(&Source::new(&path, &text))).transpose()
}
