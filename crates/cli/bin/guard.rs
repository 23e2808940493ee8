use std::process::ExitCode;

fn main() -> ExitCode {
    onrecord::as_document_reader().unwrap_or_else(|| command::main(guard::Cli::run))
}
