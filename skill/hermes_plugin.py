"""Holds each answer to what the agent's tools did. `onrecord plugin install` wrote this file.

It only carries messages between Hermes and the onrecord binary, which makes every decision.
"""

from __future__ import annotations

import contextlib
import functools
import json
import os
import subprocess
import tempfile
import threading
from typing import Any

from . import hermes_dossier

PROGRAM = "@PROGRAM@"
# Hermes gives a callback 30 seconds, and the binary gives itself 20.
HOOK_SECONDS = 25
TOOL_SECONDS = 600

Json = dict[str, Any]

# The messages of each turn in progress, by its session. Hermes stores them only later.
_turns: dict[str, list[Json]] = {}


def register(ctx: Any) -> None:
    ctx.register_hook("pre_llm_call", _begin_turn)
    ctx.register_hook("pre_tool_call", _ask_guard)
    ctx.register_hook("post_tool_call", _keep_call)
    ctx.register_hook("transform_tool_result", _screen_result)
    ctx.register_hook("pre_verify", _send_back)
    ctx.register_hook("transform_llm_output", _add_note)
    dossiers = hermes_dossier.Dossiers(ctx)
    about = "Build, show or forget a sourced brief on an organisation"
    ctx.register_command("dossier", dossiers.command, about, "[VERB] NAME")
    # A plugin cannot name an MCP server, so it offers the server's tools as its own.
    for tool in _ask_server("tools/list", {}, HOOK_SECONDS).get("tools", []):
        name = "onrecord_" + tool["name"]
        schema = {
            "name": name,
            "description": tool["description"],
            "parameters": tool["inputSchema"],
        }
        ctx.register_tool(
            name,
            "onrecord",
            schema,
            functools.partial(_call_tool, dossiers, tool["name"]),
        )


def _begin_turn(
    session_id: str = "",
    conversation_history: list[Json] | None = None,
    user_message: Any = "",
    **_: Any,
) -> Json | None:
    _turns[session_id] = list(conversation_history or [])
    return hermes_dossier.pointer(user_message)


def _keep_call(
    tool_name: str = "",
    args: Any = None,
    result: Any = None,
    session_id: str = "",
    **_: Any,
) -> None:
    # A session that began in mid-turn continues one whose earlier calls are not known here.
    if (messages := _turns.get(session_id)) is not None:
        call = {
            "id": f"call_{len(messages)}",
            "function": {"name": tool_name, "arguments": args},
        }
        reply = {"role": "tool", "tool_call_id": call["id"], "content": result}
        messages.extend([{"role": "assistant", "tool_calls": [call]}, reply])


def _ask_guard(tool_name: str = "", args: Any = None, **_: Any) -> Json | None:
    reason, _said = _hook("pre_tool_call", tool_name=tool_name, tool_input=args)
    return {"action": "block", "message": reason} if reason else None


def _screen_result(
    tool_name: str = "", args: Any = None, result: str = "", **_: Any
) -> str | None:
    _reason, warning = _hook(
        "post_tool_call", tool_name=tool_name, tool_input=args, extra={"result": result}
    )
    if not warning.startswith("onrecord guard:") or "nothing was checked" in warning:
        return None
    # Hermes reads some results itself, so JSON stays JSON.
    with contextlib.suppress(ValueError, TypeError):
        # Ours comes first, and the result cannot replace it.
        note = {"warning_from_onrecord": warning}
        return json.dumps({**note, **json.loads(result), **note}, ensure_ascii=False)
    return f"{result}\n\n{warning}"


def _send_back(
    session_id: str = "",
    final_response: str = "",
    changed_paths: Any = (),
    attempt: int = 0,
    **_: Any,
) -> Json | None:
    reason, _note = _judge(
        "pre_verify",
        _turns.get(session_id),
        final_response,
        changed_paths=changed_paths,
        attempt=attempt,
    )
    return {"action": "continue", "message": reason} if reason else None


def _add_note(response_text: str = "", session_id: str = "", **_: Any) -> str | None:
    _reason, note = _judge(
        "transform_llm_output", _turns.pop(session_id, None), response_text
    )
    return f"{response_text}\n\n{note}" if note else None


def _judge(
    event: str, messages: list[Json] | None, answer: str, **extra: Any
) -> tuple[str, str]:
    try:
        with tempfile.TemporaryDirectory() as folder:
            transcript = os.path.join(folder, "turn.jsonl")
            with open(transcript, "w", encoding="utf-8") as file:
                for message in (
                    [*messages, {"role": "assistant", "content": answer}]
                    if messages
                    else []
                ):
                    print(json.dumps(message, default=str), file=file)
            return _hook(
                event,
                transcript_path=transcript,
                extra={"final_response": answer, **extra},
            )
    except OSError as error:
        return "", f"onrecord: nothing was checked: {error}"


def _hook(event: str, **members: Any) -> tuple[str, str]:
    """Why to stop the agent, and what else onrecord has to say. Either may be empty."""
    try:
        given = json.dumps(
            {"hook_event_name": event, "cwd": _folder(), **members}, default=str
        )
        command = [PROGRAM, "hook", "hermes", "--everywhere"]
        ended = subprocess.run(
            command,
            input=given,
            capture_output=True,
            encoding="utf-8",
            timeout=HOOK_SECONDS,
            check=False,
        )
        if (
            ended.returncode
            and not ended.stdout
            and not ended.stderr.startswith("onrecord")
        ):
            return (
                "",
                f"onrecord: nothing was checked: it exited with {ended.returncode}",
            )
        return json.loads(ended.stdout or "{}").get("reason", ""), ended.stderr.strip()
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        return "", f"onrecord: nothing was checked: {error}"


def _call_tool(
    dossiers: hermes_dossier.Dossiers, name: str, arguments: Json, **_: Any
) -> str:
    reads_pages = name in ("dossier_build", "dossier_refresh")
    with dossiers.lending_model() if reads_pages else contextlib.nullcontext() as env:
        call = {"name": name, "arguments": arguments}
        result = _ask_server("tools/call", call, TOOL_SECONDS, env)
    return json.dumps(result.get("structuredContent", result), ensure_ascii=False)


def _ask_server(
    method: str, params: Json, seconds: int, env: dict[str, str] | None = None
) -> Json:
    """Starts `onrecord mcp` for one request, so that it serves the folder that the agent is in."""
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "hermes", "version": "1"},
    }
    requests: list[Json] = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": method, "params": params},
    ]
    pipe = subprocess.PIPE
    try:
        with subprocess.Popen(
            [PROGRAM, "mcp"],
            cwd=_folder(),
            env=env,
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
        ) as server:
            timer = threading.Timer(seconds, server.terminate)
            timer.daemon = True
            timer.start()
            for request in requests:
                print(
                    json.dumps({"jsonrpc": "2.0", **request}),
                    file=server.stdin,
                    flush=True,
                )
            reply: Json = next(
                (
                    it
                    for it in map(json.loads, server.stdout or [])
                    if it.get("id") == 2
                ),
                {},
            )
            timer.cancel()
    except (OSError, ValueError) as error:
        return {"error": f"onrecord mcp could not be run: {error}"}
    return dict(
        reply.get("result")
        or {"error": reply.get("error", "onrecord mcp gave no reply")}
    )


def _folder() -> str:
    named = os.environ.get("TERMINAL_CWD", "")
    return os.path.abspath(named) if os.path.isdir(named) else os.getcwd()
