//! `onrecord extraction`. Each case is the example invoice, with one thing changed.

mod contract;
mod drafts;
mod e_invoice;
mod grounding;
#[cfg(unix)]
mod hermes;
pub(crate) mod pictures;
mod qr;
mod recording;
mod roles;
#[cfg(target_os = "linux")]
mod worker;

use serde_json::{Value, json};

use crate::support::{Folder, Run, in_repository};

const TEXT: &str = include_str!("../../../examples/extraction/invoice.txt");
pub(crate) const QR: &str = include_str!("../../../examples/extraction/invoice.qr").trim_ascii();
pub(crate) const BLOCK: &str = "/additionalData/portugueseFiscalQr";
/// The account in the QR's field `S`.
const IBAN: &str = "PT50000201231234567890154";

fn example() -> Folder {
    let folder = Folder::new();
    folder.copy(&in_repository("examples/extraction"), "");
    folder
}

/// `changes` has a value for each JSON Pointer. `block` in one stands for [`BLOCK`], and `warn` is
/// a list of warning codes.
fn extraction(changes: Value) -> Value {
    let text = include_str!("../../../examples/extraction/invoice.json");
    let mut extraction: Value = serde_json::from_str(text).unwrap();
    for (pointer, value) in changes.as_object().unwrap() {
        if pointer == "warn" {
            let warning = |code| json!({"code": code, "field": null, "page": 1, "message": "Ver o documento."});
            extraction["warnings"] = value.as_array().unwrap().iter().map(warning).collect();
            continue;
        }
        let pointer = pointer.replace("block", BLOCK);
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        extraction.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    extraction
}

fn check(folder: &Folder, changes: Value, options: &str) -> Run {
    folder.write("x.json", format!("{:#}", extraction(changes)));
    folder.onrecord(&format!("extraction check x.json {options}"))
}

/// Asserts, for each row, the exit code and exactly the rules that its changes bring.
#[track_caller]
fn assert_rows(options: &str, rows: Value) {
    let folder = example();
    for row in rows.as_array().unwrap() {
        let run = check(&folder, row[2].clone(), options);
        let rules = Vec::from_iter(run.rules().into_iter().filter(|id| *id != "values-grounded"));
        assert_eq!(json!([run.code, rules.join(" "), row[2]]), *row, "{run:?}");
    }
}
