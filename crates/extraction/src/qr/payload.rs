//! The text of a fiscal QR, read without guessing: a field that may be damaged is left out.

use std::collections::{BTreeMap, BTreeSet};

use bigdecimal::BigDecimal;

use super::syntax::{CODES, REQUIRED, Shape, hyphenated};
use crate::amount::Amount;
use crate::contract::DocumentType;
use crate::identifiers::{FINAL_CONSUMER, is_nif};

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Payload {
    fields: BTreeMap<&'static str, String>,
    /// The fields that are required, or were there, and cannot be used.
    lost: BTreeSet<&'static str>,
    /// It has text that is no field.
    has_stray_text: bool,
}

impl Payload {
    /// `None` if `text` has no field of a fiscal QR.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (mut fields, mut lost, mut has_stray_text) = (BTreeMap::new(), BTreeSet::new(), false);
        let text = text::trim_invisible(text);
        let mut pieces = text.strip_suffix('*').unwrap_or(text).split('*').peekable();
        while let Some(piece) = pieces.next() {
            // The authority's own examples have spaces after a colon.
            let field = piece.split_once(':').and_then(|(code, value)| {
                Some((CODES.into_iter().find(|known| *known == code.trim())?, value.trim()))
            });
            let Some((code, value)) = field else {
                has_stray_text = true;
                continue;
            };
            let shape = Shape::of(code);
            let may_be_cut = pieces.peek().is_none()
                && !text.ends_with('*')
                && code < "R"
                && shape.is_open_ended();
            // Some software writes an optional field with nothing in it.
            if value.is_empty() && pieces.peek().is_some() || (code, value) == ("S", "") {
                continue;
            }
            if !shape.fits(value) || may_be_cut || fields.insert(code, value.to_owned()).is_some() {
                lost.insert(code);
            }
        }
        let is_fiscal = !fields.is_empty();
        fields.retain(|code, _| !lost.contains(code));
        lost.extend(REQUIRED.into_iter().filter(|code| !fields.contains_key(code)));
        is_fiscal.then_some(Self { fields, lost, has_stray_text })
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.lost.is_empty() && !self.has_stray_text
    }

    pub(crate) fn lost(&self) -> Vec<&'static str> {
        self.lost.iter().copied().collect()
    }

    pub(crate) fn codes(&self) -> impl Iterator<Item = &'static str> {
        self.fields.keys().copied()
    }

    pub(crate) fn get(&self, code: &str) -> Option<&str> {
        self.fields.get(code).map(String::as_str)
    }

    pub(crate) fn amount(&self, code: &str) -> Option<BigDecimal> {
        Some(Amount::parse(self.get(code).filter(|_| Shape::of(code) == Shape::Amount)?)?.0)
    }

    /// An optional amount that is left out is zero, if what stands on both sides of it was read.
    pub(crate) fn optional(&self, code: &str) -> Option<BigDecimal> {
        let is_spanned = self.codes().any(|it| it < code) && self.codes().any(|it| it > code);
        let is_left_out = is_spanned && !self.has_stray_text && !self.lost.contains(code);
        self.amount(code).or_else(|| is_left_out.then(BigDecimal::default))
    }

    pub(crate) fn buyer(&self) -> Option<&str> {
        self.get("B").filter(|&buyer| buyer != FINAL_CONSUMER)
    }

    pub(crate) fn date(&self) -> Option<String> {
        hyphenated(self.get("F")?)
    }

    /// [`DocumentType::Unknown`] for a type that the contract has no word for.
    pub(crate) fn document_type(&self) -> Option<DocumentType> {
        Some(match self.get("D")? {
            "FT" | "FS" => DocumentType::Invoice,
            "FR" => DocumentType::InvoiceReceipt,
            "NC" => DocumentType::CreditNote,
            "ND" => DocumentType::DebitNote,
            "RC" | "RG" => DocumentType::Receipt,
            _ => DocumentType::Unknown,
        })
    }

    /// A transport or working document, such as a pro forma, which is no invoice.
    pub(crate) fn is_preliminary(&self) -> bool {
        let types =
            ["GR", "GT", "GA", "GC", "GD", "CM", "CC", "FC", "FO", "NE", "OU", "OR", "PF", "DC"];
        self.get("D").is_some_and(|kind| types.contains(&kind))
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.get("E") == Some("A")
    }

    /// The total tax, less stamp duty.
    pub(crate) fn vat(&self) -> Option<BigDecimal> {
        Some(self.amount("N")? - self.optional("M")?)
    }

    /// The sum of these columns over the three tax regions.
    fn sum(&self, columns: &str) -> BigDecimal {
        let codes = self.codes().filter(|code| code.len() == 2 && columns.contains(&code[1..]));
        codes.filter_map(|code| self.amount(code)).sum()
    }

    /// What a complete payload has that the authority's examples do not.
    pub(crate) fn oddities(&self) -> Vec<&'static str> {
        let amount = |code| self.amount(code).unwrap_or_default();
        let serial =
            |code, mark| Some(self.get(code)?.rsplit_once(mark)?.1.trim_start_matches('0'));
        let serials = serial("G", '/').zip(serial("H", '-'));
        // A document that shows no VAT rate has totals and no bases.
        let is_itemised = self.get("I1") != Some("0");
        let all = [
            (self.get("A").is_some_and(|nif| !is_nif(nif)), "the check digit of A is wrong"),
            (serials.is_some_and(|(own, atcud)| own != atcud), "H does not end in the number of G"),
            (
                is_itemised && amount("N") != self.sum("468") + amount("M"),
                "N is not its VAT and stamp duty",
            ),
            (
                is_itemised && amount("O") != self.sum("2357") + amount("L") + amount("N"),
                "O is not its bases and N",
            ),
        ];
        all.into_iter()
            .filter(|(is_odd, _)| *is_odd && self.is_complete())
            .map(|(_, what)| what)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHOLE: &str = "A:500000000*B:123456789*C:PT*D:FR*E:N*F:20260314*G:FR L/27*H:JFX2KD9P-27*I1:PT*I7:200.00*\
                         I8:46.00*M:4.00*N:50.00*O:250.00*P:10.00*Q:a/b:*R:1234*S:TB;nota: 7";

    fn changed(old: &str, new: &str) -> Payload {
        Payload::parse(&WHOLE.replace(old, new)).unwrap()
    }

    #[test]
    fn padding_and_empty_optional_fields_change_nothing() {
        let whole = Payload::parse(WHOLE).unwrap();
        assert!(whole.is_complete() && whole.oddities().is_empty());
        assert_eq!((whole.get("Q"), whole.vat()), (Some("a/b:"), Some(46.into())));
        for (old, new) in [
            ("*G:", "*G: "),
            ("A:", "\u{feff} A:"),
            (": 7", ": 7\r\n"),
            (": 7", ": 7*"),
            ("*M", "*L:*M"),
        ] {
            assert_eq!(changed(old, new), whole, "{new}");
        }
    }

    #[test]
    fn a_payload_that_is_cut_anywhere_gives_no_wrong_value() {
        let whole = Payload::parse(WHOLE).unwrap();
        let before_r = WHOLE.find("*R:").unwrap();
        let heads = (0..=before_r).map(|end| &WHOLE[..end]);
        for cut in
            heads.chain((1..before_r).map(|start| &WHOLE[start..])).filter_map(Payload::parse)
        {
            assert!(
                !cut.is_complete() && cut.codes().all(|code| cut.get(code) == whole.get(code)),
                "{cut:?}"
            );
            assert!(cut.vat().is_none_or(|vat| vat == 46), "{cut:?}");
            assert!(cut.optional("P").is_none_or(|withheld| withheld == 10), "{cut:?}");
        }
    }

    #[test]
    fn a_field_that_is_malformed_or_repeated_is_lost() {
        for (old, new, lost) in [
            ("250.00", "250,00", "O"),
            ("250.00", "250.0", "O"),
            ("20260314", "20260230", "F"),
            ("A:500000000", "A:PT500000000", "A"),
            ("*R:", "*O:1.00*R:", "O"),
            ("M:4.00", "M:4", "M"),
        ] {
            let payload = changed(old, new);
            assert_eq!((payload.lost(), payload.get(lost)), (vec![lost], None), "{new}");
        }
        assert_eq!(changed("M:4.00", "M:4").vat(), None);
        assert_eq!(
            ["", "https://shop.example/a*b", "A:1*Z:2"].map(Payload::parse),
            [None, None, None]
        );
    }

    #[test]
    fn sums_and_serials_are_remarked_on() {
        for (old, new, start) in [
            ("500000000", "500000001", "the check"),
            ("P-27", "P-28", "H"),
            ("46.00", "45.00", "N"),
            ("200.00", "199.00", "O"),
        ] {
            assert!(
                matches!(changed(old, new).oddities()[..], [one] if one.starts_with(start)),
                "{new}"
            );
        }
    }
}
