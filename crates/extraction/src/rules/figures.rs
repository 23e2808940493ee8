//! Sums that the document gets right and the extraction does not.

use std::collections::HashSet;

use bigdecimal::{BigDecimal, Zero};
use diagnostics::{Level, Rule};
use record::json::Problem;

use super::arithmetic::{header_adds_up, lines_add_up, sum_of_lines};
use super::{Row, RuleInput};
use crate::page::{Figure, Page, Role};
use crate::placement::Placement;
use crate::printed::{Allowed, EITHER_SIGN, Printed};

pub(super) static TABLE: &[Row] = &[(&DOCUMENT_ADDS_UP, document_adds_up)];

pub(crate) static DOCUMENT_ADDS_UP: Rule = Rule {
    id: "document-adds-up",
    level: Level::Warning,
    summary: "Where the document's own figures add up, so do the extraction's.",
    reason: "Then the document is not at fault: an amount is in the wrong field, or a line is missing. This fails under `--strict`.",
    remedy: "Compare the amounts with the document, beginning with the one that the message names.",
};

fn document_adds_up(input: &RuleInput<'_>, out: &mut Vec<Problem>) {
    let Some(document) = &input.evidence.document else { return };
    out.extend(document.printed().and_then(|printed| other_amount(input, printed)));
    out.extend(missing_line(input, &document.page));
}

fn has(printed: &Printed, amount: &BigDecimal) -> bool {
    printed.numbers.find(amount, EITHER_SIGN).is_some()
}

/// The printed amount that would make the net amount and VAT give the total.
fn other_amount(input: &RuleInput<'_>, printed: &Printed) -> Option<Problem> {
    let header = &input.extraction.header;
    let [net, vat, total] = [&header.net_amount, &header.vat_amount, &header.total_amount]
        .map(|it| it.as_ref().map(|it| it.abs()));
    let (net, vat, total) = (net?, vat?, total?);
    if header_adds_up(input) {
        return None;
    } else if &total + &vat == net {
        return Some(Problem::new(
            "/header/totalAmount",
            "the amounts do not add up, and would with header.netAmount and header.totalAmount swapped",
        ));
    }
    let is_labelled_so = |name| {
        input.placements.iter().any(|(path, it)| path.ends_with(name) && *it == Placement::Right)
    };
    let options =
        [("totalAmount", &net + &vat), ("netAmount", &total - &vat), ("vatAmount", &total - &net)];
    // With no tax, or no difference, the other two amounts prove nothing.
    let is_telling = |amount: &BigDecimal| !vat.is_zero() && *amount > 0 && has(printed, amount);
    let (name, amount) = options.into_iter().find(|(name, it)| {
        !is_labelled_so(*name) && is_telling(it) && (*name != "vatAmount" || is_labelled(input, it))
    })?;
    let message = format!(
        "the amounts do not add up, and would with the document's {} as header.{name}",
        amount.to_plain_string()
    );
    Some(Problem::new(format!("/header/{name}"), message))
}

fn is_labelled(input: &RuleInput<'_>, tax: &BigDecimal) -> bool {
    input
        .evidence
        .document
        .iter()
        .flat_map(|it| it.page.slots(Role::Vat))
        .any(|slot| has(&slot.value, tax))
}

/// An amount in the column of the lines' totals that no line has, and that completes their sum.
fn missing_line(input: &RuleInput<'_>, page: &Page) -> Option<Problem> {
    let sum = sum_of_lines(input).filter(|_| !lines_add_up(input))?;
    let subtotals =
        || [Role::Subtotal, Role::Net, Role::Total].into_iter().flat_map(|role| page.slots(role));
    let totals =
        Vec::from_iter(input.extraction.lines.iter().filter_map(|line| line.line_total.as_deref()));
    // The rest is then a discount or a charge on the whole.
    if subtotals().any(|slot| (slot.is_beside || totals.len() > 1) && has(&slot.value, &sum)) {
        return None;
    }
    let header = &input.extraction.header;
    let figures = Vec::from_iter(page.figures().filter(|it| !it.is_in_summary()));
    let first = Vec::from_iter(
        figures.iter().filter(|it| totals.first().is_some_and(|total| has(&it.printed, total))),
    );
    let is_in_column = |figure: &&Figure<'_>| first.iter().any(|it| it.is_aligned_with(figure));
    let wholes =
        [&header.net_amount, &header.total_amount].into_iter().flatten().map(|it| it.0.clone());
    let wholes = wholes.chain(page.slots(Role::Subtotal).flat_map(|slot| slot.value.numbers.all()));
    // Each line was rounded, so their sum may be off by a cent.
    let cents = [0, 1, -1].map(|it| BigDecimal::new(it.into(), 2));
    let mut candidates = wholes.flat_map(|whole| cents.each_ref().map(|cent| &whole - &sum + cent));
    let lacking = candidates.find(|amount| {
        // A credit note may print its lines without their minus.
        let allowed = Allowed { either_sign: amount.sign() == sum.sign(), ..Allowed::default() };
        let on_page = figures
            .iter()
            .filter(is_in_column)
            .filter(|it| it.printed.numbers.find(amount, allowed).is_some());
        // A line of one item prints its amount twice.
        let rows: HashSet<_> = on_page.map(Figure::row).collect();
        amount.abs() > cents[1]
            && rows.len() > totals.iter().filter(|&&total| total == amount).count()
    })?;
    let message = format!(
        "the lines do not add up, and would with the document's line of {}",
        lacking.to_plain_string()
    );
    Some(Problem::new("/lines", message))
}
