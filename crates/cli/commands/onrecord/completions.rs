//! `onrecord completions`

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use diagnostics::Outcome;

use super::Onrecord;

pub(super) fn print(shell: Shell, out: &mut dyn Write) -> io::Result<Outcome> {
    // Into memory first, since the generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut crate::products::complete(Onrecord::command()).disable_help_subcommand(true),
        "onrecord",
        &mut script,
    );
    out.write_all(&script).map(|()| Outcome::Holds)
}
