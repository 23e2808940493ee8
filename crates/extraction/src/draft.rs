//! The built-in reader: an extraction from an electronic invoice, or else from the fiscal QR. Its messages are in European
//! Portuguese, as the contract demands.

use serde_json::Value;

use crate::amount::Amount;
use crate::contract::{
    AdditionalData, CONTRACT_VERSION, DocumentType, Extraction, Header, INSTRUCTION_VERSION,
    NO_COUNTRY, NO_IDENTIFIER_TYPE, Party, QrBlock, QrStatus, ReadingMode, Status, Warning, code,
};
use crate::einvoice::EInvoice;
use crate::identifiers::{FINAL_CONSUMER, is_country, is_nif, national};
use crate::qr::{Payload, compare};
use crate::source_file::{QrState, Sources, TextLayer};

/// The extraction, as JSON. Every confidence is null: nothing here could give one a meaning.
pub(crate) fn draft(evidence: &Sources) -> serde_json::Result<String> {
    let mut draft = Extraction {
        contract_version: CONTRACT_VERSION.to_owned(),
        instruction_version: INSTRUCTION_VERSION.to_owned(),
        status: Status::NeedsAttention,
        document_type: DocumentType::Unknown,
        document_type_confidence: None,
        buyer: party(None, None),
        supplier: party(None, None),
        header: Header::default(),
        header_field_confidence: Header::default(),
        lines: Vec::new(),
        warnings: Vec::new(),
        document_log_comment: None,
        reading_mode: ReadingMode::Vision,
        additional_data: AdditionalData { portuguese_fiscal_qr: None },
    };
    let document = evidence.document.as_ref();
    if evidence.failure().is_some() {
        draft.status = Status::Error;
        draft.warn("DOCUMENT_UNREADABLE", "O ficheiro está cifrado ou danificado, tem outro formato, ou tem códigos QR fiscais diferentes.");
    } else {
        match (evidence.e_invoice(), &evidence.symbol) {
            (Some(invoice), _) => draft.copy(invoice),
            (_, QrState::Read(qr)) => draft.fill(qr),
            (_, other) => draft.leave_empty(matches!(other, QrState::Blurred)),
        }
        if document.is_some_and(|document| matches!(document.layer, TextLayer::Absent)) {
            draft.reading_mode = ReadingMode::Vision;
            draft.warn(
                code::VISION_USED,
                "O documento não tem camada de texto; foi lido como imagem.",
            );
        }
    }
    if document.is_some_and(|document| document.orders.is_some()) {
        draft.warn(
            code::ORDERS_IGNORED,
            "O documento contém texto dirigido a um modelo, que não foi seguido.",
        );
    }
    serde_json::to_string_pretty(&draft)
}

fn party(identifier: Option<&str>, country: Option<&str>) -> Party {
    let identifier = identifier.filter(|it| national(it, "PT") != FINAL_CONSUMER);
    let country = country.filter(|&country| identifier.is_some() && is_country(country));
    let has_nif = country == Some("PT") && identifier.is_some_and(is_nif);
    Party {
        name: None,
        tax_identifier: identifier.map(str::to_owned),
        country_code: country.unwrap_or(NO_COUNTRY).to_owned(),
        identifier_type: if has_nif { "NIF" } else { NO_IDENTIFIER_TYPE }.to_owned(),
        name_confidence: None,
        tax_identifier_confidence: None,
    }
}

impl Extraction {
    fn warn(&mut self, code: &str, message: &str) {
        self.warnings.push(Warning {
            code: code.to_owned(),
            field: None,
            page: None,
            message: message.to_owned(),
        });
    }

    fn copy(&mut self, invoice: &EInvoice) {
        (self.document_type, self.reading_mode) = (invoice.document_type, ReadingMode::Text);
        (self.supplier, self.buyer) = (invoice.supplier.clone(), invoice.buyer.clone());
        (self.header, self.lines) = (invoice.header.clone(), invoice.lines.clone());
        if self.supplier.is_absent()
            || self.header.issue_date.is_none()
            || self.header.total_amount.is_none()
        {
            self.warn(
                code::INSUFFICIENT_DATA,
                "A fatura eletrónica não indica o fornecedor, a data ou o total.",
            );
        } else {
            self.status = Status::Ok;
        }
    }

    fn leave_empty(&mut self, is_blurred: bool) {
        self.warn(
            code::INSUFFICIENT_DATA,
            "Não foi lido nenhum código QR fiscal, pelo que nenhum campo foi preenchido.",
        );
        let status = if is_blurred { QrStatus::Unreadable } else { QrStatus::Absent };
        self.additional_data.portuguese_fiscal_qr = Some(QrBlock { status, ..QrBlock::default() });
        if is_blurred {
            self.warn(
                code::QR_UNREADABLE,
                "O documento tem um código QR que não foi possível descodificar.",
            );
        }
    }

    fn fill(&mut self, qr: &Payload) {
        let (text, amount) =
            (|code| qr.get(code).map(str::to_owned), |code| qr.amount(code).map(Amount));
        (self.supplier, self.buyer) =
            (party(qr.get("A"), Some("PT")), party(qr.get("B"), qr.get("C")));
        self.document_type = qr.document_type().unwrap_or(DocumentType::Unknown);
        self.header = Header {
            fiscal_document_number: text("G"),
            issue_date: qr.date(),
            currency: ["N", "O", "P"]
                .iter()
                .find_map(|code| qr.get(code))
                .map(|_| "EUR".to_owned()),
            // With stamp duty no field is the VAT, and no amount is ever worked out.
            vat_amount: amount("N").filter(|tax| qr.vat().as_ref() == Some(tax)),
            withholding_amount: amount("P"),
            total_amount: amount("O"),
            ..Header::default()
        };
        let used = compare(self, qr).into_iter().map(|it| it.path.to_owned());
        let is_tax = |code: &&str| ("I".."O").contains(code);
        let value = |code| qr.get(code).map_or(Value::Null, Value::from);
        self.additional_data.portuguese_fiscal_qr = Some(QrBlock {
            status: if qr.is_complete() { QrStatus::Decoded } else { QrStatus::Partial },
            field_codes_present: qr.codes().map(str::to_owned).collect(),
            used_for: used.collect(),
            conflicts: Vec::new(),
            atcud: text("H"),
            document_status: text("E"),
            tax_breakdown: qr
                .codes()
                .filter(is_tax)
                .map(|code| (code.to_owned(), value(code)))
                .collect(),
            contains_payment_data: qr.get("S").is_some(),
        });
        self.remark_on(qr);
    }

    fn remark_on(&mut self, qr: &Payload) {
        match qr.get("D").filter(|_| self.document_type == DocumentType::Unknown) {
            Some(kind) => {
                self.status = Status::Unsupported;
                self.warn(code::WRONG_TYPE, &format!("O tipo de documento {kind} não é um dos previstos no contrato."));
            }
            None => self.warn(
                code::INSUFFICIENT_DATA,
                "Só foi lido o código QR, que não contém nomes, linhas, vencimento nem valor líquido.",
            ),
        }
        if !qr.is_complete() {
            self.warn(
                code::QR_PARTIAL,
                "O código QR está incompleto; só foram usados os campos inteiros.",
            );
        }
        if qr.amount("N").is_some() && self.header.vat_amount.is_none() {
            self.warn("VAT_NOT_STATED", "O total de impostos pode incluir imposto do selo, pelo que não foi usado como IVA.");
        }
        if qr.is_cancelled() {
            self.warn("DOCUMENT_CANCELLED", "O código QR indica que o documento foi anulado.");
        }
        if !qr.oddities().is_empty() {
            self.warn(
                "PT_FISCAL_QR_INCONSISTENT",
                "As somas, o NIF do emitente ou o ATCUD do código QR não conferem.",
            );
        }
    }
}
