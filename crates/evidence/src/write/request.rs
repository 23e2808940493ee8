//! What a writer is asked. These types are the command lines, and their doc comments the help.

use std::time::Duration;

use checks::Check;
use clap::Args;
use record::{ClaimType, Tier};

use crate::{Error, Role};

/// A claim and the check for it.
#[derive(Debug)]
pub struct Claim {
    /// For `add`: `None` to have one made from the text.
    pub id: Option<String>,
    pub text: String,
    pub check: Check,
    pub role: Role,
    pub terms: ClaimOptions,
    pub options: CaptureOptions,
}

// A claim as `add` is given it.
#[derive(Debug, Args)]
#[command(subcommand_value_name = "CHECK", subcommand_help_heading = "Checks")]
pub struct NewClaim {
    /// One statement that the check bears out
    claim: Option<String>,
    #[command(subcommand)]
    pub check: Option<Check>,
    /// The record's name [default: made from the claim]
    #[arg(long)]
    id: Option<String>,
    #[command(flatten)]
    bearing: Bearing,
    #[command(flatten)]
    terms: ClaimOptions,
    #[command(flatten)]
    options: CaptureOptions,
}

impl NewClaim {
    pub fn into_claim(self) -> Result<Claim, Error> {
        let (text, check) = self.claim.zip(self.check).ok_or(Error::NoClaim)?;
        Ok(Claim {
            id: self.id,
            text,
            check,
            role: self.bearing.role(),
            terms: self.terms,
            options: self.options,
        })
    }
}

#[derive(Debug, Args)]
pub struct Bearing {
    /// The claim is that the check finds nothing
    #[arg(long)]
    absent: bool,
    /// The check bears out only part of the claim
    #[arg(long, conflicts_with = "absent")]
    partial: bool,
}

impl Bearing {
    pub fn role(&self) -> Role {
        match self {
            Self { absent: true, .. } => Role::Absence,
            Self { partial: true, .. } => Role::PartialSupport,
            _ => Role::Support,
        }
    }
}

// What is said of a claim as a whole.
#[derive(Debug, Default, Args)]
pub struct ClaimOptions {
    /// The cost of being wrong, from T0 (none) to T3 (severe) [default: T2]
    #[arg(long)]
    pub tier: Option<Tier>,
    /// What the claim is about, such as code, current_state or security [default: by the check]
    #[arg(long = "type", value_name = "TYPE")]
    pub claim_type: Option<ClaimType>,
    /// A record that this one rests on. May be repeated
    #[arg(long, value_name = "ID")]
    pub depends_on: Vec<String>,
    /// Let a revised record depend on no other
    #[arg(long, conflicts_with = "depends_on")]
    pub standalone: bool,
    /// What was examined [default: what the check looks at]
    #[arg(long, value_name = "TEXT")]
    pub scope: Option<String>,
    /// What the user asked for or ruled out
    #[arg(long, value_name = "TEXT")]
    pub intent: Option<String>,
    /// What is still not known. May be repeated
    #[arg(long, value_name = "TEXT")]
    pub unknown: Vec<String>,
    /// After a miss or an error, write the weaker record that is left
    #[arg(long)]
    pub keep: bool,
}

// How one piece of evidence is observed and kept.
#[derive(Clone, Debug, Default, Args)]
pub struct CaptureOptions {
    /// Match within tokens too, so that 4.1 is in 4.19.0
    #[arg(long)]
    pub substring: bool,
    /// Make it about the source as it is committed now, whatever happens to it later
    #[arg(long, conflicts_with_all = ["ttl", "watch"])]
    pub pinned: bool,
    /// Make it about the source as it is in this revision
    #[arg(long, value_name = "REV", conflicts_with_all = ["pinned", "ttl", "watch"])]
    pub at: Option<String>,
    /// How long it counts without being observed again, such as 10m or 7d
    #[arg(long, value_name = "DURATION", value_parser = ttl)]
    pub ttl: Option<Duration>,
    /// The files whose change makes it stale. May be repeated [default for a command: the work tree]
    #[arg(long, value_name = "GLOB")]
    pub watch: Vec<String>,
    /// Why this web source is an origin, and no copy of another
    #[arg(long, value_name = "BASIS")]
    pub independent: Option<String>,
}

impl CaptureOptions {
    pub(super) fn is_pinned(&self) -> bool {
        self.pinned || self.at.is_some()
    }
}

#[derive(Debug, Args)]
pub struct Refresh {
    /// The ids of the records, as `onrecord list` gives them
    #[arg(value_name = "ID", required_unless_present = "all")]
    pub ids: Vec<String>,
    /// Every record that is not retracted
    #[arg(long, conflicts_with = "ids")]
    pub all: bool,
    /// Run the stored commands even if the policy does not allow them
    #[arg(long)]
    pub run: bool,
    /// Fetch web sources again
    #[arg(long)]
    pub refetch: bool,
}

fn ttl(text: &str) -> Result<Duration, &'static str> {
    let ttl = humantime::parse_duration(text).ok().filter(|ttl| ttl.as_secs() > 0);
    ttl.ok_or("expected a duration of at least a second, such as 10m or 7d")
}
