//! `command-output`

use record::check::CommandOutput;
use verdict::words::quoted;

use super::{at_least_one, timeout};
use crate::observation::{Answer, Evidence, Observe};
use crate::search::is_whole;
use crate::{Error, not_blank, process};

impl Observe for CommandOutput {
    fn claim(&self) -> String {
        format!(
            "the command exits with {} and prints {}",
            self.require_exit,
            quoted(&self.expected)
        )
    }

    fn observe(&self, evidence: &mut Evidence) -> Result<Answer, Error> {
        evidence.set("command", self.command.as_slice());
        evidence.set("expected", self.expected.as_str());
        evidence.set("required_exit", self.require_exit);
        evidence.flag("word", self.word);
        let expected = not_blank("--expected", &self.expected)?;
        let (timeout, limit) =
            (timeout(self.timeout)?, at_least_one("--max-output-bytes", self.max_output_bytes)?);

        let output = process::capture(process::command(&self.command)?, timeout, limit)
            .inspect_err(|error| match error {
                process::Error::TimedOut(_) => evidence.set("timeout_seconds", self.timeout),
                process::Error::TooMuchOutput { seen, .. } => {
                    evidence.set("captured_output_bytes", *seen);
                    evidence.set("max_output_bytes", limit);
                }
                _ => {}
            })?;
        evidence.set("returncode", output.code);

        let sizes = [("stdout_bytes", output.stdout.len()), ("stderr_bytes", output.stderr.len())];
        let (Ok(stdout), Ok(stderr)) =
            (String::from_utf8(output.stdout), String::from_utf8(output.stderr))
        else {
            sizes.into_iter().for_each(|(key, size)| evidence.set(key, size));
            return Err(Error::Unanswered("the output is not UTF-8".to_owned()));
        };
        let holds = |text: &str| {
            let mut starts = text
                .char_indices()
                .map(|(at, _)| at)
                .filter(|&at| text[at..].starts_with(expected));
            text.contains(expected)
                && starts.any(|at| !self.word || is_whole(text, at..at + expected.len()))
        };
        let holder =
            [("stdout", &stdout), ("stderr", &stderr)].into_iter().find(|(_, text)| holds(text));
        let holder = holder.map(|(stream, _)| stream);
        evidence.set("stdout", stdout);
        evidence.set("stderr", stderr);

        if output.code != self.require_exit {
            let (code, required) = (output.code, self.require_exit);
            return Err(Error::Unanswered(format!(
                "it exited with {code}, not {required}, so its output is no evidence"
            )));
        }
        Ok(match holder {
            Some(stream) => Answer::Found(format!("the text is in {stream}")),
            None => {
                Answer::NotFound("the text is in neither stdout nor stderr of this run".to_owned())
            }
        })
    }
}
