//! Sums and check digits, in exact decimals. A document may itself be wrong, so these only warn.

use bigdecimal::BigDecimal;
use diagnostics::{Level, Rule};
use record::json::Problem;

use super::{Row, RuleInput};
use crate::amount::Amount;
use crate::contract::{DocumentType, Line};
use crate::field::{Kind, Part};
use crate::identifiers::{compact, iban_checks, is_nif, national};

pub(super) static TABLE: &[Row] = &[
    (&LINE_ARITHMETIC, line_arithmetic),
    (&TOTAL_ARITHMETIC, total_arithmetic),
    (&CHECK_DIGIT, check_digit),
];

/// Whether `printed` is `exact`, rounded to the cent in either direction.
fn is_rounded(printed: &BigDecimal, exact: &BigDecimal) -> bool {
    (printed - exact).abs() < BigDecimal::new(1.into(), 2)
}

fn shown(number: &BigDecimal) -> String {
    number.round(6).normalized().to_plain_string()
}

/// As a fraction. The contract does not say whether 23% is 23 or 0.23.
fn rates(line: &Line) -> impl Iterator<Item = BigDecimal> {
    let percent = line.vat_rate.iter().map(|rate| &rate.0 * BigDecimal::new(1.into(), 2));
    percent.chain(line.vat_rate.iter().map(|rate| rate.0.clone()).filter(|rate| *rate < 1))
}

static LINE_ARITHMETIC: Rule = Rule {
    id: "line-arithmetic",
    level: Level::Warning,
    summary: "A line's total is its quantity times its price, and its VAT follows from its rate, to the cent and with or without VAT.",
    reason: "A digit may have been misread. A discount gives the same result.",
    remedy: "Compare the line with the document. Keep what is printed.",
};

fn line_arithmetic(input: &RuleInput<'_>, out: &mut Vec<Problem>) {
    for (at, line) in input.extraction.lines.iter().enumerate() {
        let Some(total) = line.line_total.as_deref() else { continue };
        let mut fault = |name: &str, value: &BigDecimal, why: String| {
            let message = format!("lines[{at}].{name} is {}, {why}", value.to_plain_string());
            out.push(Problem::new(format!("/lines/{at}/{name}"), message));
        };
        let vat = line.vat_amount.as_deref();
        if let Some((quantity, price)) = line.quantity.as_deref().zip(line.unit_price.as_deref()) {
            let product = quantity * price;
            let by_amount = vat.into_iter().flat_map(|vat| [&product + vat, &product - vat]);
            let by_rate = rates(line).map(|rate| &product + &product * rate);
            if !is_rounded(total, &product)
                && !by_amount.chain(by_rate).any(|it| is_rounded(total, &it))
            {
                fault(
                    "lineTotal",
                    total,
                    format!("and quantity times price is {}", shown(&product)),
                );
            }
        }
        if let Some((vat, rate)) = vat.zip(line.vat_rate.as_ref())
            && !rates(line).any(|rate| {
                is_rounded(vat, &(total * &rate)) || is_rounded(vat, &((total - vat) * &rate))
            })
        {
            fault("vatAmount", vat, format!("which the rate {rate} does not give for this total"));
        }
    }
}

static TOTAL_ARITHMETIC: Rule = Rule {
    id: "total-arithmetic",
    level: Level::Warning,
    summary: "The net amount and VAT give the total, with or without stamp duty and withholding, and the lines give one of the two.",
    reason: "A line may be missing, or a digit misread. A charge that has no field gives the same result.",
    remedy: "Compare the amounts with the document. Keep what is printed.",
};

fn total_arithmetic(input: &RuleInput<'_>, out: &mut Vec<Problem>) {
    let header = &input.extraction.header;
    if let (Some(net), Some(vat), Some(total)) =
        (&header.net_amount, &header.vat_amount, &header.total_amount)
        && !header_adds_up(input)
    {
        let sum = shown(&(&net.0 + &vat.0));
        let message =
            format!("header.totalAmount is {total}, and the net amount and VAT make {sum}");
        out.push(Problem::new("/header/totalAmount", message));
    }
    if let Some(sum) = sum_of_lines(input).filter(|_| !lines_add_up(input)) {
        let message = format!(
            "the lines make {}, which is neither the net amount nor the total",
            shown(&sum)
        );
        out.push(Problem::new("/lines", message));
    }
}

/// Whether `sum` is the total, with or without stamp duty and withholding.
fn is_total(input: &RuleInput<'_>, sum: &BigDecimal) -> bool {
    let (extraction, header) = (input.extraction, &input.extraction.header);
    let withheld = header.withholding_amount.as_ref().map(|it| it.abs()).unwrap_or_default();
    let declared = || {
        Amount::parse(extraction.qr_block()?.tax_breakdown.get("M")?.to_string().trim_matches('"'))
    };
    let duty = input
        .evidence
        .qr()
        .and_then(|qr| qr.amount("M"))
        .or_else(|| Some(declared()?.0))
        .unwrap_or_default();
    let mut sums =
        [sum.abs(), sum.abs() + &duty].into_iter().flat_map(|sum| [&sum - &withheld, sum]);
    sums.any(|sum| header.total_amount.as_ref().is_some_and(|total| sum == total.abs()))
}

/// Also if one of the three is missing.
pub(super) fn header_adds_up(input: &RuleInput<'_>) -> bool {
    let header = &input.extraction.header;
    let (Some(net), Some(vat), Some(total)) =
        (&header.net_amount, &header.vat_amount, &header.total_amount)
    else {
        return true;
    };
    let sum = &net.0 + &vat.0;
    is_total(input, &sum) && (sum.sign() != -total.sign() || sum == total.0)
}

/// `None` if there is nothing to compare.
pub(super) fn sum_of_lines(input: &RuleInput<'_>) -> Option<BigDecimal> {
    let (extraction, header) = (input.extraction, &input.extraction.header);
    // A statement's total is a balance.
    let has_sum = !extraction.lines.is_empty()
        && extraction.document_type != DocumentType::BankStatement
        && (header.net_amount.is_some() || header.total_amount.is_some());
    extraction
        .lines
        .iter()
        .map(|line| line.line_total.as_deref())
        .sum::<Option<_>>()
        .filter(|_| has_sum)
}

pub(super) fn lines_add_up(input: &RuleInput<'_>) -> bool {
    let header = &input.extraction.header;
    sum_of_lines(input).is_none_or(|sum| {
        header.net_amount.as_deref() == Some(&sum)
            || is_total(input, &sum)
            || header.vat_amount.as_deref().is_some_and(|vat| is_total(input, &(&sum + vat)))
    })
}

static CHECK_DIGIT: Rule = Rule {
    id: "check-digit",
    level: Level::Warning,
    summary: "A Portuguese tax identifier, and an IBAN, agree with their check digits.",
    reason: "One that does not was misread or misprinted. One that does may still belong to anyone.",
    remedy: "Compare it with the document. Keep what is printed.",
};

fn check_digit(input: &RuleInput<'_>, out: &mut Vec<Problem>) {
    for field in input.fields.iter().filter(|field| field.kind == Kind::Identifier) {
        let Some(text) = field.text() else { continue };
        match field.part {
            Part::Party(_, party)
                if party.country_code == "PT" && !is_nif(&national(text, "PT")) =>
            {
                out.push(field.problem("which is not nine digits with a NIF's check digit"));
            }
            Part::Header if iban_checks(&compact(text)) == Some(false) => {
                out.push(field.problem("whose check digits as an IBAN are wrong"));
            }
            _ => {}
        }
    }
}
