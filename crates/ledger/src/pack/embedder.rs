//! Text as vectors. The model runs in `onrecord-model`, which is started once and kept.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use crate::{Error, Fault, Result};

/// It ends when we do, since its input does.
static RUNNING: Mutex<Option<Embedder>> = Mutex::new(None);

/// A direction, with a signed byte for each dimension. Stored vectors were made by the model that is
/// pinned as `embed`, so another model needs a new format.
#[derive(Debug)]
pub(super) struct Vector(pub(super) Vec<u8>);

impl Vector {
    fn of(values: &[f32]) -> Self {
        let scale = 127.0 / values.iter().fold(f32::MIN_POSITIVE, |most, it| it.abs().max(most));
        Self(values.iter().map(|it| ((it * scale).round() as i8).cast_unsigned()).collect())
    }

    pub(super) fn cosine(&self, other: &Self) -> f32 {
        let dot = |a: &Self, b: &Self| {
            let products =
                a.0.iter()
                    .zip(&b.0)
                    .map(|(a, b)| i32::from(a.cast_signed()) * i32::from(b.cast_signed()));
            products.sum::<i32>() as f32
        };
        dot(self, other) / (dot(self, self) * dot(other, other)).sqrt().max(1.0)
    }
}

struct Embedder {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

/// One for each text, and from that text alone.
pub(super) fn embed(texts: &[&str]) -> Result<Vec<Vector>> {
    let mut running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
    let mut embedder = running.take().map_or_else(Embedder::start, Ok).map_err(unusable)?;
    match embedder.ask(texts) {
        Ok(vectors) if vectors.len() == texts.len() => {
            *running = Some(embedder);
            Ok(vectors.iter().map(|it| Vector::of(it)).collect())
        }
        _ => Err(unusable(embedder.complaint())),
    }
}

fn unusable(why: impl ToString) -> Error {
    Error::unable(Fault::Model(why.to_string()))
}

impl Embedder {
    fn start() -> io::Result<Self> {
        let mut command = Command::new(system::sibling::find("onrecord-model")?);
        command.arg("internal-embed").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::piped()).spawn()?;
        let (input, output) =
            child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { child, input, output: BufReader::new(output) })
    }

    fn ask(&mut self, texts: &[&str]) -> io::Result<Vec<Vec<f32>>> {
        let mut line = String::new();
        self.input.write_all((serde_json::to_string(texts)? + "\n").as_bytes())?;
        self.output.read_line(&mut line)?;
        Ok(serde_json::from_str(&line)?)
    }

    fn complaint(self) -> String {
        drop((self.input, self.output));
        let said = self.child.wait_with_output().map(|it| it.stderr).unwrap_or_default();
        let said = String::from_utf8_lossy(&said);
        said.lines()
            .find_map(|it| it.strip_prefix("ERROR: "))
            .unwrap_or("onrecord-model ended early")
            .to_owned()
    }
}
