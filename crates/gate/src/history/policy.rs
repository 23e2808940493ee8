//! Which policy judges a change: its own, or that of the base.

use std::path::Path;

use diagnostics::wording::shortened;
use diagnostics::{Finding, Source};
use evidence::Workspace;
use evidence::policy::{self, Commands, Policy};

use super::Base;
use super::rules::POLICY_CHANGED;

/// The policy that judges a change whose own is `new`, and a warning if the two differ.
///
/// A change cannot allow its own commands or waive its own findings. One that changes nothing else
/// is judged by the new policy, so that a gate that is red can be mended, but runs no command.
pub(crate) fn policy_for(
    base: &Base,
    mut new: Policy,
    workspace: &Workspace,
) -> Result<(Policy, Option<Finding>), Box<Finding>> {
    if new.text == base.policy {
        return Ok((new, None));
    }
    let (was, now): (Vec<_>, Vec<_>) = (settings(&base.policy), settings(&new.text));
    let differences = similar::capture_diff_slices(similar::Algorithm::Myers, &was, &now);
    let changed =
        differences.iter().filter(|difference| difference.tag() != similar::DiffTag::Equal);
    let listed = |word: &str, lines: &[&str]| {
        if lines.is_empty() { String::new() } else { format!("; {word} `{}`", lines.join(" ")) }
    };
    let changes: String = changed
        .map(|change| {
            listed("was", &was[change.old_range()]) + &listed("now", &now[change.new_range()])
        })
        .collect();
    let judge = if base.only_policy_changed {
        "nothing else has, so it is applied, with no command run"
    } else {
        "that of the base is applied"
    };
    let first =
        new.text.bytes().zip(base.policy.bytes()).take_while(|(new, old)| new == old).count();
    let message = format!("the policy has changed, and {judge}{}", shortened(&changes, 800));
    let warning = Source::new(Path::new(policy::FILE), &new.text).finding(
        &POLICY_CHANGED,
        first..first,
        message,
    );
    if base.only_policy_changed {
        new.commands = Commands::default();
        return Ok((new, Some(warning)));
    }
    let old = Policy::parse(base.policy.clone(), workspace).map_err(|mut finding| {
        finding.message =
            format!("at the base: {}; mend it in a change of its own", finding.message);
        finding
    })?;
    Ok((old, Some(warning)))
}

fn settings(policy: &str) -> Vec<&str> {
    policy
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .collect()
}
