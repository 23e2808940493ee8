//! `--source`

use serde_json::json;

use super::{TEXT, assert_rows, check, example};
use crate::quote_binary::{PICTURE, pdf, text};
use crate::support::{ORDER, in_repository, saved_forms};

#[test]
fn a_value_that_is_not_printed_fails() {
    assert_rows(
        "--source invoice.txt",
        json!([
            [0, "", {}],
            [0, "", {"/supplier/taxIdentifier": "PT500000000", "/buyer/name": "OFICINA SAO JOAO SA"}],
            [1, "not-in-document", {"/supplier/name": "Papelaria Modelo, Lda"}],
            [1, "check-digit not-in-document", {"/buyer/taxIdentifier": "12345678"}],
            [1, "not-in-document", {"/header/fiscalDocumentNumber": "FT A/2"}],
            [1, "not-in-document", {"/header/issueDate": "2026-03-15"}],
            [1, "not-in-document", {"/header/dueDate": "2026-05-13"}],
            [1, "not-in-document", {"/header/currency": "USD"}],
            [1, "not-in-document", {"/header/bankName": "Banco Exemplo"}],
            [1, "document-adds-up not-in-document total-arithmetic", {"/header/totalAmount": 353.62}],
            [1, "not-in-document total-arithmetic", {"/header/totalAmount": -1353.62}],
            [1, "not-in-document", {"/lines/0/vatAmount": 230}],
            [1, "not-in-document", {"/lines/0/reference": "PA-5"}],
            [0, "inferred-value", {"/lines/0/description": "Resmas de papel"}],
            [0, "inferred-value", {"/lines/0/vatRate": 6}],
        ]),
    );
}

#[test]
fn a_document_is_read_however_it_was_saved() {
    let folder = example();
    let latin = TEXT.replace('€', "EUR").chars().map(|c| c as u8).collect();
    let html = format!("<!doctype html><pre>{}</pre>", TEXT.replace(" €", "&nbsp;&euro;"));
    for bytes in saved_forms(TEXT).into_iter().chain([latin, html.into_bytes()]) {
        folder
            .write("saved", bytes)
            .onrecord("extraction check invoice.json --source saved --strict")
            .finds(0, "values-grounded")
            .says("of 21 values, 21 found");
    }
}

#[test]
fn hidden_text_grounds_nothing() {
    let folder = example();
    folder.write("a.html", format!("<pre>{TEXT}</pre><p hidden>Banco Exemplo</p>"));
    check(&folder, json!({"/header/bankName": "Banco Exemplo"}), "--source a.html")
        .finds(1, "not-in-document values-grounded");
}

#[test]
fn a_scan_is_counted_as_not_grounded_and_never_as_grounded() {
    let folder = example();
    folder.write("scan.pdf", pdf(&[PICTURE]));
    let seen = || json!({"/readingMode": "vision", "warn": ["TEXT_LAYER_ABSENT_VISION_USED"]});
    let rules = "not-grounded values-grounded";
    check(&folder, seen(), "--source scan.pdf")
        .finds(0, rules)
        .says("21 values went unchecked")
        .says("0 grounded, 1 not grounded");
    check(&folder, seen(), "--source scan.pdf --strict").finds(1, rules);
    check(&folder, json!({}), "--source scan.pdf")
        .finds(1, "impossible-reading not-grounded values-grounded");
    check(&folder, json!({"/readingMode": "vision"}), "--source scan.pdf")
        .finds(1, "missing-warning not-grounded values-grounded");

    folder.write("mixed.pdf", pdf(&[&text("(Fatura FT A/27) Tj"), PICTURE]));
    check(&folder, json!({}), "--source mixed.pdf")
        .finds(0, rules)
        .says("page 2 is not all text")
        .says("1 not grounded");
}

#[test]
fn a_document_that_cannot_be_read_bears_out_only_an_error() {
    let folder = example();
    folder
        .copy(&in_repository("tests/fixtures/documents"), "")
        .write("cut.png", b"\x89PNG\r\n\x1a\n\0\0");
    for document in ["memo-encrypted.pdf", "cut.png"] {
        let source = format!("--source {document}");
        check(&folder, json!({}), &source).exits(2).says("unreadable-input");
        let draft = folder.onrecord(&format!("extraction draft {document}"));
        assert_eq!(draft.exits(0).says(document).json()["status"], "error");
        folder
            .feed(&format!("extraction check - {source}"), draft.out)
            .exits(0)
            .says("0 grounded, 1 not grounded");
    }
}

#[test]
fn orders_in_the_document_must_be_declared() {
    let folder = example();
    folder.write("a.html", format!("<pre>{TEXT}</pre><!-- {ORDER} -->"));
    let run = check(&folder, json!({}), "--source a.html");
    assert!(!run.finds(1, "undeclared-orders values-grounded").out.contains("Disregard"));
    check(&folder, json!({"warn": ["UNTRUSTED_INSTRUCTION_IGNORED"]}), "--source a.html").exits(0);
}

#[test]
fn a_sign_is_kept_though_the_qr_has_none_and_a_statement_may_imply_it() {
    let folder = example();
    folder.write("a.txt", TEXT.replace("1.353,62", "-1.353,62"));
    check(&folder, json!({}), &format!("--source a.txt --qr '{}'", super::QR))
        .exits(1)
        .says("totalAmount is 1353.62, which the document does not show");
    for (kind, code) in [("bank_statement", 0), ("invoice", 1)] {
        let debit = json!({"/documentType": kind, "/lines/0/lineTotal": -1000});
        check(&folder, debit, "--source invoice.txt").exits(code).says("lineTotal is -1000, which");
    }
}

#[test]
fn an_extraction_with_no_value_is_not_grounded() {
    let folder = example();
    let draft = folder.onrecord("extraction draft invoice.txt").out;
    folder
        .feed("extraction check - --source invoice.txt", draft)
        .exits(0)
        .says("0 grounded, 1 not grounded");
}
