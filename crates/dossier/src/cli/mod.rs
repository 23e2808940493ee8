//! `onrecord dossier`

mod serve;
mod show;
pub mod verbs;

use std::io::{self, Write};

use clap::{Args, Parser, Subcommand};
use command::output::Plain;
use command::{Bar, Network};
use diagnostics::Outcome;

use self::verbs::{Compare, Forget, List, Refresh, Session, Verb, Watch};
use crate::{Paths, Request};

/// Writes sourced, dated briefs on organisations, and on people in their professional capacity
#[derive(Debug, Parser)]
#[command(name = "onrecord-dossier", bin_name = "onrecord dossier", version)]
pub struct Cli {
    #[command(flatten)]
    paths: Paths,
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Reads public sources, keeps the claims that pass the gate as a snapshot, and prints the card
    Build(Box<Fetching<Request>>),
    /// Prints the brief of a snapshot
    Show(show::Show),
    /// Says what is new, changed and no longer said
    Diff(Printing<Compare>),
    /// Takes another snapshot, and prints the diff
    Refresh(Fetching<Refresh>),
    /// Erases a dossier with all its snapshots
    Forget(Printing<Forget>),
    /// Sets how often `refresh --due` refreshes a dossier
    Watch(Printing<Watch>),
    /// Lists the dossiers
    List(Printing<List>),
    /// Serves a page with the dossiers, on loopback
    Serve(serve::Serve),
}

#[derive(Debug, Args)]
struct Printing<V: Args> {
    #[command(flatten)]
    verb: V,
    /// How to print the result. The exit code is the same in each
    #[arg(long, value_enum, default_value_t)]
    format: Plain,
}

#[derive(Debug, Args)]
struct Fetching<V: Args> {
    #[command(flatten)]
    printing: Printing<V>,
    #[command(flatten)]
    network: Network,
}

impl Cli {
    pub fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let paths = &self.paths;
        match self.command {
            Command::Build(build) => build.run(verbs::build, paths, out),
            Command::Refresh(refresh) => refresh.run(verbs::refresh, paths, out),
            Command::Serve(serve) => serve.run(self.paths),
            Command::Show(show) => show.run(paths, out),
            Command::Diff(diff) => diff.offline().run(verbs::diff, paths, out),
            Command::Forget(forget) => forget.offline().run(verbs::forget, paths, out),
            Command::Watch(watch) => watch.offline().run(verbs::watch, paths, out),
            Command::List(list) => list.offline().run(verbs::list, paths, out),
        }
    }
}

impl<V: Args> Printing<V> {
    fn offline(self) -> Fetching<V> {
        Fetching { printing: self, network: Network::default() }
    }
}

impl<V: Args> Fetching<V> {
    fn run(self, verb: Verb<V>, paths: &Paths, out: &mut dyn Write) -> io::Result<Outcome> {
        let (reach, bar) = (self.network.reach(), Bar::of("sources"));
        let answer =
            verbs::answer(verb(&Session { paths, reach, progress: &bar }, self.printing.verb));
        drop(bar);
        answer.print(self.printing.format, out)
    }
}
