//! One module for each kind of check, and what they share.

mod command_output;
mod file_contains;
mod file_exists;
mod file_line;

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use text::{Charsets, Reader};

use crate::Error;
use crate::observation::{Answer, Evidence};

/// Blank text is in nearly everything, so finding it would show nothing.
fn not_blank<'a>(what: &str, text: &'a str) -> Result<&'a str, Error> {
    if text.trim().is_empty() { Err(Error::Invalid(format!("{what} is blank"))) } else { Ok(text) }
}

fn at_least_one(what: &str, number: u64) -> Result<u64, Error> {
    if number == 0 { Err(Error::Invalid(format!("{what} must be at least 1"))) } else { Ok(number) }
}

fn timeout(seconds: f64) -> Result<Duration, Error> {
    if seconds.is_finite() && seconds > 0.0 {
        Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    } else {
        Err(Error::Invalid("--timeout must be a positive number of seconds".to_owned()))
    }
}

/// Lets `look` search the text of a file for `wanted`.
///
/// A legacy encoding can only be guessed, and a few accented letters are little to go on. So before
/// text beyond ASCII is called absent, the file is read once more as Latin-1, the commonest case.
fn search_file(
    path: &Path,
    wanted: &str,
    evidence: &mut Evidence,
    mut look: impl FnMut(&mut Reader<File>, &mut Evidence) -> Result<Answer, Error>,
) -> Result<Answer, Error> {
    let mut read = |charsets, evidence: &mut Evidence| {
        let mut reader = Reader::open(path, charsets).inspect_err(|_| {
            evidence.set("observed_kind", file_exists::kind_of(path).unwrap_or("error"));
        })?;
        let answer = look(&mut reader, evidence);
        if reader.encoding() != "UTF-8" {
            evidence.set("encoding", reader.encoding());
        }
        Ok::<_, Error>((answer, reader.encoding_is_guess()))
    };
    let (answer, guessed) = read(Charsets::Guess, evidence)?;
    if guessed && !wanted.is_ascii() && !matches!(answer, Ok(Answer::Found(_))) {
        let mut second = Evidence::default();
        if let (Ok(found @ Answer::Found(_)), _) = read(Charsets::Western, &mut second)? {
            evidence.extend(second);
            return Ok(found);
        }
    }
    answer
}
