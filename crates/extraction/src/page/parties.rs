//! Whether a name stands where the supplier's does, or where the buyer's does.

use super::{Page, has_phrase, phrase_at, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Supplier,
    Buyer,
}

const LABELS: [(Side, &str); 2] = [
    (
        Side::Supplier,
        "|FROM|BILLFROM|BILLEDFROM|INVOICEFROM|SELLER|SUPPLIER|VENDOR|SOLDBY|ISSUEDBY|ISSUER|REMITTO|PAYTO|PAYABLETO|SENDER|VERKAUFER|LIEFERANT|RECHNUNGSSTELLER|ABSENDER|VENDEUR|FOURNISSEUR|EMETTEUR|PRESTATAIRE|VENDUPAR|FORNECEDOR|EMITENTE|VENDEDOR|PRESTADOR|PROVEEDOR|EMISOR|FORNITORE|CEDENTE|MITTENTE|VENDITORE|VENDUTODA|LEVERANCIER|VERKOPER|AFZENDER|",
    ),
    (
        Side::Buyer,
        "|TO|BILLTO|BILLEDTO|INVOICETO|INVOICEDTO|SOLDTO|SHIPTO|DELIVERTO|ISSUEDTO|BUYER|CUSTOMER|CLIENT|RECIPIENT|BILLINGADDRESS|SHIPPINGADDRESS|DELIVERYADDRESS|INVOICEADDRESS|KAUFER|KUNDE|RECHNUNGSEMPFANGER|LEISTUNGSEMPFANGER|WARENEMPFANGER|RECHNUNGSADRESSE|RECHNUNGSANSCHRIFT|LIEFERADRESSE|LIEFERANSCHRIFT|ACHETEUR|DESTINATAIRE|FACTUREA|FACTURERA|ADRESSEA|ADRESSEDEFACTURATION|ADRESSEDELIVRAISON|CLIENTE|ADQUIRENTE|COMPRADOR|DESTINATARIO|TOMADOR|FATURARA|EXMO|EXMOS|RECEPTOR|FACTURARA|CESSIONARIO|COMMITTENTE|ACQUIRENTE|SPETT|SPETTABILE|INTESTATARIO|KLANT|KOPER|AFNEMER|FACTUURADRES|AFLEVERADRES|AAN|HERRN|SRS|INDIRIZZODIFATTURAZIONE|INDIRIZZODISPEDIZIONE|DIRECCIONDEFACTURACION|DIRECCIONDEENVIO|MORADADEFATURACAO|",
    ),
];
/// What may stand before one of those.
const ABOUT: &str = "|DADOSDO|NOMEDO|DATOSDEL|NOMBREDEL|NOMDU|NOMDEL|ADRESSEDU|ADRESSEDEL|DATI|DATIDEL|NAAM|NAMEDES|";
const NAME: &str = "|NAME|NOM|NOME|NOMBRE|NAAM|FIRMA|DENOMINAZIONE|RAZONSOCIAL|RAISONSOCIALE|";
/// It heads a slip that the buyer sends back, on which `To` is the supplier.
const SLIP: &str = "|PAYMENTADVICE|REMITTANCEADVICE|REMITTANCESLIP|PAYMENTSLIP|PLEASEDETACH|";
/// After one of those, it is the label of a number, and heads no address.
const NO_HEADING: &str =
    "|NO|NR|N|NUMBER|NUMMER|NUMERO|ID|REF|REFERENCE|CODE|SERVICE|SERVICES|SUPPORT|CARE|";
/// What a letterhead says of its owner, and an invoice seldom says of its reader.
const IMPRINT: &str = "|IBAN|BIC|SWIFT|BANKVERBINDUNG|KONTOINHABER|TITULAIREDUCOMPTE|SORTCODE|ROUTING|BSB|HRB|HRA|AMTSGERICHT|REGISTERGERICHT|GESCHAFTSFUHRER|GESCHAFTSFUHRUNG|VORSTAND|RCS|AUCAPITAL|SIEGESOCIAL|APE|NAF|CAPITALSOCIAL|CAPITALESOCIALE|REGISTROMERCANTIL|CONSERVATORIA|REA|KVK|REGISTEREDIN|REGISTEREDOFFICE|WWW|";
/// How many cells of a column are taken for one address.
const ABOVE: usize = 3;
const BELOW: usize = 8;
/// How many words of a name are looked for, at least. The rest may be wrapped.
const NAME_WORDS: usize = 3;

/// In points. The window of an envelope is lower.
const HEAD_OF_PAGE: f32 = 100.0;

/// What the page shows of one party.
#[derive(Default)]
struct Signs {
    /// With each label as it is printed.
    labels: Vec<(Side, String)>,
    is_in_letterhead: bool,
    /// The first cell that has it.
    first: Option<usize>,
}

impl Signs {
    /// The label that puts it on one side, if none puts it on the other.
    fn label(&self) -> Option<&(Side, String)> {
        self.labels.first().filter(|first| self.labels.iter().all(|it| it.0 == first.0))
    }
}

impl Page {
    /// For two parties' names, the side that the page gives each, and why. Labels go before places.
    pub(crate) fn sides(&self, names: [Option<&str>; 2]) -> [Option<(Side, String)>; 2] {
        let names = names
            .map(|name| Vec::from_iter(words(name.unwrap_or_default()).into_iter().map(|it| it.0)));
        let common = names[0].iter().zip(&names[1]).take_while(|(a, b)| a == b).count();
        let keys = names.each_ref().map(|name| &name[..name.len().min(NAME_WORDS.max(common + 1))]);
        let signs = [0, 1].map(|own| self.signs(keys[own], keys[1 - own]));
        let labelled = signs
            .each_ref()
            .map(|it| it.label().map(|(side, label)| (*side, format!("the label \"{label}\""))));
        match &labelled {
            // A label may head a block that has both names, as a return address above the reader's does.
            [Some(a), Some(b)] if a.0 == b.0 => {}
            [None, None] => {}
            _ => return labelled,
        }
        if self.is_self_billed() {
            return [None, None];
        }
        [0, 1].map(|own| {
            let (own, other) = (&signs[own], &signs[1 - own]);
            let (first, others) = own.first.zip(other.first).filter(|_| !other.is_in_letterhead)?;
            let is_letterhead = own.is_in_letterhead || self.heads_page(first, others);
            is_letterhead.then(|| (Side::Supplier, "its place in the letterhead".to_owned()))
        })
    }

    /// Whether `cell` is at the very top, and `other` well below it in the same half of the page.
    fn heads_page(&self, cell: usize, other: usize) -> bool {
        let (own, other) = (&self.cells[cell], &self.cells[other]);
        let below = other.baseline - own.baseline;
        self.is_measured
            && other.page == 0
            && own.baseline < HEAD_OF_PAGE
            && (2.5 * other.size..3.0 * HEAD_OF_PAGE).contains(&below)
    }

    fn signs(&self, name: &[String], other: &[String]) -> Signs {
        let mut signs = Signs::default();
        let slip = self.words.iter().position(|words| phrase_at(words, SLIP).is_some());
        for cell in 0..slip.filter(|&it| it > self.cells.len() / 2).unwrap_or(self.cells.len()) {
            signs.is_in_letterhead |=
                self.has_site_of(name, cell) && !self.has_site_of(other, cell);
            // One name may be the start of the other.
            let is_other = |at| other.len() > name.len() && self.place_of(other, cell) == Some(at);
            let Some(at) = self.place_of(name, cell).filter(|&at| !is_other(at)) else { continue };
            let is_free = |it: &usize| self.place_of(other, *it).is_none();
            let left = cell.checked_sub(1).filter(|it| self.rows[cell].contains(it));
            // In a list of details, the heading is above the word `Name`.
            let start = left
                .filter(|&it| phrase_at(&self.words[it], NAME) == Some(self.words[it].len()))
                .unwrap_or(cell);
            let above = std::iter::successors(self.above(start), |&it| self.above(it))
                .take(ABOVE)
                .take_while(is_free);
            let below = std::iter::successors(self.below(cell), |&it| self.below(it))
                .take(BELOW)
                .take_while(is_free);

            let label = self
                .side_label(cell, at)
                .or_else(|| {
                    left.filter(|&it| self.labels_its_row(it, cell))
                        .and_then(|it| self.side_label(it, usize::MAX))
                })
                .or_else(|| above.into_iter().find_map(|it| self.heading(it)).flatten());
            signs.first.get_or_insert(cell);
            signs.is_in_letterhead |= label.is_none() && at == 0 && self.is_return_address(cell);
            signs.is_in_letterhead |=
                below.chain([cell]).any(|it| has_phrase(&self.words[it], IMPRINT));
            signs.labels.extend(label);
        }
        signs
    }

    /// The word of `cell` at which `name` begins. It may go on in the cell below.
    fn place_of(&self, name: &[String], cell: usize) -> Option<usize> {
        let own = &self.words[cell];
        let starts = (0..own.len()).filter(|&at| Some(&own[at].0) == name.first());
        starts.into_iter().find(|&at| {
            let below = self.below(cell).into_iter().flat_map(|it| &self.words[it]);
            own[at..].iter().chain(below).map(|it| &it.0).take(name.len()).eq(name)
        })
    }

    /// Whether `cell` has a web address that begins as `name` does.
    fn has_site_of(&self, name: &[String], cell: usize) -> bool {
        let Some(first) = name.first().filter(|it| it.len() >= 4) else { return false };
        self.words[cell].windows(2).any(|pair| {
            ["WWW", "HTTP", "HTTPS"].contains(&&*pair[0].0) && pair[1].0.starts_with(first)
        })
    }

    /// The label that the first `count` words of `cell` are, if they are one.
    fn side_label(&self, cell: usize, count: usize) -> Option<(Side, String)> {
        let words = &self.words[cell][..count.min(self.words[cell].len())];
        let words = &words[phrase_at(words, ABOUT).unwrap_or(0)..];
        let (length, side) = LABELS
            .iter()
            .filter_map(|&(side, it)| Some((phrase_at(words, it)?, side)))
            .max_by_key(|it| it.0)?;
        let (label, rest) = words.split_at(length);
        let is_short_word = length == 1 && label[0].0.len() <= 4;
        let is_heading = rest.len() <= if is_short_word { 0 } else { 2 }
            && !has_phrase(rest, NO_HEADING)
            && !rest.iter().any(|(word, _)| {
                word.contains(char::is_numeric) || LEGAL_FORMS.contains(&word.as_str())
            });
        is_heading.then(|| {
            (side, self.cells[cell].text[label[0].1.start..label[length - 1].1.end].to_owned())
        })
    }

    /// `None` if `cell` is no label. One that is right below another has lost its column, as in a table
    /// that was read cell by cell, and so tells nothing.
    fn heading(&self, cell: usize) -> Option<Option<(Side, String)>> {
        let label = self.side_label(cell, usize::MAX)?;
        let above = self.above(cell).and_then(|it| self.side_label(it, usize::MAX));
        Some(above.is_none_or(|other| other.0 == label.0).then_some(label))
    }

    /// Whether `label` belongs to the cell beside it, and does not head a column of its own.
    fn labels_its_row(&self, label: usize, cell: usize) -> bool {
        let (own, next) = (&self.cells[label], &self.cells[cell]);
        next.left - own.right < 8.0 * own.size
    }

    /// Whether it has a whole address on one line, as the sender's is above a window or in a footer.
    fn is_return_address(&self, cell: usize) -> bool {
        // A bullet may be set so far from its neighbours that it is a cell by itself.
        let is_bullet = |it: usize| {
            self.words.get(it).is_some_and(Vec::is_empty) && self.rows[cell].contains(&it)
        };
        if is_bullet(cell + 1) && is_bullet(cell + 3) {
            return true;
        }
        let text = &self.cells[cell].text;
        let joints = [" - ", " – ", "·", "•", "|", "●"].map(|joint| text.matches(joint).count());
        joints.iter().sum::<usize>() >= 2 && text.contains(char::is_numeric)
    }
}

/// After one of the labels' words these make a name of it, as in `Lieferant GmbH`.
const LEGAL_FORMS: [&str; 12] =
    ["GMBH", "AG", "KG", "LTD", "INC", "LLC", "SA", "SARL", "SRL", "LDA", "BV", "COMPANY"];
