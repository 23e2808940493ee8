//! Sends a result to standard output and to files, each in its format.

mod destination;
mod report;

use std::fmt;
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, ValueEnum};

pub use self::destination::{BadDestination, destination};
use self::destination::{format_and_file, is_same_file};
pub use self::report::{Format, Labels};

/// The formats of a command that gives no findings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Plain {
    #[default]
    Human,
    Json,
}

/// The formats that one command offers.
pub trait Formats: ValueEnum + Copy + Default + Send + Sync + 'static {}

impl<F: ValueEnum + Copy + Default + Send + Sync + 'static> Formats for F {}

#[derive(Clone, Debug, Args)]
pub struct Output<F: Formats> {
    /// How to print the result. The exit code is the same in each
    #[arg(long, value_enum)]
    format: Option<F>,
    /// Write the result to this file, and not to standard output
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(destination))]
    output: Option<PathBuf>,
    /// Write it to a file in this format too. May be repeated
    #[arg(long, value_name = "FORMAT=FILE", value_parser = format_and_file::<F>)]
    also: Vec<(F, PathBuf)>,
}

/// Where one format goes.
pub struct Sink<'a> {
    pub out: &'a mut dyn Write,
    is_stdout: bool,
}

impl fmt::Debug for Sink<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sink").field("is_stdout", &self.is_stdout).finish_non_exhaustive()
    }
}

impl<'a> Sink<'a> {
    /// Takes everything, as a file does.
    pub fn buffer(out: &'a mut Vec<u8>) -> Self {
        Self { out, is_stdout: false }
    }

    /// The same place, for a writer after which more is to be written.
    pub fn again(&mut self) -> Sink<'_> {
        Sink { out: &mut *self.out, is_stdout: self.is_stdout }
    }

    pub fn is_terminal(&self) -> bool {
        self.is_stdout && io::stdout().is_terminal()
    }

    /// Lets `write` say what could not be checked, and tells it whether that goes to a terminal.
    /// Beside standard output that is standard error, and a file gets everything.
    pub fn errors(
        &mut self,
        write: impl FnOnce(&mut dyn Write, bool) -> io::Result<()>,
    ) -> io::Result<()> {
        if !self.is_stdout {
            return write(self.out, false);
        }
        self.out.flush()?;
        let mut err = BufWriter::new(io::stderr());
        write(&mut err, io::stderr().is_terminal()).and_then(|()| err.flush())
    }
}

impl<F: Formats> Output<F> {
    /// For a command that has one format.
    pub fn to(output: Option<PathBuf>) -> Self {
        Self { format: None, output, also: Vec::new() }
    }

    pub fn or(self, default: F) -> Self {
        Self { format: self.format.or(Some(default)), ..self }
    }

    /// Without `--format`, the format whose name the output file ends in.
    pub fn or_by_extension(self) -> Self {
        let named = || F::from_str(self.output.as_ref()?.extension()?.to_str()?, true).ok();
        Self { format: self.format.or_else(named), ..self }
    }

    pub fn formats(&self) -> impl Iterator<Item = F> {
        self.destinations().map(|(format, _)| format)
    }

    fn destinations(&self) -> impl Iterator<Item = (F, Option<&Path>)> {
        let others = self.also.iter().map(|(format, file)| (*format, Some(file.as_path())));
        let all =
            [(self.format.unwrap_or_default(), self.output.as_deref())].into_iter().chain(others);
        all.map(|(format, file)| (format, file.filter(|file| *file != Path::new("-"))))
    }

    /// Calls `write` for each format that was asked for. One that fails does not stop the others.
    pub fn emit(
        &self,
        stdout: &mut dyn Write,
        write: impl Fn(F, Sink<'_>) -> io::Result<()>,
    ) -> io::Result<()> {
        let (mut result, mut written) = (Ok(()), Vec::<&Path>::new());
        for (format, file) in self.destinations() {
            let to_file = |file: &Path| {
                file.parent().map(std::fs::create_dir_all).transpose()?;
                if written.iter().any(|other| is_same_file(file, other)) {
                    return Err(io::Error::other("it is named for two formats"));
                }
                let mut out = BufWriter::new(File::create(file)?);
                write(format, Sink { out: &mut out, is_stdout: false }).and_then(|()| out.flush())
            };
            result = result.and(match file {
                None => write(format, Sink { out: &mut *stdout, is_stdout: true })
                    .and_then(|()| stdout.flush()),
                Some(file) => to_file(file)
                    .map_err(|error| io::Error::other(format!("{}: {error}", file.display()))),
            });
            written.extend(file);
        }
        result
    }

    /// Refuses to write over a file that is being checked.
    pub fn refuse_to_overwrite(&self, inputs: &[PathBuf]) -> io::Result<()> {
        match self
            .destinations()
            .filter_map(|(_, file)| file)
            .find(|file| inputs.iter().any(|input| is_same_file(file, input)))
        {
            Some(file) => Err(io::Error::other(format!(
                "{} is to be checked, and would be overwritten; choose another file for the output",
                file.display()
            ))),
            None => Ok(()),
        }
    }
}
