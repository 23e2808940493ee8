use std::process::ExitCode;

use onrecord::schemas;

fn main() -> ExitCode {
    onrecord::as_document_reader().unwrap_or_else(|| {
        command::main(|cli: ledger::Cli, out| {
            cli.run(
                ledger::Schemas { batch: schemas::LEDGER_BATCH, reply: schemas::LEDGER_REPLY },
                out,
            )
        })
    })
}
