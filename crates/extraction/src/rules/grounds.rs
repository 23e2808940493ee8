//! An extraction against the text of its document.

use diagnostics::wording::counted;
use diagnostics::{Level, Rule};
use record::json::Problem;

use super::{Row, RuleInput};
use crate::contract::Status;
use crate::field::{Field, Kind, pointer};
use crate::grounding::Ground;
use crate::source_file::TextLayer;

pub(super) static TABLE: &[Row] = &[
    (&NOT_IN_DOCUMENT, not_in_document),
    (&INFERRED_VALUE, inferred_value),
    (&DIFFERS_FROM_E_INVOICE, differs_from_e_invoice),
    (&NOT_GROUNDED, not_grounded),
    (&GROUNDED, grounded),
];

const E_INVOICE_CONFLICT: &str = "E_INVOICE_CONFLICT";
/// How many fields a message names.
const NAMED: usize = 12;

fn fields<'c>(input: &'c RuleInput<'_>, ground: Ground) -> impl Iterator<Item = &'c Field<'c>> {
    input.grounds.iter().filter(move |(_, its)| *its == ground).map(|(field, _)| field)
}

static NOT_IN_DOCUMENT: Rule = Rule {
    id: "not-in-document",
    level: Level::Failure,
    summary: "Each identifier, name, date and amount is visible in the document, or is in its QR or its electronic invoice.",
    reason: "A model fills a gap with something plausible, and works out amounts that were never printed.",
    remedy: "Copy the value as it is printed, with its sign, or write null.",
};

fn not_in_document(input: &RuleInput<'_>, out: &mut Vec<Problem>) {
    out.extend(
        fields(input, Ground::Missing)
            .map(|field| field.problem("which the document does not show")),
    );
}

static INFERRED_VALUE: Rule = Rule {
    id: "inferred-value",
    level: Level::Warning,
    summary: "A quantity, a rate, a currency and the words of a description are visible too, and so is a total or a number that the QR or the electronic invoice has.",
    reason: "These are often implied and not printed. A value that is only in the QR may differ from what the document's reader sees.",
    remedy: "Compare the value with the document.",
};

fn inferred_value(input: &RuleInput<'_>, out: &mut Vec<Problem>) {
    out.extend(
        fields(input, Ground::Inferred).map(|field| field.problem("which is not printed as such")),
    );
    if input.evidence.document.as_ref().is_some_and(|document| document.is_all_text()) {
        let always_printed = ["totalAmount", "issueDate", "fiscalDocumentNumber", "taxIdentifier"];
        let only_in_qr =
            fields(input, Ground::Qr).filter(|field| always_printed.contains(&field.name));
        out.extend(
            only_in_qr.map(|field| field.problem("which is in the QR, and not in the text")),
        );
        let only_in_xml =
            fields(input, Ground::EInvoice).filter(|field| always_printed.contains(&field.name));
        out.extend(
            only_in_xml.map(|field| {
                field.problem("which is in the electronic invoice, and not in the text")
            }),
        );
    }
}

static DIFFERS_FROM_E_INVOICE: Rule = Rule {
    id: "differs-from-e-invoice",
    level: Level::Failure,
    summary: "An extraction agrees with the electronic invoice that its document holds, or declares the conflict.",
    reason: "Either the reading is wrong, or the page and its XML differ, and a person must be told.",
    remedy: "Correct the value. If it is what the page shows, set `needs_attention` and add the warning `E_INVOICE_CONFLICT`.",
};

fn differs_from_e_invoice(input: &RuleInput<'_>, out: &mut Vec<Problem>) {
    let extraction = input.extraction;
    let is_declared =
        extraction.status != Status::Ok && extraction.warning(E_INVOICE_CONFLICT).is_some();
    let undeclared = input.differences.iter().filter(|_| !is_declared);
    out.extend(undeclared.map(|it| Problem::new(pointer(&it.path), it.message.clone())));
}

pub(crate) static NOT_GROUNDED: Rule = Rule {
    id: "not-grounded",
    level: Level::Warning,
    summary: "The document has text in which each value can be sought.",
    reason: "A value that may be in a scan or a letterhead's picture is neither confirmed nor refuted, so the extraction is counted apart, and fails under `--strict`.",
    remedy: "Give `--ocr`, or a copy with a text layer, or have a person compare those values.",
};

fn not_grounded(input: &RuleInput<'_>, out: &mut Vec<Problem>) {
    let Some(document) = &input.evidence.document else { return };
    let unknown: Vec<_> = fields(input, Ground::Unknown).collect();
    let why = match (input.evidence.failure(), &document.layer) {
        (Some(_), _) => "the document could not be read".to_owned(),
        (_, TextLayer::Text(..)) if input.grounds.is_empty() => {
            "the extraction has no value".to_owned()
        }
        (_, TextLayer::Text(..)) if unknown.is_empty() => return,
        _ if unknown.is_empty()
            && !input.grounds.is_empty()
            && (document.recognized.is_some() || document.e_invoice.is_some()) =>
        {
            return;
        }
        _ if document.recognized.is_some() => "OCR can miss words".to_owned(),
        (_, TextLayer::Text(_, None)) if unknown.iter().any(|it| it.kind != Kind::Date) => {
            "the letterhead may be a picture".to_owned()
        }
        (_, TextLayer::Text(_, None)) => "the name of a month is not known".to_owned(),
        (_, TextLayer::Text(_, Some(why))) => why.clone(),
        _ => "the document has no text layer".to_owned(),
    };
    let mut names: Vec<_> = unknown.iter().take(NAMED).map(|field| field.path()).collect();
    names.extend((unknown.len() > NAMED).then(|| "more".to_owned()));
    let which = match unknown.len() {
        0 => String::new(),
        count => {
            format!(", so {} went unchecked: {}", counted(count as u64, "value"), names.join(", "))
        }
    };
    out.push(Problem::new("", format!("not grounded: {why}{which}")));
}

static GROUNDED: Rule = Rule {
    id: "values-grounded",
    level: Level::Note,
    summary: "An extraction that was held to a document says how many of its values were found.",
    reason: "A pass with no values, or with values from the QR alone, is worth less than it looks.",
    remedy: "None is needed.",
};

fn grounded(input: &RuleInput<'_>, out: &mut Vec<Problem>) {
    if input.evidence.document.is_some() {
        let printed =
            input.grounds.iter().filter(|(_, it)| matches!(it, Ground::Printed(_))).count();
        let (all, in_qr) =
            (counted(input.grounds.len() as u64, "value"), fields(input, Ground::Qr).count());
        let qr = match input.evidence.qr() {
            Some(_) => format!(
                ", and {in_qr} more in the QR, with which {} were compared",
                input.comparisons.len()
            ),
            None => ", and there is no QR to compare".to_owned(),
        };
        let more = |ground, place: &str, applies: bool| match applies {
            true => format!(", {} more {place}", fields(input, ground).count()),
            false => String::new(),
        };
        let has_ocr = input.evidence.document.iter().any(|it| it.recognized.is_some());
        let ocr = more(Ground::Recognized, "recognised by OCR", has_ocr);
        let xml = more(
            Ground::EInvoice,
            "in the electronic invoice",
            input.evidence.e_invoice().is_some(),
        );
        out.push(Problem::new("", format!("of {all}, {printed} found in the text{ocr}{xml}{qr}")));
    }
}
