//! What each value of an extraction rests on.

use std::collections::HashSet;
use std::ops::Range;

use bigdecimal::{BigDecimal, Signed};

use crate::contract::{DocumentType, Extraction, Line, NO_COUNTRY};
use crate::field::{Datum, Field, Kind, Part};
use crate::identifiers::{iso_date, national};
use crate::printed::{Allowed, Order, Printed};
use crate::qr::{Comparison, is_euro};
use crate::source_file::{SourceFile, Sources};

/// Where the month is written before the day by some.
const EITHER_ORDER: [&str; 6] = ["CA", "PH", "PR", "PA", "BZ", NO_COUNTRY];
/// The currencies that have three decimals.
const IN_THOUSANDTHS: [&str; 7] = ["BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ground {
    /// At this place of the document's text.
    Printed(Range<usize>),
    Qr,
    EInvoice,
    /// OCR finds it in a picture.
    Recognized,
    /// It may be in a part of the document that is not text.
    Unknown,
    /// It is not printed, and a sound reader may still have inferred it.
    Inferred,
    Missing,
}

/// Every value that should be visible, with what it rests on. There is none without a document.
pub(crate) fn ground<'e>(
    extraction: &'e Extraction,
    fields: &[Field<'e>],
    comparisons: &[Comparison],
    in_e_invoice: &HashSet<String>,
    evidence: &Sources,
) -> Vec<(Field<'e>, Ground)> {
    let Some(document) = &evidence.document else { return Vec::new() };
    let order = match &*extraction.supplier.country_code {
        "US" => Some(Order::MonthFirst),
        country => (!EITHER_ORDER.contains(&country)).then_some(Order::DayFirst),
    };
    let has_thousandths =
        extraction.header.currency.as_deref().is_some_and(|it| IN_THOUSANDTHS.contains(&it));
    let [mut seeker, mut in_pictures] =
        [document.printed(), document.recognized.as_deref()].map(|text| {
            text.map(|printed| Locator { printed, order, has_thousandths, last_reference: 0 })
        });
    // A statement shows a debit by its column, of which its text tells nothing.
    let may_be_debit = |field: &Field<'_>, amount: &BigDecimal| {
        extraction.document_type == DocumentType::BankStatement
            && matches!(field.part, Part::Line(..))
            && amount.is_negative()
    };
    let is_in_qr = |field: &Field<'_>| match (field.kind, field.value) {
        (Kind::Currency, _) => evidence.qr().is_some() && field.text().is_some_and(is_euro),
        // The QR bears out no sign.
        (_, Some(Datum::Number(amount))) if amount.is_negative() => false,
        _ => comparisons.iter().any(|it| it.agrees && it.path == field.path()),
    };
    let ground = |field: &Field<'e>| {
        let value = field.value.filter(|_| field.kind != Kind::Category)?;
        let printed = document.printed();
        if field.kind == Kind::Description {
            // It has no one place, so there is only something to say if it is not there.
            let has_words = printed?.words.has_words(field.text()?);
            return (!has_words && document.is_all_text() && !in_e_invoice.contains(&field.path()))
                .then_some((*field, Ground::Inferred));
        }
        let found = seeker.as_mut().and_then(|seeker| seeker.find(field, value));
        let has_opposite = |amount: &BigDecimal| {
            seeker.as_ref().is_some_and(|it| it.number(field, &-amount).is_some())
        };
        let ground = match (found, value) {
            (Some(span), _) => Ground::Printed(span),
            (_, Datum::Number(amount))
                if amount.is_negative() && has_wrapped_minus(amount, document) =>
            {
                seeker
                    .as_ref()
                    .and_then(|it| it.number(field, &amount.abs()))
                    .map_or(Ground::Missing, Ground::Printed)
            }
            _ if in_e_invoice.contains(&field.path()) => Ground::EInvoice,
            (_, Datum::Number(amount)) if field.kind == Kind::Money && has_opposite(amount) => {
                if may_be_debit(field, amount) {
                    Ground::Inferred
                } else {
                    unseen(field, document)
                }
            }
            _ if is_in_qr(field) => Ground::Qr,
            _ if in_pictures.as_mut().is_some_and(|it| it.find(field, value).is_some()) => {
                Ground::Recognized
            }
            _ => unseen(field, document),
        };
        Some((*field, ground))
    };
    fields.iter().filter_map(ground).collect()
}

fn has_wrapped_minus(amount: &BigDecimal, document: &SourceFile) -> bool {
    let mut figures = document.page.figures_under_a_minus();
    figures.any(|it| it.printed.numbers.find(&amount.abs(), Allowed::default()).is_some())
}

/// Whether it is what a letterhead says, in a document whose letterhead may be a picture.
fn may_be_in_picture(field: &Field<'_>, printed: &Printed, document: &SourceFile) -> bool {
    let is_in_letterhead = matches!(field.part, Part::Party("supplier", _))
        || matches!(field.name, "bankName" | "accountIdentifier");
    let is_misread = field.kind == Kind::Identifier
        && field.text().is_some_and(|it| printed.words.has_near_match(it));
    document.has_picture && is_in_letterhead && !is_misread
}

fn unseen(field: &Field<'_>, document: &SourceFile) -> Ground {
    let Some(printed) = document.printed().filter(|_| document.is_all_text()) else {
        return Ground::Unknown;
    };
    match field.kind {
        Kind::Date
            if field.text().and_then(iso_date).is_some_and(|it| printed.dates.may_have(it)) =>
        {
            Ground::Unknown
        }
        _ if may_be_in_picture(field, printed, document) => Ground::Unknown,
        Kind::Currency if !printed.currencies.has_any() => Ground::Inferred,
        Kind::Quantity | Kind::Rate => Ground::Inferred,
        _ => Ground::Missing,
    }
}

struct Locator<'d> {
    printed: &'d Printed,
    order: Option<Order>,
    has_thousandths: bool,
    /// Lines come in the document's order, so the next reference is sought from here.
    last_reference: usize,
}

impl Locator<'_> {
    fn find(&mut self, field: &Field<'_>, value: Datum<'_>) -> Option<Range<usize>> {
        let Printed { dates, currencies, words, .. } = self.printed;
        match (value, field.kind, field.part) {
            (Datum::Number(number), ..) => self.number(field, number),
            (Datum::Text(text), Kind::Date, _) => {
                let date = iso_date(text)?;
                let is_yearless =
                    !matches!(field.name, "issueDate" | "dueDate") && dates.is_near(date);
                dates.find(date, self.order, !is_yearless)
            }
            (Datum::Text(text), Kind::Currency, _) => currencies.find(text),
            (Datum::Text(text), Kind::Reference, _) => words
                .reference(text, self.last_reference)
                .inspect(|span| self.last_reference = span.start),
            (Datum::Text(text), Kind::Identifier, Part::Party(_, party)) => words
                .identifier(text)
                .or_else(|| words.identifier(&national(text, &party.country_code))),
            (Datum::Text(text), Kind::Identifier, _) => words.identifier(text),
            (Datum::Text(text), ..) => words.name(text),
        }
    }

    fn number(&self, field: &Field<'_>, number: &BigDecimal) -> Option<Range<usize>> {
        let neighbours = match field.part {
            Part::Line(_, line) => cell_ends(line),
            _ => Vec::new(),
        };
        let is_small = matches!(field.kind, Kind::Quantity | Kind::Rate);
        let allowed = Allowed {
            percentage: field.kind == Kind::Rate,
            // It is printed as a deduction.
            either_sign: field.name == "withholdingAmount",
            thousandths: is_small || field.name == "unitPrice" || self.has_thousandths,
            anywhere: is_small,
            neighbours: &neighbours,
            cut_in_row: field.name == "vatAmount",
        };
        let find = |number: &BigDecimal| self.printed.numbers.find(number, allowed);
        // The contract does not say whether 23% is 23 or 0.23.
        find(number)
            .or_else(|| find(&(number * BigDecimal::from(100))).filter(|_| allowed.percentage))
    }
}

/// The small whole numbers in which a line's cells end.
fn cell_ends(line: &Line) -> Vec<u16> {
    let numbers =
        [&line.quantity, &line.unit_price, &line.vat_rate, &line.vat_amount].into_iter().flatten();
    let percent = line.vat_rate.iter().map(|rate| &rate.0 * BigDecimal::from(100));
    let numbers =
        numbers.map(|it| it.abs()).chain(percent).map(|it| it.normalized().to_plain_string());
    let texts =
        [&line.reference, &line.description, &line.transaction_date].into_iter().flatten().cloned();
    numbers
        .chain(texts)
        .filter_map(|cell| cell.rsplit([' ', '-', '/']).next()?.parse().ok())
        .collect()
}
