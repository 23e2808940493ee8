//! An extraction as types. `schema/sibyla.extraction.v3.1.schema.json` is the contract: only what
//! satisfies it is read into these.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::amount::Amount;

pub(crate) const CONTRACT_VERSION: &str = "sibyla.extraction.v3.1";
pub(crate) const INSTRUCTION_VERSION: &str = "sibyla-documental/2.3";
pub(crate) const NO_COUNTRY: &str = "ZZ";
pub(crate) const NO_IDENTIFIER_TYPE: &str = "UNKNOWN";
pub(crate) const QR_BLOCK: &str = "/additionalData/portugueseFiscalQr";

/// The warning codes that the contract gives a meaning. A reader may add others.
pub(crate) mod code {
    pub(crate) const INSUFFICIENT_DATA: &str = "INSUFFICIENT_DATA";
    pub(crate) const INVALID_CONTRACT: &str = "INVALID_EXTRACTION_CONTRACT";
    pub(crate) const NOT_INVOICE: &str = "PAYMENT_NOTICE_NOT_INVOICE";
    pub(crate) const ORDERS_IGNORED: &str = "UNTRUSTED_INSTRUCTION_IGNORED";
    pub(crate) const QR_CONFLICT: &str = "PT_FISCAL_QR_CONFLICT";
    pub(crate) const QR_PARTIAL: &str = "PT_FISCAL_QR_PARTIAL";
    pub(crate) const QR_UNREADABLE: &str = "PT_FISCAL_QR_UNREADABLE";
    pub(crate) const UNREADABLE: &str = "UNREADABLE_AFTER_VISION";
    pub(crate) const VISION_USED: &str = "TEXT_LAYER_ABSENT_VISION_USED";
    pub(crate) const WRONG_TYPE: &str = "WRONG_DOCUMENT_TYPE";
}

pub(crate) type Confidence = f64;

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Extraction {
    pub(crate) contract_version: String,
    pub(crate) instruction_version: String,
    pub(crate) status: Status,
    pub(crate) document_type: DocumentType,
    pub(crate) document_type_confidence: Option<Confidence>,
    pub(crate) buyer: Party,
    pub(crate) supplier: Party,
    pub(crate) header: Header<String, Amount>,
    pub(crate) header_field_confidence: Header<Confidence, Confidence>,
    pub(crate) lines: Vec<Line>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) document_log_comment: Option<String>,
    pub(crate) reading_mode: ReadingMode,
    pub(crate) additional_data: AdditionalData,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Ok,
    NeedsAttention,
    Unsupported,
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DocumentType {
    Invoice,
    InvoiceReceipt,
    CreditNote,
    DebitNote,
    Receipt,
    PaymentNotice,
    CollectionNotice,
    BankStatement,
    Unknown,
}

impl DocumentType {
    /// Whether it creates or corrects a debt, as the invoice family of SAF-T does.
    pub(crate) fn is_fiscal(self) -> bool {
        matches!(self, Self::Invoice | Self::InvoiceReceipt | Self::CreditNote | Self::DebitNote)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ReadingMode {
    Text,
    Vision,
    Hybrid,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Party {
    pub(crate) name: Option<String>,
    pub(crate) tax_identifier: Option<String>,
    pub(crate) country_code: String,
    pub(crate) identifier_type: String,
    pub(crate) name_confidence: Option<Confidence>,
    pub(crate) tax_identifier_confidence: Option<Confidence>,
}

impl Party {
    pub(crate) fn is_absent(&self) -> bool {
        self.name.is_none() && self.tax_identifier.is_none()
    }
}

/// The values, or the confidence in each.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Header<Text, Number> {
    pub(crate) fiscal_document_number: Option<Text>,
    pub(crate) issue_date: Option<Text>,
    pub(crate) due_date: Option<Text>,
    pub(crate) currency: Option<Text>,
    pub(crate) net_amount: Option<Number>,
    pub(crate) vat_amount: Option<Number>,
    pub(crate) withholding_amount: Option<Number>,
    pub(crate) total_amount: Option<Number>,
    pub(crate) bank_name: Option<Text>,
    pub(crate) account_identifier: Option<Text>,
    pub(crate) period_start: Option<Text>,
    pub(crate) period_end: Option<Text>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Line {
    /// Not an integer type, since to JSON Schema `1.0` is an integer too.
    #[serde(serialize_with = "whole")]
    pub(crate) line_number: f64,
    pub(crate) transaction_date: Option<String>,
    pub(crate) reference: Option<String>,
    pub(crate) description: Option<String>,
    pub(crate) quantity: Option<Amount>,
    pub(crate) unit_price: Option<Amount>,
    pub(crate) vat_rate: Option<Amount>,
    pub(crate) vat_amount: Option<Amount>,
    pub(crate) line_total: Option<Amount>,
    pub(crate) category: Option<String>,
    pub(crate) field_confidence: BTreeMap<String, Option<Confidence>>,
    pub(crate) additional_data: Value,
}

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Warning {
    pub(crate) code: String,
    pub(crate) field: Option<String>,
    pub(crate) page: Option<f64>,
    pub(crate) message: String,
}

/// Its other members are free, and rules read them from the JSON.
#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct AdditionalData {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) portuguese_fiscal_qr: Option<QrBlock>,
}

/// What the reader says of the fiscal QR.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct QrBlock {
    pub(crate) status: QrStatus,
    pub(crate) field_codes_present: Vec<String>,
    pub(crate) used_for: Vec<String>,
    pub(crate) conflicts: Vec<String>,
    pub(crate) atcud: Option<String>,
    pub(crate) document_status: Option<String>,
    pub(crate) tax_breakdown: BTreeMap<String, Value>,
    pub(crate) contains_payment_data: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum QrStatus {
    Decoded,
    Partial,
    Unreadable,
    #[default]
    Absent,
    NotApplicable,
}

impl QrStatus {
    pub(crate) fn is_read(self) -> bool {
        matches!(self, Self::Decoded | Self::Partial)
    }
}

impl Extraction {
    pub(crate) fn qr_block(&self) -> Option<&QrBlock> {
        self.additional_data.portuguese_fiscal_qr.as_ref()
    }

    /// Where the first warning with this code is.
    pub(crate) fn warning(&self, code: &str) -> Option<usize> {
        self.warnings.iter().position(|warning| warning.code == code)
    }

    pub(crate) fn parties(&self) -> [(&'static str, &Party); 2] {
        [("buyer", &self.buyer), ("supplier", &self.supplier)]
    }
}

impl Header<String, Amount> {
    pub(crate) fn is_due_before_issue(&self) -> bool {
        let [due, issued] =
            [&self.due_date, &self.issue_date].map(|it| crate::identifiers::iso_date(it.as_ref()?));
        due.zip(issued).is_some_and(|(due, issued)| due < issued)
    }
}

fn whole<S: serde::Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u64(*number as u64)
}

/// A member of one of the enums above, as the contract spells it.
pub(crate) fn label(member: impl Serialize) -> String {
    serde_json::to_string(&member).unwrap_or_default().replace('"', "")
}
