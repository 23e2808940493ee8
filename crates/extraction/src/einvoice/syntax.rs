//! Where each of the two syntaxes of EN 16931 keeps a value. ZUGFeRD 1 is CII with older names.

pub(super) struct Syntax {
    pub(super) namespaces: &'static [&'static str],
    // From the root.
    pub(super) number: &'static str,
    pub(super) type_code: &'static str,
    pub(super) issue_date: &'static str,
    pub(super) supplier: &'static str,
    pub(super) buyer: &'static str,
    /// `None` for the root itself.
    pub(super) settlement: Option<&'static str>,
    pub(super) sums: &'static str,
    pub(super) vat: &'static str,
    pub(super) line: &'static str,
    // From a party.
    pub(super) name: &'static str,
    pub(super) country: &'static str,
    pub(super) tax_identifier: &'static str,
    pub(super) any_identifier: &'static str,
    // From the settlement.
    pub(super) currency: &'static str,
    pub(super) due_date: &'static str,
    pub(super) account: &'static str,
    pub(super) bank: &'static str,
    pub(super) period: [&'static str; 2],
    // From the sums.
    pub(super) sum_of_lines: &'static str,
    pub(super) net: &'static str,
    pub(super) total: &'static str,
    pub(super) payable: &'static str,
    // From a line.
    pub(super) reference: &'static str,
    pub(super) description: &'static str,
    pub(super) quantity: &'static str,
    pub(super) price: &'static str,
    pub(super) rate: &'static str,
    pub(super) line_total: &'static str,
}

macro_rules! transaction {
    ($($rest:literal),+) => { concat!("SupplyChainTradeTransaction|SpecifiedSupplyChainTradeTransaction/", $($rest),+) };
}
macro_rules! settlement {
    ($($rest:literal),*) => { transaction!("ApplicableHeaderTradeSettlement|ApplicableSupplyChainTradeSettlement" $(, $rest)*) };
}

pub(super) const CII: Syntax = Syntax {
    namespaces: &[
        "urn:un:unece:uncefact:data:standard:CrossIndustryInvoice",
        "urn:ferd:CrossIndustryDocument:invoice",
    ],
    number: "ExchangedDocument|HeaderExchangedDocument/ID",
    type_code: "ExchangedDocument|HeaderExchangedDocument/TypeCode",
    issue_date: "ExchangedDocument|HeaderExchangedDocument/IssueDateTime/DateTimeString",
    supplier: transaction!(
        "ApplicableHeaderTradeAgreement|ApplicableSupplyChainTradeAgreement/SellerTradeParty"
    ),
    buyer: transaction!(
        "ApplicableHeaderTradeAgreement|ApplicableSupplyChainTradeAgreement/BuyerTradeParty"
    ),
    settlement: Some(settlement!()),
    sums: settlement!(
        "/SpecifiedTradeSettlementHeaderMonetarySummation|SpecifiedTradeSettlementMonetarySummation"
    ),
    vat: settlement!(
        "/SpecifiedTradeSettlementHeaderMonetarySummation|SpecifiedTradeSettlementMonetarySummation/TaxTotalAmount"
    ),
    line: transaction!("IncludedSupplyChainTradeLineItem"),
    name: "Name",
    country: "PostalTradeAddress/CountryID",
    tax_identifier: "SpecifiedTaxRegistration/ID",
    any_identifier: "SpecifiedTaxRegistration|SpecifiedLegalOrganization/ID ID|GlobalID",
    currency: "InvoiceCurrencyCode",
    due_date: "SpecifiedTradePaymentTerms/DueDateDateTime/DateTimeString",
    account: "SpecifiedTradeSettlementPaymentMeans/PayeePartyCreditorFinancialAccount/IBANID|ProprietaryID",
    bank: "SpecifiedTradeSettlementPaymentMeans/PayeeSpecifiedCreditorFinancialInstitution/Name",
    period: [
        "BillingSpecifiedPeriod/StartDateTime/DateTimeString",
        "BillingSpecifiedPeriod/EndDateTime/DateTimeString",
    ],
    sum_of_lines: "LineTotalAmount",
    net: "TaxBasisTotalAmount",
    total: "GrandTotalAmount",
    payable: "DuePayableAmount",
    reference: "SpecifiedTradeProduct/SellerAssignedID",
    description: "SpecifiedTradeProduct/Name",
    quantity: "SpecifiedLineTradeDelivery|SpecifiedSupplyChainTradeDelivery/BilledQuantity",
    price: "SpecifiedLineTradeAgreement|SpecifiedSupplyChainTradeAgreement/NetPriceProductTradePrice/ChargeAmount",
    rate: "SpecifiedLineTradeSettlement|SpecifiedSupplyChainTradeSettlement/ApplicableTradeTax/RateApplicablePercent|ApplicablePercent",
    line_total: "SpecifiedLineTradeSettlement|SpecifiedSupplyChainTradeSettlement/SpecifiedTradeSettlementLineMonetarySummation|SpecifiedTradeSettlementMonetarySummation/LineTotalAmount",
};

pub(super) const UBL: Syntax = Syntax {
    namespaces: &[
        "urn:oasis:names:specification:ubl:schema:xsd:Invoice-2",
        "urn:oasis:names:specification:ubl:schema:xsd:CreditNote-2",
    ],
    number: "ID",
    type_code: "InvoiceTypeCode|CreditNoteTypeCode",
    issue_date: "IssueDate",
    supplier: "AccountingSupplierParty/Party",
    buyer: "AccountingCustomerParty/Party",
    settlement: None,
    sums: "LegalMonetaryTotal",
    vat: "TaxTotal/TaxAmount",
    line: "InvoiceLine|CreditNoteLine",
    name: "PartyLegalEntity/RegistrationName PartyName/Name",
    country: "PostalAddress/Country/IdentificationCode",
    tax_identifier: "PartyTaxScheme/CompanyID",
    any_identifier: "PartyTaxScheme|PartyLegalEntity/CompanyID PartyIdentification/ID",
    currency: "DocumentCurrencyCode",
    due_date: "DueDate PaymentMeans/PaymentDueDate",
    account: "PaymentMeans/PayeeFinancialAccount/ID",
    bank: "PaymentMeans/PayeeFinancialAccount/FinancialInstitutionBranch/Name",
    period: ["InvoicePeriod/StartDate", "InvoicePeriod/EndDate"],
    sum_of_lines: "LineExtensionAmount",
    net: "TaxExclusiveAmount",
    total: "TaxInclusiveAmount",
    payable: "PayableAmount",
    reference: "Item/SellersItemIdentification/ID",
    description: "Item/Name",
    quantity: "InvoicedQuantity|CreditedQuantity",
    price: "Price/PriceAmount",
    rate: "Item/ClassifiedTaxCategory/Percent",
    line_total: "LineExtensionAmount",
};
