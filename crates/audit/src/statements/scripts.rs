//! `npm run`, `make` and `just`.

use super::targets::{self, Targets};
use crate::check::confirm;
use crate::cues::{self, is_among};
use crate::found::Found;
use crate::rules::DEAD_SCRIPT;
use crate::scan::Scan;
use crate::shell::{Command, Folder, Word};
use crate::{Fault, Repository, Verdict, path};

/// Options after which the next word is no script, and those that choose another file.
const WITH_VALUE: &str =
    "-C -f -F -j -w --cwd --dir --directory --file --filter --justfile --prefix --workspace";

pub(super) struct Runner {
    pub(super) files: &'static [&'static str],
    pub(super) noun: &'static str,
    pub(super) read: fn(&str, &Repository) -> Targets,
}

static NPM: Runner = Runner { files: &["package.json"], noun: "script", read: targets::of_package };
static MAKE: Runner = Runner {
    files: &["Makefile", "makefile", "GNUmakefile"],
    noun: "target",
    read: targets::of_makefile,
};
static JUST: Runner = Runner {
    files: &["justfile", "Justfile", ".justfile"],
    noun: "recipe",
    read: targets::of_justfile,
};

pub(super) fn find<'a>(scan: &Scan<'a>, found: &mut Found<'a>) {
    for (command, (runner, word, is_sure)) in scan
        .commands
        .iter()
        .flat_map(|it| scripts_of(it).into_iter().map(move |script| (it, script)))
    {
        let folder = if let Folder::Known(folder) = &command.folder {
            folder
        } else {
            scan.document.folder()
        };
        let (repository, name, folder) = (scan.repository, word.text.clone(), folder.to_owned());
        let is_known = matches!(command.folder, Folder::Known(_));
        let elsewhere = (command.folder == Folder::Elsewhere)
            .then_some("the command runs in a folder that is not here");
        let doubt = found
            .doubt_of_subject()
            .filter(|_| !is_known)
            .or(elsewhere)
            .or(command.context.denial())
            .or_else(|| cues::placeholder(&name));
        let is_example = command.context.says("e.g eg example like such your")
            || command.context.is_under("example examples")
            || [format!("\"{name}\":"), format!("\n{name}:")]
                .iter()
                .any(|own| scan.document.text.contains(own));
        let doubt = doubt.or(is_example.then_some("it may be an example"));
        found.add(word.at.clone(), &word.text, move |_, observer| {
            // The text may have told its reader to go to another folder, so any file may have it.
            let mut files =
                Vec::from_iter(runner.files.iter().flat_map(|name| repository.ending_in(name)));
            let is_above = |file: &str| path::is_within(&folder, path::parent(file));
            files.sort_by_key(|file| (!is_above(file), std::cmp::Reverse(file.len())));
            let mut nearest = None;
            for file in &files {
                let targets = (runner.read)(file, repository);
                if let Some((_, check)) = targets.all.iter().find(|(it, _)| *it == name) {
                    return Some(confirm(check.clone(), observer));
                }
                nearest.get_or_insert((file, targets));
            }
            let (file, targets) = nearest.filter(|_| is_sure)?;
            let alike = targets
                .all
                .iter()
                .map(|(it, _)| (strsim::jaro_winkler(it, &name), it))
                .filter(|it| it.0 > 0.8);
            let hint = alike
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .map_or(String::new(), |(_, it)| format!("; the nearest is {it}"));
            let fault =
                Fault::new(&DEAD_SCRIPT, format!("{file} has no {} {name}{hint}", runner.noun));
            Some(match () {
                () if targets.may_have(&name)
                    || repository.has(&name) && runner.noun == MAKE.noun =>
                {
                    Verdict::Unchecked(format!(
                        "{file} may make it by a pattern, or get it from elsewhere"
                    ))
                }
                () => fault.unless(
                    doubt.or((!is_above(file)).then_some("the text does not say where it runs")),
                ),
            })
        });
    }
}

/// With whether it can be nothing but a script. `pnpm vitest` runs a program.
fn scripts_of(command: &Command) -> Vec<(&'static Runner, &Word, bool)> {
    let words = &command.words;
    let is_operand = |at: &usize| {
        !words[*at].text.starts_with('-')
            && !words[*at].text.contains('=')
            && !is_among(WITH_VALUE, &words[at - 1].text)
    };
    let operands = Vec::from_iter((1..words.len()).filter(is_operand).map(|at| &words[at]));
    let has_other_file =
        words.iter().any(|word| is_among("-C -f --file --justfile --if-present -g", &word.text));
    let (runner, names, is_sure) = match (command.program(), &operands[..]) {
        ("npm" | "pnpm", [run, _, ..]) if run.text == "run" => (&NPM, 1..2, true),
        ("yarn" | "bun", [run, name, ..]) if run.text == "run" => {
            (&NPM, 1..2, name.text.contains(':'))
        }
        ("pnpm" | "yarn" | "bun", [name, ..]) => (&NPM, 0..1, name.text.contains(':')),
        ("npm", [name]) if name.text == "test" => (&NPM, 0..1, false),
        // More words are likelier a sentence, as in "make sure that".
        ("make", all @ [first, ..]) => (&MAKE, 0..all.len(), all.len() < 3 && first.text != "sure"),
        ("just", [_, ..]) => (&JUST, 0..1, true),
        _ => return Vec::new(),
    };
    let is_name = |word: &&&Word| {
        word.text.starts_with(char::is_alphabetic)
            && !word.text.ends_with(':')
            && word.text.chars().all(|c| c.is_alphanumeric() || "-_:".contains(c))
    };
    operands[names]
        .iter()
        .take_while(is_name)
        .map(|word| (runner, *word, is_sure && !has_other_file))
        .collect()
}
