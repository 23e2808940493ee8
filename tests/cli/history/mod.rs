//! `onrecord check --base`: what a change may do to a record.

mod contrary;
mod limits;
mod states;
mod wording;

use serde_json::{Value, json};

use crate::adding::PIN;
use crate::amending::add_conflict;
use crate::policy::POLICY;
use crate::support::{Folder, NOW, Run, item, record};

/// A branch off a `main` that has a record of each kind. Warnings that `main` has too are off.
pub(crate) fn branch() -> Folder {
    let folder = Folder::project();
    folder
        .write(POLICY, "[rules]\nnot-rechecked = 'off'\nunresolved-conflict = 'off'\n")
        .write("lock.txt", "requests==2.32.3 # locked");
    add_conflict(&folder);
    for line in [
        PIN,
        "add --id cause claim file-exists docs",
        "falsify pin tree-contains . 'requests>='",
        "add --id part --partial --depends-on cause claim quote shop/money.conf EUR",
        "add --id max --unknown caveat claim file-contains shop/money.conf 'rounding = [a-z-]+' --regex",
        "add --id run --ttl 9000d --watch 'ci/**' claim command-output --expected ci -- git ls-files",
    ] {
        folder.onrecord(line).exits(0);
    }
    let typed = |id: &str, state: &str, items: Value| {
        let record = record(
            json!({"claim_id": id, "claim": "Prices are in euros", "state": state, "evidence": items}),
        );
        folder.write(&format!(".evidence/{id}.json"), record.to_string());
    };
    typed("open", "INCONCLUSIVE", json!([item(json!({"entailment": "UNCLEAR"}))]));
    typed("denied", "CONTRADICTED", json!([item(json!({"entailment": "CONTRADICTS"}))]));
    typed(
        "typed",
        "SUPPORTED_WITH_SCOPE",
        json!([item(
            json!({"source": "shop/money.conf:1", "source_class": "repository", "evidence_span": "EUR"})
        )]),
    );
    folder.commit().git("switch -qc change");
    folder
}

type Change<'a> = &'a dyn Fn(&Folder);

/// Makes each change on a clean branch, and compares what the gate then finds.
#[track_caller]
fn assert_judged(changes: &[(Change<'_>, i32, &str)]) {
    let folder = branch();
    for (change, code, rules) in changes {
        change(&folder);
        folder.commit().onrecord("check --base main").finds(*code, rules);
        folder.git("reset -q --hard main");
    }
}

fn set(id: &str, members: &[(&str, Value)]) -> impl Fn(&Folder) {
    move |folder| {
        _ = folder.edit(id, |record| {
            members
                .iter()
                .for_each(|(pointer, value)| *record.pointer_mut(pointer).unwrap() = value.clone())
        })
    }
}

fn unset(id: &str, pointer: &str) -> impl Fn(&Folder) {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    move |folder| {
        folder.edit(id, |record| match record.pointer_mut(parent).unwrap() {
            Value::Array(items) => drop(items.remove(key.parse().unwrap())),
            other => drop(other.as_object_mut().unwrap().remove(key)),
        });
    }
}

/// Edits a file, if one is named, and then runs commands, whatever they exit with.
fn run(edit: Option<[&str; 3]>, lines: &[&str]) -> impl Fn(&Folder) {
    move |folder| {
        edit.iter().for_each(|[file, old, new]| _ = folder.replace(file, old, new));
        lines.iter().for_each(|line| assert!(folder.onrecord(line).code < 2, "{line}"));
    }
}

const BUMP: Option<[&str; 3]> = Some(["pyproject.toml", "2.32.3", "2.33.0"]);

fn supported() -> (&'static str, Value) {
    ("/state", json!("SUPPORTED_WITH_SCOPE"))
}

/// Commits what `before` does as the base, and judges what `change` then does.
fn judged_after(before: Change<'_>, change: Change<'_>) -> Run {
    let folder = branch();
    before(&folder);
    change(folder.commit());
    folder.onrecord("check --base HEAD")
}

fn judged(change: Change<'_>) -> Run {
    judged_after(&|_| {}, change)
}

/// Marks an item as `refresh` would, had its check changed its answer.
fn supersede(id: &str, index: usize) -> impl Fn(&Folder) {
    move |folder| {
        folder.edit(id, |record| {
            let item = &mut record["evidence"][index];
            item["superseded"] = json!({"at": NOW, "was": item["entailment"], "reason": "r"});
            item["entailment"] = json!("IRRELEVANT");
        });
    }
}

fn both(first: impl Fn(&Folder), second: impl Fn(&Folder)) -> impl Fn(&Folder) {
    move |folder| _ = (first(folder), second(folder))
}
