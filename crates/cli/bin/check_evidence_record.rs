fn main() -> std::process::ExitCode {
    onrecord::main::<onrecord::commands::CheckEvidenceRecord>()
}
