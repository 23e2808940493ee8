//! What the electronic invoice says of each value that an extraction has.

use std::collections::{HashMap, HashSet};

use bigdecimal::{BigDecimal, Signed, Zero};

use super::EInvoice;
use crate::amount::Amount;
use crate::contract::{DocumentType, Extraction, label};
use crate::field::{self, Datum, Field, Kind, Part};
use crate::printed::letters;
use crate::printed::reference_spelling;

#[derive(Debug)]
pub(crate) struct Difference {
    pub(crate) path: String,
    pub(crate) message: String,
}

/// The paths of the values that it has too, and where it says otherwise. A value that only one of the
/// two has is neither.
pub(crate) fn compare(
    extraction: &Extraction,
    fields: &[Field<'_>],
    invoice: &EInvoice,
) -> (HashSet<String>, Vec<Difference>) {
    let unsure = Default::default();
    let theirs = field::all(
        [("buyer", &invoice.buyer), ("supplier", &invoice.supplier)],
        (&invoice.header, &unsure),
        &invoice.lines,
    );
    let theirs: HashMap<_, _> =
        theirs.iter().filter_map(|it| Some((it.path(), it.value?))).collect();
    let (mut agreeing, mut differences) = (HashSet::new(), Vec::new());
    for field in fields {
        let Some((ours, stated)) = field.value.zip(theirs.get(&field.path()).copied()) else {
            continue;
        };
        if is_same(ours, stated) {
            // `FT A2/7` has the letters of `FT A/27`, so there only the page can decide.
            let is_respelt = match (field.kind, ours, stated) {
                (Kind::Reference, Datum::Text(a), Datum::Text(b)) => {
                    reference_spelling(a) != reference_spelling(b)
                }
                _ => false,
            };
            agreeing.extend((!is_respelt).then(|| field.path()));
        } else if invoice.rules_out(field, ours, stated) {
            let message = field.problem(format!("and the electronic invoice has {stated}")).message;
            differences.push(Difference { path: field.path(), message });
        }
    }
    let (kind, is_negative) = (
        extraction.document_type,
        invoice.header.total_amount.as_ref().is_some_and(|it| it.is_negative()),
    );
    if kind == invoice.document_type {
        agreeing.insert("documentType".to_owned());
    } else if invoice.is_type_certain
        && !is_negative
        && !matches!(kind, DocumentType::Unknown | DocumentType::InvoiceReceipt)
    {
        let message = format!(
            "documentType is {}, and the electronic invoice has {}",
            label(kind),
            label(invoice.document_type)
        );
        differences.push(Difference { path: "documentType".to_owned(), message });
    }
    let priced = invoice
        .lines
        .iter()
        .filter(|line| line.line_total.as_ref().is_some_and(|it| !it.is_zero()))
        .count();
    if (1..priced).contains(&extraction.lines.len()) {
        let message = format!(
            "there are {} lines, and the electronic invoice has {priced}",
            extraction.lines.len()
        );
        differences.push(Difference { path: "lines".to_owned(), message });
    }
    (agreeing, differences)
}

fn is_same(ours: Datum<'_>, theirs: Datum<'_>) -> bool {
    match (ours, theirs) {
        (Datum::Number(ours), Datum::Number(theirs)) => ours == theirs,
        (Datum::Text(ours), Datum::Text(theirs)) => {
            letters(ours) == letters(theirs) && !letters(ours).is_empty()
        }
        _ => false,
    }
}

impl EInvoice {
    /// Whether a value that is not the stated one cannot be a fair reading of the page either.
    fn rules_out(&self, field: &Field<'_>, ours: Datum<'_>, stated: Datum<'_>) -> bool {
        // A page may print a credit with a minus.
        let is_amount = |amount: Option<&BigDecimal>| matches!(ours, Datum::Number(ours) if amount.is_some_and(|it| it.abs() == ours.abs()));
        let stated_amount =
            if let Datum::Number(Amount(amount)) = stated { Some(amount) } else { None };
        let own = letters(field.text().unwrap_or_default());
        // With a country's prefix or a legal form, or without.
        let is_like = |other: &String| {
            let other = letters(other);
            other.len() > 3 && own.len() > 3 && (other.contains(&own) || own.contains(&other))
        };
        match (field.part, field.kind, field.name) {
            (Part::Party(role, _), kind, _) => {
                let at = usize::from(role == "buyer");
                let known = |at: usize| match kind {
                    Kind::Name => [&self.supplier, &self.buyer][at].name.iter().any(is_like),
                    _ => self.identifiers[at].iter().any(is_like),
                };
                // A page may use a trading name, or a kind of identifier that the XML lacks.
                let has_its_kind =
                    self.identifiers[at].iter().any(|it| letters(it).len() == own.len());
                !known(at) && (known(1 - at) || (kind == Kind::Identifier && has_its_kind))
            }
            (Part::Header, _, "netAmount") => {
                !is_amount(stated_amount) && !is_amount(self.sum_of_lines.as_deref())
            }
            (Part::Header, _, "totalAmount") => {
                !is_amount(stated_amount) && !is_amount(self.payable.as_deref())
            }
            (Part::Header, Kind::Money, _) => !is_amount(stated_amount),
            (Part::Header, Kind::Identifier, _) => !self.accounts.iter().any(is_like),
            (Part::Header, Kind::Currency, _) => own.len() == 3,
            (Part::Header, Kind::Reference | Kind::Date, _) => true,
            // A line may be printed with VAT, with another unit, or among lines of mere text.
            _ => false,
        }
    }
}
