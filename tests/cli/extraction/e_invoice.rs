//! An electronic invoice, by itself or attached to a PDF.

use serde_json::json;

use super::{TEXT, check, example};
use crate::quote_binary::{pdf_with, text};

const UBL: &str = include_str!("../../../examples/extraction/invoice.xml");
const CII: &str = r#"<r:CrossIndustryInvoice xmlns:r="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100">
<r:ExchangedDocument><ID>G-7</ID><TypeCode>381</TypeCode><IssueDateTime><DateTimeString>20260314</DateTimeString></IssueDateTime></r:ExchangedDocument>
<r:SupplyChainTradeTransaction>
<ApplicableHeaderTradeAgreement><SellerTradeParty><Name>Papier AG</Name></SellerTradeParty></ApplicableHeaderTradeAgreement>
<ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>CHF</InvoiceCurrencyCode><SpecifiedTradeSettlementHeaderMonetarySummation>
<TaxTotalAmount currencyID="EUR">8.50</TaxTotalAmount><TaxTotalAmount currencyID="CHF">8.10</TaxTotalAmount><GrandTotalAmount>108.10</GrandTotalAmount>
</SpecifiedTradeSettlementHeaderMonetarySummation></ApplicableHeaderTradeSettlement>
</r:SupplyChainTradeTransaction></r:CrossIndustryInvoice>"#;

/// The example's page, without its accents, with `xml` attached.
fn hybrid(xml: &str) -> Vec<u8> {
    let plain = TEXT.replace('ã', "a").replace(|c: char| !c.is_ascii(), "");
    let page = text(&format!(
        "/F 4 Tf 6 TL {}",
        String::from_iter(plain.lines().map(|it| format!("({it})' ")))
    ));
    let names = "/Names<</EmbeddedFiles<</Names[(factur-x.xml)<</EF<</F 5 0 R>>>>]>>>>";
    pdf_with(
        &[&page],
        [names, ""],
        &[format!("<</Length {}>>\nstream\n{xml}\nendstream", xml.len())],
    )
}

#[test]
fn a_draft_has_all_that_it_states_and_passes_the_check() {
    for (document, wanted) in [
        (UBL.as_bytes().to_vec(), json!(["invoice", "Papelaria Exemplo, Lda", 253.12, 2])),
        (hybrid(UBL), json!(["invoice", "Papelaria Exemplo, Lda", 253.12, 2])),
        (CII.as_bytes().to_vec(), json!(["credit_note", "Papier AG", 8.10, 0])),
    ] {
        let folder = example();
        let run = folder.write("document", document).onrecord("extraction draft document");
        folder.feed("extraction check - --source document --strict", &run.out).exits(0);
        let draft = run.exits(0).json();
        let lines = draft["lines"].as_array().unwrap().len();
        assert_eq!(
            json!([
                draft["documentType"],
                draft["supplier"]["name"],
                draft["header"]["vatAmount"].as_f64(),
                lines
            ]),
            wanted
        );
    }
}

#[test]
fn where_it_differs_from_the_page_the_conflict_must_be_declared() {
    let folder = example();
    check(folder.write("a.pdf", hybrid(UBL)), json!({}), "--source a.pdf --strict").exits(0);
    folder.write("a.pdf", hybrid(&UBL.replace("2026-04-13", "2026-04-30")));
    check(&folder, json!({}), "--source a.pdf")
        .exits(1)
        .says("the electronic invoice has \"2026-04-30\" [differs-from-e-invoice]");
    let declared = json!({"/status": "needs_attention", "warn": ["E_INVOICE_CONFLICT"]});
    check(&folder, declared, "--source a.pdf").exits(0);
}

#[test]
fn one_that_is_cut_short_is_no_pass() {
    check(example().write("a.pdf", hybrid(&UBL[..900])), json!({}), "--source a.pdf")
        .exits(2)
        .says("not well-formed XML");
}

#[test]
fn a_number_with_the_same_letters_and_digits_is_not_grounded() {
    let folder = example();
    folder.write("a.pdf", hybrid(UBL));
    check(&folder, json!({"/header/fiscalDocumentNumber": "FT A2/7"}), "--source a.pdf --strict")
        .exits(1)
        .says("FT A2/7");
}

#[test]
fn it_is_found_in_a_pdf_that_is_gzipped() {
    let folder = example();
    folder
        .write("a.pdf.gz", crate::support::gzip(&hybrid(UBL)))
        .onrecord("extraction draft a.pdf.gz")
        .exits(0)
        .says("FT A/27");
}

#[test]
fn a_credit_note_needs_no_code_to_be_one() {
    let coded = regex::Regex::new(r"<(\w+:)?InvoiceTypeCode.*InvoiceTypeCode>").unwrap();
    let xml = coded
        .replace(UBL, "")
        .replace("Invoice-2", "CreditNote-2")
        .replace("<Invoice", "<CreditNote")
        .replace("</Invoice", "</CreditNote");
    assert_eq!(
        example().write("a.xml", xml).onrecord("extraction draft a.xml").json()["documentType"],
        "credit_note"
    );
}
