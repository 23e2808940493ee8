//! The files that `cargo xtask docs` writes from the declarations of the core and of every product.

mod command_reference;

use clap::{Command, CommandFactory};
use diagnostics::Rule;

use super::{NAMES, Outline, Products, RuleText};
use crate::catalogue;

/// Each with its path from the repository's root.
pub fn files() -> serde_json::Result<[(&'static str, String); 4]> {
    Ok([
        ("crates/cli/products/products.json", products_json()?),
        ("docs/guard/signatures.md", scanner::signatures::reference_page()),
        ("docs/reference/commands.md", command_reference::page()),
        ("docs/reference/rules.md", catalogue::reference_page()),
    ])
}

/// In the order of [`NAMES`].
fn commands() -> [Command; 6] {
    [
        guard::Cli::command(),
        extraction::Cli::command(),
        ledger::Cli::command(),
        dossier::Cli::command(),
        mcp::Cli::command(),
        model::Cli::command(),
    ]
}

fn products_json() -> serde_json::Result<String> {
    let text = |rule: &Rule| RuleText {
        id: rule.id.into(),
        level: rule.level,
        summary: rule.summary.into(),
        reason: rule.reason.into(),
        remedy: rule.remedy.into(),
    };
    let products = Products {
        commands: NAMES
            .into_iter()
            .zip(commands())
            .map(|(name, command)| Outline::of(name, command))
            .collect(),
        extraction_rules: extraction::rules().into_iter().map(text).collect(),
    };
    serde_json::to_string_pretty(&products).map(|json| json + "\n")
}
