//! An electronic invoice, within a PDF or by itself: Factur-X, ZUGFeRD and XRechnung, in the syntax
//! of CII or of UBL. It is a second witness, and no more authentic than the page.

mod agreement;
mod syntax;

use roxmltree::Node;

pub(crate) use self::agreement::{Difference, compare};
use self::syntax::{CII, Syntax, UBL};
use crate::amount::Amount;
use crate::contract::{DocumentType, Header, Line, NO_COUNTRY, NO_IDENTIFIER_TYPE, Party};
use crate::identifiers::{is_country, iso_date};

#[derive(Debug)]
pub(crate) struct EInvoice {
    pub(crate) document_type: DocumentType,
    pub(crate) supplier: Party,
    pub(crate) buyer: Party,
    pub(crate) header: Header<String, Amount>,
    pub(crate) lines: Vec<Line>,
    /// Its code for the type fits only one. Others, such as that for a corrected invoice, fit several.
    is_type_certain: bool,
    /// Every identifier of the supplier, and of the buyer.
    identifiers: [Vec<String>; 2],
    accounts: Vec<String>,
    /// What a page may also call the net amount, and the total.
    sum_of_lines: Option<Amount>,
    payable: Option<Amount>,
}

#[derive(Debug, thiserror::Error)]
#[error("its electronic invoice is not well-formed XML: {0}")]
pub(crate) struct Malformed(#[from] roxmltree::Error);

/// The texts at `paths`, which are parted by spaces.
fn all<'a>(node: Node<'a, '_>, paths: &str) -> impl Iterator<Item = &'a str> {
    let found = paths.split_whitespace().flat_map(|path| nodes(node, path));
    Vec::from_iter(found.filter_map(|it| Some(it.text()?.trim())).filter(|it| !it.is_empty()))
        .into_iter()
}

/// A step `a|b` of `path` is either name.
fn nodes<'a, 'x>(node: Node<'a, 'x>, path: &str) -> Vec<Node<'a, 'x>> {
    path.split('/').fold(vec![node], |nodes, step| {
        let is_named =
            |child: &Node<'_, '_>| step.split('|').any(|name| child.tag_name().name() == name);
        nodes.iter().flat_map(Node::children).filter(is_named).collect()
    })
}

fn text(node: Node<'_, '_>, paths: &str) -> Option<String> {
    all(node, paths).next().map(text::collapse_spaces)
}

fn amount(node: Node<'_, '_>, paths: &str) -> Option<Amount> {
    Amount::parse(all(node, paths).next()?)
}

/// CII writes `20180305`, and UBL may add a time zone.
fn date(node: Node<'_, '_>, paths: &str) -> Option<String> {
    let digits = all(node, paths).next()?.replace('-', "");
    let date = format!("{}-{}-{}", digits.get(..4)?, digits.get(4..6)?, digits.get(6..8)?);
    iso_date(&date).map(|_| date)
}

impl EInvoice {
    /// `None` if `xml` is something else.
    pub(crate) fn parse(xml: &str) -> Option<Result<Self, Malformed>> {
        let head = &xml[..xml.floor_char_boundary(16 << 10)];
        let syntax = [&CII, &UBL]
            .into_iter()
            .find(|it| it.namespaces.iter().any(|name| head.contains(name)))?;
        let read = || Ok(Self::read(roxmltree::Document::parse(xml)?.root_element(), syntax));
        xml.trim_start().starts_with('<').then(read)
    }

    fn read(root: Node<'_, '_>, syntax: &Syntax) -> Self {
        let first = |path| nodes(root, path).first().copied().unwrap_or(root);
        let (settlement, sums) = (syntax.settlement.map_or(root, first), first(syntax.sums));
        let parties =
            [syntax.supplier, syntax.buyer].map(|path| nodes(root, path).first().copied());
        let [supplier, buyer] = parties.map(|node| party(node, syntax));
        let currency = text(settlement, syntax.currency);
        // The tax may be given again in the currency of the seller's books.
        let is_in_currency = |it: &Node<'_, '_>| {
            it.attribute("currencyID").is_none_or(|it| Some(it) == currency.as_deref())
        };
        let vat = nodes(root, syntax.vat)
            .into_iter()
            .find(is_in_currency)
            .and_then(|it| Amount::parse(it.text()?.trim()));
        let code = text(root, syntax.type_code).unwrap_or_default();
        Self {
            // UNTDID 1001.
            document_type: match &*code {
                "81" | "83" | "261" | "262" | "296" | "308" | "381" | "396" | "532" => {
                    DocumentType::CreditNote
                }
                "80" | "84" | "383" => DocumentType::DebitNote,
                _ if root.tag_name().name() == "CreditNote" => DocumentType::CreditNote,
                _ => DocumentType::Invoice,
            },
            is_type_certain: matches!(&*code, "380" | "381" | "383"),
            supplier,
            buyer,
            identifiers: parties.map(|node| {
                node.into_iter()
                    .flat_map(|it| all(it, syntax.any_identifier))
                    .map(Into::into)
                    .collect()
            }),
            accounts: all(settlement, syntax.account).map(Into::into).collect(),
            sum_of_lines: amount(sums, syntax.sum_of_lines),
            payable: amount(sums, syntax.payable),
            header: Header {
                fiscal_document_number: text(root, syntax.number),
                issue_date: date(root, syntax.issue_date),
                due_date: date(settlement, syntax.due_date),
                currency,
                net_amount: amount(sums, syntax.net),
                vat_amount: vat,
                withholding_amount: None,
                total_amount: amount(sums, syntax.total),
                bank_name: text(settlement, syntax.bank),
                account_identifier: text(settlement, syntax.account),
                period_start: date(settlement, syntax.period[0]),
                period_end: date(settlement, syntax.period[1]),
            },
            lines: (1..)
                .zip(nodes(root, syntax.line))
                .map(|(number, node)| line(number, node, syntax))
                .collect(),
        }
    }
}

fn party(node: Option<Node<'_, '_>>, syntax: &Syntax) -> Party {
    let identifiers =
        Vec::from_iter(node.into_iter().flat_map(|it| all(it, syntax.tax_identifier)));
    let vat_number =
        identifiers.iter().find(|it| it.chars().take(2).all(|c| c.is_ascii_uppercase()));
    let name = node.and_then(|it| text(it, syntax.name));
    let country =
        node.and_then(|it| text(it, syntax.country)).filter(|it| is_country(it) && name.is_some());
    Party {
        name,
        tax_identifier: vat_number.or(identifiers.first()).map(|&it| it.to_owned()),
        country_code: country.unwrap_or_else(|| NO_COUNTRY.to_owned()),
        identifier_type: if vat_number.is_some() { "VAT" } else { NO_IDENTIFIER_TYPE }.to_owned(),
        name_confidence: None,
        tax_identifier_confidence: None,
    }
}

fn line(number: u32, node: Node<'_, '_>, syntax: &Syntax) -> Line {
    let fields = "transactionDate reference description quantity unitPrice vatRate vatAmount lineTotal category";
    Line {
        line_number: number.into(),
        transaction_date: None,
        reference: text(node, syntax.reference),
        description: text(node, syntax.description),
        quantity: amount(node, syntax.quantity),
        unit_price: amount(node, syntax.price),
        vat_rate: amount(node, syntax.rate),
        vat_amount: None,
        line_total: amount(node, syntax.line_total),
        category: None,
        field_confidence: fields.split(' ').map(|name| (name.to_owned(), None)).collect(),
        additional_data: serde_json::json!({}),
    }
}
