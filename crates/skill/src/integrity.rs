//! Whether a skill folder is whole: by its manifest, or else by the contract of release 5.4.2.

use std::path::Path;

use diagnostics::wording::quoted;
use diagnostics::{Finding, Level, Rule, Source};
use record::files::unreadable;
use text::{Charsets, Reader};

use crate::contract::Contract;
use crate::folder::{Fault, Folder};
use crate::manifest::{self, Manifest};
use crate::markdown::{LocatedText, MarkdownPage};
use crate::{MAX_BYTES, NAME, SKILL_MD, frontmatter};

pub(crate) static RULES: &[&Rule] = &[&MISSING_FILE, &FRONTMATTER, &MISSING_MENTION, &DEAD_LINK];

pub(crate) static MISSING_FILE: Rule = Rule {
    id: "skill-missing-file",
    level: Level::Failure,
    summary: "Each required file of a skill is inside its folder, and is not empty.",
    reason: "An agent that is sent to an empty page, or through a link out of the folder, is not following the skill.",
    remedy: "Restore the file, or install the skill again.",
};

static FRONTMATTER: Rule = Rule {
    id: "skill-frontmatter",
    level: Level::Failure,
    summary: "`SKILL.md` is UTF-8 and opens with a YAML mapping that has the required values and no repeated key.",
    reason: "A host hides or misreads a skill whose frontmatter is wrong, and says nothing.",
    remedy: "Mend the key that the message names.",
};

static MISSING_MENTION: Rule = Rule {
    id: "skill-missing-mention",
    level: Level::Failure,
    summary: "The body of `SKILL.md` names each evidence state and each reference page.",
    reason: "An agent learns of a state or a page only from `SKILL.md`.",
    remedy: "Name it in the body, outside any comment.",
};

pub(crate) static DEAD_LINK: Rule = Rule {
    id: "skill-dead-link",
    level: Level::Failure,
    summary: "Each local link, image and backticked path in `SKILL.md` leads to something inside the folder.",
    reason: "An agent that cannot open a page tends to guess what it said.",
    remedy: "Correct the path or add the file. Write a placeholder with `<name>` or `*`.",
};

pub fn check(root: &Path) -> Vec<Finding> {
    let folder = match Folder::open(root) {
        Ok(folder) => folder,
        Err(fault) => return vec![fault.finding(&MISSING_FILE, root)],
    };
    match Manifest::read(root) {
        Ok(Some(manifest)) => manifest.compare(&folder),
        Ok(None) => check_contract(&folder),
        Err(findings) => findings,
    }
}

fn check_contract(folder: &Folder<'_>) -> Vec<Finding> {
    let root = folder.root;
    let contract = Contract::built_in();
    let file = root.join(SKILL_MD);
    let mut findings = match required(folder, SKILL_MD).map(|()| read_utf8(&file)) {
        // It is of a later layout, and all else that the contract would say is beside the point.
        Ok(Ok(text)) if text.contains(&format!("`{}`", manifest::FILE)) => {
            return vec![Fault::Missing.finding(&MISSING_FILE, &root.join(manifest::FILE))];
        }
        Ok(Ok(text)) if !text.contains(NAME) => {
            let message =
                format!("it is not {NAME}, and has no manifest; `onrecord skill lock` writes one");
            return vec![Finding::in_file(&FRONTMATTER, &file, message)];
        }
        Ok(Ok(text)) => check_skill_md(&Source::new(&file, &text), &contract, folder),
        Ok(Err(finding)) => vec![*finding],
        Err(fault) => vec![fault.finding(&MISSING_FILE, &file)],
    };
    findings.extend(contract.files.iter().filter_map(|name| {
        required(folder, name).err().map(|fault| fault.finding(&MISSING_FILE, &root.join(name)))
    }));
    findings
}

/// Hosts read `SKILL.md` as UTF-8, so in any other encoding the skill is broken.
fn read_utf8(file: &Path) -> Result<String, Box<Finding>> {
    let mut text = String::new();
    let read = Reader::open(file, Charsets::Unicode).and_then(|mut reader| {
        reader.read_rest(&mut text, MAX_BYTES).map(|()| reader.encoding().name)
    });
    Err(Box::new(match read {
        Ok("UTF-8") => return Ok(text),
        Ok(other) => {
            Finding::in_file(&FRONTMATTER, file, format!("it is {other}, and hosts read UTF-8"))
        }
        Err(error @ (text::Error::Binary | text::Error::Undecodable { .. })) => {
            Finding::in_file(&FRONTMATTER, file, error.to_string())
        }
        Err(error) => unreadable(file, &error),
    }))
}

fn check_skill_md(source: &Source<'_>, contract: &Contract, folder: &Folder<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let front = frontmatter::read(source);
    match front.value {
        Err((at, why)) => findings.push(source.finding(&FRONTMATTER, at..source.text.len(), why)),
        Ok(value) => {
            for (pointer, demand) in &contract.frontmatter {
                let Some(fault) = demand.fault(value.pointer(pointer)) else { continue };
                let keys: Vec<_> = record::json::steps(pointer).collect();
                let at = frontmatter::key_line(&source.text[..front.body_start], &keys[0]);
                findings.push(source.finding(
                    &FRONTMATTER,
                    at,
                    format!("{} {fault}", keys.join(".")),
                ));
            }
        }
    }

    let body = MarkdownPage::parse(source.text, front.body_start..source.text.len());
    for LocatedText { text, range } in &body.undefined {
        findings.push(source.finding(
            &DEAD_LINK,
            range.clone(),
            format!("the link {} is not defined", quoted(text)),
        ));
    }
    for name in contract.mentions.iter().filter(|name| !body.mentions(name)) {
        findings.push(Finding::in_file(
            &MISSING_MENTION,
            source.file,
            format!("the body does not name {name}"),
        ));
    }
    let linked = body.links.iter().filter_map(|link| Some((&link.target, link.local_path()?)));
    let is_path = |code: &&LocatedText| {
        let code = code.text.trim_start_matches("./");
        contract.path_prefixes.iter().any(|prefix| code.starts_with(prefix))
    };
    let named =
        body.code_spans.iter().filter(is_path).map(|code| (code, named_path(folder, &code.text)));
    for (spot, path) in linked.chain(named).filter(|(_, path)| !path.contains(['<', '>', '*'])) {
        if let Err(fault) = folder.resolve(&path) {
            let message = format!("{} {fault}", quoted(&path));
            findings.push(source.finding(fault.under(&DEAD_LINK), spot.range.clone(), message));
        }
    }
    findings
}

fn required(folder: &Folder<'_>, name: &str) -> Result<(), Fault> {
    match text::read_file(&folder.resolve(name)?, Charsets::Guess, MAX_BYTES) {
        Ok(text) if text::is_blank(&text) => Err(Fault::Broken("is empty")),
        Err(text::Error::NotAFile) => Err(Fault::Broken("is not a regular file")),
        Err(text::Error::Binary | text::Error::NoByteOrderMark) => {
            Err(Fault::Broken("is not text"))
        }
        Err(text::Error::Io(error)) => Err(error.into()),
        Ok(_) | Err(text::Error::Undecodable { .. } | text::Error::TooLarge { .. }) => Ok(()),
    }
}

/// The path in a code span, which arguments, a line number, a test's name or an anchor may follow.
fn named_path(folder: &Folder<'_>, code: &str) -> String {
    let start = code.split([' ', '\t', ':', '#']).next();
    start.filter(|_| !folder.root.join(code).exists()).unwrap_or(code).to_owned()
}
