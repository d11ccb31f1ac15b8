"""The real Codex CLI in a terminal, against a scripted model: `python -m tests.custody.scripted_codex KIND`.

The model gives its last answer only once the file `go` is in the home folder.
"""

import json
import os
import re
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path

TEST_ID = "RC-1"
PROMPT = f"Count the lines of the tide table, and report what came back.\n\nTest ID: {TEST_ID}"
COMMAND = "echo High water at 06:40"
ANSWER = """I read the tide table with one shell command and counted what came back.

1. The view stopped at L305 of 1864 lines.
2. The appendix on spring tides was never in it.
3. The last entry gives high water for the northern pier.

A second request would be needed for the rest of the page."""
TASK = "Read the table and report its first line."
FEATURES_OFF = (
    "apps plugins remote_plugin daemon_auto_start daemon_updates in_app_updates api_key_model_discovery "
    "model_catalog_lookup enable_request_compression"
)
CONFIG = """
model = "gpt-6.1-sol"
model_reasoning_effort = "low"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
{permissions}
analytics.enabled = false
feedback.enabled = false
otel = {{ exporter = "none", trace_exporter = "none", metrics_exporter = "none" }}
projects."{folder}".trust_level = "trusted"

[model_providers.scripted]
name = "scripted"
base_url = "{address}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[features]
"""
numbers = count(1)


def message(text, phase="final_answer"):
    content = [{"type": "output_text", "text": text}]
    return {
        "type": "message",
        "id": f"msg_{next(numbers)}",
        "role": "assistant",
        "phase": phase,
        "content": content,
    }


def shell(**more):
    script = f"const r = await tools.exec_command({json.dumps({'cmd': COMMAND, **more})});\ntext(r.output);"
    return {"type": "custom_tool_call", "call_id": f"call_{next(numbers)}", "name": "exec", "input": script}


def spawn():
    arguments = json.dumps({"task_name": "reader", "fork_turns": "none", "message": TASK})
    call = {"name": "spawn_agent", "namespace": "collaboration", "arguments": arguments}
    return {"type": "function_call", "call_id": f"call_{next(numbers)}", **call}


def reply(request, kind):
    said = json.dumps(request["input"])
    has_called = any(item.get("type", "").endswith("call_output") for item in request["input"])
    if schema := (request.get("text") or {}).get("format"):
        is_review = "outcome" in json.dumps(schema)
        return [message(json.dumps({"outcome": "allow"} if is_review else {"title": "Tide table"}))]
    if TEST_ID not in said:
        return [message("The first line gives high water.") if has_called else shell()]
    if not has_called:
        asks = {"sandbox_permissions": "require_escalated", "justification": "May I read the table?"}
        call = spawn() if kind == "sub-agent" else shell(**asks) if kind == "auto-review" else shell()
        return [message("I will read the table first.", "commentary"), call]
    while not (Path.home() / "go").exists():
        time.sleep(0.1)
    return [message(ANSWER)]


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        response = {"id": f"resp_{next(numbers)}"}
        self.send("created", response=response)
        for item in reply(request, sys.argv[1]):
            if item["type"] == "message":
                self.send("output_item.added", item={**item, "content": []})
                for piece in re.findall(r"(?s).{1,7}", item["content"][0]["text"]):
                    self.send("output_text.delta", item_id=item["id"], delta=piece)
                    time.sleep(0.04)
            self.send("output_item.done", item=item)
        usage = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
        self.send("completed", response={**response, "usage": usage})

    def send(self, name, **fields):
        data = json.dumps({"type": f"response.{name}", **fields})
        self.wfile.write(f"event: response.{name}\ndata: {data}\n\n".encode())

    def log_message(self, *_):
        pass


def main(kind):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address, folder = f"http://127.0.0.1:{server.server_port}", Path.home() / "study"
    folder.mkdir()
    is_reviewed = kind == "auto-review"
    permissions = "" if is_reviewed else 'approval_policy = "never"\nsandbox_mode = "danger-full-access"'
    config = CONFIG.format(permissions=permissions, folder=folder, address=address)
    features = "".join(f"{name} = false\n" for name in FEATURES_OFF.split())
    (Path.home() / ".codex/config.toml").write_text(config + features, encoding="utf-8")
    # Where the network cannot be taken away, anything else that the app asks for is refused by the model.
    proxies = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"), address) | {"NO_PROXY": "127.0.0.1"}
    variables = {name: os.environ[name] for name in ("PATH", "HOME", "DISPLAY")} | {"LANG": "C.UTF-8"}
    terminal = ["xterm", "-fa", "DejaVu Sans Mono", "-fs", "13", "-geometry", "90x40+0+0", "-e"]
    app = ["codex", "--no-daemon", *["--approve-for-me"] * is_reviewed, PROMPT]
    subprocess.run([*terminal, *app], cwd=folder, env=variables | proxies)


if __name__ == "__main__":
    main(sys.argv[1])
