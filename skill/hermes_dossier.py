"""`/dossier`, and what else Hermes lends to dossiers. `onrecord plugin install` wrote this file."""

from __future__ import annotations

import contextlib
import json
import os
import re
import shlex
import subprocess
import sys
import threading
from collections.abc import Iterator
from multiprocessing.connection import Client, Listener
from pathlib import Path
from typing import Any

PROGRAM = "@PROGRAM@"
BUILD_SECONDS = 900
POINTER_SECONDS = 5
MODEL_SECONDS = 100
JOB = "onrecord-dossiers"

USAGE = """/dossier NAME --purpose "why you need it" [--site URL]
/dossier prep NAME [interview|sales|partnership|diligence|supplier]
/dossier show|diff|refresh|forget NAME
/dossier watch NAME [--every 7d | --off]"""
VERBS = ("build", "prep", "show", "diff", "refresh", "forget", "watch")
CONTEXTS = ("interview", "sales", "partnership", "diligence", "supplier")
# A chat may be open to others, so no option names a file or a program of this machine.
FILE_OPTIONS = ("--db", "--config", "--claims", "--output", "--also")

Json = dict[str, Any]


class Dossiers:
    def __init__(self, ctx: Any) -> None:
        self._ctx = ctx

    def command(self, line: str) -> str:
        """A name needs no quotation marks, since it ends at the first option."""
        head, dashes, tail = f" {line}".partition(" --")
        words = head.split()
        verb = words.pop(0) if words and words[0] in VERBS else ""
        context = words.pop() if verb == "prep" and _ends_in_context(words) else ""
        name = " ".join(words).strip('"')
        try:
            options = shlex.split(dashes + tail)
        except ValueError as error:
            return f"The options cannot be read: {error}."
        given = {option.partition("=")[0] for option in options}
        # An option may be cut short, as in --out.
        starts = tuple(it for it in given if len(it) > 2)
        if not name or any(it.startswith(starts) for it in FILE_OPTIONS):
            return USAGE
        if verb == "forget":
            return _run("forget", name, [*options, "--yes"])
        if verb == "watch":
            return self._watch(name, options or ["--every=7d"])
        if verb in ("show", "diff"):
            return _run(verb, name, options)
        kept = next((it for it in _all() if _is_called(it, name)), None)
        with self.lending_model() as env:
            if verb == "refresh":
                return _run("refresh", name, options, env)
            if kept and not verb and given <= {"--allow-private"}:
                changes = _run("refresh", name, options, env)
                return f"{_run('show', name, [])}\n\n{changes}"
            if "--purpose" not in given:
                if not (context or kept):
                    return f"Say why you need it:\n{USAGE}"
                purpose = (
                    kept["purpose"] if kept else f"preparing for a meeting ({context})"
                )
                options.append(f"--purpose={purpose}")
            options += [f"--context={context}"] if context else []
            options += (
                ["--person"]
                if kept and kept["is_person"] and "--person" not in given
                else []
            )
            return _run("build", name, options, env)

    def _watch(self, name: str, options: list[str]) -> str:
        reply = _run("watch", name, options)
        if not any(_is_called(it, name) and it["every_seconds"] for it in _all()):
            return reply
        if not any(
            job["name"] == JOB for job in self._cron(action="list").get("jobs", [])
        ):
            # Hermes runs only the scripts in its home, which is where this plugin is.
            script = Path(__file__).parents[2] / "scripts" / f"{JOB}.py"
            script.parent.mkdir(exist_ok=True)
            script.write_text(
                f"import runpy\nrunpy.run_path({__file__!r})['refresh_due']()\n",
                encoding="utf-8",
            )
            made = self._cron(
                action="create",
                name=JOB,
                schedule="every 1h",
                script=script.name,
                no_agent=True,
            )
            if not made.get("success"):
                return f"{reply}\nHermes could not schedule that: {made.get('error')}"
        return f"{reply.partition(' Have a scheduler')[0]} Hermes's job {JOB} refreshes it while its gateway runs."

    def _cron(self, **arguments: Any) -> Json:
        return dict(json.loads(self._ctx.dispatch_tool("cronjob", arguments)))

    @contextlib.contextmanager
    def lending_model(self) -> Iterator[dict[str, str]]:
        """An environment in which onrecord's `extract_command` is the host's model."""
        key = os.urandom(16)
        with Listener(authkey=key, backlog=8) as listener:
            thread = threading.Thread(target=self._serve, args=[listener], daemon=True)
            thread.start()
            relay = [sys.executable, "-I", __file__, listener.address]
            try:
                yield {
                    **os.environ,
                    "ONRECORD_DOSSIER_EXTRACT_COMMAND": json.dumps(relay),
                    "ONRECORD_RELAY_KEY": key.hex(),
                }
            finally:
                # An empty prompt ends the thread.
                with Client(listener.address, authkey=key) as connection:
                    connection.send_bytes(b"")
                thread.join()

    def _serve(self, listener: Listener) -> None:
        while True:
            with contextlib.suppress(OSError, EOFError):
                connection = listener.accept()
                if not (prompt := connection.recv_bytes()):
                    return
                threading.Thread(
                    target=self._answer, args=[connection, prompt], daemon=True
                ).start()

    def _answer(self, connection: Any, prompt: bytes) -> None:
        # Whatever the model's client raises, the relay fails and the brief says so.
        with connection, contextlib.suppress(Exception):
            messages = [{"role": "user", "content": prompt.decode()}]
            reply = self._ctx.llm.complete(messages, timeout=MODEL_SECONDS)
            connection.send_bytes(reply.text.encode())


def pointer(message: Any) -> Json | None:
    """One line for the model if the message names a dossier. Its claims would go stale there."""
    named = [
        it
        for it in _all()
        if re.search(
            rf"(?<!\w){re.escape(it['name'])}(?!\w)", str(message), re.IGNORECASE
        )
    ]
    found = "; ".join(
        f"{json.dumps(it['name'], ensure_ascii=False)}, taken {it['taken'][:10]}{' and stale' * it['is_stale']}"
        for it in named[:3]
    )
    line = f"onrecord has a dossier on {found}. onrecord_dossier_show gives it, and onrecord_dossier_diff what changed."
    return {"context": line} if named else None


def refresh_due() -> None:
    """The scheduled job. Hermes delivers what it prints, so it is silent when nothing was due."""
    if any(it["is_due"] for it in _all()):
        sys.exit(
            subprocess.run(
                [PROGRAM, "dossier", "refresh", "--due"], check=False
            ).returncode
        )


def _ends_in_context(words: list[str]) -> bool:
    return len(words) > 1 and words[-1] in CONTEXTS


def _is_called(dossier: Json, name: str) -> bool:
    return str(dossier["name"]).casefold() == name.casefold()


def _all() -> list[Json]:
    try:
        command = [PROGRAM, "dossier", "list", "--format=json"]
        ended = subprocess.run(
            command, capture_output=True, timeout=POINTER_SECONDS, check=False
        )
        return list(json.loads(ended.stdout).get("dossiers", []))
    except (OSError, ValueError, subprocess.SubprocessError):
        return []


def _run(
    verb: str, name: str, options: list[str], env: dict[str, str] | None = None
) -> str:
    try:
        ended = subprocess.run(
            [PROGRAM, "dossier", verb, *options, "--", name],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=env,
            timeout=BUILD_SECONDS,
            check=False,
        )
    except (OSError, subprocess.SubprocessError) as error:
        return f"onrecord could not be run: {error}"
    return (ended.stdout + ended.stderr).strip()


def _relay(address: str) -> None:
    """As `extract_command`: passes the prompt to the process of Hermes, and prints the reply."""
    with Client(
        address, authkey=bytes.fromhex(os.environ["ONRECORD_RELAY_KEY"])
    ) as connection:
        connection.send_bytes(sys.stdin.buffer.read())
        sys.stdout.buffer.write(connection.recv_bytes())


if __name__ == "__main__":
    _relay(sys.argv[1])
