//! Without a revision, a record is held to no less than it was.

use serde_json::json;

use super::{assert_judged, both, judged, judged_after, run, set, supersede, unset};
use crate::support::Folder;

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
fn support_that_is_gone_leaves_an_item_that_says_so() {
    let seconded = || run(None, &["support part --partial file-exists ci"]);
    let irrelevant = [("/evidence/0/entailment", json!("IRRELEVANT"))];
    let weakened = "check-weakened evidence-updated";
    judged_after(&seconded(), &set("part", &irrelevant)).finds(1, weakened);
    let as_dispute = [("/evidence/0/superseded/was", json!("UNCLEAR"))];
    judged_after(&seconded(), &both(supersede("part", 0), set("part", &as_dispute)))
        .finds(1, weakened);

    // An item that was superseded long ago does not speak for its successor.
    let again = |folder: &Folder| {
        run(Some(["shop/money.conf", "EUR", "USD"]), &["refresh part"])(folder);
        run(
            Some(["shop/money.conf", "USD", "EUR"]),
            &["support part --partial quote shop/money.conf EUR"],
        )(folder);
    };
    judged_after(&both(seconded(), again), &unset("part", "/evidence/2")).finds(1, weakened);
}

#[test]
fn typed_support_keeps_its_digest_and_a_pattern_its_match() {
    let digest = |folder: &Folder| {
        let digest = folder.record("max")["evidence"][0]["source_identity"].clone();
        set("typed", &[("/evidence/0/source_identity", digest)])(folder);
    };
    let named = [("/evidence/0/source_identity", json!("the file"))];
    judged_after(&digest, &set("typed", &named))
        .finds(1, "check-weakened")
        .says("has lost its digest");
    judged_after(&digest, &set("typed", &[("/evidence/0/verifier", json!("editor"))])).finds(0, "");
    judged(&set("typed", &named)).finds(0, "");

    let search =
        run(None, &["add --id tree claim tree-contains shop 'rounding = [a-z-]+' --regex"]);
    let other_words = |folder: &Folder| {
        _ = folder.replace("shop/money.conf", "half-even", "up").replace(
            ".evidence/tree.json",
            "half-even",
            "up",
        );
    };
    judged_after(&both(search, run(None, &["retract max --reason r"])), &other_words)
        .finds(1, "check-weakened evidence-updated");
}

#[test]
fn a_pattern_that_kept_no_match_may_gain_one() {
    let (span, found) = ("/evidence/0/evidence_span", json!("rounding = half-even"));
    let gain = |folder: &Folder| {
        _ = folder.edit("max", |it| it["evidence"][0]["evidence_span"] = found.clone())
    };
    judged_after(&unset("max", span), &gain).finds(0, "");
}
