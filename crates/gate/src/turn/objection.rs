//! Words a finding as a reason to send the agent back, with the commands that may mend it.

use checks::{Item, Target};
use diagnostics::format::line;
use diagnostics::wording::{escape_controls, shortened};
use diagnostics::{Finding, Level};
use evidence::Workspace;
use system::process::shell_words;

use super::Objection;
use crate::evaluation::{Evaluation, item_of};
use crate::judge;

pub(super) fn objection(
    workspace: &Workspace,
    finding: &Finding,
    evaluation: Option<&Evaluation<'_>>,
) -> Objection {
    let record = evaluation.and_then(Evaluation::in_force);
    let item = record.and_then(|record| record.evidence.get(item_of(finding)?));
    let commands = match record.map(|record| shell_words(&[&*record.claim_id])) {
        Some(id)
            if judge::is_staleness(finding.rule) && item.is_some_and(|it| it.check.is_some()) =>
        {
            let flag = match item.and_then(|item| item.check.as_deref()).map(|check| check.target())
            {
                Some(Target::Command(_)) => " --run",
                Some(Target::Url(_)) => " --refetch",
                _ => "",
            };
            vec![format!("refresh {id}{flag}")]
        }
        Some(id)
            if judge::is_about_the_source(finding.rule) && item.is_some_and(Item::contradicts) =>
        {
            vec![format!("refresh {id}")]
        }
        Some(id) if finding.rule.id == evidence::screen::CONTAMINATED.id => {
            vec![format!("refresh {id}")]
        }
        Some(id)
            if finding.level() == Level::Failure
                && finding.pointer.as_deref() != Some("/claim_id") =>
        {
            vec![
                format!("revise {id} \"<what is true now>\" <check>"),
                format!("retract {id} --reason \"<why>\""),
            ]
        }
        _ => vec![format!("explain {}", finding.rule.id)],
    };
    let unchecked = if finding.level() == Level::Error { "Could not check " } else { "" };
    let finding =
        Finding { message: shortened(&finding.message, 400).into_owned(), ..finding.clone() };
    Objection {
        root: workspace.root().to_owned(),
        fault: format!("{unchecked}{}", line::render(&finding)),
        commands: commands.iter().map(|command| escape_controls(command).into_owned()).collect(),
    }
}
