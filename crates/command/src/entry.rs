//! The frame around every binary, which sees that nothing but a checked pass exits 0.

use std::ffi::OsString;
use std::io::{self, BufWriter, Stdin, Write};
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use clap::Parser;
use diagnostics::Outcome;
use diagnostics::wording::escape_controls;

use crate::args::{self, Parsed};

/// Parses the command line, and runs it. An `Err` is a run that could not reach or deliver a verdict.
pub fn main<P: Parser>(run: impl FnOnce(P, &mut dyn Write) -> io::Result<Outcome>) -> ExitCode {
    frame(|out| parse_and_run(std::env::args_os().collect(), out, run), print_error)
}

/// Turns what `work` returns, or its panic, into an exit code. `refuse` says why there is no verdict.
pub fn frame(
    work: impl FnOnce(&mut dyn Write) -> io::Result<Outcome>,
    refuse: fn(&str, &mut dyn Write) -> io::Result<()>,
) -> ExitCode {
    let mut out = BufWriter::new(io::stdout());
    let attempt = panic::catch_unwind(AssertUnwindSafe(|| {
        let outcome = work(&mut out)?;
        out.flush().map(|()| outcome)
    }));
    let why = match attempt {
        Ok(Ok(outcome)) => return outcome.into(),
        Ok(Err(error)) => error.to_string(),
        Err(_) => diagnostics::wording::INTERNAL_FAILURE.to_owned(),
    };
    // With nowhere left to write, the exit code still tells.
    let _ = refuse(&why, &mut out).and_then(|()| out.flush());
    Outcome::Error.into()
}

pub fn parse_and_run<P: Parser>(
    words: Vec<OsString>,
    out: &mut dyn Write,
    run: impl FnOnce(P, &mut dyn Write) -> io::Result<Outcome>,
) -> io::Result<Outcome> {
    match args::parse(words) {
        Parsed::Run(program) => run(program, out),
        Parsed::Help(text) => out.write_all(text.as_bytes()).map(|()| Outcome::Holds),
        Parsed::Misuse(why) => Err(io::Error::other(why)),
    }
}

/// The usual way to refuse, which leaves standard output alone.
pub fn print_error(why: &str, _out: &mut dyn Write) -> io::Result<()> {
    let lines: Vec<_> = why.lines().map(escape_controls).collect();
    writeln!(io::stderr(), "ERROR: {}", lines.join("\n"))
}

/// Runs `serve`, if this binary has started itself with `verb` to parse something apart.
pub fn as_child(
    verb: &str,
    serve: impl FnOnce(Stdin, &mut dyn Write) -> io::Result<()>,
) -> Option<ExitCode> {
    let work = |out: &mut dyn Write| serve(io::stdin(), out).map(|()| Outcome::Holds);
    std::env::args_os().skip(1).eq([verb]).then(|| frame(work, print_error))
}
