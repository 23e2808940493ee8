//! `--record`

use serde_json::{Value, json};

use super::{QR, TEXT, check};
use crate::support::{Folder, ORDER};

fn project(text: &str) -> Folder {
    let folder = Folder::project();
    folder.write("invoice.txt", text);
    folder
}

fn record(folder: &Folder, field: &str) -> Option<Value> {
    let file = folder
        .files(".evidence")
        .into_iter()
        .find(|file| file.ends_with(&format!("-{field}.json")))?;
    Some(folder.record(file.trim_end_matches(".json")))
}

#[test]
fn grounded_values_become_records_that_the_gate_observes_again() {
    let folder = project(TEXT);
    let invented = || json!({"/header/bankName": "Banco Exemplo"});
    check(&folder, invented(), "--source invoice.txt --record").exits(1);
    assert_eq!(record(&folder, "header-bankname"), None);
    let total = record(&folder, "header-totalamount").unwrap();
    assert_eq!(
        total["claim"],
        "The document has \"1.353,62\", from which header.totalAmount was read"
    );
    folder.onrecord("check --strict").exits(0).says("21 records: 21 re-checked and holding");

    check(&folder, json!({}), "--source invoice.txt --record").exits(0);
    assert_eq!(record(&folder, "header-totalamount"), Some(total));
    check(&folder, json!({"/header/totalAmount": 1000}), "--source invoice.txt --record")
        .exits(2)
        .says("says something else");

    folder
        .replace("invoice.txt", "1.353,62", "1.853,62")
        .onrecord("check")
        .exits(1)
        .says("1 failing");
}

#[test]
fn a_disagreement_with_the_qr_is_a_conflict() {
    let folder = project(TEXT);
    let options =
        format!("--source invoice.txt --record --qr '{}'", QR.replace("F:20260314", "F:20260315"));
    check(&folder, json!({}), &options).exits(1);
    assert_eq!(record(&folder, "header-issuedate").unwrap()["state"], "CONFLICT");
    assert_eq!(record(&folder, "header-duedate").unwrap()["state"], "SUPPORTED_WITH_SCOPE");
    folder.run("check-evidence-record", &["--strict", ".evidence"]).exits(0);
}

#[test]
fn a_document_with_orders_supports_nothing() {
    let folder = project(&format!("{TEXT}{ORDER}"));
    check(
        &folder,
        json!({"warn": ["UNTRUSTED_INSTRUCTION_IGNORED"]}),
        "--source invoice.txt --record",
    )
    .exits(0);
    assert_eq!(record(&folder, "header-totalamount").unwrap()["state"], "INCONCLUSIVE");
}

#[test]
fn a_record_quotes_all_that_its_value_was_read_from() {
    let folder = project(&format!(
        "{}Período: 1 a 31 de março de 2026",
        TEXT.replace("2       50,25     23%     100,50", "50,25 23% 2 100,50")
    ));
    check(&folder, json!({"/header/periodStart": "2026-03-01"}), "--source invoice.txt --record")
        .exits(0);
    for (field, span) in
        [("header-periodstart", "1 a 31 de março de 2026"), ("lines-1-linetotal", "2 100,50")]
    {
        assert_eq!(record(&folder, field).unwrap()["evidence"][0]["evidence_span"], span);
    }
}
