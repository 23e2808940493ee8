use std::process::ExitCode;

use onrecord::schemas;

static EMBEDDED: mcp::Embedded = mcp::Embedded {
    record: schemas::RECORD,
    observation: schemas::OBSERVATION,
    receipt: schemas::RECEIPT,
    report: schemas::REPORT,
    ledger_reply: schemas::LEDGER_REPLY,
    dossier_reply: schemas::DOSSIER_REPLY,
    explain: onrecord::commands::explain,
};

fn main() -> ExitCode {
    onrecord::as_document_reader()
        .unwrap_or_else(|| command::main(|cli: mcp::Cli, _| cli.run(&EMBEDDED)))
}
