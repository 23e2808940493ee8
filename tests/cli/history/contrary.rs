//! What speaks against a claim goes only when its check misses.

use serde_json::json;

use super::{
    BUMP, assert_judged, both, judged, judged_after, run, set, supersede, supported, unset,
};
use crate::adding::pinned_project;
use crate::support::{Folder, Run};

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
fn contrary_evidence_is_adopted_only_by_a_revision_that_says_something_else() {
    let dropped = |run: Run, why: &str| _ = run.exits(1).says(&format!("but {why}"));
    let hits = "its check still hits";
    let restated =
        run(None, &["revise cart 'A cart holds 20 items' value settings.toml /cart/max_items 50"]);
    let uncontested = |folder: &Folder| {
        folder.edit("cart", |record| {
            record["evidence"].as_array_mut().unwrap().retain(|it| it["entailment"] == "ENTAILS");
            record["state"] = supported().1;
        });
    };
    dropped(judged(&both(restated, uncontested)), hits);
    let reworded = [
        supported(),
        ("/claim", json!("It holds 50")),
        ("/evidence/0/entailment", json!("ENTAILS")),
    ];
    dropped(judged(&both(unset("cart", "/evidence/0"), set("cart", &reworded))), hits);
    let revised = run(None, &["revise cart 'It holds 50' value settings.toml /cart/max_items 50"]);
    let unsure = [("/state", json!("INCONCLUSIVE")), ("/evidence/0/entailment", json!("UNCLEAR"))];
    dropped(judged(&both(revised, set("cart", &unsure))), hits);

    dropped(judged(&supersede("pin", 1)), "it can still be run");
    let found = run(Some(["lock.txt", "==", ">="]), &[]);
    dropped(judged(&both(found, unset("pin", "/evidence/1"))), "its check hits");
}

#[test]
fn only_a_contradiction_that_nothing_took_up_is_kept_once_superseded() {
    let (mended, back) = (["settings.toml", "50", "20"], ["settings.toml", "20", "50"]);
    let lapsed = run(Some(mended), &["refresh cart"]);
    let gone = || unset("cart", "/evidence/1");
    judged_after(&lapsed, &both(run(Some(back), &[]), gone()))
        .finds(1, "contrary-evidence-dropped");
    judged_after(&lapsed, &run(Some(back), &["revise cart other file-exists ci"]))
        .finds(0, "record-revised");
    judged_after(&lapsed, &run(Some(back), &["support cart file-exists ci"]))
        .finds(0, "contradiction-returned");

    let unsupported = run(BUMP, &["support pin quote lock.txt requests==2.32.3", "refresh pin"]);
    let restored = run(Some(["pyproject.toml", "2.33.0", "2.32.3"]), &[]);
    judged_after(&unsupported, &both(restored, unset("pin", "/evidence/0"))).finds(0, "");
}

#[test]
fn typed_contrary_words_still_count_after_another_edit_to_their_file() {
    let folder = Folder::project();
    let manual = "Prices are in dollars.\n";
    folder
        .write("manual.md", manual)
        .onrecord("add --id euro Euros quote shop/money.conf EUR")
        .exits(0);
    let against = crate::support::item(
        json!({"source": "manual.md", "source_class": "repository", "entailment": "CONTRADICTS",
        "evidence_span": "Prices are in dollars", "source_identity": format!("sha256:{}", text::sha256(manual))}),
    );
    folder.edit("euro", |record| {
        record["state"] = json!("CONFLICT");
        record["evidence"].as_array_mut().unwrap().push(against);
    });
    folder.write("manual.md", format!("{manual}\n")).onrecord("refresh euro").says("still there");
    assert_eq!(folder.record("euro")["state"], "CONFLICT");
    folder.write("manual.md", "Prices are in euros.\n").onrecord("refresh euro").exits(0);
    assert_eq!(folder.record("euro")["state"], "SUPPORTED_WITH_SCOPE");
}
