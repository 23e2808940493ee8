//! What a pack costs in a ledger of 100,000 assertions, and in one of 1,000. All are in one matter
//! and behind one wall, so none is left out before the search.

use std::path::Path;

use serde_json::{Value, json};

use super::{Paired, Rig, data, milliseconds};
use crate::Result;

const PER_SOURCE: usize = 1000;
const MOST_RATIO: f64 = 10.0;
const MOST_SECONDS: f64 = 0.1;
const EVENTS: [&str; 4] = ["hearing", "payment", "filing", "inspection"];

pub(super) const QUERIES: [(&str, &str); 3] = [
    ("A word of one assertion", "777"),
    ("A word of a quarter of them", "When is the hearing?"),
    ("Three words, two of them in every one", "Which hearing is set for the tenant?"),
];

pub(super) fn fill(rig: &Rig, folder: &Path, db: &str, count: usize) -> Result {
    let ask = |line: &str| {
        rig.job(&format!("onrecord ledger --db {db} --as agent {line}"), folder).read()
    };
    ask("init")?;
    ask("grant agent --wall w")?;
    for first in (0..count).step_by(PER_SOURCE) {
        let sentence = |number: usize| {
            format!(
                "The {} of tenant {number} is set for day {}.",
                EVENTS[number % 4],
                number % 28 + 1
            )
        };
        let (file, numbers) = (format!("{first}.txt"), first..first + PER_SOURCE);
        data::write(
            &folder.join(&file),
            String::from_iter(numbers.clone().map(|number| sentence(number) + "\n")),
        )?;
        let source: Value = serde_json::from_str(&ask(&format!(
            "ingest {file} --matter m --wall w --format json"
        ))?)?;
        let line = |number| {
            let (text, subject) = (sentence(number), format!("tenant {number}"));
            format!(
                "{}\n",
                json!({"claim": text, "source": [source["id"]], "quote": [text], "subject": subject, "predicate": "day", "value": "1"})
            )
        };
        data::write(&folder.join("all.jsonl"), String::from_iter(numbers.map(line)))?;
        ask("assert-all all.jsonl")?;
    }
    Ok(())
}

pub(super) fn run(rig: &mut Rig) -> Result {
    let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
    fill(rig, folders[0].path(), "l.db", 100_000)?;
    fill(rig, folders[1].path(), "l.db", 1000)?;
    rig.head(&["Query", "100,000 assertions", "1,000", "Ratio"])?;
    for (name, query) in QUERIES {
        let line =
            format!("onrecord ledger --db l.db --as agent pack --matter m --query '{query}'");
        let [large, small] = folders.each_ref().map(|folder| rig.job(&line, folder.path()));
        let Paired { first, second, ratio } = Paired::of(&large, &small, 3.0)?;
        let is_met = ratio <= MOST_RATIO && first < MOST_SECONDS;
        rig.row(
            &[name, &milliseconds(first), &milliseconds(second), &format!("{ratio:.1}")],
            is_met,
        )?;
    }
    Ok(())
}
