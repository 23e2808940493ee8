//! The text of `docs/reference/commands.md`, from the command lines' own declarations.

use clap::{Arg, Command, CommandFactory};

use crate::commands::{
    CheckEvidenceRecord, CheckResearchProvenance, CheckSkillIntegrity, LivenessCheck, Onrecord,
};
use crate::products;

pub(super) fn page() -> String {
    let mut page = String::from(
        "<!-- Generated from the command lines by `cargo xtask docs`. -->\n\n# Commands\n\n\
         `--help` prints the same. Exit code 0 means checked and holds, 1 checked and does not hold, \
         and 2 could not check. `verify-claim` is `onrecord verify` as a binary of its own.\n",
    );
    let mut core = Onrecord::command();
    for (name, product) in products::NAMES.into_iter().zip(super::commands()) {
        core = core.mut_subcommand(name, |_| product.name(name));
    }
    for command in [
        core,
        CheckEvidenceRecord::command(),
        CheckSkillIntegrity::command(),
        CheckResearchProvenance::command(),
        LivenessCheck::command(),
    ] {
        let mut command = command.disable_help_subcommand(true);
        command.build();
        describe(&command, command.get_name(), &[], &mut page);
    }
    page
}

/// An option that the command has from one `above` it is listed only there.
fn describe(command: &Command, name: &str, above: &[&Arg], page: &mut String) {
    let usage = command.clone().bin_name(name).render_usage().to_string();
    *page += &format!(
        "\n## {name}\n\n{}.\n\n```text\n{}\n```\n",
        command.get_about().unwrap_or_default(),
        usage.trim_start_matches("Usage: ")
    );
    let is_own = |arg: &&Arg| {
        !arg.is_hide_set()
            && !["help", "version"].contains(&arg.get_id().as_str())
            && !above.iter().any(|it| it.is_global_set() && it.get_id() == arg.get_id())
    };
    let rows = String::from_iter(command.get_arguments().filter(is_own).filter_map(row));
    if !rows.is_empty() {
        *page += &format!("\n| Argument | Meaning |\n|---|---|\n{rows}");
    }
    if command.get_subcommand_value_name() == Some("CHECK") {
        *page += "\n`CHECK` is any check of [`onrecord verify`](#onrecord-verify).\n";
        return;
    }
    let arguments = Vec::from_iter(command.get_arguments());
    for below in command.get_subcommands().filter(|it| !it.is_hide_set()) {
        describe(below, &format!("{name} {}", below.get_name()), &arguments, page);
    }
}

/// `None` if there is nothing to say but its name.
fn row(arg: &Arg) -> Option<String> {
    let listed = |label: &str, values: Vec<String>| {
        let is_shown = arg.get_action().takes_values() && !values.is_empty();
        is_shown.then(|| format!("{label} `{}`", values.join("`, `")))
    };
    let choices = arg.get_possible_values().into_iter().map(|it| it.get_name().to_owned());
    let defaults = arg.get_default_values().iter().map(|it| it.display().to_string());
    let parts = [
        arg.get_help().map(|it| it.to_string().replace('*', "\\*").replace('<', "\\<")),
        listed("One of", choices.collect()),
        listed("By default", defaults.collect()).filter(|_| !arg.is_hide_default_value_set()),
    ];
    let meaning = Vec::from_iter(parts.into_iter().flatten()).join(". ");
    (!meaning.is_empty()).then(|| format!("| `{arg}` | {}. |\n", meaning.replace('|', "\\|")))
}
