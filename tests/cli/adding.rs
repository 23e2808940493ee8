//! `onrecord add`.

use serde_json::{Value, json};

use crate::manual::assert_conforms;
use crate::support::{Folder, Run};

pub(crate) const PIN: &str =
    "add --id pin 'The shop pins requests 2.32.3' quote pyproject.toml requests==2.32.3";

/// The sample project, with one record that holds.
pub(crate) fn pinned_project() -> Folder {
    let folder = Folder::project();
    folder.onrecord(PIN).exits(0);
    folder
}

/// What a reader of format 1 would keep of a record.
fn in_format_1(mut record: Value) -> Value {
    let known: Value = serde_json::from_str(
        &std::fs::read_to_string(crate::support::in_repository(
            "tests/fixtures/formats/record-1-full.json",
        ))
        .unwrap(),
    )
    .unwrap();
    record.as_object_mut().unwrap().retain(|key, _| known.get(key).is_some());
    for item in record["evidence"].as_array_mut().unwrap() {
        item.as_object_mut().unwrap().retain(|key, _| known["evidence"][0].get(key).is_some());
    }
    record
}

#[test]
fn every_check_makes_a_record_that_holds_in_a_clone() {
    let folder = Folder::project();
    let digest =
        folder.verify("FOUND", &["quote", "ci/test.yml", "push"])["evidence"]["sha256"].clone();
    let checks = [
        ("file-exists ../ci --kind directory", "ci is a directory"),
        ("file-contains money.conf 'rounding = [a-z-]+' --regex", "rounding = half-even"),
        ("file-line money.conf 1 EUR", "EUR"),
        ("quote ../docs/manual.md 'holds 20 items'", "holds 20 items"),
        ("tree-contains . EUR", "EUR"),
        ("count '*.conf' 1", "1 file"),
        ("count '../**/*.toml' 3 --lines [ --substring", "3 matching lines"),
        ("value ../settings.toml /cart/max_items 50.0", "50"),
        (&format!("sha256 ../ci/test.yml {digest}"), digest.as_str().unwrap()),
        ("git-clean", "no change"),
        ("command-output --expected money.conf -- git ls-files", "money.conf"),
    ];
    for (number, (check, span)) in checks.iter().enumerate() {
        folder
            .onrecord_in("shop", &format!("add --id c{number} --tier T3 'It is so' {check}"))
            .exits(0);
        let record = folder.record(&format!("c{number}"));
        assert_eq!(record["evidence"][0]["evidence_span"], *span);
        assert!(!record.to_string().contains(folder.path("").to_str().unwrap()));
        folder.write(&format!(".evidence/old/{number}.txt"), in_format_1(record).to_string());
        folder
            .run("check-evidence-record", &[&format!(".evidence/old/{number}.txt"), "--strict"])
            .exits(0);
    }
    folder.write(
        ".evidence/policy.toml",
        "commands.allow = [['git', 'ls-files']]\nrules.t3-uncorroborated = 'off'",
    );
    folder.commit().git("clone -q . clone");
    folder.remove("shop");
    folder
        .onrecord_in("clone/docs", "check --strict")
        .exits(0)
        .says("11 records: 11 re-checked and holding,");
    folder.onrecord("check clone").exits(0);
    assert_eq!(folder.git("-C clone status --porcelain"), "");
}

#[test]
fn a_miss_or_an_error_writes_only_with_keep_and_never_a_strong_state() {
    for (words, code, shown, state) in [
        ("file-contains pyproject.toml requests==2.3", 1, "requests==2.32.3", "INCONCLUSIVE"),
        ("file-contains pyproject.toml requests==2.31.0", 1, "pyproject.toml:4", "INCONCLUSIVE"),
        ("quote docs/manual.md 'A cart holds 30 items'", 1, "20 items", "INCONCLUSIVE"),
        ("tree-contains . EU", 1, "shop/money.conf:1", "INCONCLUSIVE"),
        ("value settings.toml /cart/max_items 5", 1, "number 50", "INCONCLUSIVE"),
        ("--absent tree-contains . EU", 1, "currency = EUR", "CONTRADICTED"),
        ("quote nope.txt words", 2, "nope.txt", "ERROR"),
        ("--absent tree-contains nope words", 2, "nope", "ERROR"),
    ] {
        let folder = Folder::project();
        folder.onrecord(&format!("add --id c claim {words}")).exits(code).says(shown);
        assert!(!folder.path(".evidence").exists());
        folder.onrecord(&format!("add --id c claim {words} --keep")).exits(code);
        assert_eq!(folder.record("c")["state"], state);
        folder.run("check-evidence-record", &[".evidence", "--strict"]).exits(0);
    }
}

#[test]
fn what_makes_no_sense_is_refused_even_with_keep() {
    let folder = pinned_project();
    let before = folder.read(".evidence/pin.json");
    folder.write(".evidence/sub/other-name.json", before.replace("\"pin\"", "\"moved\""));
    for (words, why) in [
        ("--id pin claim git-clean", "pin exists"),
        ("--id moved claim git-clean", "moved exists"),
        ("--id ../up claim git-clean", "not of the form"),
        ("' ' git-clean", "claim is blank"),
        ("--tier T1 --type security claim git-clean", "tier-too-low"),
        ("--depends-on ghost claim git-clean", "ghost"),
        ("--absent claim value settings.toml /a b", "differs"),
        ("--absent claim count '*.x' 1", "differs"),
        ("--watch 'nope/**' claim git-clean", "matches no file"),
        ("--pinned claim git-clean", "--pinned"),
        ("--independent because claim git-clean", "web sources"),
        ("claim quote ../outside.txt words", "outside the root"),
        ("claim", "give a claim and then a check"),
    ] {
        folder.onrecord(&format!("add --keep {words}")).exits(2).says(why);
    }
    for own in [".evidence/pin.json requests", ".git/HEAD main"] {
        folder.onrecord(&format!("add claim file-contains {own}")).exits(2).says("own files");
    }
    assert_eq!(
        (
            folder.read(".evidence/pin.json"),
            std::fs::read_dir(folder.path(".evidence")).unwrap().count()
        ),
        (before, 2)
    );
}

#[test]
fn options_stand_anywhere_and_an_id_may_be_a_checks_name() {
    let folder = pinned_project();
    folder.onrecord("add --unknown a '- count' file-contains --id count pyproject.toml 2.3 --substring --unknown b --partial --depends-on pin --intent i --scope s").exits(0);
    let record = folder.record("count");
    let members =
        ["claim", "state", "residual_unknowns", "depends_on", "intent_constraint", "scope"]
            .map(|key| &record[key]);
    assert_eq!(json!(members), json!(["- count", "PARTIAL", ["a", "b"], ["pin"], "i", "s"]));
    folder.onrecord("support count count '*.toml' 2").exits(0).says("SUPPORTED_WITH_SCOPE");
    folder
        .onrecord(
            "add --id echo claim command-output --expected=--keep git rev-parse --sq-quote --keep",
        )
        .exits(0);
    folder
        .onrecord("add --scope ' ' --id vague claim file-exists ci")
        .exits(1)
        .says("earns UNKNOWN_SCOPE");
}

#[test]
fn an_id_is_made_from_any_claim() {
    let folder = Folder::new();
    folder.write("a", "");
    let id = |claim: &str| {
        folder.onrecord(&format!("add \"{claim}\" file-exists a --format json")).exits(0).json()["id"].as_str().unwrap().to_owned()
    };
    assert_eq!(id("The café's v1.2 is OPEN!"), "the-cafes-v1-2-is-open");
    assert!(id("文件存在").starts_with("claim-"));
    let long = "word ".repeat(30);
    let (first, second) = (id(&format!("{long}one")), id(&format!("{long}two")));
    assert!(first.len() <= 60 && second.starts_with(&first) && second != first);
    folder.onrecord(&format!("add '{long}two' file-exists a")).exits(2).says("exists");
    // Outside git, the root is where `.evidence/` is.
    folder.write("sub/b", "").onrecord_in("sub", "add --id b claim file-exists b").exits(0);
    assert_eq!(folder.record("b")["evidence"][0]["source"], "sub/b");
}

#[test]
fn evidence_that_ci_will_lack_is_pointed_out() {
    let folder = Folder::project();
    folder.write(".gitignore", "build/\n").write("build/out.conf", "currency = EUR\nbuilt = yes\n");
    for (number, (check, warns)) in [
        ("quote build/out.conf built", true),
        ("tree-contains . built", true),
        ("count '**/*.conf' 2", true),
        ("tree-contains . EUR", false),
        ("--absent tree-contains . USD", false),
    ]
    .into_iter()
    .enumerate()
    {
        let run = folder.onrecord(&format!("add --id c{number} claim {check}"));
        assert_eq!(run.exits(0).out.contains("build/out.conf is git-ignored"), warns, "{run:?}");
    }
}

#[test]
fn no_secret_reaches_a_record_and_a_check_without_its_secret_is_not_run() {
    let (folder, token) = (Folder::project(), format!("ghp_{}", "a1B2".repeat(9)));
    folder
        .write("db.json", r#"{"password": "hunter2"}"#)
        .write("env.txt", format!("region = north {token}\n"));
    for words in [
        "--id value claim value db.json /password hunter2".to_owned(),
        "--id near claim file-contains env.txt north".to_owned(),
        format!("--id absent --absent --scope {token} 'No {token} here' tree-contains ci {token}"),
        "--id command claim command-output --expected ok -- git rev-parse --sq-quote ok --token hunter2 --password=hunter2".to_owned(),
    ] {
        let run = folder.onrecord(&format!("add {words}"));
        assert!(!format!("{:?}", run.exits(0)).contains(&token));
    }
    let failed = folder.onrecord("add claim command-output --expected ok -- nope --token hunter2");
    assert!(!failed.exits(2).err.contains("hunter2"), "{failed:?}");
    let stored = folder.onrecord("list --format json").out;
    assert!(!stored.contains(&token) && !stored.contains("hunter2"), "{stored}");
    folder.write(".evidence/policy.toml", "commands.allow = [['*']]");
    folder
        .onrecord("check")
        .finds(0, "not-rechecked")
        .says("1 re-checked and holding, 0 failing, 3 not re-checked");
    folder.write("other.txt", "").onrecord("check absent value").exits(0);
    folder
        .write("ci/leak.yml", &token)
        .onrecord("check .evidence/absent.json")
        .finds(1, "not-rechecked watched-files-changed");
}

#[test]
fn a_batch_is_read_whole_before_anything_runs() {
    let folder = Folder::project();
    let good = json!({"id": "a", "claim": "quote", "check": ["file-exists", "ci"], "tier": "T1", "keep": false});
    let batch = |lines: &[&Value]| {
        let text: String = lines.iter().map(|line| format!("{line}\r\n\r\n")).collect();
        Run::of(
            folder
                .command("onrecord")
                .args(["add", "--batch", "-", "--format", "json"])
                .write_stdin(format!("\u{feff}{text}")),
        )
    };
    batch(&[&good, &json!({"claim": "c", "check": ["quote", "ci"]})])
        .exits(2)
        .says("-:3:1")
        .says("<TEXT>");
    batch(&[&good, &json!({"claim": "c", "check": ["git-clean"], "teir": "T1"})])
        .exits(2)
        .says("teir");
    batch(&[]).exits(2);
    assert!(!folder.path(".evidence").exists());

    let missed = json!({"claim": "c", "check": ["file-exists", "nope"]});
    let run = batch(&[
        &good,
        &missed,
        &json!({"claim": "--b", "check": ["file-exists", "docs"], "depends_on": ["a"]}),
    ]);
    let receipts: Vec<Value> =
        run.exits(1).out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    receipts.iter().for_each(|receipt| assert_conforms("schema/receipt.schema.json", receipt));
    assert_eq!(
        receipts.iter().map(|receipt| &receipt["file"]).collect::<Vec<_>>(),
        [&json!(".evidence/a.json"), &Value::Null, &json!(".evidence/b.json")]
    );
    assert_eq!(
        (&folder.record("a")["risk_tier"], &folder.record("b")["claim"]),
        (&json!("T1"), &json!("--b"))
    );
}

#[test]
fn parallel_writers_lose_nothing_and_one_of_them_gets_the_id() {
    let folder = pinned_project();
    let codes: Vec<_> = std::thread::scope(|scope| {
        let folder = &folder;
        let write = move |number| {
            folder
                .write(&format!("{number}.txt"), "")
                .onrecord(&format!("support pin file-exists {number}.txt"))
                .exits(0);
            folder.onrecord(&format!("add --id race 'claim {number}' file-exists ci")).code
        };
        let writers: Vec<_> = (0..6).map(|number| scope.spawn(move || write(number))).collect();
        writers.into_iter().map(|writer| writer.join().unwrap()).collect()
    });
    assert_eq!(codes.iter().filter(|&&code| code == 0).count(), 1, "{codes:?}");
    assert_eq!(folder.record("pin")["evidence"].as_array().unwrap().len(), 7);
}
