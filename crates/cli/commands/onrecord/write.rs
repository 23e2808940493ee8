//! The command lines of the commands that write records.

use std::io::{self, Write};
use std::path::PathBuf;

use checks::Check;
use clap::Args;
use command::output::{Output, Plain};
use command::{Bar, Network};
use diagnostics::Outcome;
use evidence::Role;
use evidence::entail::EntailOptions;
use evidence::write::{self, Bearing, CaptureOptions, Claim, ClaimOptions, NewClaim, Receipt};

use super::{batch, receipts};

#[derive(Debug, Args)]
#[command(
    override_usage = "onrecord add [OPTIONS] <CLAIM> <CHECK>\n       onrecord add [OPTIONS] --batch <FILE>"
)]
#[command(mut_arg("claim", |claim| claim.required_unless_present("batch")))]
pub(super) struct Add {
    #[command(flatten)]
    pub(super) claim: NewClaim,
    /// Add a claim for each line of this JSON Lines file, or of - for standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["claim", "id", "Bearing", "ClaimOptions", "CaptureOptions"])]
    batch: Option<PathBuf>,
    #[command(flatten)]
    entail: EntailOptions,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    output: Output<Plain>,
}

impl Add {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let (workspace, output) = (super::workspace(self.network)?, self.output.clone());
        output.refuse_to_overwrite(self.batch.as_slice())?;
        let claims = match (&self.batch, &self.claim.check) {
            (Some(file), None) => batch::read(file)?,
            _ => vec![self.claim.into_claim()?],
        };
        let written = write::add(claims, &self.entail, &workspace, &Bar::of("checks"));
        receipts::print(&output, out, &written)
    }
}

#[derive(Debug, Args)]
#[command(subcommand_value_name = "CHECK", subcommand_help_heading = "Checks")]
pub(super) struct Revise {
    /// The record's id, as `onrecord list` gives it
    id: String,
    /// What is claimed now
    claim: String,
    #[command(subcommand)]
    check: Check,
    #[command(flatten)]
    bearing: Bearing,
    #[command(flatten)]
    terms: ClaimOptions,
    #[command(flatten)]
    options: CaptureOptions,
    #[command(flatten)]
    entail: EntailOptions,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    output: Output<Plain>,
}

impl Revise {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let Self { id, claim: text, check, bearing, terms, options, entail, network, output } =
            self;
        let claim = Claim { id: None, text, check, role: bearing.role(), terms, options };
        let written = Receipt::of(
            Some(&id),
            write::revise(&id, claim, &entail, &super::workspace(network)?, &Bar::of("checks")),
        );
        receipts::print(&output, out, &[written])
    }
}

#[derive(Debug, Args)]
#[command(subcommand_value_name = "CHECK", subcommand_help_heading = "Checks")]
pub(super) struct Attach {
    /// The record's id, as `onrecord list` gives it
    id: String,
    #[command(subcommand)]
    check: Check,
    #[command(flatten)]
    options: CaptureOptions,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    output: Output<Plain>,
}

impl Attach {
    pub(super) fn run(self, role: Role, out: &mut dyn Write) -> io::Result<Outcome> {
        let written = Receipt::of(
            Some(&self.id),
            write::attach(
                &self.id,
                role,
                self.check,
                &self.options,
                &super::workspace(self.network)?,
                &Bar::of("checks"),
            ),
        );
        receipts::print(&self.output, out, &[written])
    }
}

#[derive(Debug, Args)]
pub(super) struct Support {
    #[command(flatten)]
    bearing: Bearing,
    #[command(flatten)]
    attach: Attach,
}

impl Support {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        self.attach.run(self.bearing.role(), out)
    }
}

#[derive(Debug, Args)]
#[group(skip)]
#[command(
    override_usage = "onrecord refresh [OPTIONS] <ID>...\n       onrecord refresh [OPTIONS] --all"
)]
pub(super) struct Refresh {
    #[command(flatten)]
    request: write::Refresh,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    output: Output<Plain>,
}

impl Refresh {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let written =
            write::refresh(&self.request, &super::workspace(self.network)?, &Bar::of("checks"))?;
        receipts::print(&self.output, out, &written)
    }
}

#[derive(Debug, Args)]
pub(super) struct Retract {
    /// The record's id, as `onrecord list` gives it
    id: String,
    /// Why the claim is withdrawn
    #[arg(long, value_name = "TEXT")]
    reason: String,
    #[command(flatten)]
    output: Output<Plain>,
}

impl Retract {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        receipts::print(
            &self.output,
            out,
            &[Receipt::of(
                Some(&self.id),
                write::retract(&self.id, &self.reason, &super::workspace(Network::default())?),
            )],
        )
    }
}
