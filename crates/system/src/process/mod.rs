//! Runs a command under limits, reading its output through pipes as it comes.

mod isolation;
mod signals;
mod tree;

use std::ffi::OsStr;
use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

pub use self::isolation::{Isolation, OrphanReaper};
use self::signals::SignalGuard;
pub use self::signals::{GracefulShutdown, end_all, was_interrupted};
use self::tree::ProcessTree;

/// How often the clock, the signals and the child are looked at while there is no output.
const TICK: Duration = Duration::from_millis(10);
/// How long output may trail the command's exit, from a `tee` for instance. Whatever still holds
/// the pipes after that is ended.
const LINGER: Duration = Duration::from_millis(500);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no command was given")]
    NoCommand,
    #[error("could not run {program}: {cause}; is it installed, and on the PATH?")]
    Start { program: String, cause: io::Error },
    #[error("it was ended after the timeout of {0:?}")]
    TimedOut(Duration),
    #[error("it was ended on printing more than the limit of {limit} bytes")]
    TooMuchOutput { limit: u64, seen: u64 },
    #[error("it was ended because the verifier got signal {0}")]
    Interrupted(usize),
    #[error("lost track of the command: {0}")]
    Io(#[from] io::Error),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

#[derive(Debug)]
pub struct Output {
    /// The exit code, or `-n` for signal `n`.
    pub code: i64,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// A program and its arguments, with no shell between.
pub fn command(words: &[impl AsRef<OsStr>]) -> Result<Command, Error> {
    let (program, arguments) = words.split_first().ok_or(Error::NoCommand)?;
    let mut command = Command::new(program);
    command.args(arguments);
    Ok(command)
}

/// Runs `command` to its end and keeps its output, up to `limit` bytes in both streams together.
pub fn capture(command: Command, timeout: Duration, limit: u64) -> Result<Output, Error> {
    collect(command, timeout, limit, Leftovers::Spared)
}

/// What becomes of the processes that outlive a command.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Leftovers {
    Spared,
    Ended,
}

fn collect(
    command: Command,
    timeout: Duration,
    limit: u64,
    leftovers: Leftovers,
) -> Result<Output, Error> {
    let (mut stdout, mut stderr, mut seen) = (Vec::new(), Vec::new(), 0);
    let code = supervise(command, timeout, leftovers, |stream, bytes| {
        seen += bytes.len() as u64;
        if seen > limit {
            return Err(Error::TooMuchOutput { limit, seen });
        }
        if stream == Stream::Stdout { &mut stdout } else { &mut stderr }.extend_from_slice(bytes);
        Ok(())
    })?;
    Ok(Output { code, stdout, stderr })
}

/// Runs `command` to its end, hands its output to `sink`, and returns its exit code. On any error,
/// the command and its descendants have been ended.
pub fn run(
    command: Command,
    timeout: Duration,
    sink: impl FnMut(Stream, &[u8]) -> Result<(), Error>,
) -> Result<i64, Error> {
    supervise(command, timeout, Leftovers::Spared, sink)
}

fn supervise(
    mut command: Command,
    timeout: Duration,
    leftovers: Leftovers,
    mut sink: impl FnMut(Stream, &[u8]) -> Result<(), Error>,
) -> Result<i64, Error> {
    let watch = SignalGuard::start()?;
    let started = Instant::now();
    let program = command.get_program().to_string_lossy().into_owned();
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut tree = ProcessTree::spawn(command).map_err(|cause| Error::Start { program, cause })?;

    let (sender, output) = mpsc::sync_channel(4);
    let (stdout, stderr) = tree.take_pipes()?;
    forward(stdout, Stream::Stdout, sender.clone())?;
    forward(stderr, Stream::Stderr, sender)?;

    let (mut exit, mut pause) = (None, Duration::from_micros(50));
    loop {
        let (mut closed, mut idle) = (false, false);
        match output.recv_timeout(TICK) {
            Ok((stream, bytes)) => sink(stream, &bytes?)?,
            Err(RecvTimeoutError::Timeout) => idle = true,
            Err(RecvTimeoutError::Disconnected) => closed = true,
        }
        if let Some(signal) = watch.signal() {
            return Err(Error::Interrupted(signal));
        }
        if exit.is_none() {
            exit = tree.exit_code()?.map(|code| (code, Instant::now()));
        }
        match exit {
            Some((code, _)) if closed => {
                if leftovers == Leftovers::Spared {
                    tree.release();
                }
                return Ok(code);
            }
            // Something out of our reach holds the pipes, and they are drained.
            Some((code, at)) if idle && at.elapsed() > LINGER * 2 => return Ok(code),
            Some((_, at)) if at.elapsed() > LINGER && !tree.is_ended() => tree.end(),
            Some((_, at)) if at.elapsed() <= LINGER * 3 => {}
            _ if started.elapsed() > timeout => return Err(Error::TimedOut(timeout)),
            _ if closed => {
                thread::sleep(pause);
                pause = TICK.min(pause * 2);
            }
            _ => {}
        }
    }
}

/// Reads a pipe on a thread of its own, which ends with the pipe or with the receiver.
fn forward(
    mut pipe: impl Read + Send + 'static,
    stream: Stream,
    sender: SyncSender<(Stream, io::Result<Vec<u8>>)>,
) -> io::Result<()> {
    let pump = move || {
        let mut buffer = vec![0; 64 << 10];
        loop {
            let read = match pipe.read(&mut buffer) {
                Ok(0) => return,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                read => read.map(|length| buffer[..length].to_vec()),
            };
            if sender.send((stream, read)).is_err() {
                return;
            }
        }
    };
    thread::Builder::new().spawn(pump).map(drop)
}

/// `words` on one line, as a shell would take them.
pub fn shell_words(words: &[impl AsRef<str>]) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.join(words.iter().map(AsRef::as_ref)).unwrap_or_default()
}
