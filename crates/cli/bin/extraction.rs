use std::process::ExitCode;

use extraction::{Cli, Embedded, pdf_facts, qr_child};
use onrecord::schemas;

fn main() -> ExitCode {
    let embedded =
        Embedded { schema: schemas::EXTRACTION, records: gate::contract(schemas::RECORD) };
    onrecord::as_document_reader()
        .or_else(|| {
            command::as_child(qr_child::CHILD_VERB, |input, out| qr_child::serve(input, out))
        })
        .or_else(|| {
            command::as_child(pdf_facts::CHILD_VERB, |input, out| pdf_facts::serve(input, out))
        })
        .unwrap_or_else(|| command::main(|cli: Cli, out| cli.run(embedded, out)))
}
