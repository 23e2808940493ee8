//! Whether each value is in the right field, by its label and its place on the page.

use diagnostics::wording::quoted;
use diagnostics::{Level, Rule};
use record::json::Problem;

use super::{Row, RuleInput};

use crate::grounding::Ground;
use crate::placement::Placement;

pub(super) static TABLE: &[Row] = &[
    (&MISPLACED_VALUE, misplaced_value),
    (&DUE_BEFORE_ISSUE, due_before_issue),
    (&ROLE_NOT_CHECKED, role_not_checked),
];

pub(crate) static MISPLACED_VALUE: Rule = Rule {
    id: "misplaced-value",
    level: Level::Warning,
    summary: "The parties, the type, and the number, dates and amounts of the header are in the fields that the page gives them.",
    reason: "A model seldom invents a value, and often takes the wrong one: the buyer for the supplier, or the net amount for the total. This fails under `--strict`.",
    remedy: "Compare the field with the label that the message names.",
};

fn misplaced_value(input: &RuleInput<'_>, out: &mut Vec<Problem>) {
    for (path, placement) in &input.placements {
        if let Placement::Wrong(why) = placement {
            out.push(Problem::new(crate::field::pointer(path), why.clone()));
        }
    }
}

static DUE_BEFORE_ISSUE: Rule = Rule {
    id: "due-before-issue",
    level: Level::Warning,
    summary: "The due date is not before the issue date.",
    reason: "The two were probably swapped, or a day and a month were. Unless the page labels that date as due, it is also a `misplaced-value`.",
    remedy: "Compare both dates with the document.",
};

fn due_before_issue(input: &RuleInput<'_>, out: &mut Vec<Problem>) {
    let header = &input.extraction.header;

    if let (Some(issued), Some(due)) = (&header.issue_date, &header.due_date)
        && header.is_due_before_issue()
    {
        let message =
            format!("header.dueDate is {}, which is before the issue date {issued}", quoted(due));
        out.push(Problem::new("/header/dueDate", message));
    }
}

static ROLE_NOT_CHECKED: Rule = Rule {
    id: "role-not-checked",
    level: Level::Note,
    summary: "An extraction says of which values the page does not show the role.",
    reason: "Such a value is printed, and may still belong in another field.",
    remedy: "Have a person compare those fields, if a mistake in them would cost much.",
};

fn role_not_checked(input: &RuleInput<'_>, out: &mut Vec<Problem>) {
    let unknown = input.placements.iter().filter(|(_, placement)| *placement == Placement::NoCue);
    // Of a value that was not found at all, another rule has said more.
    let found = Vec::from_iter(
        input
            .grounds
            .iter()
            .filter(|it| matches!(it.1, Ground::Printed(_) | Ground::Recognized))
            .map(|it| it.0.path()),
    );
    let is_found = |path: &&str| found.iter().any(|it| it == path || *path == "documentType");
    let paths = Vec::from_iter(unknown.map(|(path, _)| *path).filter(is_found));
    if !paths.is_empty() {
        out.push(Problem::new(
            "",
            format!("the page gives no cue, so the role was not checked of {}", paths.join(", ")),
        ));
    }
}
