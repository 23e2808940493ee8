//! Our time over a peer's on the same work, against the targets.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{Paired, Rig, data, milliseconds, peers};
use crate::job::Job;
use crate::{Result, root};

struct Race {
    work: &'static str,
    peer: &'static str,
    /// The most that our time may be, over the peer's.
    target: f64,
    most_mib: Option<f64>,
    /// Makes the data in a folder that all races share, and returns our job and the peer's.
    prepare: fn(&Rig, &Path) -> Result<[Job; 2]>,
}

const RACES: &[Race] = &[
    Race {
        work: "`check-evidence-record`, one record",
        peer: "jsonschema-cli",
        target: 0.6,
        most_mib: None,
        prepare: |rig, folder| {
            let first = &records(rig, folder)?[..1];
            Ok([rig.job("check-evidence-record", folder).args(first), schema_only(folder, first)?])
        },
    },
    Race {
        work: "`check-evidence-record`, 10,000 files",
        peer: "jsonschema-cli",
        target: 0.3,
        most_mib: None,
        prepare: |rig, folder| {
            Ok([
                rig.job("check-evidence-record .evidence", folder),
                schema_only(folder, &records(rig, folder)?)?,
            ])
        },
    },
    Race {
        work: "`check-evidence-record`, 100,000 JSON Lines",
        peer: "Sourcemeta `validate --fast`",
        target: 0.1,
        most_mib: Some(16.0),
        prepare: |rig, folder| {
            let read = |file: String| Ok(serde_json::from_slice(&fs::read(folder.join(file))?)?);
            let all =
                records(rig, folder)?.into_iter().map(read).collect::<Result<Vec<Value>>>()?;
            data::write(&folder.join("all.jsonl"), lines(all.into_iter()).repeat(10))?;
            let peer = Job::new(peers::sourcemeta()?, folder)
                .line("validate --fast schema.json all.jsonl");
            Ok([rig.job("check-evidence-record all.jsonl", folder), peer])
        },
    },
    Race {
        work: "`verify-claim file-contains`, 4 KB",
        peer: "`true`",
        target: 3.0,
        most_mib: None,
        prepare: |rig, folder| {
            data::write(&folder.join("small.txt"), data::prose(0, 60) + "the needle\n")?;
            Ok([
                rig.job("verify-claim file-contains small.txt needle", folder),
                Job::new(TRUE, folder),
            ])
        },
    },
    Race {
        work: "`verify-claim file-contains`, the last line of 500 MB",
        peer: "`rg -nF`",
        target: 1.25,
        most_mib: Some(32.0),
        prepare: |rig, folder| {
            data::long_file(&folder.join("long.txt"), 500_000_000, "the needle")?;
            let peer = Job::new(peers::ripgrep()?, folder).line("-nF needle long.txt");
            Ok([rig.job("verify-claim file-contains long.txt needle", folder), peer])
        },
    },
    Race {
        work: "`verify-claim tree-contains`, no match in 10,000 files of 4 KB",
        peer: "`rg -uuF`",
        target: 1.25,
        most_mib: None,
        prepare: |rig, folder| {
            for file in 0..10_000 {
                data::write(
                    &folder.join(format!("tree/{}/{file}.txt", file / 100)),
                    data::prose(file, 60),
                )?;
            }
            let peer = Job::new(peers::ripgrep()?, folder).line("-uuF needle tree");
            Ok([rig.job("verify-claim tree-contains tree needle", folder).exits(1), peer.exits(1)])
        },
    },
    Race {
        work: "`verify-claim symbol`, a name in 10 of 10,000 source files",
        peer: "`rg -w`",
        target: 3.0,
        most_mib: None,
        prepare: |rig, folder| {
            Ok([rig.job("verify-claim symbol code needle", folder), words_only(folder)?])
        },
    },
    Race {
        work: "`verify-claim uses`, the same",
        peer: "`rg -w`",
        target: 3.0,
        most_mib: None,
        prepare: |rig, folder| {
            Ok([rig.job("verify-claim uses code needle", folder), words_only(folder)?])
        },
    },
    Race {
        work: "`onrecord check`, 10,000 records over 1,000 sources",
        peer: "jsonschema-cli, 10,000 files",
        target: 1.5,
        most_mib: None,
        // With --strict, exit 0 means that every record was observed again.
        prepare: |rig, folder| {
            Ok([
                rig.job("onrecord check --strict", folder),
                schema_only(folder, &records(rig, folder)?)?,
            ])
        },
    },
    Race {
        work: "`onrecord check`, 20 absences over 100,000 files of 1 KB",
        peer: "`rg -uuF`, with all 20 patterns",
        target: 1.5,
        most_mib: None,
        prepare: |rig, folder| {
            let folder = folder.with_file_name("absent");
            for file in 0..100_000 {
                let path = folder.join(format!("tree/{}/{file}.txt", file / 100));
                data::write(&path, data::prose(file, 15))?;
            }
            let words = Vec::from_iter(('a'..='t').map(|it| format!("{it}needle")));
            let claim = |word| json!({"claim": format!("Nothing says {word}"), "absent": true, "check": ["tree-contains", "tree", word]});
            data::write(&folder.join("claims"), lines(words.iter().map(claim)))?;
            data::write(&folder.join("words"), words.join("\n"))?;
            rig.job("onrecord add --batch claims", &folder).read()?;
            let peer = Job::new(peers::ripgrep()?, &folder).line("-uuF -f words tree").exits(1);
            Ok([rig.job("onrecord check --strict", &folder), peer])
        },
    },
    Race {
        work: "`onrecord add --batch`, 1,000 quotations from one source",
        peer: "`onrecord check` of the same",
        target: 5.0,
        most_mib: None,
        prepare: |rig, _| {
            // In memory, so that syncing to disk costs nothing.
            let folder = Path::new(IN_MEMORY);
            let sentence =
                |number| format!("Pool {number} holds at most {} connections.", number + 7);
            let text = (0..1000).map(|it| format!("{}\n{}\n", sentence(it), data::prose(it, 2)));
            let claim =
                |it| json!({"claim": sentence(it), "check": ["quote", "a.md", sentence(it)]});
            for copy in ["added", "checked"] {
                data::write(&folder.join(copy).join("a.md"), String::from_iter(text.clone()))?;
                data::write(&folder.join(copy).join("claims"), lines((0..1000).map(claim)))?;
            }
            let add = |copy| {
                rig.job("onrecord add --batch claims", &folder.join(copy)).without(".evidence")
            };
            add("checked").read()?;
            Ok([add("added"), rig.job("onrecord check --strict", &folder.join("checked"))])
        },
    },
    Race {
        work: "`onrecord audit`, 400 references in 1,000 source files",
        peer: "ctxlint",
        target: 0.1,
        most_mib: None,
        prepare: |rig, folder| {
            let folder = folder.with_file_name("documented");
            data::documented_repository(&folder)?;
            Ok([rig.job("onrecord audit", &folder).exits(1), Job::new(peers::ctxlint()?, &folder)])
        },
    },
    Race {
        work: "`onrecord audit --transcript`, 1,000 calls in 5 MB",
        peer: "proof-of-done",
        target: 0.1,
        most_mib: None,
        prepare: |rig, folder| {
            data::write(&folder.join("turn.jsonl"), data::transcript(1000, 30))?;
            let peer = Job::new(peers::proof_of_done()?, folder).line("audit turn.jsonl");
            Ok([rig.job("onrecord audit --transcript turn.jsonl", folder), peer])
        },
    },
    Race {
        work: "`onrecord hook`, nothing to do",
        peer: "`true`",
        target: 5.0,
        most_mib: None,
        prepare: |rig, folder| {
            let idle = folder.with_file_name("idle");
            let event = json!({"hook_event_name": "Stop", "cwd": idle, "last_assistant_message": "Here is the list."});
            data::write(&idle.join("event.json"), event.to_string())?;
            Ok([rig.job("onrecord hook claude", &idle), Job::new(TRUE, &idle)]
                .map(|job| job.input("event.json")))
        },
    },
];

/// By its path, so that no search for it is timed.
const TRUE: &str = "/bin/true";
const IN_MEMORY: &str = "/dev/shm/onrecord-bench";

pub(super) fn run(rig: &mut Rig) -> Result {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().join("project");
    data::write(
        &folder.join("schema.json"),
        fs::read(root().join("schema/evidence-record.schema.json"))?,
    )?;
    rig.head(&["Work", "Peer", "Ours", "The peer's", "Ratio", "Target"])?;
    for Race { work, peer, target, most_mib, prepare } in RACES {
        if !rig.wants(work) {
            continue;
        }
        let [ours, theirs] = prepare(rig, &folder)?;
        Job::new("sync", &folder).run()?;
        let (Paired { first, second, ratio }, mib) =
            (Paired::of(&ours, &theirs, 8.0)?, ours.peak_mib()?);
        let cost = |seconds, mib: f64| format!("{}, {mib:.0} MiB", milliseconds(seconds));
        let goal = most_mib.map_or(target.to_string(), |most| format!("{target}, in {most} MiB"));
        let cells =
            [cost(first, mib), cost(second, theirs.peak_mib()?), format!("{ratio:.2}"), goal];
        let is_met = ratio <= *target && most_mib.is_none_or(|most| mib <= most);
        rig.row(&[work, peer, &cells[0], &cells[1], &cells[2], &cells[3]], is_met)?;
    }
    let _ = fs::remove_dir_all(IN_MEMORY);
    Ok(())
}

fn lines(values: impl Iterator<Item = Value>) -> String {
    values.map(|it| format!("{it}\n")).collect()
}

/// The names of 10,000 records, which `add` writes the first time.
fn records(rig: &Rig, folder: &Path) -> Result<Vec<String>> {
    if !folder.join(".evidence").exists() {
        let claims =
            (0..1000).map(|number| data::source(folder, number)).collect::<Result<String>>()?;
        data::write(&folder.join("claims.jsonl"), claims)?;
        rig.job("onrecord add --batch claims.jsonl", folder).read()?;
    }
    Ok((0..10_000)
        .map(|number| format!(".evidence/r{}-{}.json", number / 10, number % 10))
        .collect())
}

fn schema_only(folder: &Path, files: &[String]) -> Result<Job> {
    Ok(Job::new(peers::jsonschema_cli()?, folder).line("validate schema.json -i").args(files))
}

/// Writes 10,000 source files of 8 KB, of which one in a thousand defines and calls `needle`.
fn words_only(folder: &Path) -> Result<Job> {
    for file in 0..10_000 {
        let rare = if file % 1000 == 0 { "def needle(): pass\nneedle()\n" } else { "" };
        let path = folder.join(format!("code/{}/m{file}.py", file / 100));
        data::write(&path, data::python(file, 50) + rare)?;
    }
    Ok(Job::new(peers::ripgrep()?, folder).line("-w needle code"))
}
