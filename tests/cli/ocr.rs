//! `--ocr`. The scans in the fixtures are a page that LibreOffice printed.

use serde_json::json;

use crate::documents::with_documents;
use crate::support::Run;

const NOTICE: &str = "Notice takes 30 days";

#[test]
fn without_the_flag_or_the_program_a_picture_is_not_read() {
    let folder = with_documents();
    for name in ["scan.png", "scan.pdf"] {
        folder.run("verify-claim", &["quote", name, NOTICE]).exits(2).says("--ocr");
        let mut without_program = folder.command("verify-claim");
        without_program.env("PATH", "").args(["quote", name, NOTICE, "--ocr"]);
        Run::of(&mut without_program).exits(2).says("apt install tesseract-ocr");
    }
}

#[test]
fn with_no_picture_the_flag_changes_nothing() {
    let folder = with_documents();
    let found = folder.verify("FOUND", &["quote", "memo.pdf", "The efficient plan", "--ocr"]);
    assert_eq!(found["evidence"].get("ocr"), None);
    folder.verify("NOT_FOUND", &["quote", "memo.pdf", NOTICE, "--ocr"]);
}

#[test]
#[ignore = "needs tesseract"]
fn recognised_words_are_said_to_be_so_and_a_miss_is_no_absence() {
    let folder = with_documents();
    for name in ["scan.png", "scan.pdf"] {
        let found = folder.verify("FOUND", &["quote", name, NOTICE, "--ocr"]);
        let evidence = &found["evidence"];
        assert_eq!(
            json!([evidence["ocr"], evidence["page"], evidence["locator"]]),
            json!([true, 1, "page 1, as recognised by OCR"])
        );
        folder.verify("ERROR", &["quote", name, "Notice takes 60 days", "--ocr"]);
    }
    folder.onrecord("add --absent 'No refund' quote scan.png refund --ocr").exits(2);
    folder.onrecord(&format!("add '{NOTICE}' quote scan.png '{NOTICE}' --ocr")).exits(0);
    folder.onrecord("check --strict").finds(0, "");
}

#[test]
#[ignore = "needs tesseract"]
fn a_language_can_be_chosen_and_one_that_is_lacking_is_named() {
    let folder = with_documents();
    let quote = |language| {
        folder.run(
            "verify-claim",
            &["quote", "scan.png", "café", "--ocr", "--ocr-language", language],
        )
    };
    quote("fra+eng").exits(0);
    quote("eng+xyz").exits(2).says("tesseract-ocr-xyz");
    quote("../eng").exits(2).says("tesseract's code");
    folder.write("scan.png", b"\x89PNG\r\n\x1a\n and then no picture");
    quote("eng").exits(2).says("the picture is broken");
}

#[test]
#[ignore = "needs tesseract"]
fn the_guard_and_the_ledger_read_pictures_too() {
    let folder = with_documents();
    folder.onrecord("guard scan scan.png").exits(2);
    folder.onrecord("guard scan scan.png --ocr").exits(0);
    folder.onrecord("guard sanitize scan.pdf --ocr").says(NOTICE);

    let ledger = |line: &str| {
        folder.onrecord(&format!("ledger --db l.db --as {line} --format json")).exits(0).json()
    };
    ledger("admin init");
    ledger("admin grant agent --wall w");
    let source = ledger("agent ingest scan.pdf --matter m --wall w --ocr");
    let assertion =
        ledger(&format!("agent assert Said --source {} --quote '{NOTICE}'", source["id"]));
    assert_eq!(assertion["citations"][0]["locator"], "page 1, as recognised by OCR");
}

/// The limit on memory is inherited by what stands in for the program.
#[test]
#[cfg(target_os = "linux")]
fn the_program_runs_under_a_limit_on_memory() {
    use std::os::unix::fs::PermissionsExt;

    let folder = with_documents();
    folder.write("bin/tesseract", "#!/bin/sh\necho \"KiB: $(ulimit -v)\" >&2\nexit 1\n");
    std::fs::set_permissions(folder.path("bin/tesseract"), std::fs::Permissions::from_mode(0o755))
        .unwrap();
    let mut command = folder.command("verify-claim");
    command.env("PATH", folder.path("bin")).args(["quote", "scan.png", NOTICE, "--ocr"]);
    Run::of(&mut command).exits(2).says("KiB: 2097152");
}

#[cfg(feature = "extraction")]
#[test]
#[ignore = "needs tesseract"]
fn an_extraction_of_a_scan_is_grounded_by_what_is_recognised() {
    let folder = with_documents();
    let mut extraction = folder.onrecord("extraction draft scan.png").json();
    extraction["supplier"]["name"] = "Notice takes".into();
    let check = |extraction: &serde_json::Value, flag: &str| {
        folder.feed(
            &format!("extraction check - --source scan.png --strict {flag}"),
            extraction.to_string(),
        )
    };
    check(&extraction, "").exits(1).says("[not-grounded]");
    check(&extraction, "--ocr").exits(0).says("1 more recognised by OCR");
    extraction["supplier"]["name"] = "Holm Glass".into();
    let run = check(&extraction, "--ocr");
    assert!(!run.exits(1).says("OCR can miss words").out.contains("not-in-document"));
}
