//! The protocol's side: lists the tools, and runs each call on a thread of its own.

use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use diagnostics::wording::{escape_controls, quoted};
use rmcp::model::{
    self, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    JsonObject, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
    ToolAnnotations,
};
use rmcp::service::{QuitReason, RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use system::process::was_interrupted;

use crate::transport::Stdio;

/// How often the server looks whether a signal was held back while a command ran.
const TICK: Duration = Duration::from_millis(200);

#[derive(Debug)]
pub(crate) struct Server {
    /// What a client is told about all the tools.
    pub(crate) instructions: String,
    pub(crate) tools: Vec<Tool>,
}

pub(crate) struct Tool {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    /// The schema of its arguments.
    pub(crate) input: Value,
    /// The text of the schema of [`Reply::json`].
    pub(crate) output: Option<&'static str>,
    pub(crate) is_read_only: bool,
    pub(crate) run: Arc<Run>,
}

/// It is called on a thread of its own, and may block. An `Err` is a call that failed.
pub(crate) type Run = dyn Fn(&Value) -> io::Result<Reply> + Send + Sync;

#[derive(Debug)]
pub(crate) struct Reply {
    pub(crate) text: Vec<u8>,
    pub(crate) json: Option<Value>,
}

impl Server {
    /// Returns once the client has gone, or after a signal. A tool may then still be running.
    pub(crate) fn run(self) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
        let served = runtime.block_on(self.serve_stdio());
        // A tool that is still running is not waited for.
        runtime.shutdown_background();
        served
    }

    async fn serve_stdio(self) -> io::Result<()> {
        let service = match self.serve(Stdio::open()?).await {
            Err(ServerInitializeError::ConnectionClosed(_)) => {
                return Err(io::Error::other(
                    "standard input ended before a client had spoken MCP",
                ));
            }
            started => started.map_err(io::Error::other)?,
        };
        let stop = service.cancellation_token();
        tokio::spawn(async move {
            while !was_interrupted() {
                tokio::time::sleep(TICK).await;
            }
            stop.cancel();
        });
        match service.waiting().await? {
            QuitReason::Closed => Ok(()),
            _ => Err(io::Error::other("the server was interrupted")),
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("onrecord", env!("CARGO_PKG_VERSION")))
            .with_instructions(&self.instructions)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools: Result<_, _> = self.tools.iter().map(Tool::describe).collect();
        tools
            .map(ListToolsResult::with_all_items)
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let unknown = || {
            ErrorData::invalid_params(format!("there is no tool {}", quoted(&request.name)), None)
        };
        let tool = self.tools.iter().find(|tool| tool.name == request.name).ok_or_else(unknown)?;
        let (run, given) = (Arc::clone(&tool.run), request.arguments.unwrap_or_default().into());
        let reply = tokio::task::spawn_blocking(move || run(&given)).await;
        let crashed = |_| Err(io::Error::other(diagnostics::wording::INTERNAL_FAILURE));
        let reply = reply.unwrap_or_else(crashed);
        // ERROR is one of a check's answers. Hermes stops calling a server after three failed calls.
        let is_error = reply.is_err();
        let Reply { text, json } = reply.unwrap_or_else(|error| Reply {
            text: format!("ERROR: {}", escape_controls(&error.to_string())).into_bytes(),
            json: None,
        });
        let mut result = CallToolResult::success(vec![ContentBlock::text(
            String::from_utf8_lossy(&text).trim_end(),
        )]);
        (result.is_error, result.structured_content) = (Some(is_error), json);
        Ok(result.into())
    }
}

impl Tool {
    fn describe(&self) -> serde_json::Result<model::Tool> {
        let input: JsonObject = serde_json::from_value(self.input.clone())?;
        // `audit` writes nothing, but may be asked to fetch what a document links.
        let is_open_world = !self.is_read_only || self.input["properties"].get("refetch").is_some();
        let mut described = model::Tool::new(self.name, self.description, input).with_annotations(
            ToolAnnotations::new().read_only(self.is_read_only).open_world(is_open_world),
        );
        described.output_schema = self.output.map(serde_json::from_str).transpose()?.map(Arc::new);
        Ok(described)
    }
}

impl fmt::Debug for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tool").field("name", &self.name).finish_non_exhaustive()
    }
}
