//! For each field that matters most, whether the page gives its value that role.

use bigdecimal::{Signed, Zero};
use diagnostics::wording::quoted;

use crate::contract::{DocumentType, Extraction, label};
use crate::field::{Datum, Field, Kind};
use crate::identifiers::iso_date;
use crate::page::{Page, Role, Side, Slot, TypeVerdict};
use crate::printed::{EITHER_SIGN, letters};

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Placement {
    Right,
    /// With the whole message.
    Wrong(String),
    NoCue,
}

/// A field, the labels that it has, and those of the values that are taken for it.
struct Expectation {
    path: &'static str,
    own: &'static [Role],
    rivals: &'static [Role],
}

const EXPECTATIONS: [Expectation; 6] = {
    use Role::*;
    [
        Expectation { path: "header.fiscalDocumentNumber", own: &[Number], rivals: &[OtherNumber] },
        Expectation { path: "header.issueDate", own: &[IssueDate], rivals: &[DueDate, OtherDate] },
        Expectation { path: "header.dueDate", own: &[DueDate], rivals: &[IssueDate, OtherDate] },
        Expectation { path: "header.netAmount", own: &[Net, Subtotal], rivals: &[Total, Vat] },
        Expectation { path: "header.vatAmount", own: &[Vat], rivals: &[Net, Subtotal, Total] },
        Expectation { path: "header.totalAmount", own: &[Total], rivals: &[Net, Subtotal, Vat] },
    ]
};

/// By path. `is_witnessed` says that a QR or an e-invoice agrees with a field, which settles its role.
pub(crate) fn place(
    extraction: &Extraction,
    fields: &[Field<'_>],
    page: &Page,
    is_witnessed: impl Fn(&str) -> bool,
) -> Vec<(&'static str, Placement)> {
    let mut all = Vec::new();
    if extraction.document_type != DocumentType::Unknown {
        all.push(("documentType", of_type(extraction, page)));
    }
    // A statement has balances, and neither a seller nor a total.
    if extraction.document_type != DocumentType::BankStatement {
        all.extend(of_parties(extraction, page));
        let header = Vec::from_iter(fields.iter().take_while(|it| !it.path().starts_with("lines")));
        for expectation in &EXPECTATIONS {
            let field =
                header.iter().find(|it| it.value.is_some() && it.path() == expectation.path);
            all.extend(
                field.map(|field| {
                    (expectation.path, of_value(field, expectation, extraction, page))
                }),
            );
        }
    }
    for (path, placement) in &mut all {
        // A QR has no names, so it cannot overrule the page on one.
        let has_tax_number = is_witnessed(&path.replace(".name", ".taxIdentifier"));
        if is_witnessed(path) || (has_tax_number && matches!(placement, Placement::NoCue)) {
            *placement = Placement::Right;
        }
    }
    all
}

fn of_type(extraction: &Extraction, page: &Page) -> Placement {
    let is_negative = extraction.header.total_amount.as_ref().is_some_and(|it| it.is_negative());
    let kind = extraction.document_type;
    match page.judge_type(kind) {
        TypeVerdict::Agrees => Placement::Right,
        // A correction may be an invoice of a negative amount, or a credit note.
        TypeVerdict::Differs(_)
            if is_negative && matches!(kind, DocumentType::Invoice | DocumentType::CreditNote) =>
        {
            Placement::NoCue
        }
        TypeVerdict::Differs(why) => {
            Placement::Wrong(format!("documentType is {}, and {why}", label(kind)))
        }
        TypeVerdict::NoCue => Placement::NoCue,
    }
}

fn of_parties(extraction: &Extraction, page: &Page) -> Vec<(&'static str, Placement)> {
    let parties = [
        ("supplier.name", Side::Supplier, &extraction.supplier),
        ("buyer.name", Side::Buyer, &extraction.buyer),
    ];
    let sides = page.sides(parties.map(|(.., party)| party.name.as_deref()));
    let placement = |own: usize| {
        let (path, side, party) = parties[own];
        let name = party.name.as_deref()?;
        Some((
            path,
            match (&sides[own], &sides[1 - own]) {
                (Some((shown, why)), _) if *shown != side => {
                    let other = if side == Side::Buyer { "supplier" } else { "buyer" };
                    Placement::Wrong(format!(
                        "{path} is {}, which is the {other} by {why}",
                        quoted(name)
                    ))
                }
                (Some(_), _) => Placement::Right,
                (None, Some((other, _))) if *other != side => Placement::Right,
                (None, _) => Placement::NoCue,
            },
        ))
    };
    [0, 1].into_iter().filter_map(placement).collect()
}

fn has(slot: &Slot, field: &Field<'_>) -> bool {
    match (field.value, field.kind) {
        (Some(Datum::Number(amount)), _) => slot.value.numbers.find(amount, EITHER_SIGN).is_some(),
        (Some(Datum::Text(text)), Kind::Date) => {
            iso_date(text).is_some_and(|date| slot.value.dates.find(date, None, true).is_some())
        }
        (Some(Datum::Text(text)), _) => slot.value.words.reference(text, 0).is_some(),
        (None, _) => false,
    }
}

/// A value is misplaced if it has another field's label, and its own field's label has another value.
fn of_value(
    field: &Field<'_>,
    expectation: &Expectation,
    extraction: &Extraction,
    page: &Page,
) -> Placement {
    let slots = |roles: &'static [Role]| roles.iter().flat_map(|&role| page.slots(role));
    let header = &extraction.header;
    let amounts = [&header.net_amount, &header.vat_amount].map(|it| it.as_ref().map(|it| it.abs()));
    if let ("vatAmount", [Some(net), Some(vat)]) = (field.name, &amounts)
        && vat > net
        && !slots(&[Role::Net, Role::Subtotal])
            .any(|slot| slot.is_beside && slot.value.numbers.find(net, EITHER_SIGN).is_some())
    {
        return Placement::Wrong(field.problem("which is more than the net amount").message);
    }
    // An amount below its label may be that of one line, so one beside its label counts for more.
    let is_sure = |slot: &&Slot| slot.is_beside || !slot.role.is_amount();
    let is_overruled = slots(expectation.own).any(|it| is_sure(&it))
        && slots(expectation.rivals).filter(is_sure).any(|it| has(it, field));
    if slots(expectation.own).any(|slot| has(slot, field) && (is_sure(&slot) || !is_overruled)) {
        return Placement::Right;
    }
    // With no tax, the net amount and the total are one value, and a page may label it once.
    let is_untaxed = amounts[1].as_ref().is_none_or(Zero::is_zero)
        && header.net_amount == header.total_amount
        && !page.slots(Role::Vat).any(|slot| slot.is_beside && !slot.value.numbers.is_only_zero());
    let rival = slots(expectation.rivals).find(|slot| has(slot, field));
    let own = slots(expectation.own)
        .find(|slot| slot.is_beside)
        .or_else(|| slots(expectation.own).next());
    match (rival, own) {
        (Some(rival), Some(own)) if !(is_untaxed && field.kind == Kind::Money) => {
            let [rival, label, value] =
                [&rival.label, &own.label, own.value.words.text().trim()].map(quoted);
            Placement::Wrong(
                field
                    .problem(format!("which the page labels {rival}, while {label} has {value}"))
                    .message,
            )
        }
        _ if field.name == "dueDate" && header.is_due_before_issue() => Placement::Wrong(
            field.problem("which is before the issue date, and has no label of a due date").message,
        ),
        _ if field.kind == Kind::Reference && extraction.document_type == DocumentType::Invoice => {
            of_number(field, page)
        }
        _ => Placement::NoCue,
    }
}

/// Other numbers have too many labels to list, so it is enough that the page gives the invoice another.
fn of_number(field: &Field<'_>, page: &Page) -> Placement {
    let given = letters(field.text().unwrap_or_default());
    let number = |slot: &Slot| {
        letters(slot.value.words.text().split_whitespace().next().unwrap_or_default())
    };
    let named = Vec::from_iter(
        page.slots(Role::Number).filter(|it| it.begins_cell && number(it).len() >= 5),
    );
    let may_be_it =
        named.iter().any(|it| given.contains(&number(it)) || number(it).contains(&given))
            || page.slots(Role::UnnamedNumber).any(|it| has(it, field));
    match named.first().filter(|_| !may_be_it) {
        Some(own) => {
            let [label, value] = [&own.label, own.value.words.text().trim()].map(quoted);
            Placement::Wrong(field.problem(format!("while {label} has {value}")).message)
        }
        None => Placement::NoCue,
    }
}
