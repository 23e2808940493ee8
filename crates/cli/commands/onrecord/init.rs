//! `onrecord init`

use std::io::{self, Write};

use clap::Args;
use command::Network;
use diagnostics::Outcome;
use diagnostics::wording::escape_controls;
use gate::init::{self, Host, Origin};

#[derive(Debug, Args)]
pub(super) struct Init {
    /// Write .github/workflows/onrecord.yml
    #[arg(long)]
    github: bool,
    /// Write .gitlab-ci.yml
    #[arg(long)]
    gitlab: bool,
    /// Write .pre-commit-config.yaml
    #[arg(long)]
    pre_commit: bool,
    /// The git URL from which CI is to get onrecord
    #[arg(long, value_name = "URL")]
    from: Option<String>,
    /// The tag or commit to get from there [default: the branch main]
    #[arg(long, value_name = "REV", requires = "from")]
    rev: Option<String>,
}

impl Init {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let chosen = [
            (self.github, Host::Github),
            (self.gitlab, Host::Gitlab),
            (self.pre_commit, Host::PreCommit),
        ];
        let hosts: Vec<_> =
            chosen.into_iter().filter_map(|(is_chosen, host)| is_chosen.then_some(host)).collect();
        let origin = self.from.map(|url| Origin { url, rev: self.rev });
        let said = init::init(&super::workspace(Network::default())?, &hosts, origin.as_ref())?;
        said.lines()
            .try_for_each(|line| writeln!(out, "{}", escape_controls(line)))
            .map(|()| Outcome::Holds)
    }
}
