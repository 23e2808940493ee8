//! `onrecord hook`, for both hosts at once.

use serde_json::{Value, json};

use crate::support::Folder;

const PIN: &str =
    "add --id pin 'The shop pins requests 2.32.3' quote pyproject.toml requests==2.32.3";
/// Counts its runs outside the watched files.
const TESTS: &str = "add --id tests 'The tests pass' tests-pass -- sh t.sh";

fn events(folder: &Folder, answer: &str, is_retry: bool) -> [(&'static str, Value); 2] {
    let cwd = folder.path("");
    let extra = json!({"final_response": answer, "attempt": u8::from(is_retry), "changed_paths": ["shop/new/file"]});
    [
        (
            "hook hermes",
            json!({"hook_event_name": "pre_verify", "cwd": cwd, "tool_name": null, "extra": extra}),
        ),
        (
            "hook claude",
            json!({"hook_event_name": "Stop", "cwd": cwd, "last_assistant_message": answer, "stop_hook_active": is_retry}),
        ),
    ]
}

/// Why the agent is sent back, or nothing. The hosts must agree, and a retry must get through.
#[track_caller]
fn reason(folder: &Folder, answer: &str) -> String {
    let [hermes, claude] =
        events(folder, answer, false).map(|(line, event)| folder.feed(line, &event));
    assert_eq!(hermes, claude);
    if hermes.exits(0).out.is_empty() {
        assert_eq!(hermes.err, "");
        return String::new();
    }
    for (line, event) in events(folder, answer, true) {
        assert!(!folder.feed(line, &event).exits(0).says("onrecord").out.contains("\"block\""));
    }
    assert_eq!(hermes.json()["decision"], "block");
    hermes.json()["reason"].as_str().unwrap().to_owned()
}

#[track_caller]
fn assert_blocks(folder: &Folder, answer: &str, text: &str) {
    let reason = reason(folder, answer);
    assert!(reason.contains(text), "expected {text:?} in {reason:?}");
}

fn pinned() -> Folder {
    let folder = Folder::project();
    folder.write("t.sh", "echo run >> .git/runs; cat ci/run.log\n").onrecord(PIN).exits(0);
    folder
}

#[test]
fn it_is_silent_without_records_and_for_other_events() {
    assert_eq!(reason(&Folder::project(), "All tests pass.[^gone]"), "");
    assert_eq!(reason(Folder::project().write(".evidence/policy.toml", ""), "Done."), "");
    let folder = pinned();
    folder.remove("pyproject.toml");
    for (line, event) in [("hook hermes", "pre_llm_call"), ("hook claude", "SessionStart")] {
        let run = folder.feed(line, json!({"hook_event_name": event, "extra": 1}));
        assert_eq!((run.code, run.out + &run.err), (0, String::new()));
    }
}

#[test]
fn a_failing_record_sends_the_agent_back_unless_it_is_waived() {
    let folder = pinned();
    assert_eq!(reason(&folder, "Done."), "");
    folder.replace("pyproject.toml", "2.32.3", "2.33.0");
    assert_blocks(&folder, "Done.", "2.33.0");
    assert_blocks(&folder, "Done.", "revise pin");
    folder.write(
        ".evidence/policy.toml",
        "[[waivers]]\nrule = 'evidence-changed'\nrecord = 'pin'\nreason = 'Upgrading.'\n",
    );
    assert_eq!(reason(&folder, "Done."), "");
}

#[test]
fn a_citation_needs_a_record_in_force() {
    let folder = pinned();
    assert_eq!(reason(&folder, "It is pinned.[^pin] See `.evidence/pin.json`."), "");
    assert_blocks(&folder, "It was audited.[^audit]", "add --id audit");
    assert_blocks(&folder, "See .evidence/audit.json.", "add --id audit");
    assert_blocks(
        &folder,
        &format!(
            "See {}.",
            folder.path("").canonicalize().unwrap().join(".evidence/audit.json").display()
        ),
        "add --id audit",
    );
    let cut = r#"{"hook_event_name": "Stop", "last_assistant_message": "\ud83d It was audited.[^audit]"}"#;
    folder.feed("hook claude", cut).exits(0).says("add --id audit");
    folder.onrecord("retract pin --reason wrong").exits(0);
    assert_blocks(&folder, "It is pinned.[^pin]", "retracted");
}

#[cfg(unix)]
#[test]
fn tests_pass_only_with_a_current_record_and_no_command_is_run() {
    let folder = pinned();
    assert_blocks(&folder, "All tests pass.", "tests-pass --");
    assert_eq!(reason(&folder, "The tests should pass, but I have not run them."), "");
    folder.onrecord(TESTS).exits(0);
    assert_eq!(reason(&folder, "All tests pass."), "");

    folder.write("shop/money.conf", "edited\n");
    // Its age matters only to an answer that leans on it.
    assert_eq!(reason(&folder, "Done."), "");
    assert_blocks(&folder, "Done.[^tests]", "refresh tests --run");
    assert_blocks(&folder, "All tests pass.", "refresh tests --run");
    // Switching the rule off lets the record pass, and does not make it current.
    folder.write(".evidence/policy.toml", "[rules]\nwatched-files-changed = 'off'\n");
    assert_blocks(&folder, "All tests pass.", "no tests-pass record is current");
    assert_eq!(folder.read(".git/runs"), "run\n");

    folder
        .write("ci/run.log", "==== 1 failed in 0.1s ====\n")
        .onrecord("refresh tests --run")
        .exits(1);
    assert_blocks(
        folder.write("ci/run.log", "==== 1 passed in 0.1s ====\n"),
        "All tests pass.",
        "refresh tests --run",
    );
    folder.onrecord("refresh tests --run").exits(0);
    assert_eq!(reason(&folder, "All tests pass."), "");

    // They say nothing of edits to another repository.
    let other = pinned();
    for changed in [vec![other.path("t.sh")], vec![folder.path("t.sh"), other.path("t.sh")]] {
        let extra = json!({"final_response": "All tests pass.", "changed_paths": changed});
        folder
            .feed("hook hermes", json!({"hook_event_name": "pre_verify", "extra": extra}))
            .says("\"block\"");
    }
}

#[cfg(unix)]
#[test]
fn an_edit_within_a_submodule_makes_tests_stale() {
    let (folder, library) = (pinned(), Folder::project());
    folder.git(&format!(
        "-c protocol.file.allow=always submodule add -q {} lib",
        library.path("").display()
    ));
    for edit in ["one\n", "two\n"] {
        folder.onrecord(if edit == "one\n" { TESTS } else { "refresh tests --run" }).exits(0);
        assert_eq!(reason(&folder, "All tests pass."), "");
        assert_blocks(folder.write("lib/settings.toml", edit), "All tests pass.", "stale");
    }
}

#[cfg(unix)]
#[test]
fn only_a_passing_run_of_tests_backs_the_words() {
    for lines in [
        &["add --id tests --partial 'The tests pass' tests-pass -- sh t.sh"][..],
        &["add --id tests 'The tests pass' command-output --expected passed -- sh t.sh"],
        &["add --id tests 'The tests pass' quote ci/run.log passed"],
        &[TESTS, "retract tests --reason wrong"],
        &[TESTS, "dispute tests file-exists t.sh"],
    ] {
        let folder = pinned();
        for line in lines {
            folder.onrecord(line).exits(0);
        }
        assert_blocks(&folder, "All tests pass.", "no tests-pass record is current");
    }
}

#[test]
fn hermes_is_followed_to_the_repository_that_it_edited() {
    let (elsewhere, folder) = (Folder::new(), pinned());
    let extra = json!({"final_response": "All tests pass.", "changed_paths": [folder.path("shop/money.conf")]});
    let event = json!({"hook_event_name": "pre_verify", "cwd": elsewhere.path(""), "extra": extra});
    elsewhere.feed("hook hermes", &event).exits(0).says("\"block\"").says("Run in ");
}

#[test]
fn what_cannot_be_checked_is_said() {
    assert_blocks(pinned().write(".evidence/policy.toml", "rules = 1"), "Done.", "Could not check");
    assert_blocks(pinned().write(".evidence/pin.json", "{"), "Done.", "Could not check");
    let folder = pinned();
    for event in [
        "",
        "[]",
        r#"{"hook_event_name": "Stop", "last_assistant_message": 1}"#,
        r#"{"hook_event_name": "pre_verify"}"#,
    ] {
        assert_eq!(folder.feed("hook claude", event).exits(1).says("nothing was checked").out, "");
    }
    folder
        .feed("hook claude", r#"{"hook_event_name": "Stop"}"#)
        .exits(0)
        .says("did not pass on the answer");
    // The check waits for git, which waits for ever.
    #[cfg(unix)]
    {
        folder.onrecord("add --id clean 'main is merged' git-ancestor main").exits(0);
        folder.write("slow/git", "#!/bin/sh\nsleep 600\n");
        std::fs::set_permissions(
            folder.path("slow/git"),
            std::os::unix::fs::PermissionsExt::from_mode(0o755),
        )
        .unwrap();
        let path = format!("{}:{}", folder.path("slow").display(), std::env::var("PATH").unwrap());
        let mut hook = folder.command("onrecord");
        hook.args(["hook", "claude", "--timeout", "100ms"])
            .env("PATH", path)
            .write_stdin(r#"{"hook_event_name": "Stop"}"#);
        crate::support::Run::of(&mut hook).exits(0).says("\"block\"").says("it took over 100ms");
    }
}

#[test]
fn a_mended_dispute_is_sent_to_refresh_and_a_changed_fact_to_revise() {
    let folder = Folder::project();
    crate::amending::add_conflict(&folder);
    let advice = || {
        let reason = reason(&folder, "Done.");
        ["onrecord refresh cart", "onrecord revise cart"].map(|command| reason.contains(command))
    };
    folder.replace("settings.toml", "50", "20");
    assert_eq!(advice(), [true, false]);
    folder.replace("settings.toml", "20", "50").replace("docs/manual.md", "20", "50");
    assert_eq!(advice(), [false, true]);

    // Observing again does not mend a dispute that is dated wrongly.
    folder.replace("docs/manual.md", "50", "20");
    let mut record = folder.record("cart");
    record["evidence"][1]["retrieved_at"] = json!("2999-01-01T00:00:00Z");
    folder.write(".evidence/cart.json", record.to_string());
    assert_eq!(advice(), [false, true]);
}

#[test]
fn an_answer_may_not_rest_on_a_claim_that_its_evidence_does_not_bear_out() {
    let folder = pinned();
    folder.write("terms.md", "Sessions last 31 days.\n");
    folder.onrecord("add --id ttl 'Sessions last 31 hours' quote terms.md 'last 31 days'").exits(0);
    assert_eq!(reason(&folder, "The pin is in place.[^pin]"), "");
    for answer in ["They are short.[^ttl]", "Sessions last 31 hours."] {
        assert_blocks(&folder, answer, r#"says "31 days" [changed-quantity]"#);
    }
    // The hook has no time for a model, and does not miss one.
    folder.write(".evidence/policy.toml", "entail = true\nmeaning = 'warn'\n");
    assert_eq!(reason(&folder, "They are short.[^ttl]"), "");
}

#[cfg(unix)]
#[test]
fn echo_is_no_run_of_the_tests() {
    let folder = pinned();
    folder
        .onrecord("add --id tests 'The tests pass' tests-pass -- echo '5 passed in 0.12s'")
        .exits(0);
    assert_eq!(reason(&folder, "I changed the pin."), "");
    assert_blocks(&folder, "All tests pass.", "[scripted-output]");
}
