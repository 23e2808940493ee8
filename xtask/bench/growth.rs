//! What ten times the input costs, on the shapes that make careless code quadratic.

use std::iter::once;
use std::path::Path;

use serde_json::{Value, json};

use self::Content::{Bytes, Text};
use super::data::{self, item, prose, record};
use super::documents::{self, each, sentence};
use super::{Paired, Rig, milliseconds};
use crate::Result;
use crate::job::Job;

/// Linear work gives 10, and more where the larger input falls out of a cache. Quadratic gives 100.
const MOST: f64 = 16.0;

struct Shape {
    /// At the larger size.
    name: &'static str,
    size: usize,
    file: &'static str,
    content: Content,
    /// Each with its exit code.
    commands: &'static [(&'static str, i32)],
}

enum Content {
    Text(fn(usize) -> String),
    Bytes(fn(usize) -> Result<Vec<u8>>),
}

impl Content {
    fn of(&self, size: usize) -> Result<Vec<u8>> {
        match self {
            Self::Text(text) => Ok(text(size).into()),
            Self::Bytes(bytes) => bytes(size),
        }
    }
}

const RECORD: &str = ".evidence/a.json";

const SHAPES: &[Shape] = &[
    Shape {
        name: "A T3 record of 100,000 items",
        size: 100_000,
        file: RECORD,
        content: Text(|items| {
            with(record("a", (0..items).map(item)), "risk_tier", "T3").to_string()
        }),
        commands: &[
            ("check-evidence-record --strict .evidence", 0),
            ("onrecord check", 0),
            ("onrecord report --format html", 0),
        ],
    },
    Shape {
        name: "A record of 100,000 checks, half of them superseded",
        size: 100_000,
        file: RECORD,
        content: Text(|items| {
            with(record("a", (0..items).map(data::checked_item)), "format_version", 2).to_string()
        }),
        commands: &[("onrecord check", 0), ("onrecord check --base HEAD", 0)],
    },
    Shape {
        name: "A record of 100,000 faulty items, on one line",
        size: 100_000,
        file: RECORD,
        content: Text(|items| {
            record("a", (0..items).map(|n| with(item(n), "freshness", "NEW"))).to_string()
        }),
        commands: &[("check-evidence-record .evidence", 1), ("onrecord check --format sarif", 1)],
    },
    Shape {
        name: "A record whose claim is 20 MB",
        size: 20_000_000,
        file: RECORD,
        content: Text(|bytes| {
            with(record("a", once(item(0))), "claim", "It,has,12;".repeat(bytes / 10)).to_string()
        }),
        commands: &[("check-evidence-record --strict .evidence", 0), ("onrecord check", 0)],
    },
    Shape {
        name: "One line of 20 MB",
        size: 20_000_000,
        file: "a.md",
        content: Text(|bytes| prose(0, bytes / 70).replace('\n', " ") + "Pools hold 20."),
        commands: &[
            ("verify-claim file-contains a.md 'hold 20'", 0),
            ("verify-claim quote a.md 'Pools hold 20.'", 0),
            ("verify-claim quote a.md 'the request … reads each record of 21 pools'", 1),
            ("onrecord guard scan a.md", 0),
            ("onrecord guard sanitize a.md", 0),
            ("verify-claim tests-pass -- cat a.md", 2),
        ],
    },
    Shape {
        name: "HTML nested 1,900 deep, 30 times",
        size: 30,
        file: "a.html",
        content: Text(|times| {
            ("<div>A word. ".repeat(1900) + &"</div>".repeat(1900)).repeat(times)
        }),
        commands: &[
            ("verify-claim quote a.html 'Pools hold 20.'", 1),
            ("onrecord guard scan a.html", 0),
        ],
    },
    Shape {
        name: "Markdown with 200,000 brackets and tags left open",
        size: 100_000,
        file: "a.md",
        content: Text(|count| "[a <b c='".repeat(count)),
        commands: &[
            ("verify-claim quote a.md 'Pools hold 20.'", 1),
            ("onrecord guard sanitize a.md", 0),
        ],
    },
    Shape {
        name: "JSON with 300,000 keys",
        size: 300_000,
        file: "a.json",
        content: Text(|keys| {
            Value::from_iter((0..keys).map(|key| (format!("k{key}"), json!(key)))).to_string()
        }),
        commands: &[("verify-claim value a.json /k7 7", 0), ("check-evidence-record a.json", 1)],
    },
    Shape {
        name: "YAML with 300,000 keys",
        size: 300_000,
        file: "a.yaml",
        content: Text(|keys| (0..keys).map(|key| format!("k{key}: {key}\n")).collect()),
        commands: &[("verify-claim value a.yaml /k7 7", 0)],
    },
    Shape {
        name: "TOML with 300,000 keys",
        size: 300_000,
        file: "a.toml",
        content: Text(|keys| (0..keys).map(|key| format!("k{key} = {key}\n")).collect()),
        commands: &[("verify-claim value a.toml /k7 7", 0)],
    },
    Shape {
        name: "Markdown with 20,000 each of paths, names and links, in one paragraph",
        size: 20_000,
        file: "a.md",
        content: Text(|count| {
            (0..count).map(|it| format!("`a.md` `f_{it}` [a](a.md) `b/{it}.py` ")).collect()
        }),
        commands: &[("onrecord audit a.md", 0)],
    },
    Shape {
        name: "A transcript of 40,000 calls",
        size: 40_000,
        file: "a.jsonl",
        content: Text(|calls| data::transcript(calls, 30)),
        commands: &[("onrecord audit --transcript a.jsonl", 0)],
    },
    Shape {
        name: "A transcript of 1,000 calls, with 1,500 lines of output each",
        size: 1500,
        file: "a.jsonl",
        content: Text(|lines| data::transcript(1000, lines)),
        commands: &[("onrecord audit --transcript a.jsonl", 0)],
    },
    Shape {
        name: "Python with 50,000 functions",
        size: 50_000,
        file: "a.py",
        content: Text(|functions| data::python(0, functions)),
        commands: &[("verify-claim uses a.py price --only-in a.py", 0)],
    },
    Shape {
        name: "An extraction of 50,000 lines, as its own source",
        size: 50_000,
        file: "a.json",
        content: Text(|lines| format!("{:#}", data::extraction(lines))),
        commands: &[
            ("onrecord extraction check a.json", 0),
            ("onrecord extraction check a.json --source a.json", 0),
        ],
    },
    Shape {
        name: "A skill with 50,000 dead links",
        size: 50_000,
        file: "a/SKILL.md",
        content: Text(|links| {
            let links = (0..links).map(|link| format!("See [it](references/{link}.md).\n"));
            once("---\nname: a\ndescription: A skill.\n---\n".to_owned()).chain(links).collect()
        }),
        commands: &[("onrecord skill check a", 1)],
    },
    Shape {
        name: "An XLSX of 200,000 rows",
        size: 200_000,
        file: "a.xlsx",
        content: Bytes(documents::xlsx),
        commands: &[("verify-claim quote a.xlsx 'Pools hold 20.'", 1)],
    },
    Shape {
        name: "An ODS of 200,000 rows",
        size: 200_000,
        file: "a.ods",
        content: Bytes(documents::ods),
        commands: &[("verify-claim quote a.ods 'Pools hold 20.'", 1)],
    },
    Shape {
        name: "A PPTX of 10,000 slides",
        size: 10_000,
        file: "a.pptx",
        content: Bytes(documents::pptx),
        commands: &[("verify-claim quote a.pptx 'Pools hold 20.'", 1)],
    },
    Shape {
        name: "An ODT of 200,000 paragraphs",
        size: 200_000,
        file: "a.odt",
        content: Bytes(documents::odt),
        commands: &[("verify-claim quote a.odt 'Pools hold 20.'", 1)],
    },
    Shape {
        name: "An EPUB of 2,000 chapters",
        size: 2000,
        file: "a.epub",
        content: Bytes(documents::epub),
        commands: &[("verify-claim quote a.epub 'Pools hold 20.'", 1)],
    },
    Shape {
        name: "An Outlook message of 200,000 lines",
        size: 200_000,
        file: "a.msg",
        content: Bytes(documents::msg),
        commands: &[("verify-claim quote a.msg 'Pools hold 20.'", 1)],
    },
    Shape {
        name: "An RTF of 200,000 paragraphs",
        size: 200_000,
        file: "a.rtf",
        content: Text(|size| {
            format!(
                r"{{\rtf1 {}}}",
                each(size, |n| format!(r"{{\b Caf\'e9}} {}\par ", sentence(n)))
            )
        }),
        commands: &[("verify-claim quote a.rtf 'Pools hold 20.'", 1)],
    },
    Shape {
        name: "A notebook of 50,000 cells",
        size: 50_000,
        file: "a.ipynb",
        content: Text(|size| {
            json!({"cells": Vec::from_iter((0..size).map(|n| json!({"cell_type": "markdown", "source": sentence(n)})))}).to_string()
        }),
        commands: &[("verify-claim quote a.ipynb 'Pools hold 20.'", 1)],
    },
    Shape {
        name: "A mailbox of 50,000 messages",
        size: 50_000,
        file: "a.mbox",
        content: Text(|size| {
            each(size, |n| {
                format!("From a 1:00\nFrom: a@example.org\n\n> {}\nSo it is.\n\n", sentence(n))
            })
        }),
        commands: &[("verify-claim quote a.mbox 'Pools hold 20.'", 1)],
    },
    Shape {
        name: "Subtitles of 200,000 cues",
        size: 200_000,
        file: "a.srt",
        content: Text(|size| {
            each(size, |n| format!("{n}\n00:00:01,000 --> 00:00:02,000\n{}\n\n", sentence(n)))
        }),
        commands: &[("verify-claim quote a.srt 'Pools hold 20.'", 1)],
    },
    Shape {
        name: "An INI file of 200,000 sections",
        size: 200_000,
        file: "a.ini",
        content: Text(|size| each(size, |n| format!("[pool{n}]\nsize = {n}\n"))),
        commands: &[("verify-claim value a.ini /pool1/size 2", 1)],
    },
    Shape {
        name: "A .env file of 500,000 names",
        size: 500_000,
        file: "a.env",
        content: Text(|size| each(size, |n| format!("POOL{n}=\"{n}\"\n"))),
        commands: &[("verify-claim value a.env /POOL1 2", 1)],
    },
    Shape {
        name: "A .properties file of 200,000 keys",
        size: 200_000,
        file: "a.properties",
        content: Text(|size| each(size, |n| format!("pool.{n}={n}\n"))),
        commands: &[("verify-claim value a.properties /pool.1 2", 1)],
    },
    Shape {
        name: "XML of 500,000 elements",
        size: 500_000,
        file: "a.xml",
        content: Text(|size| format!("<a>{}</a>", each(size, |n| format!("<pool size='{n}'/>\n")))),
        commands: &[("verify-claim value a.xml /a/pool/0/@size 2", 1)],
    },
];

fn with(mut object: Value, key: &str, value: impl Into<Value>) -> Value {
    object[key] = value.into();
    object
}

/// Leaves the record in `file` with another scope than it has in `HEAD`.
fn commit_and_edit(folder: &Path, file: &str) -> Result {
    for line in
        ["init", "add .", "-c user.name=bench -c user.email=bench@example.org commit -m base"]
    {
        Job::new("git", folder).line(line).read()?;
    }
    let file = folder.join(file);
    data::write(&file, std::fs::read_to_string(&file)?.replace("these pages", "those pages"))
}

pub(super) fn run(rig: &mut Rig) -> Result {
    rig.head(&["Input", "Command", "Cost", "Over a tenth of it"])?;
    for Shape { name, size, file, content, commands } in SHAPES {
        if !rig.wants(name) {
            continue;
        }
        let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
        data::write(&folders[0].path().join(file), content.of(*size)?)?;
        data::write(&folders[1].path().join(file), content.of(size / 10)?)?;
        if commands.iter().any(|(line, _)| line.contains("--base")) {
            folders.iter().try_for_each(|folder| commit_and_edit(folder.path(), file))?;
        }
        for (number, (line, code)) in commands.iter().enumerate() {
            let [large, small] =
                folders.each_ref().map(|folder| rig.job(line, folder.path()).exits(*code));
            let Paired { first, ratio, .. } = Paired::of(&large, &small, 1.0)?;
            let cost = format!("{}, {:.0} MiB", milliseconds(first), large.peak_mib()?);
            let name = if number == 0 { name } else { "" };
            rig.row(&[name, &format!("`{line}`"), &cost, &format!("{ratio:.1}")], ratio <= MOST)?;
        }
    }
    Ok(())
}
