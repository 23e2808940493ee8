//! What kind of document a page calls itself.

use super::{Page, has_phrase, phrase_at};
use crate::contract::DocumentType::{
    self, BankStatement, CollectionNotice, CreditNote, DebitNote, Invoice, InvoiceReceipt,
    PaymentNotice, Receipt, Unknown,
};

const TITLES: [(DocumentType, &str); 7] = [
    (
        Invoice,
        "|INVOICE|TAXINVOICE|COMMERCIALINVOICE|VATINVOICE|RECHNUNG|HANDELSRECHNUNG|KOSTENRECHNUNG|WARENRECHNUNG|TEILRECHNUNG|SCHLUSSRECHNUNG|ABSCHLAGSRECHNUNG|FACTURE|FATURA|FACTURA|FATTURA|FACTUUR|RECHNUNGSNUMMER|RECHNUNGSNR|RECHNUNGSDATUM|FACTUURNUMMER|FACTUURDATUM|",
    ),
    (
        CreditNote,
        "|CREDITNOTE|CREDITMEMO|CREDITINVOICE|REFUND|GUTSCHRIFT|GUTSCHRIFTSNUMMER|STORNORECHNUNG|STORNO|RECHNUNGSKORREKTUR|KORREKTURRECHNUNG|AVOIR|FACTUREDAVOIR|NOTEDECREDIT|NOTADECREDITO|ABONO|FACTURADEABONO|FACTURARECTIFICATIVA|NOTADICREDITO|NOTACREDITO|CREDITNOTA|CREDITFACTUUR|",
    ),
    (
        DebitNote,
        "|DEBITNOTE|DEBITMEMO|BELASTUNGSANZEIGE|NOTEDEDEBIT|NOTADEDEBITO|NOTADIDEBITO|DEBETNOTA|",
    ),
    (InvoiceReceipt, "|FATURARECIBO|FACTURARECIBO|INVOICERECEIPT|FACTUREACQUITTEE|"),
    (
        Receipt,
        "|RECEIPT|PAYMENTRECEIPT|SALESRECEIPT|QUITTUNG|KASSENBON|RECU|QUITTANCE|RECIBO|RICEVUTA|SCONTRINO|KWITANTIE|KASSABON|",
    ),
    (
        BankStatement,
        "|BANKSTATEMENT|ACCOUNTSTATEMENT|STATEMENTOFACCOUNT|KONTOAUSZUG|RELEVEDECOMPTE|EXTRATO|EXTRACTO|ESTRATTOCONTO|REKENINGAFSCHRIFT|",
    ),
    (
        CollectionNotice,
        "|REMINDER|PAYMENTREMINDER|FINALNOTICE|OVERDUENOTICE|PASTDUENOTICE|COLLECTIONNOTICE|MAHNUNG|ZAHLUNGSERINNERUNG|RELANCE|LETTREDERELANCE|MISEENDEMEURE|NOTADECOBRANCA|AVISODECOBRANCA|CARTADEINTERPELACAO|AVISODECOBRO|REQUERIMIENTODEPAGO|RECORDATORIODEPAGO|SOLLECITO|AANMANING|HERINNERING|BETALINGSHERINNERING|",
    ),
];
/// What a letter that collects a debt says in its body. A clause on late interest is not among them.
const OVERDUE: &str = "|FATURAVENCIDA|FATURASVENCIDAS|FACTURAVENCIDA|FACTURASVENCIDAS|SITUACAODEINCUMPRIMENTO|EMDIVIDA|ISOVERDUE|AREOVERDUE|NOWOVERDUE|ISPASTDUE|REMAINSUNPAID|REMAINSOUTSTANDING|NOTYETRECEIVED|NOTRECEIVEDPAYMENT|NOTRECEIVEDYOURPAYMENT|UBERFALLIG|KEINENZAHLUNGSEINGANG|NOCHNICHTBEGLICHEN|IMPAYEE|IMPAYEES|IMPAGADA|FATTURASCADUTA|INSOLUTA|NOGNIETONTVANGEN|ACHTERSTALLIG|";
const NO_INVOICE: &str = "|NOTANINVOICE|NOTATAXINVOICE|NOTAFISCALDOCUMENT|NOTATAXDOCUMENT|ISTKEINERECHNUNG|GILTNICHTALSRECHNUNG|PASUNEFACTURE|NEVAUTPASFACTURE|NAOSERVEDEFATURA|NAOSERVEDEFACTURA|NAOEUMAFATURA|NAOEFATURA|NAOCONSTITUIFATURA|NAOEDOCUMENTOFISCAL|NAOEUMDOCUMENTOFISCAL|SEMVALORFISCAL|NOESUNAFACTURA|NOESFACTURA|NOVALIDOCOMOFACTURA|SINVALORFISCAL|NONEUNAFATTURA|NONCOSTITUISCEFATTURA|NONFISCALE|ISGEENFACTUUR|";
/// Said by notices, and in the footnotes of invoices from abroad.
const NO_VAT_INVOICE: &str = "|NOTAVATINVOICE|";
/// An invoice that the buyer writes. In German it has the name of a credit note.
const SELF_BILLED: &str = "|SELFBILLING|SELFBILLED|VENDORBILL|SELBSTAUSGESTELLTE|GUTSCHRIFTSVERFAHREN|AUTOFACTURATION|AUTOFACTURE|AUTOFATURACAO|AUTOFACTURA|AUTOFATTURA|AUTOFATTURAZIONE|FACTUURUITGEREIKTDOORAFNEMER|";
/// German words that end in `Rechnung` and are none.
const CALCULATIONS: [&str; 4] = ["BERECHNUNG", "VERRECHNUNG", "UMRECHNUNG", "ANRECHNUNG"];
/// In words. A longer cell is a sentence.
const LONGEST_TITLE: usize = 9;

pub(crate) enum TypeVerdict {
    Agrees,
    /// With the reason.
    Differs(String),
    NoCue,
}

impl Page {
    pub(crate) fn judge_type(&self, given: DocumentType) -> TypeVerdict {
        let titles = self.titles();
        let is_titled = |kind| titles.iter().any(|it| it.0 == kind);
        let mentions = |kind| {
            TITLES
                .iter()
                .any(|it| it.0 == kind && self.words.iter().any(|words| has_phrase(words, it.1)))
        };
        let all = self.words.concat();
        let disowns = has_phrase(&all, NO_INVOICE);
        let differs = |why: &str| TypeVerdict::Differs(why.to_owned());
        // The largest type, and of equals the first.
        let main = titles
            .iter()
            .rev()
            .max_by(|a, b| self.cells[a.1].size.total_cmp(&self.cells[b.1].size));
        match (given, main) {
            (Invoice | CreditNote, _) if self.is_self_billed() => TypeVerdict::NoCue,
            (PaymentNotice, _) if disowns || has_phrase(&all, NO_VAT_INVOICE) => {
                TypeVerdict::Agrees
            }
            (CollectionNotice, _) if mentions(CollectionNotice) || has_phrase(&all, OVERDUE) => {
                TypeVerdict::Agrees
            }
            (Invoice | InvoiceReceipt, _) if disowns => {
                differs("the document says that it is no invoice")
            }
            // With no title, it may be in a language that is not known here.
            (Unknown, _) | (_, None) => TypeVerdict::NoCue,
            (PaymentNotice, _) => differs("the document does not say that it is no invoice"),
            (CollectionNotice, _) => differs("the document demands no payment of an old debt"),
            (_, Some(&(kind, _))) if kind == given => TypeVerdict::Agrees,
            // A credit note and a reminder name the invoice that they are about.
            (Invoice, Some(&(CreditNote | DebitNote | CollectionNotice, cell))) => {
                self.titled(cell)
            }
            _ if is_titled(given) => TypeVerdict::NoCue,
            // These are told apart by whether they were paid, which no title settles.
            (Invoice | InvoiceReceipt, Some((Invoice | InvoiceReceipt | Receipt, _)))
            | (Receipt, Some((InvoiceReceipt, _))) => TypeVerdict::NoCue,
            (_, Some(&(_, cell))) => self.titled(cell),
        }
    }

    pub(super) fn is_self_billed(&self) -> bool {
        self.words.iter().any(|words| has_phrase(words, SELF_BILLED))
    }

    fn titled(&self, cell: usize) -> TypeVerdict {
        let title = diagnostics::wording::quoted(&self.cells[cell].text);
        TypeVerdict::Differs(format!("the document's title is {title}"))
    }

    /// The cells of the first page that name a kind of document, at their start or after one word.
    fn titles(&self) -> Vec<(DocumentType, usize)> {
        let first_page =
            (0..self.cells.len()).take_while(|&it| self.cells[it].page == self.cells[0].page);
        let title = |cell: usize| {
            let words = &self.words[cell];
            if words.iter().filter(|(word, _)| !word.contains(char::is_numeric)).count()
                > LONGEST_TITLE
            {
                return None;
            }
            let is_compound = |(word, _): &&(String, _)| {
                word.ends_with("RECHNUNG") && !CALCULATIONS.iter().any(|it| word.ends_with(it))
            };
            let compound = words.first().filter(is_compound).map(|_| (Invoice, 1));
            let starts = (0..words.len()).take(if words.len() <= 4 { 3 } else { 1 });
            let kinds = starts.flat_map(|at| {
                TITLES
                    .iter()
                    .filter_map(move |&(kind, it)| Some((kind, phrase_at(&words[at..], it)?)))
            });
            // `Credit invoice` and `Invoice / Credit note` are no invoices.
            Some((
                kinds.chain(compound).max_by_key(|&(kind, length)| (kind != Invoice, length))?.0,
                cell,
            ))
        };
        first_page.filter_map(title).collect()
    }
}
