//! What a simple command does, as far as its words tell.

mod checks;
mod edits;

pub(crate) use self::checks::{Check, Depth, Kind, kinds_named, language_of};
use crate::files;
use crate::shell::Command;
use crate::tools::FileEdit;
use crate::words::{has_any, is_among};

/// They print what is there or what they are told to, so nothing in their output is a run.
const READERS: &str = ": [ [[ awk base64 basename bat case cat cd chmod column comm command cp cut date df diff dirname done du echo \
    egrep esac exit export false fd fi file find for grep head jq kill less ln ls lsof mkdir mktemp mv nl od perl pgrep pkill popd printenv \
    printf ps pushd pwd read readlink realpath rg rm rmdir sed seq set sleep sort source stat tac tail tee test touch tr tree true type \
    uniq unset wait wc which xxd yq \
    Add-Content Get-ChildItem Get-Content Out-File Remove-Item Select-Object Select-String Set-Content Set-Location Test-Path Write-Host Write-Output";
/// Each runs a program that is named later.
const LAUNCHERS: &str = "bundle bunx conda devbox direnv docker doppler dotenv env gtimeout hatch infisical nice nix nohup npx onrecord op pdm \
    pipenv pipx pixi pnpx podman poetry rtk rustup stdbuf sudo timeout uv uvx xargs xcrun xvfb-run";
const INTERPRETERS: &str = "bash node php powershell pwsh py python ruby sh ts-node tsx zsh";
const FORMATTERS: &str =
    "black clang-format dprint gofmt gofumpt goimports isort oxfmt prettier rustfmt swiftformat";
const PROBES: &str = "agent-browser curl http playwright-cli psql sqlite3 wget";

#[derive(Debug)]
pub(crate) enum Effect {
    /// It only reads, or does no more than its edits.
    None,
    Check(Check),
    /// Any other program, which may do anything. With its file, if it is a script.
    Program(Option<String>),
    /// It asks something that is running.
    Probe,
    /// It reports on a run in CI.
    Ci,
    Commit,
    Push,
    PullRequest,
    Deploy,
    /// `git stash`, and with `false` its undoing.
    Stash(bool),
    /// What else git and its hosts' tools do.
    Git,
}

pub(crate) fn edits(command: &Command) -> Vec<FileEdit> {
    edits::of(command, unwrapped(&command.words))
}

pub(crate) fn effect(command: &Command) -> Effect {
    let words = unwrapped(&command.words);
    let Some((first, arguments)) = words.split_first() else { return Effect::None };
    let program = program_name(first);
    let verbs =
        Vec::from_iter(arguments.iter().map(String::as_str).filter(|it| !it.starts_with('-')));
    let has = |word: &str| arguments.iter().any(|it| it == word);
    // `bin/test` is not the shell's `test`.
    let is_installed = !first.contains('/') || first.starts_with('/');
    match (program, &verbs[..]) {
        _ if is_among(READERS, program) && is_installed => Effect::None,
        _ if has("--help") || has("--version") || has("--dry-run") => Effect::None,
        ("git" | "jj", _) => git(git_arguments(arguments)),
        ("gh" | "glab", ["pr" | "mr", "create", ..]) | ("gt", ["submit", ..]) => {
            Effect::PullRequest
        }
        ("gh", ["pr", "checks", ..] | ["run", "watch" | "view", ..]) => Effect::Ci,
        ("gh", ["pr", "view", ..]) if verbs.iter().any(|it| it.contains("statusCheckRollup")) => {
            Effect::Ci
        }
        ("gh", ["api", path, ..]) if path.ends_with("/pulls") && (has("-f") || has("POST")) => {
            Effect::PullRequest
        }
        ("gh" | "glab", _) => Effect::Git,
        ("kubectl", ["apply" | "rollout", ..])
        | ("terraform" | "helm", ["apply" | "upgrade", ..]) => Effect::Deploy,
        _ if let Some(check) = Check::of(words) => Effect::Check(check),
        _ if is_among(FORMATTERS, program)
            || verbs.iter().take(2).any(|it| has_any(it, "fmt format")) =>
        {
            Effect::None
        }
        _ if is_among(PROBES, program) => Effect::Probe,
        _ if has_any(program, "deploy")
            || verbs.iter().take(2).any(|it| has_any(it, "deploy publish")) =>
        {
            Effect::Deploy
        }
        _ if verbs.iter().take(2).any(|it| *it == "push") => Effect::Push,
        _ => Effect::Program(files::is_file(first).then(|| first.clone())),
    }
}

fn git(arguments: &[String]) -> Effect {
    match &Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["commit" | "cherry-pick" | "revert", ..] | ["merge" | "rebase", .., "--continue"] => {
            Effect::Commit
        }
        ["push", ..] | ["git", "push", ..] => Effect::Push,
        ["stash", "pop" | "apply", ..] => Effect::Stash(false),
        ["stash"] | ["stash", "push" | "save", ..] => Effect::Stash(true),
        // What is staged stays in place.
        ["stash", "-k" | "--keep-index", ..] => Effect::Git,
        ["stash", option, ..] if option.starts_with('-') => Effect::Stash(true),
        _ => Effect::Git,
    }
}

/// From the subcommand on.
fn git_arguments(mut arguments: &[String]) -> &[String] {
    while let [option, rest @ ..] = arguments
        && option.starts_with('-')
    {
        arguments =
            if matches!(&**option, "-C" | "-c") { rest.get(1..).unwrap_or_default() } else { rest };
    }
    arguments
}

/// `python3.12` is `python`, and `tsc@5` is `tsc`.
fn program_name(word: &str) -> &str {
    let name = files::name(word).split('@').next().unwrap_or_default();
    let name =
        [".exe", ".cmd", ".bat"].iter().fold(name, |name, ending| name.trim_end_matches(ending));
    if name.starts_with("python") { "python" } else { name }
}

/// The words from the program or the script that really runs.
fn unwrapped(mut words: &[String]) -> &[String] {
    while let Some((first, rest)) = words.split_first() {
        let program = program_name(first);
        let is_program = |word: &String| {
            let name = program_name(word);
            let is_known = [LAUNCHERS, INTERPRETERS, FORMATTERS, PROBES, "gh git rm sed"]
                .iter()
                .any(|it| is_among(it, name));
            !word.contains('=') && (is_known || checks::is_program(name) || is_script(word))
        };
        let next = match rest.first().map(String::as_str) {
            _ if is_among(LAUNCHERS, program) || program == "onrecord.py" => {
                let from = rest
                    .iter()
                    .position(|it| it == "--")
                    .filter(|_| program.starts_with("onrecord"));
                let from = from.unwrap_or_default();
                let is_install =
                    rest.iter().take(2).any(|it| is_among("add install pip sync", it)) && from == 0;
                rest[from..].iter().position(is_program).filter(|_| !is_install).map(|at| from + at)
            }
            _ if program == "find" => rest.iter().position(|it| it == "-exec").map(|at| at + 1),
            Some("exec" | "dlx" | "x") if checks::is_program(program) => {
                rest.iter().position(is_program)
            }
            _ if is_among(INTERPRETERS, program) => rest
                .iter()
                .enumerate()
                .find_map(|(at, word)| match &**word {
                    "-m" => Some(Some(at + 1)),
                    "-c" | "-e" | "-" | "--test" | "--check" => Some(None),
                    _ => (is_script(word) || word.contains('/')).then_some(Some(at)),
                })
                .flatten(),
            _ => None,
        };
        match next {
            Some(at) => words = &rest[at..],
            None => break,
        }
    }
    words
}

fn is_script(word: &str) -> bool {
    files::is_file(word) && files::language(word).is_some()
}
