//! `git-ancestor`

use clap::Args;
use record::ClaimType;
use serde::{Deserialize, Serialize};
use system::git::Git;
use text::GitId;

use crate::arguments::not_blank;
use crate::definition::{Answer, Observe, confirms};
use crate::{Definition, Error, Matches, Observer, Operand, Properties, Reads, Target};

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GitAncestor {
    /// The commit, branch or tag to look for
    pub rev: String,
    /// The one in whose history it must be
    #[arg(default_value = "HEAD")]
    pub of: String,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Evidence {
    rev: String,
    of: String,
    rev_commit: Option<GitId>,
    of_commit: Option<GitId>,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("the clone is shallow; run git fetch --unshallow")]
    Shallow,
}

impl Definition for GitAncestor {
    fn properties(&self) -> Properties {
        Properties {
            can_show_absence: true,
            reads: Reads::Nothing,
            is_costly: false,
            runs_tests: false,
            limits: &[],
            claim_type: ClaimType::Code,
            confirms: confirms::OUTCOME,
        }
    }

    fn target(&self) -> Target<'_> {
        Target::Git("git history")
    }

    fn operands_mut(&mut self) -> Vec<Operand<'_>> {
        Vec::new()
    }
}

impl Observe for GitAncestor {
    type Evidence = Evidence;

    fn claim(&self) -> String {
        format!("{} is in the history of {}", self.rev, self.of)
    }

    fn observe(
        &self,
        observer: &Observer,
        evidence: &mut Evidence,
        matches: &mut Matches,
    ) -> Result<Answer, Error> {
        (evidence.rev, evidence.of) = (self.rev.clone(), self.of.clone());
        let git = Git::in_folder(observer.root());
        let is_shallow = git.is_shallow()?;
        let rev = git.commit(not_blank("the revision", &self.rev)?)?;
        let of = git.commit(not_blank("the revision", &self.of)?)?;
        (evidence.rev_commit, evidence.of_commit) = (Some(rev.clone()), Some(of.clone()));
        if git.succeeds(&["merge-base", "--is-ancestor", &rev, &of])? {
            matches.saw(format!("{rev} is in the history of {of}"));
            Ok(Answer::Found("it is that commit, or an ancestor of it".to_owned()))
        } else if is_shallow {
            Err(Error::own(Fault::Shallow))
        } else {
            Ok(Answer::NotFound("it is not in that history".to_owned()))
        }
    }
}
