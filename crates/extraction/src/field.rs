//! Every extracted value in one shape, so that a rule is written once for all of them.

use std::fmt;

use diagnostics::wording::quoted;
use record::json::Problem;

use crate::amount::Amount;
use crate::contract::{Confidence, Extraction, Header, Line, Party};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Field<'e> {
    pub(crate) part: Part<'e>,
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) value: Option<Datum<'e>>,
    pub(crate) confidence: Option<Confidence>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Part<'e> {
    Party(&'static str, &'e Party),
    Header,
    Line(usize, &'e Line),
}

/// It decides which spellings stand for a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Name,
    /// A tax identifier or an account, whose separators mean nothing.
    Identifier,
    /// A document's or an article's number, whose separators do.
    Reference,
    Date,
    Currency,
    Money,
    Quantity,
    Rate,
    Description,
    /// The reader's own word, which need not be printed.
    Category,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Datum<'e> {
    Text(&'e str),
    Number(&'e Amount),
}

impl fmt::Display for Datum<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(&quoted(text)),
            Self::Number(amount) => amount.fmt(f),
        }
    }
}

impl<'e> Field<'e> {
    /// As the contract's `usedFor` and `warnings[].field` name it.
    pub(crate) fn path(&self) -> String {
        match self.part {
            Part::Party(party, _) => format!("{party}.{}", self.name),
            Part::Header => format!("header.{}", self.name),
            Part::Line(index, _) => format!("lines[{index}].{}", self.name),
        }
    }

    pub(crate) fn text(&self) -> Option<&'e str> {
        match self.value? {
            Datum::Text(text) => Some(text),
            Datum::Number(_) => None,
        }
    }

    /// `fault` completes a sentence that has given the field and its value.
    pub(crate) fn problem(&self, fault: impl fmt::Display) -> Problem {
        let (path, value) =
            (self.path(), self.value.map_or("null".to_owned(), |it| it.to_string()));
        Problem::new(pointer(&path), format!("{path} is {value}, {fault}"))
    }

    pub(crate) fn confidence_problem(&self, fault: impl fmt::Display) -> Problem {
        let pointer = match self.part {
            Part::Party(party, _) => format!("/{party}/{}Confidence", self.name),
            Part::Header => format!("/headerFieldConfidence/{}", self.name),
            Part::Line(index, _) => format!("/lines/{index}/fieldConfidence/{}", self.name),
        };
        Problem { pointer, ..self.problem(fault) }
    }
}

/// `lines[0].quantity` as `/lines/0/quantity`.
pub(crate) fn pointer(path: &str) -> String {
    format!("/{}", path.replace(['.', '['], "/").replace(']', ""))
}

fn text(value: &Option<String>) -> Option<Datum<'_>> {
    value.as_deref().map(Datum::Text)
}

fn number(value: &Option<Amount>) -> Option<Datum<'_>> {
    value.as_ref().map(Datum::Number)
}

impl Extraction {
    pub(crate) fn fields(&self) -> Vec<Field<'_>> {
        all(self.parties(), (&self.header, &self.header_field_confidence), &self.lines)
    }
}

pub(crate) fn all<'e>(
    parties: [(&'static str, &'e Party); 2],
    (it, sure): (&'e Header<String, Amount>, &Header<Confidence, Confidence>),
    lines: &'e [Line],
) -> Vec<Field<'e>> {
    use Kind::{
        Category, Currency, Date, Description, Identifier, Money, Name, Quantity, Rate, Reference,
    };
    let mut fields = Vec::new();
    let mut add = |part, (name, kind, value, confidence)| {
        fields.push(Field { part, name, kind, value, confidence });
    };
    for (role, party) in parties {
        let part = Part::Party(role, party);
        add(part, ("name", Name, text(&party.name), party.name_confidence));
        let confidence = party.tax_identifier_confidence;
        add(part, ("taxIdentifier", Identifier, text(&party.tax_identifier), confidence));
    }

    let own_number = text(&it.fiscal_document_number);
    for row in [
        ("fiscalDocumentNumber", Reference, own_number, sure.fiscal_document_number),
        ("issueDate", Date, text(&it.issue_date), sure.issue_date),
        ("dueDate", Date, text(&it.due_date), sure.due_date),
        ("currency", Currency, text(&it.currency), sure.currency),
        ("netAmount", Money, number(&it.net_amount), sure.net_amount),
        ("vatAmount", Money, number(&it.vat_amount), sure.vat_amount),
        ("withholdingAmount", Money, number(&it.withholding_amount), sure.withholding_amount),
        ("totalAmount", Money, number(&it.total_amount), sure.total_amount),
        ("bankName", Name, text(&it.bank_name), sure.bank_name),
        ("accountIdentifier", Identifier, text(&it.account_identifier), sure.account_identifier),
        ("periodStart", Date, text(&it.period_start), sure.period_start),
        ("periodEnd", Date, text(&it.period_end), sure.period_end),
    ] {
        add(Part::Header, row);
    }
    for (index, line) in lines.iter().enumerate() {
        for (name, kind, value) in [
            ("transactionDate", Date, text(&line.transaction_date)),
            ("reference", Reference, text(&line.reference)),
            ("description", Description, text(&line.description)),
            ("quantity", Quantity, number(&line.quantity)),
            ("unitPrice", Money, number(&line.unit_price)),
            ("vatRate", Rate, number(&line.vat_rate)),
            ("vatAmount", Money, number(&line.vat_amount)),
            ("lineTotal", Money, number(&line.line_total)),
            ("category", Category, text(&line.category)),
        ] {
            let confidence = line.field_confidence.get(name).copied().flatten();
            add(Part::Line(index, line), (name, kind, value, confidence));
        }
    }
    fields
}
