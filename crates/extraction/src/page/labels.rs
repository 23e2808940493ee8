//! What a label says of the value beside or below it, in Portuguese, English, Spanish, French,
//! German, Italian and Dutch. A phrase is in capitals, without accents and spaces.

use std::ops::Range;

use regex::Regex;
use text::static_regex;

use super::{Page, has_phrase, phrase_at};
use crate::printed::Printed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Net,
    /// The sum of the lines, which may be with VAT or without.
    Subtotal,
    Vat,
    Total,
    /// Freight, a discount, a payment and the like.
    OtherAmount,
    IssueDate,
    DueDate,
    /// Of an order or a delivery.
    OtherDate,
    Number,
    /// Of an order, a customer or a delivery.
    OtherNumber,
    /// A bare `No.`, which may be the document's.
    UnnamedNumber,
}

impl Role {
    fn is_number(self) -> bool {
        matches!(self, Self::Number | Self::OtherNumber | Self::UnnamedNumber)
    }

    pub(crate) fn is_amount(self) -> bool {
        matches!(self, Self::Net | Self::Subtotal | Self::Vat | Self::Total | Self::OtherAmount)
    }
}

/// A label and its value.
#[derive(Debug)]
pub(crate) struct Slot {
    pub(crate) role: Role,
    /// As it is printed.
    pub(crate) label: String,
    pub(crate) value: Printed,
    /// Where the value is.
    pub(super) cell: usize,
    /// Otherwise it is below, where it may be only the first of a column.
    pub(crate) is_beside: bool,
    /// No word stands before its label, as one does in `Original invoice`.
    pub(crate) begins_cell: bool,
}

const TAX: &str = "|VAT|TAX|TAXES|GST|HST|SALESTAX|UST|MWST|UMSATZSTEUER|MEHRWERTSTEUER|STEUER|STEUERN|STEUERBETRAG|STEUERSUMME|TVA|TAXE|IVA|IMPUESTO|IMPUESTOS|IMPOSTA|IMPOSTE|IMPOSTO|IMPOSTOS|BTW|";
const WITHOUT: &str = "|EXCL|EXCLUDING|EX|EXC|BEFORE|WITHOUT|OHNE|EXKL|VOR|HORS|SIN|SEM|S|SENZA|ESCL|ESCLUSA|EXCLUIDO|EXCLUSIEF|ZONDER|ANTESDE|";
const WITH: &str = "|INCL|INCLUDING|INC|INCLUDED|WITH|INKL|INKLUSIVE|MIT|AVEC|CON|COM|C|INCLUIDO|INCLUSA|INCLUSIEF|MET|";
const NET: &str = "|NET|NETTO|NETTOBETRAG|NETTOSUMME|NETTOWERT|NETTOGESAMT|GESAMTNETTO|HT|BASE|BASEIMPONIBLE|IMPONIBILE|INCIDENCIA|TRIBUTAVEL|ILIQUIDO|NETO|TAXABLE|UNTAXED|BASISBETRAG|";
const GROSS: &str =
    "|GROSS|BRUTTO|BRUTTOBETRAG|BRUTTOSUMME|GESAMTBRUTTO|TTC|GRANDTOTAL|ENDBETRAG|ENDSUMME|";
const PAYABLE: &str = "|APAYER|AREGLER|APAGAR|DAPAGARE|APAGARE|TEBETALEN|ZUZAHLEN|ZUZAHLENDER|ZAHLBETRAG|FALLIGERBETRAG|AMOUNTDUE|BALANCEDUE|TOTALDUE|PAYABLE|TOPAY|";
const SUBTOTAL: &str = "|SUBTOTAL|SUBTOTAAL|SUBTOTALE|SOUSTOTAL|ZWISCHENSUMME|POSITIONSSUMME|SUMMEALLERPOSITIONEN|SUMMEPOSITIONEN|SUMMEDERPOSITIONEN|WARENWERT|LINETOTAL|";
const TOTAL: &str = "|TOTAL|TOTALS|TOTAAL|TOTALE|TOTAALBEDRAG|FACTUURTOTAAL|FACTUURBEDRAG|GESAMT|GESAMTBETRAG|GESAMTSUMME|SUMME|RECHNUNGSBETRAG|RECHNUNGSSUMME|INVOICEAMOUNT|";
const OTHER_AMOUNT: &str = "|SHIPPING|FREIGHT|DELIVERY|POSTAGE|HANDLING|DISCOUNT|DISCOUNTS|PAID|PREPAID|DEPOSIT|ROUNDING|CHARGE|CHARGES|ALLOWANCES|TIP|WITHHOLDING|VERSAND|VERSANDKOSTEN|FRACHT|TRANSPORTKOSTEN|RABATT|NACHLASS|NACHLASSE|SKONTO|ZUSCHLAG|ZUSCHLAGE|ABSCHLAG|ABSCHLAGE|ANZAHLUNG|ANZAHLUNGEN|UBERTRAG|REMISE|REMISES|ESCOMPTE|ACOMPTE|FRAISDEPORT|DESCONTO|DESCONTOS|PORTES|RETENCAO|DESCUENTO|ENVIO|RETENCION|IRPF|SCONTO|SPEDIZIONE|RITENUTA|BOLLO|KORTING|VERZENDKOSTEN|";

/// The longest phrase at a place decides, so `Due date` is no `Date`.
const PHRASES: [(Role, &str); 5] = [
    (
        Role::IssueDate,
        "|DATE|DATUM|DATA|FECHA|INVOICEDATE|DATEOFINVOICE|ISSUEDATE|DATEOFISSUE|DATEISSUED|ISSUED|ISSUEDON|BILLDATE|BILLINGDATE|DOCUMENTDATE|CREDITNOTEDATE|RECEIPTDATE|RECHNUNGSDATUM|BELEGDATUM|AUSSTELLUNGSDATUM|GUTSCHRIFTSDATUM|DATEDEFACTURE|DATEDELAFACTURE|DATEFACTURE|DATEDEFACTURATION|DATEDEMISSION|DATEDELAVOIR|EMISELE|DATADEEMISSAO|DATAEMISSAO|DATADAFATURA|DATADODOCUMENTO|EMITIDAEM|EMITIDOEM|FECHADEEMISION|FECHAEMISION|FECHADEFACTURA|FECHAFACTURA|FECHADEEXPEDICION|DATAFATTURA|DATADOCUMENTO|DATADIEMISSIONE|FACTUURDATUM|",
    ),
    (
        Role::DueDate,
        "|DUE|DUEDATE|DATEDUE|DUEON|DUEBY|PAYBY|PAYMENTUNTIL|PAYABLEUNTIL|FALLIGKEITSTAG|PAYABLEBY|PAYMENTDUE|FALLIG|FALLIGAM|FALLIGBIS|FALLIGKEIT|FALLIGKEITSDATUM|ZAHLBARBIS|ZAHLBARBISZUM|ZAHLUNGSZIEL|NETTOBIS|ECHEANCE|DATEDECHEANCE|DATEECHEANCE|DATELIMITEDEPAIEMENT|DATELIMITEDEREGLEMENT|AREGLERAVANTLE|VENCIMENTO|DATADEVENCIMENTO|DATAVENCIMENTO|DATALIMITEDEPAGAMENTO|VENCEA|VENCEEM|VENCIMIENTO|FECHADEVENCIMIENTO|FECHAVENCIMIENTO|SCADENZA|DATASCADENZA|DATADISCADENZA|VERVALDATUM|VERVALDAG|UITERSTEBETAALDATUM|",
    ),
    (
        Role::OtherDate,
        "|ORDERDATE|DELIVERYDATE|SHIPDATE|SHIPPINGDATE|SERVICEDATE|PAYMENTDATE|DATEPAID|STARTDATE|ENDDATE|DATEOFDELIVERY|DATEOFSUPPLY|BESTELLDATUM|AUFTRAGSDATUM|AUFTRAGDATUM|LIEFERDATUM|LEISTUNGSDATUM|VERTRAGSDATUM|LIEFERSCHEINDATUM|DATEDECOMMANDE|DATEDELACOMMANDE|DATEDELIVRAISON|DATADEENTREGA|DATADAENCOMENDA|FECHADEPEDIDO|FECHADELPEDIDO|FECHADEENTREGA|DATAORDINE|DATACONSEGNA|ORDERDATUM|BESTELDATUM|LEVERDATUM|",
    ),
    (
        Role::Number,
        "|INVOICE|CREDITNOTE|DEBITNOTE|RECEIPT|DOCUMENT|RECHNUNG|RECHNUNGS|HANDELSRECHNUNG|GUTSCHRIFT|BELEG|FACTURE|AVOIR|FATURA|FACTURA|FATURARECIBO|NOTADECREDITO|RECIBO|DOCUMENTO|FATTURA|NOTADICREDITO|FACTUUR|CREDITNOTA|RECHNUNGSNUMMER|RECHNUNGSNR|BELEGNUMMER|BELEGNR|GUTSCHRIFTSNUMMER|FACTUURNUMMER|FACTUURNR|",
    ),
    (
        Role::OtherNumber,
        "|ORDER|PURCHASEORDER|PO|CUSTOMER|CLIENT|ACCOUNT|CONTRACT|DELIVERYNOTE|QUOTE|YOURREFERENCE|REFERENCE|REFERENZ|REFERENCIA|RIFERIMENTO|REFERENTIE|DEBITORENNUMMER|KUNDENNUMMER|KUNDENNR|BESTELLNUMMER|BESTELLNR|BESTELLUNG|AUFTRAG|AUFTRAGSNUMMER|AUFTRAGSNR|LIEFERSCHEIN|LIEFERSCHEINNUMMER|LIEFERSCHEINNR|VERTRAGSNUMMER|VERTRAGSNR|KAUFERREFERENZ|LEITWEGID|COMMANDE|DOSSIER|CONTRAT|DEVIS|BONDELIVRAISON|VOTREREFERENCE|ENCOMENDA|CLIENTE|CONTRATO|PEDIDO|ALBARAN|ORDINE|CONTRATTO|ORDERNUMMER|BESTELNUMMER|KLANTNUMMER|KLANTNR|DEBITEURNUMMER|",
    ),
];
/// What may stand between a label and a number.
const NUMBER_WORDS: &str = "|NO|NR|N|NUM|NUMBER|NUMMER|NUMERO|ID|REF|CODE|";
/// Between a document's number and its date.
const DATED: &str = "|VOM|DU|DEL|DATED|";
/// In words. A longer text before an amount is a sentence, or a line's description.
const LONGEST_LABEL: usize = 7;
/// In rows: one for each rate of VAT, and the sum.
const LONGEST_COLUMN: usize = 6;

static_regex! {
    /// With its currency and sign, at the end of a text. A space groups only threes.
    static LAST_AMOUNT: Regex = Regex::new(
        r"(?:^|[\s:])([-−(]? ?(?:[€$£]|[A-Z]{3}|R\$)? ?[-−]?\d{1,3}(?:[ \u{a0}\u{202f}]\d{3})*[\d.,']*-?)\s*(?:[€$£]|[A-Z]{3}|[Ee]uros?)?[-)*]?\s*$"
    );
}

pub(super) fn last_amount(text: &str) -> Option<&str> {
    amount_in(text).map(|at| &text[at])
}

fn amount_in(text: &str) -> Option<Range<usize>> {
    let found = LAST_AMOUNT.captures(text)?.get(1)?;
    // In `VAT 20.00` the three capitals are the label.
    let is_label = found
        .as_str()
        .get(..3)
        .is_some_and(|it| [TAX, NET, GROSS].iter().any(|list| list.contains(&format!("|{it}|"))));
    Some(found.start() + if is_label { 3 } else { 0 }..found.end())
}

pub(super) fn slots(page: &Page) -> Vec<Slot> {
    let cells = 0..page.cells.len();
    cells
        .flat_map(|cell| amount_slots(page, cell).into_iter().chain(other_slots(page, cell)))
        .collect()
}

/// The labels of amounts are put together freely, as in `Total amount excl. VAT`.
fn amount_role(words: &[(String, Range<usize>)]) -> Option<Role> {
    let has = |phrases| has_phrase(words, phrases);
    let is_identifier =
        has("|ID|IDNR|NR|NO|NUMBER|NUMMER|NUMERO|REG|RATE|SATZ|TAUX|PRICE|PREIS|PRIX|PRECIO|");
    Some(match () {
        () if words.len() > LONGEST_LABEL || is_identifier => return None,
        () if has(OTHER_AMOUNT) => Role::OtherAmount,
        () if has(TAX) && has(WITHOUT) => Role::Net,
        // `incl. 19% VAT` is the tax, and `Total incl. VAT` is not.
        () if has(TAX) && has(WITH) && (has(TOTAL) || has(SUBTOTAL) || has(PAYABLE)) => Role::Total,
        () if has(PAYABLE) || has(GROSS) => Role::Total,
        () if has(NET) => Role::Net,
        () if has(TAX) => Role::Vat,
        () if has(SUBTOTAL) => Role::Subtotal,
        () if has(TOTAL) => Role::Total,
        () => return None,
    })
}

fn amount_slots(page: &Page, cell: usize) -> Vec<Slot> {
    let text = &page.cells[cell].text;
    let own = amount_in(text);
    let label = &text[..own.as_ref().map_or(text.len(), |at| at.start)];
    let words =
        Vec::from_iter(page.words[cell].iter().filter(|(_, at)| at.end <= label.len()).cloned());
    let Some(role) = amount_role(&words) else { return Vec::new() };
    // After a description, a quantity and a price, it is the rate of one line.
    let left = page.rows[cell].start..cell;
    let is_figure = |it: usize| {
        page.words[it].first().is_some_and(|(word, _)| word.starts_with(char::is_numeric))
    };
    if role == Role::Vat
        && left.len() >= 2
        && is_figure(cell - 1)
        && amount_role(&page.words[left.start]).is_none()
    {
        return Vec::new();
    }
    let slot = |cell: usize, value: &str, is_beside| Slot {
        role,
        label: label.trim_end_matches([' ', ':']).to_owned(),
        value: Printed::of(value.to_owned()),
        cell,
        is_beside,
        begins_cell: true,
    };
    let has_words = |cell: usize| {
        page.words[cell].iter().any(|(word, _)| {
            word.len() > 3 && word.chars().all(char::is_alphabetic) && word != "EURO"
        })
    };
    let amount = |cell: usize| last_amount(&page.cells[cell].text).filter(|_| !has_words(cell));
    // Of a rate, a base and a tax in one row, the last is what the label names.
    let beside = page
        .right_of(cell)
        .take_while(|&it| !has_words(it) && amount_role(&page.words[it]).is_none());
    let beside = beside.filter_map(|it| Some((it, amount(it)?))).last();
    if let Some((cell, value)) = beside.or(own.map(|at| (cell, &text[at]))) {
        return vec![slot(cell, value, true)];
    }
    // A column of amounts may end in their sum.
    let column = std::iter::successors(page.below(cell), |&it| page.below(it));
    let mut column = column.take(LONGEST_COLUMN).map_while(|it| Some((it, amount(it)?)));
    column
        .next()
        .into_iter()
        .chain(column.last())
        .map(|(cell, value)| slot(cell, value, false))
        .collect()
}

/// A cell may have several, as in `Invoice 17 of 3 May, due 2 June`.
fn other_slots(page: &Page, cell: usize) -> Vec<Slot> {
    let (text, words) = (&page.cells[cell].text, &page.words[cell]);
    let (mut labels, mut at) = (Vec::<(Role, Range<usize>)>::new(), 0);
    while at < words.len() {
        let phrases = PHRASES
            .iter()
            .filter_map(|&(role, phrases)| Some((phrase_at(&words[at..], phrases)?, role)));
        let dates_number =
            labels.last().is_some_and(|(role, _)| *role == Role::Number) && labels.len() == 1;
        let dated =
            phrase_at(&words[at..], DATED).filter(|_| dates_number && labels[0].1.start < 12);
        let found = phrases
            .max_by_key(|(length, _)| *length)
            .or(dated.map(|length| (length, Role::IssueDate)));
        let bare = phrase_at(&words[at..], NUMBER_WORDS)
            .filter(|_| at == 0)
            .map(|length| (length, Role::UnnamedNumber));
        let Some((mut length, role)) = found.or(bare) else {
            at += 1;
            continue;
        };
        length += phrase_at(&words[at + length..], NUMBER_WORDS)
            .filter(|_| role.is_number())
            .unwrap_or(0);
        labels.push((role, words[at].1.start..words[at + length - 1].1.end));
        at += length;
    }
    let ends = Vec::from_iter(labels.iter().skip(1).map(|(_, at)| at.start).chain([text.len()]));
    let slot = |((role, label), end): ((Role, Range<usize>), usize)| {
        let (rest, is_last) = (&text[label.end..end], end == text.len());
        let value = |cell: usize, text: &str, is_beside| {
            let value = value_at_start(role, text)?;
            Some(Slot {
                role,
                label: String::new(),
                value,
                cell,
                is_beside,
                begins_cell: label.start == words[0].1.start,
            })
        };
        let is_bare = is_last && !rest.contains(char::is_alphanumeric);
        let mut right = page.right_of(cell).filter(|&it| !page.words[it].is_empty());
        let mut beside = || right.next().and_then(|it| value(it, &page.cells[it].text, true));
        let below = || page.below(cell).and_then(|it| value(it, &page.cells[it].text, false));
        let slot = if is_bare { beside().or_else(below) } else { value(cell, rest, true) };
        Some(Slot { label: text[label].to_owned(), ..slot? })
    };
    labels.into_iter().zip(ends).filter_map(slot).collect()
}

/// `None` unless `text` begins with what can be a value of this role.
fn value_at_start(role: Role, text: &str) -> Option<Printed> {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let first = |count: usize| Vec::from_iter(text.split_whitespace().take(count)).join(" ");
    let has_digit = |text: &str| text.contains(char::is_numeric);
    if role.is_number() {
        // A series may stand before the number, as in `FT A/27`.
        let has_series = first(1).chars().all(|c| c.is_ascii_uppercase()) && has_digit(&first(2));
        let value = Printed::of(first(3));
        return ((has_digit(&first(1)) || has_series) && !value.dates.begins_text())
            .then_some(value);
    }
    Some(Printed::of(first(6))).filter(|value| has_digit(&first(3)) && value.dates.has_any())
}
