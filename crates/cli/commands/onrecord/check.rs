//! `onrecord check`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use gate::audit::{self, Options};
use time::OffsetDateTime;
use verdict::Outcome;

use super::Network;
use crate::args::timestamp;
use crate::output::{Output, Wording};
use crate::progress::Bar;

#[derive(Debug, Args)]
pub(super) struct Check {
    /// A record's file or id, a JSON Lines file or a folder [default: .evidence/ in the root]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings, and on what was not re-checked
    #[arg(long)]
    strict: bool,
    /// Fetch web sources again, instead of trusting their snapshots
    #[arg(long)]
    refetch: bool,
    /// Check as if this were the time
    #[arg(long, value_name = "RFC3339", value_parser = timestamp)]
    now: Option<OffsetDateTime>,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    output: Output,
}

impl Check {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let Self { paths, strict, refetch, now, network, output } = self;
        let workspace = network.workspace_around(&audit::folder_of(&paths)?)?;
        let options =
            Options { paths, now: now.unwrap_or_else(OffsetDateTime::now_utc), strict, refetch };
        let report = audit::check(&workspace, &options, &Bar::new());
        output.print(
            out,
            &Wording {
                tool: "onrecord check",
                verdict: None,
                counts: Some(crate::output::rechecked),
            },
            &report,
        )
    }
}
