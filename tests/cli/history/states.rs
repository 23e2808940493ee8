//! A state rises only on what the run observed.

use serde_json::json;

use super::{BUMP, assert_judged, both, judged, judged_after, run, set, supported};
use crate::support::item;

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
fn a_state_rises_on_a_witness_that_was_not_merely_relabelled() {
    let lineage = |name: &str| [("/evidence/0/lineage", json!(name))];
    let (derived, original) = (lineage("DERIVED_COPY"), lineage("INDEPENDENT_ORIGIN"));
    let (low, high) = ([("/state", json!("INCONCLUSIVE"))], [supported()]);
    let doubted = both(set("typed", &derived), set("typed", &low));
    judged_after(&doubted, &both(set("typed", &original), set("typed", &high)))
        .finds(1, "unearned-upgrade");
    judged_after(&doubted, &set("typed", &high)).finds(0, "");
    judged_after(&set("typed", &low), &set("typed", &high)).finds(0, "");

    judged(&run(None, &["support open --partial quote shop/money.conf EUR"])).finds(0, "");
    let unseen = "support open --partial command-output --expected ci -- git ls-files";
    judged(&run(None, &[unseen])).finds(1, "unearned-upgrade");
    judged(&set("max", &[("/state", json!("PARTIAL"))])).finds(0, "evidence-updated");
    judged(&run(None, &["revise max claim --partial file-exists ci"])).finds(0, "record-revised");
    judged(&run(
        None,
        &["revise run claim --absent command-output --expected nothing -- git ls-files"],
    ))
    .finds(0, "record-revised");
}

#[test]
fn one_strong_state_does_not_earn_the_other_and_a_weaker_needs_no_witness() {
    judged(&set("run", &[("/state", json!("NOT_FOUND_WITHIN_SCOPE"))]))
        .exits(1)
        .says("it went from SUPPORTED_WITH_SCOPE to NOT_FOUND_WITHIN_SCOPE");
    judged(&set("run", &[("/state", json!("PARTIAL"))])).finds(0, "evidence-updated");
    judged(&run(None, &["revise max claim file-exists ci", "dispute max file-exists docs"]))
        .finds(0, "record-revised");
}
