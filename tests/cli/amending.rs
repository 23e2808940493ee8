//! `support`, `dispute`, `falsify`, `refresh`, `revise` and `retract`.

use serde_json::json;

use crate::adding::pinned_project;
use crate::support::{Folder, item, record};

/// The state, and then one member of each item.
fn summary(folder: &Folder, id: &str, member: &str) -> String {
    let record = folder.record(id);
    let labels = record["evidence"].as_array().unwrap().iter().map(|item| &item[member]);
    [&record["state"]]
        .into_iter()
        .chain(labels)
        .map(|label| label.as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
fn assert_labels(folder: &Folder, id: &str, expected: &str) {
    assert_eq!(summary(folder, id, "entailment"), expected);
    folder.run("check-evidence-record", &[".evidence", "--strict"]).exits(0);
}

/// The manual says 20, and the settings 50.
pub(crate) fn add_conflict(folder: &Folder) {
    folder
        .onrecord("add --id cart 'A cart holds 20 items' quote docs/manual.md 'holds 20 items'")
        .exits(0);
    folder.onrecord("dispute cart value settings.toml /cart/max_items 50").exits(0);
}

#[test]
fn refresh_follows_the_sources_on_either_side_and_back() {
    let folder = Folder::project();
    add_conflict(&folder);
    folder.onrecord("check").finds(0, "unresolved-conflict");
    folder.onrecord("dispute cart value settings.toml /cart/max_items 50").exits(0);
    folder.onrecord("dispute cart value settings.toml /cart/max_items 7").exits(1);
    assert_labels(&folder, "cart", "CONFLICT ENTAILS CONTRADICTS");

    folder.replace("settings.toml", "50", "20").onrecord("refresh cart").exits(0);
    assert_labels(&folder, "cart", "SUPPORTED_WITH_SCOPE ENTAILS IRRELEVANT");
    assert_eq!(folder.record("cart")["evidence"][1]["superseded"]["was"], "CONTRADICTS");
    folder.onrecord("check --strict").exits(0);

    folder
        .replace("settings.toml", "20", "50")
        .onrecord("check")
        .finds(0, "contradiction-returned");
    folder.replace("docs/manual.md", "20", "50").onrecord("refresh --all").exits(1);
    assert_labels(&folder, "cart", "CONTRADICTED IRRELEVANT IRRELEVANT CONTRADICTS");
    folder.replace("docs/manual.md", "50", "20").onrecord("refresh cart").exits(0);
    folder.onrecord("refresh cart").exits(0);
    assert_labels(&folder, "cart", "CONFLICT IRRELEVANT IRRELEVANT CONTRADICTS ENTAILS");
}

#[test]
fn refresh_lifts_nothing_that_was_not_earned_anew() {
    let folder = Folder::project();
    folder
        .onrecord("add --id max 'It is 50' file-contains settings.toml 'max_items = \\d+' --regex")
        .exits(0);
    folder
        .edit("max", |record| record["state"] = json!("PARTIAL"))
        .onrecord("refresh max")
        .exits(0);
    assert_labels(&folder, "max", "PARTIAL ENTAILS");
    folder.replace("settings.toml", "50", "60").onrecord("refresh max").exits(1);
    folder.onrecord("refresh max").says("stays INCONCLUSIVE");
    folder.onrecord("check").finds(0, "not-rechecked").says("0 re-checked");

    folder.onrecord("add --id later --keep --partial claim file-exists later.txt").exits(1);
    folder.write("later.txt", "").onrecord("refresh later").exits(0);
    assert_labels(&folder, "later", "PARTIAL PARTIAL");
}

#[test]
fn an_error_supersedes_nothing() {
    let folder = pinned_project();
    let before = folder.read(".evidence/pin.json");
    folder.write("pyproject.toml", b"\0\0\0\x01binary").onrecord("refresh pin").exits(2);
    assert_eq!(folder.read(".evidence/pin.json"), before);
    folder.onrecord("refresh pim").exits(2).says("the nearest is pin");
}

#[test]
fn one_search_that_finds_something_ends_an_absence() {
    let folder = Folder::project();
    folder.onrecord("add --id none --absent 'No USD' tree-contains shop USD").exits(0);
    folder.onrecord("support none --absent tree-contains docs USD").exits(0);
    folder
        .write("docs/new.md", "in USDT")
        .onrecord("check")
        .finds(1, "now-found")
        .says("docs/new.md:1");
    folder.onrecord("refresh none").exits(1);
    assert_labels(&folder, "none", "INCONCLUSIVE UNCLEAR IRRELEVANT");
    folder
        .edit("none", |record| record["state"] = json!("NOT_FOUND_WITHIN_SCOPE"))
        .onrecord("check")
        .finds(1, "overstated-state");
    folder.remove("docs/new.md").onrecord("refresh none").exits(0);
    assert_labels(&folder, "none", "NOT_FOUND_WITHIN_SCOPE UNCLEAR IRRELEVANT UNCLEAR");
}

#[test]
fn a_falsifier_disputes_while_it_hits_and_is_never_support() {
    let folder = pinned_project();
    folder.onrecord("falsify pin tree-contains . 'requests>='").exits(0);
    folder.write("dev.txt", "requests>=2").onrecord("check").finds(1, "now-found");
    folder.onrecord("refresh pin").exits(1);
    assert_labels(&folder, "pin", "CONFLICT ENTAILS IRRELEVANT CONTRADICTS");
    folder.remove("dev.txt").remove("pyproject.toml").onrecord("refresh pin").exits(0);
    assert_labels(&folder, "pin", "INCONCLUSIVE IRRELEVANT IRRELEVANT IRRELEVANT UNCLEAR");
    folder.onrecord("falsify pin file-exists ci").exits(1).says("CONTRADICTED");
}

#[test]
fn lineage_is_computed_and_t3_warns_until_it_is_corroborated() {
    let folder = Folder::project();
    let original = folder.read("pyproject.toml");
    folder
        .write("copy.toml", &original)
        .write("near.toml", format!("# vendored\n{original}"))
        .write("lock.txt", "requests==2.32.3 # locked\n");
    folder
        .onrecord(&format!("{} --tier T3", crate::adding::PIN))
        .exits(0)
        .says("no second origin and no falsification");
    for check in [
        "file-contains ./docs/../pyproject.toml requests",
        "command-output --expected requests -- git grep requests pyproject.toml",
        "count 'py*' 1",
        "quote copy.toml requests",
        "quote near.toml requests",
    ] {
        folder.onrecord(&format!("support pin {check}")).exits(0).says("no second origin:");
    }
    assert_eq!(
        summary(&folder, "pin", "lineage"),
        "SUPPORTED_WITH_SCOPE INDEPENDENT_ORIGIN SHARED_ORIGIN SHARED_ORIGIN SHARED_ORIGIN DERIVED_COPY DERIVED_COPY"
    );
    folder.onrecord("check").finds(0, "not-rechecked t3-uncorroborated");

    // The source stays an origin through another span, but its copies never become one.
    folder.replace("pyproject.toml", "2.32.3", "2.33.0").onrecord("refresh pin --run").exits(0);
    assert_eq!(folder.record("pin")["evidence"][1]["lineage"], "INDEPENDENT_ORIGIN");
    folder.onrecord("support pin quote lock.txt requests==2.32.3").exits(0);
    folder.onrecord("falsify pin file-exists requirements.txt").finds(0, "");
    folder
        .remove("pyproject.toml")
        .remove("lock.txt")
        .edit("pin", |record| _ = record["evidence"].as_array_mut().unwrap().remove(2))
        .onrecord("refresh pin")
        .exits(1)
        .says("INCONCLUSIVE");
}

#[test]
fn revise_keeps_history_and_the_contrary_evidence_that_still_holds() {
    let folder = Folder::project();
    add_conflict(&folder);
    let before = folder.record("cart");
    folder.onrecord("revise cart 'A cart holds 30' quote docs/manual.md 'holds 30'").exits(1);
    assert_eq!(folder.record("cart"), before);
    folder
        .onrecord("revise cart 'A cart is small' quote docs/manual.md 'at most' --ttl 1d")
        .exits(1);
    assert_labels(&folder, "cart", "CONFLICT ENTAILS CONTRADICTS");
    let revision = &folder.record("cart")["revisions"][0];
    assert_eq!(
        (&revision["claim"], &revision["evidence"]),
        (&before["claim"], &before["evidence"])
    );
    // The same words cannot turn a dispute into support.
    folder
        .onrecord("revise cart 'A cart is small' value settings.toml /cart/max_items 50")
        .exits(1);

    folder
        .replace("settings.toml", "50", "9")
        .onrecord("revise cart 'A cart is tiny' value settings.toml /cart/max_items 9")
        .exits(0);
    assert_labels(&folder, "cart", "SUPPORTED_WITH_SCOPE ENTAILS");
    assert_eq!(folder.record("cart")["evidence"][0]["ttl_seconds"], 86400);
    folder.onrecord("show cart").exits(0).says("from \"A cart holds 20 items\" (CONFLICT)");
}

#[test]
fn a_retraction_names_every_dependent_and_only_revise_undoes_it() {
    let folder = pinned_project();
    folder.onrecord("add --id child --depends-on pin claim file-exists ci").exits(0);
    folder.onrecord("add --id grandchild --depends-on child claim file-exists ci").exits(0);
    folder.onrecord("retract pin --reason ' '").exits(2);
    folder
        .onrecord("retract pin --reason 'wrong file'")
        .exits(0)
        .says("- child rests")
        .says("- grandchild rests");
    assert_labels(&folder, "pin", "INCONCLUSIVE ENTAILS");
    folder.onrecord("list").exits(0).says("pin         retracted");
    folder
        .remove("pyproject.toml")
        .onrecord("check")
        .finds(1, "broken-dependency")
        .says("2 failing, 0 not re-checked, 1 retracted");
    folder.onrecord("check .evidence/pin.json").finds(0, "all-retracted");
    for words in ["support pin file-exists ci", "refresh pin", "retract pin --reason again"] {
        folder.onrecord(words).exits(2).says("wrong file");
    }
    folder.onrecord("revise pin 'There is CI' file-exists ci").exits(0);
    folder.onrecord("check --strict").exits(0);
}

#[test]
fn a_typed_record_is_amended_where_it_lies() {
    let folder = Folder::project();
    let typed = |id: &str| {
        record(
            json!({"claim_id": id, "claim": "Euros", "state": "INCONCLUSIVE", "scope": null, "evidence": [item(json!({"entailment": "UNCLEAR"}))]}),
        )
    };
    folder.write(".evidence/old/all.jsonl", format!("{}\n\n{}\n", typed("a"), typed("b")));
    folder.onrecord("refresh b").exits(2).says("typed");
    folder.onrecord("support b quote shop/money.conf EUR").exits(0).says("SUPPORTED_WITH_SCOPE");
    assert!(
        folder
            .read(".evidence/old/all.jsonl")
            .starts_with(&format!("{}\n\n{{\"format_version\":2,\"claim_id\":\"b\"", typed("a")))
    );
    assert_eq!(
        folder.onrecord("show b --format json").json()["evidence"][0],
        typed("b")["evidence"][0]
    );
    folder
        .write(".evidence/broken.json", "{")
        .onrecord("list")
        .exits(2)
        .says("broken.json")
        .says("Euros");
}

#[test]
fn a_refresh_writes_only_what_has_changed_or_must_be_dated() {
    let folder = Folder::project();
    for (id, options, is_written) in [("plain", "", false), ("limited", "--ttl 9999d", true)] {
        folder
            .onrecord(&format!(
                "add --id {id} {options} Carts quote settings.toml 'max_items = 50'"
            ))
            .exits(0);
        folder
            .edit(id, |record| {
                record["evidence"][0]["retrieved_at"] = "2026-01-05T00:00:00Z".into()
            })
            .commit();
        assert_eq!(
            folder
                .onrecord(&format!("refresh {id} --format json"))
                .exits(0)
                .out
                .matches("SUPPORTED")
                .count(),
            1
        );
        assert_eq!(!folder.git("status --porcelain").is_empty(), is_written, "{id}");
    }
}

#[test]
fn no_output_replaces_a_record() {
    let folder = Folder::project();
    folder.onrecord("add --id cart Carts quote settings.toml 'max_items = 50'").exits(0);
    let record = folder.read(".evidence/cart.json");
    folder.write("draft.json", &record);
    for line in [
        "check --output .evidence/cart.json",
        "list --also json=draft.json",
        "add Offset quote settings.toml -1 --output .evidence/cart.json",
        "check --output .evidence/policy.toml",
        "retract cart --reason No --output .evidence/new.json",
    ] {
        folder.onrecord(line).exits(2).says("no output replaces");
    }
    assert!(folder.read(".evidence/cart.json") == record && folder.read("draft.json") == record);
    for _ in 0..2 {
        folder.onrecord("check --format json --output report.json").exits(0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_match_in_a_file_whose_name_is_not_unicode_is_refused() {
    use std::os::unix::ffi::OsStrExt;

    let folder = Folder::project();
    std::fs::write(
        folder.path("shop").join(std::ffi::OsStr::from_bytes(b"caf\xe9.txt")),
        "espresso",
    )
    .unwrap();
    folder.onrecord("add Coffee tree-contains shop espresso").exits(2).says("Unicode");
}

#[test]
fn no_output_replaces_an_input() {
    let folder = Folder::project();
    folder.write("docs/a.md", "See `shop/money.conf`.").write("claims.jsonl", "{}").commit();
    for line in [
        "audit --output docs/a.md",
        "audit docs --output docs/a.md",
        "add --batch claims.jsonl --output claims.jsonl",
    ] {
        folder.onrecord(line).exits(2).says("would be overwritten");
    }
    assert_eq!(folder.git("status --porcelain"), "");
}

#[cfg(target_os = "linux")]
#[test]
fn an_output_may_be_a_pipe() {
    let folder = Folder::project();
    let mut command = folder.command("onrecord");
    command
        .args(["audit", "-", "--output", "/dev/stdout"])
        .timeout(std::time::Duration::from_secs(60));
    crate::support::Run::of(command.write_stdin("See `shop/money.conf`.")).exits(0).says("1 held");
}
