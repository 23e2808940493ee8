//! `command-succeeds`

use clap::Args;
use record::ClaimType;
use serde::{Deserialize, Serialize};

use crate::arguments::timeout;
use crate::definition::{Answer, Observe, confirms};
use crate::test_run::{Captured, capture};
use crate::{Definition, Error, Matches, Miss, Observer, Operand, Properties, Reads, Target};

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommandSucceeds {
    /// End the command after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 1800.0)]
    pub timeout: f64,
    /// The program and its arguments. No shell is involved
    #[arg(required = true, trailing_var_arg = true)]
    pub command: Vec<String>,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Evidence {
    command: Vec<String>,
    returncode: Option<i64>,
    /// Given unless it succeeds.
    output_tail: Option<Vec<String>>,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("it was ended by signal {0}")]
    Signal(i64),
    #[error("it exited with {0}, which is how a shell says that it could not run a program")]
    NotRun(i64),
}

impl Definition for CommandSucceeds {
    fn properties(&self) -> Properties {
        Properties {
            can_show_absence: false,
            reads: Reads::Nothing,
            is_costly: true,
            runs_tests: false,
            limits: &["timeout"],
            claim_type: ClaimType::Code,
            confirms: confirms::OUTCOME,
        }
    }

    fn target(&self) -> Target<'_> {
        Target::Command(&self.command)
    }

    fn operands_mut(&mut self) -> Vec<Operand<'_>> {
        vec![Operand::Command(&mut self.command)]
    }

    fn explain_miss(&self, miss: &Miss<'_>) -> Option<String> {
        miss.end_of_output()
    }
}

impl Observe for CommandSucceeds {
    type Evidence = Evidence;

    fn claim(&self) -> String {
        "the command exits with 0".to_owned()
    }

    fn observe(
        &self,
        observer: &Observer,
        evidence: &mut Evidence,
        matches: &mut Matches,
    ) -> Result<Answer, Error> {
        evidence.command.clone_from(&self.command);
        let command = observer.command(&self.command)?;
        let Captured { exit_code, tail, .. } =
            capture(command, &self.command, timeout(self.timeout)?, matches);
        if matches!(exit_code, Ok(0)) {
            matches.nearest = None;
        } else {
            evidence.output_tail = Some(tail);
        }
        let code = *evidence.returncode.insert(exit_code?);
        let detail = format!("it exited with {code}");
        match code {
            0 => {
                matches.saw(&detail);
                Ok(Answer::Found(detail))
            }
            ..0 => Err(Error::own(Fault::Signal(-code))),
            126 | 127 => Err(Error::own(Fault::NotRun(code))),
            _ => Ok(Answer::NotFound(detail)),
        }
    }
}
