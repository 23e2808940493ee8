//! `onrecord model` and `--entail`, with the toy model, which knows only colours.

use std::fs;

use serde_json::Value;

use crate::server::{ANY, Server};
use crate::support::{Folder, Run, in_repository};

const ADD_RED: &str = "add --id door 'The door is red' quote door.md 'The door was painted'";
const PAIRS: &str = r#"{"claim": "It is red", "evidence": "It was painted red", "label": 1}
{"claim": "It is red", "evidence": "It was painted blue"}
{"claim": "It is red", "evidence": "It has a lock"}
"#;

/// The colour is outside the span, and even outside its sentence.
fn painted(colour: &str) -> Folder {
    let folder = Folder::new();
    folder.copy(&in_repository("tests/fixtures/model/toy"), "toy");
    folder.write("door.md", format!("The door was painted. It is {colour}.\n"));
    folder
}

fn verdicts(run: &Run) -> String {
    let lines = run.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    Vec::from_iter(lines.map(|line| line["verdict"].as_str().unwrap_or("error").to_owned()))
        .join(" ")
}

#[test]
fn judge_prints_a_verdict_for_each_line_at_the_thresholds_that_are_given() {
    let folder = painted("red");
    let judge = |options: &str| folder.feed(&format!("model judge - --model toy {options}"), PAIRS);
    assert_eq!(verdicts(judge("").exits(1)), "no-objection contradicted doubtful");
    assert_eq!(verdicts(judge("--contradicted-from 1").exits(1)), "no-objection doubtful doubtful");
    assert_eq!(
        verdicts(judge("--contradicted-from 1 --doubtful-below 0").exits(0)),
        ["no-objection"; 3].join(" ")
    );
    judge("--doubtful-below 5").exits(2).says("from 0 to 1");
}

#[test]
fn judge_names_a_bad_line_and_keeps_its_place() {
    let folder = painted("red");
    let judge = |input: String| folder.feed("model judge - --model toy", input);
    judge(String::new()).exits(2).says("no claims");
    assert_eq!(judge(format!("{PAIRS}{{\"claim\": \"It is red\"}}")).exits(2).says("-:4").out, "");
    let long = format!("{{\"claim\": \"{}\", \"evidence\": \"red\"}}\n{PAIRS}", "red ".repeat(40));
    assert_eq!(
        verdicts(judge(long).exits(2).says("the limit is 32")),
        "error no-objection contradicted doubtful"
    );
}

#[test]
fn the_model_reads_the_paragraph_and_only_warns() {
    let folder = painted("blue");
    folder.onrecord(&format!("{ADD_RED} --model toy")).finds(0, "model-contradicted");
    folder.onrecord("check --strict").finds(0, "");
    folder
        .onrecord("check --model toy")
        .finds(0, "model-contradicted")
        .says("toy: 1 claim judged, 0 not judged");
    folder.onrecord("check --model toy --strict").finds(1, "model-contradicted");
    for format in ["markdown", "html"] {
        folder
            .onrecord(&format!("report --model toy --format {format}"))
            .says("contradicted, with support 0.0")
            .says("from toy");
    }
    let revise = "revise door 'The door is blue' --model toy quote door.md 'It is blue'";
    folder.onrecord(revise).finds(0, "").says("no objection");
    let report = folder.onrecord("check --model toy --strict --format json").exits(0).json();
    assert_eq!(report["model"], serde_json::json!({"name": "toy", "judged": 1, "not_judged": 0}));
}

#[test]
fn a_citing_sentence_is_judged_on_its_records_evidence() {
    let folder = painted("red");
    folder.onrecord(ADD_RED).exits(0);
    folder.write("report.md", "The door is red.[^door]\n\nThe door is green.[^door] It is blue.\n");
    let run = folder.onrecord("check report.md --model toy --strict");
    run.finds(1, "model-contradicted").says("report.md:3:").says("3 claims judged");
    assert_eq!(run.out.matches("[model-").count(), 1);
}

#[test]
fn what_rests_on_more_than_prose_is_not_doubted_and_code_is_not_judged() {
    let folder = painted("old");
    folder.write("door.toml", "colour = 'red'\n").onrecord(ADD_RED).exits(0);
    folder.onrecord("check --model toy").finds(0, "model-doubtful");
    folder.onrecord("support door value door.toml /colour red").exits(0);
    folder
        .onrecord("add --id set 'It is red' quote door.toml red --model toy")
        .exits(0)
        .says("not asked");
    folder.onrecord("check --model toy --strict").finds(0, "").says("1 claim judged, 1 not judged");
}

#[test]
fn a_verdict_is_cached_outside_the_repository_until_the_model_or_the_text_changes() {
    let (folder, home) = (painted("red"), Folder::new());
    folder.onrecord(ADD_RED).exits(0);
    let check = || {
        Run::of(
            folder
                .command("onrecord")
                .args(["check", "--model=toy"])
                .env("XDG_CACHE_HOME", home.path("")),
        )
    };
    let before = folder.files("");
    check().finds(0, "");
    assert_eq!(folder.files(""), before);
    let [entry] = &home.files("")[..] else { panic!() };
    // Only a cache that is read can say this.
    let poison = || home.write(entry, r#"{"support": 0, "contradiction": 1}"#);
    poison();
    check().finds(0, "model-contradicted");
    home.write(entry, "{");
    check().finds(0, "");
    poison();
    folder.write("door.md", "The door was painted. It was red.\n");
    check().finds(0, "");
    folder
        .write("door.md", "The door was painted. It is red.\n")
        .write("toy/model.safetensors", "");
    check().finds(2, "could-not-check");
}

#[test]
fn a_missing_or_damaged_model_is_no_pass_and_nothing_is_downloaded() {
    let (folder, hub) = (painted("red"), Server::new());
    let run = |line: &str| {
        Run::of(
            folder
                .command("onrecord")
                .args(shlex::split(line).unwrap())
                .env("HF_ENDPOINT", &hub.url),
        )
    };
    run(&format!("{ADD_RED} --entail")).exits(2).says("onrecord model fetch large");
    assert!(!folder.path(".evidence/door.json").exists());
    run("add --id file 'It has a page' file-exists door.md").exits(0);
    run("check --entail").finds(2, "could-not-check").says("onrecord model fetch large");
    run("model list").exits(0).says("large  not fetched");

    folder.write(".evidence/policy.toml", "entail = true\n[model]\nname = 'base'\n");
    run("check").exits(2).says("onrecord model fetch base");
    folder.copy(&folder.path("toy"), "cache/onrecord/models/base");
    run("check").exits(2).says("damaged; run: onrecord model fetch base");
    assert_eq!(run("model list --format json").json()["models"][1]["state"], "damaged");
    assert_eq!(hub.requests().len(), 0);

    folder.write("cache/onrecord/models/base/mine.txt", "");
    run("model remove base").exits(0).says("removed");
    assert_eq!(folder.files("cache/onrecord/models"), ["base/mine.txt"]);
}

#[test]
fn the_policy_sets_thresholds_but_cannot_bring_its_own_model() {
    let folder = painted("old");
    folder.onrecord(ADD_RED).exits(0);
    let check =
        |policy: &str| folder.write(".evidence/policy.toml", policy).onrecord("check --model toy");
    check("[model]\ndoubtful_below = 0").finds(0, "");
    check("[rules]\nmodel-doubtful = 'fail'").finds(1, "model-doubtful");
    check("[model]\nname = './toy'").finds(2, "invalid-policy");
    check("[model]\ncontradicted_from = 90").finds(2, "invalid-policy");
}

#[test]
fn fetch_asks_the_named_hub_for_the_pinned_revision_and_keeps_nothing_else() {
    let (folder, hub) = (Folder::new(), Server::new());
    hub.reply(ANY, "200 OK", "not a model");
    let mut fetch = folder.command("onrecord");
    fetch
        .args(["model", "fetch", "base"])
        .env("HF_ENDPOINT", &hub.url)
        .env("ONRECORD_MODEL_DIR", "models");
    Run::of(&mut fetch).exits(2).says(
        "/resolve/6f5cf0a2b59cabb106aca4c287eed12e357e90eb/config.json is not the pinned file",
    );
    assert_eq!(
        (hub.requests().len(), fs::read_dir(folder.path("models/base")).unwrap().count()),
        (1, 0)
    );
}

#[test]
#[ignore = "needs `onrecord model fetch base`"]
fn base_objects_to_what_no_rule_sees() {
    let listed = Run::of(assert_cmd::Command::new(crate::support::binary("onrecord")).args([
        "model",
        "list",
        "--format=json",
    ]));
    let (folder, fetched) = (Folder::new(), listed.json()["models"][1]["folder"].clone());
    folder
        .run("onrecord", &["model", "fetch", "base", "--from", fetched.as_str().unwrap()])
        .exits(0);
    folder.write(".evidence/policy.toml", "entail = true\n[model]\nname = 'base'\n");
    folder.write("terms.md", "Refunds are paid as shop credit, within two weeks of a return.\n");
    let add =
        |claim: &str| folder.onrecord(&format!("add '{claim}' quote terms.md 'Refunds are paid'"));
    add("A customer who returns goods gets shop credit").finds(0, "").says("no objection");
    add("Refunds are paid in cash").finds(0, "model-contradicted");
    folder.onrecord("check --strict").finds(1, "model-contradicted").says("DeBERTa-v3-base");
}

#[test]
fn a_claim_that_is_too_long_for_the_model_is_an_error_of_its_own() {
    let (folder, long) = (painted("red"), format!("It is {}red", "red and it is ".repeat(20)));
    let line = |id: &str, claim: &str| {
        format!(
            "{}\n",
            serde_json::json!({"id": id, "claim": claim, "check": ["quote", "door.md", "The door was painted"]})
        )
    };
    folder
        .feed(
            "add --batch - --entail --model toy",
            line("long", &long) + &line("short", "It is red"),
        )
        .exits(2);
    assert_eq!(
        folder.files(".evidence").iter().filter(|it| it.ends_with(".json")).collect::<Vec<_>>(),
        ["short.json"]
    );
    folder
        .write("a.md", format!("The door was painted and {long}, as [the page](door.md) says."))
        .onrecord("audit a.md --entail --model toy")
        .exits(2)
        .says("could not judge it");
}
