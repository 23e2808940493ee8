//! The vocabulary of checks. One type is both the command line and the stored form, so the two
//! cannot drift apart. The doc comments here are the `--help` text.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Subcommand, Serialize, Deserialize)]
#[serde(tag = "check", rename_all = "kebab-case")]
pub enum Check {
    /// The path exists. A link is not followed
    FileExists(FileExists),
    /// The file's text holds the pattern
    FileContains(FileContains),
    /// A numbered line of the file holds the text
    FileLine(FileLine),
    /// The command exits as required and prints the text
    CommandOutput(CommandOutput),
}

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileExists {
    pub path: PathBuf,
    /// What the path must be
    #[arg(long, value_enum, default_value_t)]
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Any,
    File,
    Directory,
    Symlink,
}

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileContains {
    pub path: PathBuf,
    /// Exact text, which may span lines
    pub pattern: String,
    /// Read PATTERN as a regular expression in Python's syntax, and apply it to each line
    #[arg(long)]
    pub regex: bool,
    /// Stop after this many matching lines
    #[arg(long, value_name = "N", default_value_t = 5)]
    pub max_matches: u64,
}

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileLine {
    pub path: PathBuf,
    /// Counted from 1, as by `grep -n`
    pub line: u64,
    #[arg(value_name = "TEXT")]
    pub expected: String,
}

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommandOutput {
    /// Text that must lie within stdout or within stderr
    #[arg(long, value_name = "TEXT")]
    pub expected: String,
    /// Any other exit code is an error. Signal N is -N
    #[arg(long, value_name = "CODE", default_value_t = 0)]
    pub require_exit: i64,
    /// End the command after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 30.0)]
    pub timeout: f64,
    /// End the command once it has printed more than this, in both streams together
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    pub max_output_bytes: u64,
    /// The program and its arguments. No shell is involved
    #[arg(required = true, trailing_var_arg = true)]
    pub command: Vec<String>,
}
