//! `onrecord check`, on files.

use serde_json::{Value, json};

use crate::adding::pinned_project;
use crate::manual::assert_conforms;
use crate::support::{Folder, item, record, saved_forms};

#[test]
fn an_edit_fails_a_record_only_if_it_touches_the_fact() {
    let many = format!("{}a = 1", "a = 0\n".repeat(9));
    for (check, before, after, code, rules) in [
        ("quote f.txt 'a = 1'", "a = 1", "new\n\n  a  =  1\nmore", 0, ""),
        ("quote f.txt 'a = 1'", "x: a = 1", "y: a = 1\nx: a = 1", 0, ""),
        ("quote f.txt 'a = 1'", "a = 1", "a = 12", 1, "evidence-changed"),
        ("quote f.txt 'a = 1'", "a = 1", "// a = 1", 0, "context-changed"),
        (
            "quote f.md 'it’s on'",
            "One. Now it's on, at last. Two.",
            "Uno. Now it’s\non, at\nlast. Dos.",
            0,
            "",
        ),
        ("quote f.md 'is on'", "It is on.", "Some say it is on.", 0, "context-changed"),
        ("quote f.md 'is on'", "It is on.", "<!-- It is on. -->\nText", 1, "evidence-changed"),
        ("file-contains f.txt 'a = 1'", "a = 1", "a = 1.5", 1, "evidence-changed"),
        ("file-contains f.txt 'a = \\d' --regex", "a = 1", "a = 2", 1, "evidence-changed"),
        ("file-contains f.txt 'a = \\d' --regex", "a = 1", &many, 0, ""),
        ("file-line f.txt 1 on", "a on\nb off", "new\na on\nb off", 0, ""),
        ("file-line f.txt 1 on", "a on\nb on", "new\na on\nb on", 0, ""),
        ("file-line f.txt 1 on", "a on\nb on", "a off\nb on", 1, "evidence-changed"),
        ("file-line f.txt 1 'a = on'", "a = on\na = off", "a = off\na = on", 0, "context-changed"),
        ("file-line f.txt 1 'a = on'", "a = on", "a = off\n# a = on", 1, "evidence-changed"),
        ("file-contains f.txt on", "a on\na on", "a off\na on", 0, "context-changed"),
        ("tree-contains f.txt on", "a on\na on", "a on\nb\na on\na on", 0, ""),
        ("quote f.txt on", "a on\na on", "a off\na on", 0, "context-changed"),
        ("value f.json /a 1.5", r#"{"a": 1.5}"#, "{\"b\": 0,\n\"a\": 1.50}", 0, ""),
        ("value f.json /a 1.5", r#"{"a": 1.5}"#, r#"{"a": 2}"#, 1, "evidence-changed"),
        ("value f.json /a 1.5", r#"{"a": 1.5}"#, r#"{"a": 1.5"#, 2, "could-not-check"),
        ("count f.txt 2 --lines a", "a\na", "a\na\na", 1, "evidence-changed"),
        ("--absent file-contains f.txt on", "off", "gone", 1, "now-found"),
    ] {
        let (folder, file) =
            (Folder::new(), check.split(' ').find(|word| word.starts_with("f.")).unwrap());
        folder.write(file, before).onrecord(&format!("add claim {check}")).exits(0);
        folder.write(file, after).onrecord("check").finds(code, rules);
        folder.onrecord("check --strict").exits(code.max(i32::from(!rules.is_empty())));
        folder.remove(file).onrecord("check").finds(1, "evidence-changed");
    }
}

#[test]
fn a_match_may_move_to_another_file_of_its_tree() {
    let folder = Folder::project();
    folder.onrecord("add claim tree-contains shop EUR").exits(0);
    folder.git("mv shop/money.conf shop/other.conf");
    folder.onrecord("check --strict").exits(0).says("(1 moved)");
}

#[test]
fn sources_records_and_policies_may_be_saved_in_any_form() {
    let folder = pinned_project();
    folder.onrecord("support pin file-line pyproject.toml 4 requests").exits(0);
    folder.write(".evidence/policy.toml", "[rules]\nnot-rechecked = 'fail'\n");
    let clean = folder.onrecord("check --strict");
    let forms = ["pyproject.toml", ".evidence/pin.json", ".evidence/policy.toml"]
        .map(|file| (file, saved_forms(&folder.read(file))));
    for form in 0..forms[0].1.len() {
        forms.iter().for_each(|(file, forms)| _ = folder.write(file, &forms[form]));
        assert_eq!(folder.onrecord("check --strict").exits(0), &clean);
    }
}

#[test]
fn an_edited_record_is_caught() {
    for (pointer, value, code, rules) in [
        ("/evidence/0/evidence_span", json!("requests==2.32.3 for ever"), 1, "evidence-changed"),
        ("/evidence/0/evidence_span", json!("requests … 2.32.3"), 1, "evidence-changed"),
        ("/evidence/0/evidence_span", json!(null), 1, "evidence-changed"),
        ("/evidence/0/source", json!("settings.toml"), 1, "evidence-changed"),
        ("/evidence/0/entailment", json!("PARTIAL"), 1, "missing-evidence overstated-state"),
        ("/evidence/0/retrieved_at", json!("2999-01-01T00:00:00Z"), 1, "bad-timestamp"),
        ("/evidence/0/check/type", json!("trust-me"), 1, "schema-violation"),
        ("/evidence/0/place/line", json!(4.0), 2, "malformed-input"),
        ("/format_version", json!(3), 2, "newer-format"),
        ("/claim", json!("The shop pins requests 2.32"), 0, "unsupported-number"),
    ] {
        let folder = pinned_project();
        folder
            .edit("pin", |record| *record.pointer_mut(pointer).unwrap() = value)
            .onrecord("check")
            .finds(code, rules);
    }
    let folder = Folder::project();
    folder.onrecord("add --id line claim file-line settings.toml 2 max_items").exits(0);
    folder
        .edit("line", |record| record["evidence"][0]["check"]["line"] = json!(500))
        .onrecord("check")
        .finds(1, "evidence-changed");
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_root_is_read() {
    let outside = Folder::new();
    outside.write("secret/a.txt", "requests==2.32.3 private");
    let (file, tree) = (outside.path("secret/a.txt"), outside.path("secret"));
    let (file, tree) = (file.to_str().unwrap(), tree.to_str().unwrap());
    let climbing = format!("{}{file}", "../".repeat(20));
    for source in [file, &climbing, "link.txt", "folder/a.txt", "dangling.txt", ".git/config"] {
        let folder = pinned_project();
        folder
            .link("link.txt", file)
            .link("folder", tree)
            .link("dangling.txt", &format!("{tree}/nope"));
        folder.edit("pin", |record| {
            record["evidence"][0]["source"] = json!(source);
            record["evidence"][0]["check"]["source"] = json!(source);
        });
        assert!(!folder.onrecord("check").finds(2, "could-not-check").err.contains("private"));
    }
    let folder = Folder::project();
    folder.onrecord("add --id none --absent claim tree-contains ci private").exits(0);
    folder.link("ci/more", tree).onrecord("check").finds(2, "could-not-check");
    folder.remove("ci/more").link(".evidence/more", tree).link(".evidence/r.json", file);
    assert!(!folder.onrecord("check").finds(2, "unreadable-input").err.contains("private"));
}

#[test]
fn a_typed_record_gets_what_can_be_had() {
    let folder = Folder::project();
    let digest = folder.verify("FOUND", &["quote", "settings.toml", "cart"])["evidence"]["sha256"]
        .as_str()
        .unwrap()
        .to_owned();
    let (span, absolute) = ("max_items = 50", folder.path("settings.toml"));
    for (source, span, identity, code, rules) in [
        ("settings.toml", Some(span), format!("sha256:{digest}").as_str(), 0, ""),
        ("./settings.toml:1-2", Some(span), "", 0, ""),
        ("settings.toml#L1", Some(span), "", 0, ""),
        ("settings.toml:2:5", Some(span), "", 0, ""),
        (absolute.to_str().unwrap(), Some(span), "", 0, ""),
        ("docs/manual.md:3", Some("A cart holds 20 items"), "", 0, ""),
        ("settings.toml", Some(span), &format!("sha256:{}", &digest[..6]), 1, "evidence-changed"),
        ("settings.toml", Some("max_items = 5"), "", 1, "evidence-changed"),
        ("settings.toml:3", Some(span), "", 1, "evidence-changed"),
        ("settings.toml#L1-L9", None, "", 1, "evidence-changed"),
        ("settings.toml:0", Some(span), "", 1, "evidence-changed"),
        ("docs/no such page.md", Some(span), "", 1, "evidence-changed"),
        ("settings.toml:2", None, "", 0, "not-rechecked"),
        ("docs", Some(span), "", 0, "not-rechecked"),
        ("grep -rn items shop/a.py", Some(span), "", 0, "not-rechecked"),
        ("https://shop.example/settings.toml", Some(span), "", 0, "not-rechecked"),
        ("../other/settings.toml", Some(span), "", 0, "not-rechecked"),
    ] {
        let item = item(
            json!({"source": source, "source_class": "repository", "evidence_span": span, "source_identity": identity}),
        );
        folder.write(
            ".evidence/r.json",
            record(json!({"claim": "It is so", "evidence": [item]})).to_string(),
        );
        let run = folder.onrecord("check");
        assert_eq!(
            run.finds(code, rules).out.contains("1 re-checked and holding"),
            rules.is_empty(),
            "{source}"
        );
    }
}

#[test]
fn what_was_just_observed_is_fresh_and_the_rest_ages() {
    let folder = Folder::project();
    folder
        .onrecord("add --id now --tier T3 --type current_state --ttl 1m claim file-exists ci")
        .exits(0);
    folder.onrecord("check --now 2099-01-01T00:00:00Z").finds(0, "t3-uncorroborated");
    let typed = record(
        json!({"risk_tier": "T3", "claim_type": "current_state", "observation_time": "2026-03-01T10:00:00Z"}),
    );
    folder.remove(".evidence").write(".evidence/r.json", typed.to_string());
    let check = |policy: &str| {
        folder
            .write(".evidence/policy.toml", format!("rules.t3-uncorroborated = 'off'\n{policy}"))
            .onrecord("check --now 2026-03-03T00:00:00Z")
    };
    check("").finds(1, "not-rechecked t3-old-observation");
    check("[[max_age]]\ntier = 'T3'\nage = '9d'").finds(1, "not-rechecked t3-old-observation");
    check("[[max_age]]\ntier = 'T3'\nclaim_type = 'current_state'\nage = '9d'")
        .finds(0, "not-rechecked");
    folder.write(".evidence/r.json", record(json!({})).to_string());
    check("[[max_age]]\nclaim_type = 'code'\nage = '1h'").finds(0, "not-rechecked");
    check("[[max_age]]\ntier = 'T2'\nage = '1h'").finds(1, "evidence-expired not-rechecked");
}

#[test]
fn a_record_falls_with_what_it_depends_on() {
    let with_child = |change: &dyn Fn(&Folder)| {
        let folder = pinned_project();
        folder.onrecord("add --id child --depends-on pin claim file-exists ci").exits(0);
        change(&folder);
        folder.onrecord("check .evidence/child.json")
    };
    let set = |id, member, value: Value| {
        move |folder: &Folder| _ = folder.edit(id, |record| record[member] = value.clone())
    };
    with_child(&|_| {}).finds(0, "").says("1 record: 1 re-checked");
    with_child(&|folder| _ = folder.remove(".evidence/pin.json"))
        .finds(1, "broken-dependency")
        .says("does not exist");
    with_child(&|folder| _ = folder.remove("pyproject.toml"))
        .finds(1, "broken-dependency")
        .says("is failing");
    with_child(&|folder| _ = folder.write("pyproject.toml", b"\0\0\0\x01"))
        .finds(2, "unchecked-dependency");
    with_child(&set("pin", "depends_on", json!(["child"])))
        .finds(1, "broken-dependency")
        .says("in turn");
    with_child(&set("child", "depends_on", json!(["child"]))).finds(1, "broken-dependency");
    with_child(&set("pin", "state", json!("INCONCLUSIVE"))).finds(1, "broken-dependency");
    with_child(&set("pin", "state", json!("PARTIAL"))).finds(0, "weak-dependency");
    with_child(&|folder| {
        _ = folder.write(".evidence/sub/copy.json", folder.read(".evidence/child.json"))
    })
    .finds(1, "duplicate-id");
}

#[test]
fn nothing_to_check_is_no_pass_and_a_broken_file_hides_no_finding() {
    let folder = Folder::project();
    folder.onrecord("check").finds(2, "no-records").says("`onrecord add` writes one");
    folder.write(".evidence/policy.toml", "").onrecord("check").finds(2, "no-records");
    folder.onrecord("check nope.json").finds(2, "unreadable-input");
    folder.onrecord(crate::adding::PIN).exits(0);
    folder.onrecord("check pin").exits(0);
    folder.write(".evidence/cut.json", "{").replace("pyproject.toml", "2.32.3", "2.33.0");
    folder.onrecord("check").finds(2, "evidence-changed malformed-input").says("requests==2.33.0");
    let report = folder.onrecord("check --format json").exits(2).json();
    assert_conforms("schema/report.schema.json", &report);
    assert_eq!(
        report["records"][1],
        json!({"id": "pin", "file": ".evidence/pin.json", "standing": "fails"})
    );
}

#[test]
fn a_pinned_record_outlives_edits_and_a_squash() {
    let folder = Folder::project();
    folder.git("switch -qc work");
    folder.replace("settings.toml", "50", "60");
    folder
        .onrecord("add --pinned claim value settings.toml /cart/max_items 60")
        .exits(2)
        .says("committed");
    folder.commit();
    for (id, check) in [
        ("max", "value settings.toml /cart/max_items 60"),
        ("tree", "--absent tree-contains shop USD"),
        ("root", "--absent tree-contains . USD"),
    ] {
        folder.onrecord(&format!("add --pinned --id {id} claim {check}")).exits(0);
    }
    folder.commit().git("switch -q main");
    folder.git("merge -q --squash work");
    folder.commit().replace("settings.toml", "60", "70").write("shop/us.conf", "USD").commit();
    folder.onrecord("check --strict").exits(0);
    assert_eq!(folder.git("status --porcelain"), "");

    folder.git("clone -q --no-local --single-branch . full");
    folder.onrecord_in("full", "check --strict").exits(0);
    folder.git("clone -q --no-local --depth 1 . shallow");
    folder.onrecord_in("shallow", "check").finds(2, "could-not-check").says("--unshallow");

    let (head, stored) = (folder.git("rev-parse HEAD"), folder.read(".evidence/max.json"));
    folder
        .edit("max", |record| record["evidence"][0]["commit"] = json!(head))
        .onrecord("check")
        .finds(1, "never-held");
    folder
        .write(".evidence/max.json", stored.replace("\"60\"", "\"70\""))
        .onrecord("check")
        .finds(1, "never-held")
        .says("never held");
    // The blob is in history, but never was at this path.
    folder
        .write("full/.evidence/max.json", stored.replace("settings.toml", "other.toml"))
        .onrecord_in("full", "check")
        .finds(1, "never-held");
}

#[test]
fn what_could_not_be_checked_or_was_retracted_is_called_so() {
    let folder = pinned_project();
    folder.onrecord("add --id child --depends-on pin claim file-exists ci").exits(0);
    folder.onrecord("retract pin --reason 'It was wrong.'").exits(0);
    folder.onrecord("check").exits(1).says("was retracted");

    folder
        .write("a.pdf", "Some words.")
        .onrecord("add --id words claim quote a.pdf words")
        .exits(0);
    folder.write("a.pdf", "%PDF-1.4 cut short");
    let counts = &folder.onrecord("check words --format json").exits(2).json()["counts"];
    assert_eq!((&counts["passed"], &counts["not_checked"]), (&json!(0), &json!(1)));
}

#[test]
fn a_draft_from_elsewhere_clashes_only_with_a_record_that_is_checked_beside_it() {
    let folder = pinned_project();
    folder.write("draft.json", folder.read(".evidence/pin.json"));
    let clashes =
        |paths| folder.onrecord(&format!("check {paths}")).rules().contains("duplicate-id");
    assert_eq!(["draft.json", "draft.json .evidence"].map(clashes), [false, true]);
}

#[test]
fn a_conflict_is_unresolved_only_if_it_is_declared_and_has_both_sides() {
    let is_unresolved = |state: &str, labels: [&str; 2]| {
        let folder = Folder::project();
        crate::amending::add_conflict(&folder);
        let mut record = folder.record("cart");
        record["state"] = json!(state);
        for (index, label) in labels.into_iter().enumerate() {
            record["evidence"][index]["entailment"] = json!(label);
        }
        folder.write(".evidence/cart.json", record.to_string());
        folder.onrecord("check").rules().contains("unresolved-conflict")
    };
    assert!(is_unresolved("CONFLICT", ["ENTAILS", "CONTRADICTS"]));
    assert!(!is_unresolved("PARTIAL", ["ENTAILS", "CONTRADICTS"]));
    assert!(!is_unresolved("CONFLICT", ["ENTAILS", "ENTAILS"]));
    assert!(!is_unresolved("CONFLICT", ["CONTRADICTS", "CONTRADICTS"]));
}

#[test]
fn what_is_named_and_holds_no_record_is_an_error() {
    let folder = Folder::project();
    folder
        .write("empty.jsonl", "")
        .onrecord("add --id euro Euros quote shop/money.conf EUR")
        .exits(0);
    folder.onrecord("check euro empty.jsonl").finds(2, "no-records");
    folder.onrecord("check euros").exits(2).says("the nearest is euro");
}

#[test]
fn a_comment_waives_a_broken_reference_in_a_document_that_cites_records() {
    let folder = Folder::project();
    folder.onrecord("add --id euro Euros quote shop/money.conf EUR").exits(0);
    let text = "Euros.[^euro]\n\nIt was in `shop/money.conf:999`.";
    folder.write("a.md", text).onrecord("check a.md").finds(1, "broken-reference");
    folder
        .write("a.md", format!("{text} <!-- onrecord-ignore: old layout -->"))
        .onrecord("check a.md")
        .exits(0);
}

#[test]
fn a_number_does_not_bear_out_one_with_another_unit_or_a_part_of_itself() {
    for (source, claim, is_flagged) in [
        ("50 mcg", "50 mg", true),
        ("5 \u{b5}s", "5 ms", true),
        ("2,5 mg", "5 mg", true),
        ("2,5 mg", "2.5 mg", false),
        ("2,5 mg", "2,5", false),
    ] {
        let folder = Folder::new();
        folder
            .write("a.txt", format!("It takes {source} daily."))
            .onrecord(&format!(
                "add 'It takes {claim} daily' quote a.txt 'It takes {source} daily'"
            ))
            .exits(0);
        assert_eq!(folder.onrecord("check --strict").code == 1, is_flagged, "{source} for {claim}");
    }
}
