//! The files that a command writes.

use super::{git_arguments, program_name};
use crate::contents;
use crate::files::{self, Change};
use crate::shell::Command;
use crate::tools::{FileEdit, edits_of_patch};
use crate::words::is_among;

/// `words` are the command's, from the program that really runs.
pub(super) fn of(command: &Command, words: &[String]) -> Vec<FileEdit> {
    let (program, arguments) =
        words.split_first().map_or(("", words), |(first, rest)| (program_name(first), rest));
    let input = command.input.as_deref().unwrap_or_default();
    let written = |path: &str, is_added: bool| FileEdit {
        content: command.input.clone(),
        ..FileEdit::new(path, if is_added { Change::Changed } else { Change::Written })
    };
    let is_in_place = arguments.iter().any(|it| {
        it.starts_with("--in-place")
            || (it.starts_with('-')
                && it.len() < 8
                && it[1..].trim_start_matches(['0', 'E', 'n', 'p', 'r']).starts_with('i'))
    });
    let is_adding = operands(arguments).count() > 1
        && operands(arguments)
            .next()
            .is_some_and(|it| is_among("add get install mod remove uninstall", it));
    let mut edits = match program {
        "sed" | "perl" if is_in_place => changed(operands(arguments)),
        "sd" if operands(arguments).count() > 2 => changed(operands(arguments).skip(2)),
        "ast-grep" | "sg" if arguments.iter().any(|it| is_among("--update-all -U", it)) => {
            changed(operands(arguments))
        }
        "patch" if input.is_empty() => changed(operands(arguments)),
        "tee" => operands(arguments)
            .map(|it| written(it, arguments.iter().any(|it| it == "-a")))
            .collect(),
        "touch" => each(operands(arguments), Change::Touched),
        "Add-Content" | "Out-File" | "Set-Content" => {
            each(operands(arguments).filter(|it| files::is_file(it)).take(1), Change::Changed)
        }
        "rm" | "rmdir" | "Remove-Item" => each(operands(arguments), Change::Removed),
        "cp" | "mv" => copies(arguments, program == "mv"),
        "patch" | "apply_patch" => {
            edits_of_patch(arguments.iter().find(|it| it.contains('\n')).map_or(input, |it| it))
        }
        "git" => git(git_arguments(arguments), input),
        "bun" | "npm" | "pnpm" | "yarn" if is_adding => {
            vec![FileEdit::new("package.json", Change::Touched)]
        }
        "cargo" if is_adding => vec![FileEdit::new("Cargo.toml", Change::Touched)],
        "poetry" | "uv" if is_adding => vec![FileEdit::new("pyproject.toml", Change::Touched)],
        "go" if is_adding => vec![FileEdit::new("go.mod", Change::Touched)],
        "python" | "node" | "ruby" | "bun" => {
            let inline = arguments.iter().skip_while(|it| !matches!(&***it, "-c" | "-e")).nth(1);
            each(
                contents::rewritten_by(inline.map_or(input, |it| it)).iter().map(String::as_str),
                Change::Changed,
            )
        }
        _ => Vec::new(),
    };
    let redirects = command.redirects.iter().filter(|(path, _)| !path.starts_with("/dev/"));
    edits.extend(redirects.map(|(path, is_added)| written(path, *is_added)));
    edits
}

fn git(arguments: &[String], input: &str) -> Vec<FileEdit> {
    let Some((verb, rest)) = arguments.split_first() else { return Vec::new() };
    let has = |option: &str| rest.iter().any(|it| it == option);
    match &**verb {
        _ if has("-n") || has("--dry-run") => Vec::new(),
        "rm" if has("-r") && !has("--cached") => {
            let all_within = |it| {
                [
                    FileEdit::new(it, Change::Removed),
                    FileEdit::new(&format!("{it}/{}", files::ANY), Change::Changed),
                ]
            };
            operands(rest).flat_map(all_within).collect()
        }
        "rm" => each(operands(rest), Change::Removed),
        "checkout" | "restore" if has(".") && !has("--staged") => changed([].into_iter()),
        "reset" if has("--hard") && operands(rest).all(|it| it.starts_with("HEAD")) => {
            changed([].into_iter())
        }
        "revert" => changed([].into_iter()),
        "apply" if input.is_empty() && !has("--check") && !has("--cached") => {
            changed([].into_iter())
        }
        "mv" => copies(rest, true),
        "checkout" | "restore" if !has("--staged") && !has("-b") => {
            each(operands(rest).filter(|it| files::is_file(it)), Change::Changed)
        }
        "apply" if !has("--check") && !has("--cached") => edits_of_patch(input),
        _ => Vec::new(),
    }
}

fn copies(arguments: &[String], is_move: bool) -> Vec<FileEdit> {
    let mut sources = Vec::from_iter(operands(arguments));
    let Some(target) = sources.pop() else { return Vec::new() };
    let copy = |source: &&str| {
        let is_folder =
            target.ends_with('/') || (files::is_file(source) && files::ending(target).is_empty());
        let path =
            if is_folder { files::join(target, files::name(source)) } else { target.to_owned() };
        FileEdit::new(&path, Change::Changed)
    };
    let removed = each(sources.iter().copied().filter(|_| is_move), Change::Removed);
    sources.iter().map(copy).chain(removed).collect()
}

fn operands(arguments: &[String]) -> impl Iterator<Item = &str> {
    arguments.iter().map(String::as_str).filter(|it| !it.starts_with('-') && !it.is_empty())
}

fn each<'p>(paths: impl Iterator<Item = &'p str>, change: Change) -> Vec<FileEdit> {
    paths.map(|path| FileEdit::new(path, change)).collect()
}

/// The files among the operands, or else files that the command line does not name.
fn changed<'p>(operands: impl Iterator<Item = &'p str>) -> Vec<FileEdit> {
    let named = each(
        operands.filter(|it| files::is_file(&it.replace(['*', '$', '{', '}'], "x"))),
        Change::Changed,
    );
    if named.is_empty() { vec![FileEdit::new(files::ANY, Change::Changed)] } else { named }
}
