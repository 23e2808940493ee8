//! The binaries to which `onrecord NAME` hands over.
//!
//! The core links none of them, and yet completes their words and explains their rules, whether or
//! not they are installed. It reads both from `products.json`, which `cargo xtask docs` writes.

#[cfg(all(
    feature = "guard",
    feature = "extraction",
    feature = "ledger",
    feature = "dossier",
    feature = "mcp",
    feature = "model"
))]
pub mod generated;
mod outline;

use std::sync::LazyLock;
use std::{env, io};

use diagnostics::{Level, Outcome, Rule};
use serde::{Deserialize, Serialize};

pub use self::outline::Outline;

pub const NAMES: [&str; 6] = ["guard", "extraction", "ledger", "dossier", "mcp", "model"];

#[derive(Serialize, Deserialize)]
struct Products {
    commands: Vec<Outline>,
    extraction_rules: Vec<RuleText>,
}

#[derive(Serialize, Deserialize)]
struct RuleText {
    id: String,
    level: Level,
    summary: String,
    reason: String,
    remedy: String,
}

#[expect(
    clippy::expect_used,
    reason = "the file is generated from these types, and a test reads it"
)]
static PRODUCTS: LazyLock<Products> = LazyLock::new(|| {
    serde_json::from_str(include_str!("products.json")).expect("products.json is generated")
});

/// Whether the command line begins with a product's name.
pub(crate) fn is_named() -> bool {
    env::args_os().nth(1).is_some_and(|word| NAMES.iter().any(|name| word == *name))
}

/// Runs the product that the command line begins with, on the rest of it.
pub(crate) fn hand_over() -> io::Result<Outcome> {
    let mut words = env::args_os().skip(1);
    let name = format!("onrecord-{}", words.next().unwrap_or_default().display());
    Ok(system::sibling::hand_over(&name, words)?)
}

/// `core`, with the arguments and subcommands of each product under its name.
pub(crate) fn complete(core: clap::Command) -> clap::Command {
    PRODUCTS
        .commands
        .iter()
        .fold(core, |core, product| core.mut_subcommand(&product.name, |_| product.command()))
}

pub(crate) fn extraction_rules() -> Vec<&'static Rule> {
    static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
        let rule = |RuleText { id, level, summary, reason, remedy }: &'static RuleText| Rule {
            id,
            level: *level,
            summary,
            reason,
            remedy,
        };
        PRODUCTS.extraction_rules.iter().map(rule).collect()
    });
    RULES.iter().collect()
}
