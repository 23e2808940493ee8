//! Whether a skill folder is whole, judged by a manifest.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use record::files::unreadable;
use text::{Charsets, Reader};
use verdict::rule::{MALFORMED_INPUT, UNREADABLE_INPUT};
use verdict::words::quoted;
use verdict::{Finding, Level, Rule, Source};

use crate::manifest::Manifest;
use crate::markdown::{Document, Spot};
use crate::{MAX_BYTES, frontmatter};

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

static DEAD_LINK: Rule = Rule {
    id: "skill-dead-link",
    level: Level::Failure,
    summary: "Each local link, image and backticked path in `SKILL.md` leads to something inside the folder.",
    reason: "An agent that cannot open a page tends to guess what it said.",
    remedy: "Correct the path or add the file. Write a placeholder with `<name>` or `*`.",
};

pub fn check(root: &Path) -> Vec<Finding> {
    let Some(manifest) = Manifest::built_in() else {
        return vec![Finding::in_file(&MALFORMED_INPUT, root, "the built-in manifest is damaged")];
    };
    let folder = match fs::canonicalize(root) {
        Ok(real) => Folder { root, real },
        Err(error) => return vec![Fault::from(error).finding(root)],
    };
    let file = root.join("SKILL.md");
    let mut findings = match folder.required("SKILL.md").map(|()| read_utf8(&file)) {
        Ok(Ok(text)) => check_skill_md(&Source::new(&file, &text), &manifest, &folder),
        Ok(Err(finding)) => vec![*finding],
        Err(fault) => vec![fault.finding(&file)],
    };
    let faulty =
        |name: &String| folder.required(name).err().map(|fault| fault.finding(&root.join(name)));
    findings.extend(manifest.files.iter().filter_map(faulty));
    findings
}

/// Hosts read `SKILL.md` as UTF-8, so in any other encoding the skill is broken.
fn read_utf8(file: &Path) -> Result<String, Box<Finding>> {
    let mut text = String::new();
    let read = Reader::open(file, Charsets::Unicode)
        .and_then(|mut reader| reader.read_rest(&mut text, MAX_BYTES).map(|()| reader.encoding()));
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

fn check_skill_md(source: &Source<'_>, manifest: &Manifest, folder: &Folder<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let front = frontmatter::read(source);
    match front.value {
        Err((at, why)) => findings.push(source.finding(&FRONTMATTER, at..source.text.len(), why)),
        Ok(value) => {
            for (pointer, demand) in &manifest.frontmatter {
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

    let body = Document::parse(source.text, front.body_start..source.text.len());
    for Spot { text, range } in &body.undefined {
        findings.push(source.finding(
            &DEAD_LINK,
            range.clone(),
            format!("the link {} is not defined", quoted(text)),
        ));
    }
    for name in manifest.mentions.iter().filter(|name| !body.mentions(name)) {
        findings.push(Finding::in_file(
            &MISSING_MENTION,
            source.file,
            format!("the body does not name {name}"),
        ));
    }
    let linked =
        body.links.iter().filter_map(|link| Some((&link.target, linked_path(&link.target.text)?)));
    let is_path = |code: &&Spot| {
        manifest
            .path_prefixes
            .iter()
            .any(|prefix| code.text.trim_start_matches("./").starts_with(prefix))
    };
    let named =
        body.code_spans.iter().filter(is_path).map(|code| (code, folder.named_path(&code.text)));
    for (spot, path) in linked.chain(named).filter(|(_, path)| !path.contains(['<', '>', '*'])) {
        if let Err(fault) = folder.resolve(&path) {
            let (rule, why) = fault.under(&DEAD_LINK);
            findings.push(source.finding(
                rule,
                spot.range.clone(),
                format!("{} {why}", quoted(&path)),
            ));
        }
    }
    findings
}

/// The file that a link leads to, unless it is a URL or a place in the same page.
fn linked_path(target: &str) -> Option<String> {
    let is_scheme =
        |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '+' || c == '-');
    let is_url =
        target.starts_with("//") || target.split_once(':').is_some_and(|(name, _)| is_scheme(name));
    let path = target.split(['#', '?']).next().filter(|path| !is_url && !path.is_empty())?;
    Some(percent_decode_str(path).decode_utf8_lossy().into_owned())
}

struct Folder<'a> {
    root: &'a Path,
    /// The root with its links resolved.
    real: PathBuf,
}

impl Folder<'_> {
    fn resolve(&self, name: &str) -> Result<PathBuf, Fault> {
        let real = fs::canonicalize(self.root.join(name))?;
        if real.starts_with(&self.real) {
            Ok(real)
        } else {
            Err(Fault::Broken("leads out of the skill's folder"))
        }
    }

    fn required(&self, name: &str) -> Result<(), Fault> {
        match text::read_file(&self.resolve(name)?, Charsets::Guess, MAX_BYTES) {
            Ok(text) if text::is_blank(&text) => Err(Fault::Broken("is empty")),
            Err(text::Error::NotAFile) => Err(Fault::Broken("is not a regular file")),
            Err(text::Error::Binary) => Err(Fault::Broken("is not text")),
            Err(text::Error::Io(error)) => Err(error.into()),
            Ok(_) | Err(text::Error::Undecodable { .. } | text::Error::TooLarge { .. }) => Ok(()),
        }
    }

    /// The path in a code span, which arguments, a line number, a test's name or an anchor may follow.
    fn named_path(&self, code: &str) -> String {
        let path = if self.root.join(code).exists() {
            None
        } else {
            code.split([' ', '\t', ':', '#']).next()
        };
        path.unwrap_or(code).to_owned()
    }
}

enum Fault {
    Broken(&'static str),
    /// We could not look, which says nothing about the skill.
    Unknown(io::Error),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Self::Broken("does not exist"),
            _ => Self::Unknown(error),
        }
    }
}

impl Fault {
    fn under(self, rule: &'static Rule) -> (&'static Rule, String) {
        match self {
            Self::Broken(why) => (rule, why.to_owned()),
            Self::Unknown(error) => (&UNREADABLE_INPUT, format!("could not be examined: {error}")),
        }
    }

    fn finding(self, file: &Path) -> Finding {
        let (rule, why) = self.under(&MISSING_FILE);
        Finding::in_file(rule, file, why)
    }
}
