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

#[cfg(test)]
mod tests {
    use super::*;

    fn undescribed(command: &Command) -> Vec<String> {
        let own = command.get_arguments().filter(|it| !it.is_hide_set() && it.get_help().is_none());
        let below = command.get_subcommands().filter(|it| !it.is_hide_set()).flat_map(undescribed);
        own.map(|it| format!("{} {}", command.get_name(), it.get_id())).chain(below).collect()
    }

    #[test]
    fn every_argument_has_help() {
        for mut command in commands().into_iter().chain([crate::commands::Onrecord::command()]) {
            command.build();
            assert_eq!(undescribed(&command), [""; 0]);
        }
    }
}
