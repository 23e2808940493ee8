//! A ledger as a command sees it: opened here, or behind a server.

mod remote;

use std::io;
use std::path::Path;

use command::Answer;
use diagnostics::Outcome;

pub use self::remote::Remote;
use crate::calls::{Call, Save};
use crate::error::Blame;
use crate::render::{Render, refusal};
use crate::{Content, Error, Id, Ledger, Result, private_file};

#[derive(Debug)]
pub enum Client {
    Local(Ledger),
    Remote(Remote),
}

impl Client {
    /// An answer is about this call. An `Err` is a ledger that no call would reach.
    pub fn call(&self, call: impl Call) -> io::Result<Answer> {
        match self {
            Self::Local(ledger) => settled(call.run(ledger)),
            Self::Remote(remote) => remote.call(&call),
        }
    }

    pub(crate) fn save(&self, source: Id, file: &Path) -> io::Result<Answer> {
        private_file::write_if(file, is_done, |mut draft| {
            let mut answer = self.call(Save { source })?;
            if let Some(content) = answer.json.as_object_mut().and_then(|it| it.remove("content")) {
                io::Write::write_all(&mut draft, &serde_json::from_value::<Content>(content)?.0)?;
            }
            Ok(answer)
        })
    }

    pub(crate) fn export(&self, file: &Path) -> io::Result<Answer> {
        private_file::write_if(file, is_done, |draft| match self {
            Self::Local(ledger) => settled(ledger.export(draft).and_then(|it| it.answer())),
            Self::Remote(remote) => remote.export(draft),
        })
    }
}

fn is_done(answer: &Answer) -> bool {
    answer.outcome == Outcome::Holds
}

pub(crate) fn settled(result: Result<Answer>) -> io::Result<Answer> {
    result.or_else(|why| match &why {
        Error::Unable(fault) if fault.blame() == Blame::Ledger => Err(io::Error::other(why)),
        _ => Ok(refusal(&why)),
    })
}
