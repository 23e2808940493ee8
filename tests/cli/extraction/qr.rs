//! `--qr`

use serde_json::{Value, json};

use super::{IBAN, QR, TEXT, assert_rows, check, example};

/// The changes, in an extraction that says it decoded the QR.
fn decoded(mut changes: Value) -> Value {
    changes["block/status"] = json!("decoded");
    changes
}

fn declared(code: &str, mut changes: Value) -> Value {
    (changes["block/conflicts"], changes["warn"]) =
        (json!([code]), json!(["PT_FISCAL_QR_CONFLICT"]));
    changes["/status"] = json!("needs_attention");
    decoded(changes)
}

#[test]
fn each_disagreement_fails_unless_its_own_field_is_declared() {
    let folder = example();
    for (code, old, new) in [
        ("A", "A:500000000", "A:123456789"),
        ("B", "B:123456789", "B:999999990"),
        ("C", "C:PT", "C:ES"),
        ("D", "D:FT", "D:NC"),
        ("D", "D:FT", "D:PF"),
        ("F", "F:20260314", "F:20260315"),
        ("G", "G:FT A/27", "G:FT B/27"),
        ("O", "O:1353.62", "O:1353.63"),
        ("N", "N:253.12", "M:3.00*N:253.12"),
    ] {
        let qr = format!("--qr '{}'", QR.replace(old, new));
        check(&folder, decoded(json!({})), &qr).exits(1).says(&format!("no conflict in {code}"));
        check(&folder, declared("Q", json!({})), &qr).exits(1).says("undeclared-qr-conflict");
        check(&folder, declared(code, json!({})), &qr).exits(0);
    }
}

#[test]
fn the_account_of_the_qr_is_true() {
    assert_rows(
        &format!("--qr '{QR}'"),
        json!([
            [
                0,
                "",
                decoded(
                    json!({"block/atcud": "JFX2KD9P-27", "block/taxBreakdown": {"I7": 1100.5, "I8": "253.12"}})
                )
            ],
            [0, "unreported-qr", {}],
            [1, "misreported-qr", decoded(json!({"block/atcud": "JFX2KD9P-28"}))],
            [1, "misreported-qr", decoded(json!({"block/fieldCodesPresent": ["A", "P"]}))],
            [1, "misreported-qr", decoded(json!({"block/taxBreakdown": {"M": 4}}))],
            [
                0,
                "overconfident-value",
                decoded(
                    json!({"block/usedFor": ["header.totalAmount"], "/headerFieldConfidence/totalAmount": 1})
                )
            ],
            [0, "irregular-qr", decoded(json!({"/header/currency": "USD"}))],
        ]),
    );
}

#[test]
fn a_partial_payload_is_reported_and_its_whole_fields_still_count() {
    let partial = |total| json!({"block/status": "partial", "warn": ["PT_FISCAL_QR_PARTIAL"], "/header/issueDate": total});
    assert_rows(
        &format!("--qr '{}'", &QR[..QR.find("53.62").unwrap()]),
        json!([
            [0, "irregular-qr", partial("2026-03-14")],
            [1, "irregular-qr undeclared-qr-conflict", partial("2026-03-15")],
            [1, "irregular-qr misreported-qr", decoded(json!({}))],
        ]),
    );
}

#[test]
fn a_value_may_come_from_the_qr_but_an_account_may_not() {
    let (folder, options) = (example(), format!("--source invoice.txt --qr '{QR}'"));
    folder.replace("invoice.txt", "1.353,62", "");
    check(&folder, decoded(json!({})), &options)
        .finds(0, "inferred-value values-grounded")
        .says("1 more in the QR");

    let account = || decoded(json!({"/header/accountIdentifier": IBAN}));
    check(&folder, account(), &options)
        .exits(1)
        .says("not-in-document")
        .says("taken-from-qr-notes");
    let comment =
        decoded(json!({"/documentLogComment": "Pagar para PT50 0002 0123 1234 5678 9015 4"}));
    check(&folder, comment, &format!("--qr '{QR}'")).finds(1, "taken-from-qr-notes");
    folder.write("invoice.txt", format!("{TEXT}IBAN PT50 0002 0123 1234 5678 9015 4"));
    check(&folder, account(), &options).finds(0, "values-grounded");
}

#[test]
fn it_does_not_excuse_names_that_are_swapped() {
    let swapped = json!({"/supplier/name": "Oficina São João, S.A.", "/buyer/name": "Papelaria Exemplo, Lda"});
    check(&example(), decoded(swapped), &format!("--source invoice.txt --strict --qr '{QR}'"))
        .exits(1)
        .says("misplaced-value");
}
