//! A claim is reworded or withdrawn only in the open.

use serde_json::json;

use super::{BUMP, assert_judged, judged, judged_after, run, set, unset};
use crate::adding::pinned_project;
use crate::support::Folder;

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

#[test]
fn a_reviewer_is_shown_what_a_record_said_and_what_it_rested_on() {
    judged(&run(None, &["revise part other --standalone file-exists ci"])).says(
        "from \"claim\" (PARTIAL, citation, by `quote shop/money.conf EUR`, depending on cause) \
         to \"other\" (SUPPORTED_WITH_SCOPE, citation, by `file-exists ci`)",
    );
    judged(&run(None, &["retract pin --reason why"]))
        .says("by `quote pyproject.toml 'requests==2.32.3'`), and was retracted: why");
    judged(&unset("run", "/evidence/0/ttl_seconds"))
        .says("`--ttl '24years")
        .says("--watch 'ci/**' command-output");
    judged(&run(Some(["shop/money.conf", "= EUR", "!= EUR"]), &["refresh part"]))
        .finds(0, "evidence-updated")
        .says("read `currency = EUR`, and reads `currency != EUR`");
    judged(&run(Some(["shop/money.conf", "= EUR", "=   EUR"]), &["refresh part"])).finds(0, "");

    let bound =
        |folder: &Folder| _ = folder.edit("max", |it| it["intent_constraint"] = json!("read only"));
    judged_after(&bound, &unset("max", "/intent_constraint"))
        .finds(0, "record-revised")
        .says("read only");
    judged_after(&bound, &run(None, &["support max file-exists ci"])).finds(0, "");
}
