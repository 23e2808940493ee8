//! One run of a program, which must end as expected: a crash is never taken for speed or success.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::Result;

#[derive(Clone, Debug)]
pub(crate) struct Job {
    words: Vec<OsString>,
    folder: PathBuf,
    variables: Vec<(&'static str, OsString)>,
    input: Option<PathBuf>,
    /// A folder that is removed before each run.
    leftover: Option<PathBuf>,
    code: i32,
}

impl Job {
    pub(crate) fn new(program: impl AsRef<OsStr>, folder: &Path) -> Self {
        let words = vec![program.as_ref().to_owned()];
        Self {
            words,
            folder: folder.to_owned(),
            variables: Vec::new(),
            input: None,
            leftover: None,
            code: 0,
        }
    }

    /// Adds `line`, split as a shell would split it.
    pub(crate) fn line(self, line: &str) -> Self {
        self.args(shlex::Shlex::new(line))
    }

    pub(crate) fn args(mut self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.words.extend(words.into_iter().map(Into::into));
        self
    }

    pub(crate) fn env(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    /// `file` is in the job's folder.
    pub(crate) fn input(self, file: &str) -> Self {
        Self { input: Some(self.folder.join(file)), ..self }
    }

    /// Each run starts without `name` in the job's folder.
    pub(crate) fn without(self, name: &str) -> Self {
        Self { leftover: Some(self.folder.join(name)), ..self }
    }

    pub(crate) fn exits(self, code: i32) -> Self {
        Self { code, ..self }
    }

    /// The same job, started by another program.
    pub(crate) fn under(&self, line: &str) -> Self {
        let words = shlex::Shlex::new(line).map(OsString::from).chain(self.words.clone());
        Self { words: words.collect(), ..self.clone() }
    }

    /// With its output on ours.
    pub(crate) fn run(&self) -> Result {
        let status = self.command()?.status().map_err(|error| self.failed(error))?;
        self.expect(status, "")
    }

    /// Leaves it running, with a pipe from its standard error.
    pub(crate) fn start(&self) -> Result<Child> {
        Ok(self.command()?.stderr(Stdio::piped()).spawn().map_err(|error| self.failed(error))?)
    }

    /// What it printed, on both streams.
    pub(crate) fn read(&self) -> Result<String> {
        let output = self.command()?.output().map_err(|error| self.failed(error))?;
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        self.expect(output.status, &text).map(|()| text)
    }

    pub(crate) fn time(&self) -> Result<Duration> {
        let mut command = self.command()?;
        // ripgrep stops at the first match if it sees that its output goes nowhere.
        command.stdout(tempfile::tempfile()?).stderr(Stdio::null());
        let start = Instant::now();
        let status = command.status().map_err(|error| self.failed(error))?;
        let elapsed = start.elapsed();
        self.expect(status, "").map(|()| elapsed)
    }

    /// Its largest resident size, from GNU time. A child of ours would inherit our own.
    pub(crate) fn peak_mib(&self) -> Result<f64> {
        let note = tempfile::NamedTempFile::new()?;
        let path = shlex::try_quote(note.path().to_str().ok_or("a path that is not Unicode")?)?;
        self.under(&format!("time --quiet --format %M --output {path}")).time()?;
        Ok(std::fs::read_to_string(note.path())?.trim().parse::<f64>()? / 1024.0)
    }

    fn command(&self) -> Result<Command> {
        self.leftover.iter().filter(|it| it.exists()).try_for_each(std::fs::remove_dir_all)?;
        let mut command = Command::new(&self.words[0]);
        let input = self.input.as_ref().map(File::open).transpose()?;
        command.args(&self.words[1..]).current_dir(&self.folder);
        for (name, _) in std::env::vars_os().filter(|(name, _)| is_set_by_cargo(name)) {
            command.env_remove(name);
        }
        command.envs(self.variables.clone()).stdin(input.map_or_else(Stdio::null, Stdio::from));
        Ok(command)
    }

    fn expect(&self, status: ExitStatus, said: &str) -> Result {
        if status.code() == Some(self.code) {
            return Ok(());
        }
        let said = &said[..said.floor_char_boundary(2000)];
        Err(self
            .failed(format!("it should exit {}, and ended with {status}\n{said}", self.code))
            .into())
    }

    fn failed(&self, why: impl std::fmt::Display) -> String {
        let words = self.words.iter().take(12).map(|word| word.to_string_lossy());
        format!("`{:.300}`: {why}", Vec::from_iter(words).join(" "))
    }
}

/// What `cargo run` adds for us alone. Every program would search its library path as it starts,
/// and build scripts that watch the package's variables would make each build start over.
fn is_set_by_cargo(variable: &OsStr) -> bool {
    let name = variable.to_string_lossy();
    ["LD_LIBRARY_PATH", "CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|start| name.starts_with(start))
}
