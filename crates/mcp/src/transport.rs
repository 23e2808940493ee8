//! JSON-RPC over standard input and output, a message to a line.
//!
//! rmcp's own transport drops a line that it cannot read, and its client then waits for ever. Here
//! every request gets an answer.

use std::io::{self, BufRead, Read, Write};
use std::thread;

use diagnostics::replace_lone_surrogates;
use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde_json::{Value, json};
use tokio::sync::mpsc;

const MAX_LINE: usize = 16 << 20;
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

pub(crate) struct Stdio(mpsc::Receiver<ClientJsonRpcMessage>);

impl Stdio {
    pub(crate) fn open() -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel(1);
        thread::Builder::new().spawn(move || relay(&sender))?;
        Ok(Self(receiver))
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let written = tokio::task::spawn_blocking(move || write(&serde_json::to_string(&message)?));
        async { written.await? }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.0.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write(line: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{line}").and_then(|()| out.flush())
}

/// Returns when either side has gone.
fn relay(server: &mpsc::Sender<ClientJsonRpcMessage>) -> io::Result<()> {
    let mut input = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(MAX_LINE as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        } else if line.len() > MAX_LINE && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        match read(&line) {
            Ok(Some(message)) => {
                server.blocking_send(message).map_err(|_| io::ErrorKind::BrokenPipe)?
            }
            Ok(None) => {}
            Err(refusal) => write(&refusal.to_string())?,
        }
    }
}

/// `None` for what needs no answer. An `Err` is the answer.
fn read(line: &[u8]) -> Result<Option<ClientJsonRpcMessage>, Value> {
    let line = line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line).trim_ascii();
    let refusal = |code: i32, why: &str| json!({"jsonrpc": "2.0", "id": id_in(line), "error": {"code": code, "message": why}});
    if line.is_empty() {
        return Ok(None);
    } else if line.len() > MAX_LINE {
        return Err(refusal(
            INVALID_REQUEST,
            &format!("the request is over {} MiB", MAX_LINE >> 20),
        ));
    }
    let value: Value = serde_json::from_slice(line)
        .map_err(|error| refusal(PARSE_ERROR, &format!("not JSON: {error}")))?;
    let has = |member| value.get(member).is_some();
    match (serde_json::from_slice(line), has("id")) {
        (Ok(request @ ClientJsonRpcMessage::Request(_)), _) => Ok(Some(request)),
        (Ok(notice @ ClientJsonRpcMessage::Notification(_)), false) => Ok(Some(notice)),
        // Neither a notification nor a reply is ever answered, and we ask nothing that has a reply.
        (_, false) if value["method"].is_string() => Ok(None),
        _ if !has("method") && (has("result") || has("error")) => Ok(None),
        _ => Err(refusal(
            INVALID_REQUEST,
            "expected one JSON-RPC 2.0 request, with a method, and a string or a whole number as its id",
        )),
    }
}

/// The id of a request, as far as it can be made out.
fn id_in(line: &[u8]) -> Value {
    let line = String::from_utf8_lossy(line);
    let whole = serde_json::from_str::<Value>(&replace_lone_surrogates(&line))
        .map(|request| request["id"].clone());
    // In what does not parse, an id that comes before the parameters is the request's own.
    let early = |_| {
        let head = line.split("\"params\"").next()?;
        let rest = head.split_once("\"id\"")?.1.trim_start().strip_prefix(':')?;
        serde_json::Deserializer::from_str(rest).into_iter::<Value>().next()?.ok()
    };
    whole.map_or_else(early, Some).filter(|id| id.is_string() || id.is_number()).unwrap_or_default()
}
