//! `ingest`: finds the files and the messages that were named, and sends each to the ledger.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use command::{Answer, Bar};
use diagnostics::wording::counted;
use diagnostics::{Outcome, Progress};
use document::formats::email::messages::Messages;
use serde_json::{Value, json};
use walkdir::{DirEntry, WalkDir};

use crate::{Client, Content, Day, Name, Upload};

/// Keeps files, folders and mailboxes as sources
#[derive(Debug, Args)]
pub(super) struct Ingest {
    /// Documents of any format that `quote` reads, folders of them, or mailboxes
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The case or project that they belong to
    #[arg(long)]
    matter: Name,
    /// Only those with a grant for this wall may see them
    #[arg(long)]
    wall: Name,
    /// The last day to keep it [default: for good, or 30 days in a conversation]
    #[arg(long, value_name = "DATE")]
    retain_until: Option<Day>,
    /// Keep it for you alone, and out of the matter, until it is promoted
    #[arg(long, value_name = "ID")]
    conversation: Option<Name>,
    /// Where it is from. Other bytes from the same origin are a new version [default: its full path, or an e-mail's Message-ID]
    #[arg(long, value_name = "TEXT")]
    origin: Option<String>,
    /// Keep only its digest and this quotation. May be repeated
    #[arg(long, value_name = "TEXT")]
    keep_only: Vec<String>,
    /// Keep a single file even if it cannot be quoted, as is done for several
    #[arg(long, conflicts_with = "keep_only")]
    allow_unquotable: bool,
    #[command(flatten)]
    ocr: command::Ocr,
}

/// What has become of several files.
#[derive(Default)]
struct Tally {
    ingested: Vec<Value>,
    failed: Vec<Value>,
    skipped: Vec<String>,
    lines: Vec<String>,
}

impl Ingest {
    /// `own` is the ledger's file, which no folder may bring in.
    pub(super) fn run(&self, client: &Client, own: Option<&Path>) -> io::Result<Answer> {
        let is_of_one_source = self.origin.is_some() || !self.keep_only.is_empty();
        match &self.files[..] {
            [file]
                if !file.is_dir()
                    && (is_of_one_source || messages(file).ok().flatten().is_none()) =>
            {
                let upload = self
                    .of_file(file)
                    .map_err(|why| io::Error::other(format!("{}: {why}", file.display())))?;
                client.call(Upload { keep_unquotable: self.allow_unquotable, ..upload })
            }
            _ if is_of_one_source => {
                Err(io::Error::other("--origin and --keep-only are for a single file"))
            }
            _ => self.run_all(client, own.and_then(|it| it.canonicalize().ok())),
        }
    }

    /// Each is kept by itself, so one that fails costs no other, and a run can be repeated.
    fn run_all(&self, client: &Client, own: Option<PathBuf>) -> io::Result<Answer> {
        let (mut tally, bar) = (Tally::default(), Bar::of("files"));
        let files = Vec::from_iter(
            self.files.iter().flat_map(|it| files_in(it, own.as_deref(), &mut tally)),
        );
        bar.begin(files.len() as u64);
        for file in &files {
            for (place, upload) in self.uploads(file) {
                bar.working_on(&place);
                let answer = match upload {
                    Ok(upload) => client.call(upload).map_err(|why| tally.cut_short(&why))?,
                    Err(why) => Answer::error(&why),
                };
                match answer.outcome {
                    Outcome::Holds => tally.keep(answer),
                    // The others would be denied too.
                    Outcome::Fails => return Ok(answer),
                    Outcome::Error => {
                        tally.fail(&place, answer.json["message"].as_str().unwrap_or_default())
                    }
                }
            }
            bar.advance();
        }
        Ok(tally.answer())
    }

    /// The file, or each message of a mailbox, with what to call it.
    fn uploads<'a>(
        &'a self,
        file: &'a Path,
    ) -> Box<dyn Iterator<Item = (String, io::Result<Upload>)> + 'a> {
        let Ok(Some(messages)) = messages(file) else {
            return Box::new([(file.display().to_string(), self.of_file(file))].into_iter());
        };
        Box::new((1..).zip(messages).map(move |(number, bytes): (u64, _)| {
            let upload = bytes.map(|bytes| {
                // Not its number, or a mailbox that changes would make one message a version of another.
                let path = format!("{}#{}", full_path(file), &text::sha256(&bytes)[..16]);
                self.upload(format!("{} {number}.eml", name(file)), path, bytes)
            });
            (format!("{}, message {number}", file.display()), upload)
        }))
    }

    fn of_file(&self, file: &Path) -> io::Result<Upload> {
        let bytes = document::read_bytes(File::open(file)?).map_err(io::Error::other)?;
        Ok(self.upload(name(file), full_path(file), bytes))
    }

    fn upload(&self, name: String, path: String, bytes: Vec<u8>) -> Upload {
        Upload {
            name,
            content: Content(bytes),
            matter: self.matter.clone(),
            wall: self.wall.clone(),
            retain_until: self.retain_until.clone(),
            conversation: self.conversation.clone(),
            origin: self.origin.clone(),
            path: Some(path),
            keep_only: self.keep_only.clone(),
            keep_unquotable: true,
            ocr: self.ocr.language(),
        }
    }
}

fn name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn full_path(file: &Path) -> String {
    let path = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    // Two names that are not Unicode must stay two origins.
    path.to_str().map_or_else(|| format!("{path:?}"), str::to_owned)
}

/// A pipe can be read only once, and so is never looked into.
fn messages(file: &Path) -> io::Result<Option<Messages>> {
    if file.is_file() { Messages::of(File::open(file)?, &name(file)) } else { Ok(None) }
}

/// In the order of their names. What is hidden, a link, or no plain file is left out of a folder.
fn files_in(given: &Path, own: Option<&Path>, tally: &mut Tally) -> Vec<PathBuf> {
    if !given.is_dir() {
        return vec![given.to_owned()];
    }
    let (mut files, mut skipped) = (Vec::new(), Vec::new());
    let is_wanted = |entry: &DirEntry| {
        let is_wanted = !name(entry.path()).starts_with('.')
            && (entry.file_type().is_dir() || entry.file_type().is_file())
            && own.is_none_or(|own| entry.path().canonicalize().is_ok_and(|it| it != own));
        skipped.extend((!is_wanted).then(|| entry.path().display().to_string()));
        is_wanted
    };
    for entry in
        WalkDir::new(given).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_wanted)
    {
        match entry {
            Ok(entry) => files.extend(entry.file_type().is_file().then(|| entry.into_path())),
            Err(why) => tally.fail(&given.display().to_string(), &why.to_string()),
        }
    }
    tally.skipped.extend(skipped);
    files
}

impl Tally {
    fn keep(&mut self, answer: Answer) {
        self.ingested.push(answer.json);
        self.lines.extend(answer.lines);
    }

    fn fail(&mut self, file: &str, message: &str) {
        self.failed.push(json!({"file": file, "message": message}));
        self.lines.push(format!("ERROR: {file}: {message}"));
    }

    fn cut_short(&self, why: &io::Error) -> io::Error {
        let done = counted(self.ingested.len() as u64, "file");
        io::Error::other(format!(
            "{why}\nit stopped after {done}; run it again, and those are not added twice"
        ))
    }

    fn answer(self) -> Answer {
        let Self { ingested, failed, skipped, mut lines } = self;
        if ingested.is_empty() && failed.is_empty() {
            return Answer::error(
                &"there is no file to ingest; in a folder, hidden files and links are left out",
            );
        }
        let (new, known): (Vec<_>, Vec<_>) =
            ingested.iter().partition(|it| it["duplicate"] == false);
        let attached = new.iter().filter_map(|it| it["attachments"].as_array()).flatten();
        let new = Vec::from_iter(new.iter().copied().chain(attached));
        lines.extend(skipped.iter().map(|it| format!("- {it} was left out")));
        lines.push(format!(
            "{} added, {} of which cannot be quoted; {} known already, {} failed",
            counted(new.len() as u64, "source"),
            new.iter().filter(|it| it["format"].is_null()).count(),
            known.len(),
            failed.len()
        ));
        let outcome = if failed.is_empty() { Outcome::Holds } else { Outcome::Error };
        Answer::new(
            outcome,
            json!({"ingested": ingested, "failed": failed, "skipped": skipped}),
            lines,
        )
    }
}
