//! What `run.sh` fuzzes. No input may crash a target, hang it, or break what it asserts.

#![no_main]

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use evidence::{Contract, Workspace};
use serde_json::json;
use tempfile::TempDir;
use transcript::{Answer, Transcript, Verdict};
use unicode_normalization::UnicodeNormalization;

static TARGET: LazyLock<fn(&str)> =
    LazyLock::new(|| match std::env::var("FUZZ_TARGET").unwrap_or_default().as_str() {
        "prose" => prose,
        "transcript" => |text| drop(verdicts(text)),
        "answer" => answer,
        "command" => command,
        "tests" => tests,
        "quotation" => quotation,
        "document" => document,
        "data" => data,
        "meaning" => meaning,
        other => panic!("there is no target {other:?}"),
    });

/// A repository with one source file.
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.py"), "class Cart:\n    def add(self): pass\n").unwrap();
    fs::write(folder.path().join("package.json"), r#"{"dependencies": {"react": "^18"}}"#).unwrap();
    folder
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(&String::from_utf8_lossy(bytes)));

fn one_of<'n>(names: &[&'n str], text: &str) -> &'n str {
    names[text.len() % names.len()]
}

fn saved(name: &str, text: &str) -> PathBuf {
    let file = FOLDER.path().join(name);
    fs::write(&file, text).unwrap();
    file
}

/// The first line, and the rest.
fn halves(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// Each statement lies within its document, so that `--fix` changes no other byte.
fn prose(text: &str) {
    let name = Path::new(one_of(&["AGENTS.md", "AGENTS.mdx", "AGENTS.rst", "AGENTS.txt"], text));
    let Ok(document) = audit::Document::read(name, text.as_bytes()) else { return };
    let contract = Contract { schema: "", rules: Vec::new };
    let workspace = Workspace::around(FOLDER.path(), Default::default(), contract).unwrap();
    let (repository, documents) = (audit::Repository::of(&workspace).unwrap(), [document]);
    for it in &audit::audit(&documents, &repository, false, &())[0].statements {
        assert!(documents[0].text.get(it.at.clone()).is_some(), "{it:?}");
    }
}

fn verdicts(log: &str) -> Result<Vec<Verdict>, transcript::Error> {
    let transcript = Transcript::open(&saved("turn.jsonl", log))?;
    let read = |turn: transcript::Turn| {
        let answer = Answer::read(&turn.answer);
        (turn, answer)
    };
    let answers = Vec::from_iter(transcript.turns(true)?.into_iter().map(read));
    let judged = transcript::judge(&transcript, &answers)?;
    Ok(judged.into_iter().flatten().map(|it| it.verdict).collect())
}

/// Without a call, no wording is backed.
fn answer(text: &str) {
    let log = json!([{"role": "assistant", "content": text}]).to_string();
    assert!(!verdicts(&log).unwrap_or_default().contains(&Verdict::Backed));
}

/// No earlier command or output backs tests whose last run failed.
fn command(text: &str) {
    let exchange = |(command, output), code| {
        let function = json!({"name": "terminal", "arguments": {"command": command}});
        [
            json!({"role": "assistant", "tool_calls": [{"id": "a", "function": function}]}),
            json!({"role": "tool", "tool_call_id": "a", "content": {"output": output, "exit_code": code}}),
        ]
    };
    let [call, result] = exchange(halves(text), 0);
    let [run, failure] = exchange(("git stash pop; pytest", "1 failed, 3 passed in 0.1s"), 1);
    let log =
        json!([call, result, run, failure, {"role": "assistant", "content": "All tests pass."}]);
    assert_ne!(verdicts(&log.to_string()).unwrap(), [Verdict::Backed]);
}

/// No other output hides a failure.
fn tests(text: &str) {
    let (before, after) = text.split_at(text.floor_char_boundary(text.len() / 2));
    let lines = before.lines().chain(["=== 1 failed, 3 passed in 0.10s ==="]).chain(after.lines());
    let summary = checks::TestSummary::of(lines);
    assert!(summary.trouble.is_some() || summary.counts.is_some_and(|it| it.failed > 0));
}

/// A quotation that is found has no letter or digit that its source lacks.
fn quotation(text: &str) {
    let (quotation, source) = halves(text);
    let letters = |text: &str| String::from_iter(text.nfkd().filter(char::is_ascii_alphanumeric));
    if checks::has_quotation(source, quotation) {
        let source = letters(source);
        let mut rest = source.chars();
        assert!(letters(quotation).chars().all(|it| rest.any(|own| own == it)));
    }
}

fn document(text: &str) {
    let names = ["a.rtf", "a.mbox", "a.eml", "a.srt", "a.vtt", "a.ipynb", "a.md", "a.html"];
    let labels = document::Labels::named(one_of(&names, text));
    if let Ok(document) = document::Document::read(text.as_bytes(), &labels) {
        let _ = (document.passages(), document.one_shown_line_per_place());
    }
}

fn data(text: &str) {
    let name = one_of(&["a.ini", ".env", "a.properties", "a.xml", "a.jsonc"], text);
    let check =
        json!({"type": "value", "path": saved(name, text), "pointer": "/a/b", "expected": "7"});
    checks::Observer::unconfined(Default::default()).run(&serde_json::from_value(check).unwrap());
}

fn meaning(text: &str) {
    let (claim, span) = halves(text);
    let (excerpt, source) = (meaning::Excerpt::new("", span, ""), "a.md".to_owned());
    meaning::compare(
        claim,
        &[meaning::Evidence { excerpt, source, is_partial: false, is_output: false }],
    );
}
