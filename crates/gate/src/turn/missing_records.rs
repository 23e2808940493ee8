//! The records that an answer cites or needs, and that are missing.

use diagnostics::wording::quoted;
use scanner::secrets::redact;
use system::process::shell_words;
use transcript::{Claim, TestCount};

use super::answer::Answer;
use super::records::Records;

/// Each fault, with the command for it.
pub(super) fn broken_citations(
    answer: &Answer,
    all: &[Records],
) -> impl Iterator<Item = (String, String)> {
    let by_id = answer.cited_ids.iter().map(|id| {
        let found = all.iter().flat_map(|records| &records.ids).filter(|(known, _)| known == id);
        (format!("[^{id}]"), id.clone(), found.map(|(_, in_force)| *in_force).max())
    });
    let by_file = answer.cited_files.iter().map(|file| {
        let found =
            all.iter().flat_map(|records| &records.files).filter(|(known, _)| known == file);
        let id = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        (file.display().to_string(), id, found.map(|(_, in_force)| *in_force).max())
    });
    by_id.chain(by_file).filter_map(|(citation, id, in_force)| {
        let (fault, verb, id) = match in_force {
            Some(true) => return None,
            Some(false) => ("that record was retracted", "revise", id),
            None => ("there is no such record", "add --id", id.to_lowercase()),
        };
        let command = format!("{verb} {} \"<claim>\" <check>", shell_words(&[id]));
        Some((format!("The answer cites {citation}, but {fault}"), command))
    })
}

/// `None` if the current records bear the claim out.
pub(super) fn unrecorded_tests(claim: &Claim, tested: &[Records]) -> Option<(String, String)> {
    let runs = Vec::from_iter(tested.iter().flat_map(|it| &it.current_tests).copied());
    let untested = tested.iter().find(|it| it.current_tests.is_empty());
    if untested.is_none() && !runs.is_empty() {
        let (TestCount { number: count, is_of_all }, sum) =
            (claim.count()?, runs.iter().copied().fold(0, u64::saturating_add));
        // A smaller count may be that of some of the tests.
        let is_borne_out = count == sum || runs.contains(&count) || (count < sum && !is_of_all);
        let fault =
            format!("The answer says that {count} tests pass, but in the current records {sum} do");
        return (!is_borne_out).then(|| (fault, "list".to_owned()));
    }
    let records = untested?;
    let command = match &records.lapsed_tests {
        Some(id) => format!("refresh {} --run", shell_words(&[id])),
        None => {
            let mut ids =
                (1..).map(|n| if n == 1 { "tests".to_owned() } else { format!("tests-{n}") });
            let id = ids.find(|id| records.ids.iter().all(|(taken, _)| taken != id))?;
            format!("add --id {id} \"The tests pass\" tests-pass -- <test command>")
        }
    };
    Some((
        format!(
            "The answer says {}, but no tests-pass record is current",
            quoted(&redact(&claim.words))
        ),
        command,
    ))
}
