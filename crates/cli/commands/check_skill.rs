//! `check-skill-integrity` and `check-research-provenance`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, Parser};
use command::output::{Format, Labels, Output};
use diagnostics::{Outcome, Report};
use skill::{integrity, provenance};

#[derive(Debug, Args)]
pub(super) struct Root {
    /// The skill's folder [default: the launcher's skill, then $AHP_SKILL_DIR, then the copy in Hermes or Claude Code]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
}

impl Root {
    pub(super) fn path(self) -> io::Result<PathBuf> {
        let nowhere = || {
            io::Error::other(
                "no home folder is known: give --root, or set AHP_SKILL_DIR or HERMES_HOME",
            )
        };
        self.root.or_else(skill::default_root).ok_or_else(nowhere)
    }
}

/// Checks that a skill's folder is whole: its digests, or without a manifest its frontmatter, files and links
#[derive(Debug, Parser)]
#[command(name = "check-skill-integrity", version, after_help = super::EXIT_CODES)]
pub struct CheckSkillIntegrity {
    #[command(flatten)]
    root: Root,
    #[command(flatten)]
    output: Output<Format>,
}

impl CheckSkillIntegrity {
    pub fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let labels = Labels {
            tool: "check-skill-integrity",
            verdict: Some(("V5 INTEGRITY", "PASS")),
            counts: None,
        };
        self.output.print(out, &labels, &Report::of(integrity::check(&self.root.path()?)))
    }
}

/// Checks, offline, that a skill's bibliography agrees with its manifests
#[derive(Debug, Parser)]
#[command(name = "check-research-provenance", version, after_help = super::EXIT_CODES)]
pub struct CheckResearchProvenance {
    #[command(flatten)]
    root: Root,
    /// How many papers the manifest must list
    #[arg(long, value_name = "N", default_value_t = 30)]
    minimum: i64,
    #[command(flatten)]
    output: Output<Format>,
}

impl CheckResearchProvenance {
    pub fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let labels = Labels {
            tool: "check-research-provenance",
            verdict: Some(("RESEARCH PROVENANCE", "PASS")),
            counts: None,
        };
        let minimum = usize::try_from(self.minimum.max(0)).unwrap_or(usize::MAX);
        self.output.print(out, &labels, &Report::of(provenance::check(&self.root.path()?, minimum)))
    }
}
