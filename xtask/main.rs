//! Chores of this repository: `cargo xtask --help`.

use std::path::Path;
use std::{fs, io};

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Writes docs/rules.md from the rule declarations
    Docs,
}

fn main() -> io::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    match Task::parse() {
        Task::Docs => fs::write(root.join("docs/rules.md"), onrecord::catalogue::reference_page()),
    }
}
