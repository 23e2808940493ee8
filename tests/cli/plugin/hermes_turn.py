"""Runs one turn of Hermes, or the command after the steps, with a scripted model on loopback."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HOME = Path(os.environ["HERMES_HOME"])
script = iter(json.loads(sys.argv[1]))


def choice(request):
    # Hermes also asks for a title.
    is_title = "descriptive title" in json.dumps(request["messages"][0])
    step = "Title" if is_title else next(script, "The script has ended.")
    if isinstance(step, str):
        return {"role": "assistant", "content": step}, "stop"
    function = {"name": step[0], "arguments": json.dumps(step[1])}
    call = {
        "index": 0,
        "id": os.urandom(4).hex(),
        "type": "function",
        "function": function,
    }
    return {"role": "assistant", "tool_calls": [call]}, "tool_calls"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        with open(HOME / "requests", "ab") as log:
            log.write(body + b"\n")
        request = json.loads(body)
        message, reason = choice(request)
        member = "delta" if request.get("stream") else "message"
        reply = json.dumps(
            {"choices": [{"index": 0, member: message, "finish_reason": reason}]}
        )
        self.send_response(200)
        self.send_header(
            "Content-Type",
            "text/event-stream" if member == "delta" else "application/json",
        )
        self.end_headers()
        self.wfile.write(
            (
                f"data: {reply}\n\ndata: [DONE]\n\n" if member == "delta" else reply
            ).encode()
        )

    def log_message(self, *_):
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
address = f"http://127.0.0.1:{server.server_port}"
model = {
    "provider": "custom",
    "default": "script",
    "base_url": address + "/v1",
    "api_key": "unused",
}
settings = {
    "model": {**model, "context_length": 128000},
    "agent": {"verify_on_stop": False},
    "security": {"tirith_enabled": False, "allow_lazy_installs": False},
}
HOME.mkdir(exist_ok=True)
(HOME / "config.yaml").write_text(json.dumps(settings))
# Whatever else Hermes would ask of the internet comes here, and is refused.
os.environ.update(
    https_proxy=address, HTTPS_PROXY=address, no_proxy="127.0.0.1", NO_PROXY="127.0.0.1"
)
hermes = Path(sys.executable).with_name("hermes")
os.environ.update(READER_URL=address + "/v1", READER_MODEL="script", READER_KEY="key")
folders = [str(hermes.parent), os.environ["ONRECORD_PROGRAMS"], os.environ["PATH"]]
os.environ["PATH"] = os.pathsep.join(folders)
if (HOME / "plugins").exists():
    enable = [hermes, "plugins", "enable", "onrecord"]
    subprocess.run(enable, input=b"", capture_output=True, check=True)
command = sys.argv[2:] or [hermes, "chat", "--quiet", "--query", "Go."]
sys.exit(subprocess.run(command, input=b"", check=False).returncode)
