//! Values that are printed, and put in the wrong field.

use serde_json::{Value, json};

use super::{TEXT, check, example, extraction};
use crate::quote_binary::{pdf, text};
use crate::support::Run;

fn strictly(document: impl AsRef<[u8]>, changes: Value) -> Run {
    check(example().write("document", document), changes, "--source document --strict")
}

fn swapped(a: &str, b: &str) -> Value {
    let honest = extraction(json!({}));
    json!({a: honest.pointer(b), b: honest.pointer(a)})
}

/// The example invoice in each language: its title, and the labels of the order, the two dates, the
/// buyer and the three sums.
fn translations() -> impl Iterator<Item = String> {
    let labels = [
        "Fatura|Encomenda|Data de emissão|Vencimento|Cliente|Base tributável|IVA|Total a pagar",
        "Invoice|PO number|Invoice date|Due date|Bill to|Total excl. VAT|VAT 23%|Amount due",
        "Factura|Pedido|Fecha|Vencimiento|Datos del cliente|Base imponible|IVA|Total",
        "Facture|Commande n°|Date|Échéance|Facturé à|Total HT|TVA|Total TTC",
        "Rechnung|Bestell-Nr.|Rechnungsdatum|Fällig am|Käufer|Nettobetrag|MwSt.|Gesamtbetrag",
        "Fattura|Ordine|Data|Scadenza|Spett.le|Imponibile|IVA|Totale",
        "Factuur|Ordernummer|Factuurdatum|Vervaldatum|Klant|Subtotaal|BTW|Te betalen",
    ];
    labels.into_iter().map(|row| {
        let [title, order, issued, due, buyer, net, vat, total] = Vec::from_iter(row.split('|'))[..] else { unreachable!() };
        let lines = Vec::from_iter(TEXT.lines().filter(|it| it.contains("23%"))).join("\n");
        format!(
            "Papelaria Exemplo, Lda\nNIF 500 000 000\n\n{title} FT A/27\n{order}: 77120\n{issued:20}{due}\n14-03-2026          13-04-2026\n\n\
             {buyer}\nOficina São João, S.A.\nNIF 123 456 789\n\n{lines}\n\n{net}   1.100,50 €\n{vat}   253,12 €\n{total}   1.353,62 €\n"
        )
    })
}

#[test]
fn in_each_language_the_honest_reading_passes_and_a_misplaced_value_fails() {
    let mistakes = [
        swapped("/buyer", "/supplier"),
        swapped("/header/netAmount", "/header/totalAmount"),
        swapped("/header/netAmount", "/header/vatAmount"),
        swapped("/header/issueDate", "/header/dueDate"),
        json!({"/header/totalAmount": 1100.5}),
        json!({"/header/fiscalDocumentNumber": "77120"}),
        json!({"/documentType": "credit_note"}),
    ];
    for document in translations() {
        let folder = example();
        folder.write("document.txt", &document);
        check(&folder, json!({}), "--source document.txt --strict").finds(0, "values-grounded");
        for (number, mistake) in mistakes.iter().enumerate() {
            folder.write(&format!("wrong/{number}.json"), extraction(mistake.clone()).to_string());
        }
        let run = folder.onrecord("extraction check wrong --source document.txt --strict");
        for number in 0..mistakes.len() {
            let is_named = |line: &str| {
                line.contains(&format!("{number}.json")) && line.ends_with("[misplaced-value]")
            };
            assert!(run.out.lines().any(is_named), "{number} in {document}: {run:?}");
        }
        run.exits(1).says("7 failing");
    }
}

#[test]
fn a_heading_that_has_lost_its_column_and_an_account_holder_are_no_cue() {
    let [supplier, buyer] = ["Papelaria Exemplo, Lda", "Oficina São João, S.A."];
    let rest = TEXT.replace(supplier, "").replace(buyer, "").replace("Cliente", "");
    for parties in [
        format!("Seller:\nBuyer:\n{supplier}\n{buyer}"),
        format!("{supplier}\n\nAccount holder: {buyer}"),
    ] {
        strictly(format!("{parties}\n{rest}"), json!({})).exits(0);
    }
}

#[test]
fn without_strict_it_only_warns() {
    let run = check(&example(), swapped("/buyer", "/supplier"), "--source invoice.txt");
    run.exits(0).says("warning: supplier.name is \"Oficina São João, S.A.\", which is the buyer by the label \"Cliente\"");
}

#[test]
fn a_dropped_line_fails_only_if_the_document_adds_up() {
    let one_line = json!({"/lines": [extraction(json!({}))["lines"][0]]});
    strictly(TEXT, one_line.clone()).exits(1).says("would with the document's line of 100.50");
    let lacking = Vec::from_iter(TEXT.lines().filter(|it| !it.contains("Toner"))).join("\n");
    strictly(lacking, one_line).exits(0).says("[total-arithmetic]");
}

#[test]
fn a_due_date_before_the_issue_fails_unless_the_page_says_so() {
    let early = TEXT.replace("13 de abril", "13 de janeiro");
    strictly(&early, json!({"/header/dueDate": "2026-01-13"}))
        .finds(0, "due-before-issue values-grounded");
    let unlabelled = TEXT.replace("Emitida em", "").replace("vence a", "");
    strictly(&unlabelled, json!({}))
        .exits(0)
        .says("not checked of header.issueDate, header.dueDate");
    strictly(&unlabelled, swapped("/header/issueDate", "/header/dueDate")).exits(1);
}

#[test]
fn the_type_follows_the_title_and_what_a_notice_says() {
    for (title, footer, right, wrong) in [
        ("Nota de crédito", "Anula a fatura FT A/12", "credit_note", "invoice"),
        ("Fatura", "Este documento não serve de fatura.", "payment_notice", "invoice"),
        (
            "Aviso de cobrança",
            "A fatura vencida continua em dívida.",
            "collection_notice",
            "invoice",
        ),
        ("Fatura", "O atraso vence juros de mora.", "invoice", "collection_notice"),
        ("Fatura", "Pague por Multibanco.", "invoice", "payment_notice"),
    ] {
        let document = TEXT.replace("Fatura", title) + footer;
        let is_misplaced = |kind| {
            strictly(&document, json!({"/documentType": kind})).rules().contains(&"misplaced-value")
        };
        assert_eq!([right, wrong].map(is_misplaced), [false, true], "{title}: {footer}");
    }
}

#[test]
fn in_a_pdf_a_label_is_found_by_where_it_stands_and_a_minus_may_wrap() {
    // The values are drawn first, so the order of the text shows nothing.
    let at = |x: u8, y: u8, words: &str| text(&format!("{x} -{y} Td ({words})Tj"));
    let cells = [
        (0, 12, "-12.00"),
        (70, 12, "-2.00"),
        (130, 12, "-10.00"),
        (0, 0, "Total"),
        (70, 0, "VAT"),
        (130, 0, "Net"),
    ];
    let rest = [
        (0, 60, "Papelaria Exemplo, Lda"),
        (0, 72, "500000000 FT A/27 14-03-2026"),
        (0, 100, "Toner preto"),
        (146, 100, "-"),
        (130, 111, "7.50"),
    ];
    let document =
        pdf(&[&String::from_iter(cells.iter().chain(&rest).map(|&(x, y, words)| at(x, y, words)))]);
    let errors = |net: i8, total: i8| {
        let changes = json!({"/header/netAmount": net, "/header/vatAmount": -2, "/header/totalAmount": total, "/header/withholdingAmount": null, "/lines": [], });
        strictly(&document, changes).rules().contains(&"misplaced-value")
    };
    assert_eq!([errors(-10, -12), errors(-12, -10)], [false, true]);
    let run = strictly(&document, json!({"/lines/0/lineTotal": -7.5, "/lines/1/lineTotal": -2.5}));
    assert!(
        !run.says("lineTotal is -2.5, which the document does not show")
            .out
            .contains("is -7.5, which"),
        "{run:?}"
    );
}
