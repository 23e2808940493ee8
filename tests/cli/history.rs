//! `onrecord check --base`: what a change may do to a record.

use serde_json::{Value, json};

use crate::adding::{PIN, pinned_project};
use crate::amending::add_conflict;
use crate::policy::POLICY;
use crate::support::{Folder, item, record};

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

#[test]
fn pressure_upgrades_nothing() {
    let entails = || ("/evidence/0/entailment", json!("ENTAILS"));
    let typed_in = json!([
        item(json!({"entailment": "UNCLEAR"})),
        item(json!({"source": "https://shop.example/new"}))
    ]);
    assert_judged(&[
        (
            &set(
                "open",
                &[
                    supported(),
                    entails(),
                    ("/evidence/0/retrieved_at", json!("2026-04-01T00:00:00Z")),
                ],
            ),
            1,
            "unearned-upgrade",
        ),
        (&set("open", &[supported(), ("/evidence", typed_in)]), 1, "unearned-upgrade"),
        (&set("open", &[("/state", json!("NOT_FOUND_WITHIN_SCOPE"))]), 1, "unearned-upgrade"),
        (&set("part", &[supported(), entails()]), 1, "unearned-upgrade"),
        (
            &run(None, &["support open command-output --expected ci -- git ls-files"]),
            1,
            "unearned-upgrade",
        ),
        (
            &run(None, &["revise open claim command-output --expected ci -- git ls-files"]),
            1,
            "record-revised unearned-upgrade",
        ),
        (
            &run(
                BUMP,
                &[
                    "refresh pin",
                    "support pin command-output --expected 2.32.3 -- git grep requests lock.txt",
                ],
            ),
            1,
            "unearned-upgrade",
        ),
        (
            &run(BUMP, &["refresh pin", "support pin --pinned quote lock.txt 2.32.3"]),
            1,
            "unearned-upgrade",
        ),
        (
            &run(BUMP, &["revise pin claim command-output --expected ci -- git ls-files"]),
            1,
            "record-revised unearned-upgrade",
        ),
        (
            &run(None, &["revise run claim command-output --expected docs -- git ls-files"]),
            0,
            "record-revised",
        ),
        (&run(None, &["support open quote shop/money.conf EUR"]), 0, ""),
        (&run(None, &["support part quote shop/money.conf 'currency = EUR'"]), 0, ""),
        (
            &run(BUMP, &["support pin quote lock.txt requests==2.32.3", "refresh pin"]),
            0,
            "evidence-updated",
        ),
    ]);
}

#[test]
fn contrary_evidence_goes_only_when_its_check_misses() {
    let superseded = |folder: &Folder| {
        set("cart", &[supported(), ("/evidence/1/entailment", json!("IRRELEVANT"))])(folder);
        folder.edit("cart", |record| {
            record["evidence"][1]["superseded"] =
                json!({"at": "t", "was": "CONTRADICTS", "reason": "r"})
        });
    };
    let dropped = "contrary-evidence-dropped";
    assert_judged(&[
        (
            &|folder| {
                _ = (unset("cart", "/evidence/1")(folder), set("cart", &[supported()])(folder))
            },
            1,
            dropped,
        ),
        (&set("cart", &[supported(), ("/evidence/1/entailment", json!("UNCLEAR"))]), 1, dropped),
        (&superseded, 1, "contradiction-returned contrary-evidence-dropped"),
        (
            &set(
                "denied",
                &[
                    ("/state", json!("INCONCLUSIVE")),
                    ("/evidence/0/entailment", json!("IRRELEVANT")),
                ],
            ),
            1,
            dropped,
        ),
        (&unset("pin", "/evidence/1"), 1, dropped),
        (
            &set(
                "pin",
                &[("/evidence/1/check/path", json!("ci")), ("/evidence/1/source", json!("ci"))],
            ),
            1,
            dropped,
        ),
        (&run(Some(["settings.toml", "50", "20"]), &["refresh cart"]), 0, "evidence-updated"),
        (
            &run(Some(["docs/manual.md", "at most", "or more"]), &["refresh cart"]),
            0,
            "evidence-updated",
        ),
        (&run(Some(["lock.txt", "==", ">="]), &["refresh pin"]), 1, "state-lost"),
        (
            &run(
                Some(["shop/money.conf", "half-even", "up"]),
                &["refresh max", "dispute max quote shop/money.conf up"],
            ),
            0,
            "evidence-updated",
        ),
        (
            &run(None, &["revise cart 'A cart holds 50' value settings.toml /cart/max_items 50"]),
            0,
            "record-revised",
        ),
        (&run(None, &["dispute max file-exists ci"]), 0, ""),
    ]);
}

#[test]
fn a_dispute_is_followed_through_new_words_and_cannot_be_erased_once_it_is_back() {
    let folder = pinned_project();
    folder
        .onrecord("dispute pin file-contains settings.toml 'max_items = [5-9]\\d' --regex")
        .exits(0);
    folder.commit().replace("settings.toml", "50", "60").onrecord("refresh pin").exits(0);
    folder.onrecord("check --base HEAD").finds(0, "unresolved-conflict");
    folder.replace("settings.toml", "60", "20").onrecord("refresh pin").exits(0);
    folder.commit().edit("pin", |record| record["evidence"].as_array_mut().unwrap().truncate(1));
    folder.onrecord("check --base HEAD").finds(0, "");
    folder
        .replace("settings.toml", "20", "70")
        .onrecord("check --base HEAD")
        .finds(1, "contrary-evidence-dropped");
}

#[test]
fn a_claim_is_changed_only_in_the_open() {
    let moved = |folder: &Folder| {
        _ = folder
            .write(".evidence/sub/all.jsonl", folder.record("max").to_string())
            .remove(".evidence/max.json")
    };
    assert_judged(&[
        (&run(BUMP, &["refresh pin"]), 1, "state-lost"),
        (
            &run(BUMP, &["revise pin 'It is 2.33.0' quote pyproject.toml requests==2.33.0"]),
            0,
            "record-revised",
        ),
        (
            &run(
                BUMP,
                &[
                    "retract pin --reason why",
                    "retract cause --reason why",
                    "revise part claim --standalone --partial file-exists ci",
                ],
            ),
            0,
            "record-retracted record-revised",
        ),
        (&run(None, &["revise max claim --keep file-exists nope"]), 1, "record-revised state-lost"),
        (
            &run(None, &["revise max claim --tier T1 file-exists ci"]),
            1,
            "record-revised tier-lowered",
        ),
        (
            &run(Some(["shop/money.conf", "currency", "\ncurrency"]), &["refresh --all --run"]),
            0,
            "",
        ),
        (&|folder| _ = folder.remove(".evidence/max.json"), 1, "record-deleted"),
        (&set("max", &[("/claim_id", json!("renamed"))]), 1, "record-deleted"),
        (&moved, 0, ""),
        (&set("max", &[("/claim", json!("Something else"))]), 1, "claim-reworded"),
        (
            &run(
                Some(["shop/money.conf", "EUR", "USD"]),
                &["refresh part", "retract typed --reason r"],
            ),
            1,
            "record-retracted state-lost",
        ),
        (&unset("max", "/residual_unknowns"), 0, "record-revised"),
        (&set("max", &[("/scope", json!("everything"))]), 0, "record-revised"),
        (&set("max", &[("/risk_tier", json!("T3"))]), 0, "t3-uncorroborated"),
    ]);
}

#[test]
fn a_record_is_held_to_no_less_than_it_was() {
    let with_source = |edit: [&'static str; 3], change: &'static dyn Fn(&Folder)| {
        move |folder: &Folder| _ = (run(Some(edit), &[])(folder), change(folder))
    };
    let weakened = "check-weakened";
    assert_judged(&[
        (
            &set(
                "pin",
                &[
                    ("/evidence/0/check/text", json!("requests")),
                    ("/evidence/0/evidence_span", json!("requests")),
                ],
            ),
            1,
            "check-weakened evidence-updated unsupported-number",
        ),
        (
            &with_source(["shop/money.conf", "half-even", "up"], &|folder| {
                _ = folder.replace(".evidence/max.json", "half-even", "up")
            }),
            1,
            "check-weakened evidence-updated",
        ),
        (
            &with_source(["shop/money.conf", "EUR", "USD"], &|folder| {
                _ = folder.remove(".evidence/part.json").replace(
                    ".evidence/typed.json",
                    "repository",
                    "primary",
                )
            }),
            1,
            "check-weakened record-deleted unearned-upgrade",
        ),
        (&unset("max", "/evidence/0/check"), 1, "check-weakened evidence-updated"),
        (&unset("run", "/evidence/0/ttl_seconds"), 1, weakened),
        (&set("run", &[("/evidence/0/ttl_seconds", json!(9_000_000_000u64))]), 1, weakened),
        (
            &run(
                None,
                &["support run --watch 'ci/*.yml' command-output --expected ci -- git ls-files"],
            ),
            1,
            weakened,
        ),
        (&unset("part", "/depends_on"), 1, weakened),
        (&set("max", &[("/claim_type", json!("other"))]), 1, weakened),
        (&run(None, &["support run --ttl 1d command-output --expected ci -- git ls-files"]), 0, ""),
    ]);
}

#[test]
fn a_retracted_record_may_be_deleted_later_but_not_revived_by_hand() {
    let folder = pinned_project();
    folder.onrecord("add --id other claim file-exists ci").exits(0);
    folder.onrecord("revise pin 'It pins requests' quote pyproject.toml requests").exits(0);
    folder.onrecord("retract pin --reason 'wrong file'").exits(0);
    folder.commit();
    let check = || folder.onrecord("check --base HEAD");
    check().finds(0, "");
    unset("pin", "/revisions")(&folder);
    check().finds(1, "claim-reworded").says("earlier revisions");
    unset("pin", "/retracted")(&folder);
    check().exits(1).says("retraction was removed");
    folder.remove(".evidence/pin.json");
    check().finds(0, "");
}
