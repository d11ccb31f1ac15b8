"""One invented run in every format: it asks about a café, fetches a guide where it can, and answers."""

import json

from tests.logs import URL, answer, item, jsonl, prompt, rollout

PROMPT = "Read the café guide"
ANSWER = "The view stopped at L40, so it’s partial."


def step(kind, **body):
    return {"type": f"CORTEX_STEP_TYPE_{kind}", "status": "CORTEX_STEP_STATUS_DONE", **body}


def row(index, kind, **fields):
    return {"step_index": index, "source": "MODEL", "type": kind, **fields}


def claude(role, content):
    return {"type": role, "parentUuid": None, "sessionId": "s-1", "message": {"content": content}}


def cli_event(kind, **data):
    return {"type": kind, "data": data, "timestamp": "2026-07-01T10:00:00Z"}


def replay(asked, *logs):
    return json.dumps({"prompts": [{"prompt": asked, "logs": logs}]}, ensure_ascii=False)


_FETCH = {"type": "tool_use", "id": "t1", "name": "WebFetch", "input": {"url": URL}}
_SENT = {"id": "c1", "name": "fetch_webpage", "arguments": json.dumps({"urls": [URL], "query": "hours"})}
COPILOT_REQUEST = {
    "message": {"text": PROMPT},
    "modelId": "copilot/gpt-5.4",
    "response": [
        {"kind": "toolInvocationSerialized", "toolId": "copilot_fetchWebPage", "presentation": "hidden"},
        {
            "kind": "toolInvocationSerialized",
            "toolId": "vscode_fetchWebPage_internal",
            "resultDetails": [{"scheme": "https", "authority": "example.com", "path": "/guide"}],
        },
        {"value": ANSWER},
    ],
    "result": {"timings": {"totalElapsed": 7900}, "metadata": {"toolCallRounds": [{"toolCalls": [_SENT]}]}},
}

EXAMPLES = {
    "codex-rollout": rollout(
        prompt(PROMPT), item("web_search_call", action={"type": "open_page", "url": URL}), answer(ANSWER)
    ),
    "codex-exec-json": jsonl(
        {"type": "thread.started", "thread_id": "s-1"},
        {"type": "turn.started"},
        {"type": "item.started", "item": {"type": "web_search", "query": "", "action": {"type": "other"}}},
        {"type": "item.completed", "item": {"type": "web_search", "query": URL}},
        {"type": "item.completed", "item": {"type": "agent_message", "text": ANSWER}},
        {"type": "turn.completed"},
    ),
    "codex-app-markdown": f"""# Guide

> {PROMPT}

<details><summary>1 previous message</summary>

> <details><summary>Searched web 1 time</summary>
> <details><summary>Searched web 1 time</summary>
>
> - Searched web for `{URL}`
>
> </details>
> </details>
</details>

{ANSWER}
""",
    "codex-terminal-markdown": f"# Codex conversation\n\n## User\n\n{PROMPT}\n\n## Activity\n\n"
    f"    Searched the web for {URL}\n\n## Assistant\n\n{ANSWER}\n",
    "cascade-markdown": f"# Cascade Chat Conversation\n\n  Note: _Only the chat._\n\n### User Input"
    f"\n\n{PROMPT}\n\n*Read URL content from /guide *\n\n### Planner Response\n\n{ANSWER}\n",
    "cascade-trajectory": json.dumps(
        {
            "steps": [
                step("USER_INPUT", userInput={"userResponse": PROMPT}),
                step("READ_URL_CONTENT", readUrlContent={"url": URL}),
                step("PLANNER_RESPONSE", plannerResponse={"response": ANSWER}),
            ]
        },
        indent=1,
        ensure_ascii=False,
    ),
    "cascade-antigravity-jsonl": jsonl(
        row(0, "USER_INPUT", content=f"<USER_REQUEST>\n{PROMPT}\n</USER_REQUEST>"),
        row(1, "PLANNER_RESPONSE", tool_calls=[{"name": "read_url_content", "args": {"Url": f'"{URL}"'}}]),
        row(2, "GENERIC", content="Total Lines: 90"),
        row(3, "PLANNER_RESPONSE", content=ANSWER),
    ),
    "cursor-markdown": "# Guide\n_Exported on 2026/7/1 at GMT+8 1:47:34 from Cursor (2.6.11)_\n\n"
    f"---\n\n**User**\n\n{PROMPT}\n\n---\n\n**Cursor**\n\n{ANSWER}\n",
    "cursor-jsonl": jsonl(
        {
            "role": "user",
            "message": {"content": [{"type": "text", "text": f"<user_query>{PROMPT}</user_query>"}]},
        },
        {"role": "assistant", "message": {"content": [_FETCH, {"type": "text", "text": ANSWER}]}},
        {"type": "turn_ended", "status": "success"},
    ),
    "cursor-text": f"user:\n<user_query>\n{PROMPT}\n</user_query>\n\n"
    f"assistant:\n[Tool call] WebFetch\n  url: {URL}\n{ANSWER}\n",
    "copilot-json": json.dumps(
        {"responderUsername": "GitHub Copilot", "requests": [COPILOT_REQUEST]}, ensure_ascii=False
    ),
    "copilot-log": jsonl(
        {"kind": 0, "v": {"requests": []}},
        {"kind": 2, "k": ["requests"], "v": [{**COPILOT_REQUEST, "response": [{"value": "A draft"}]}]},
        {"kind": 2, "k": ["requests", 0, "response"], "i": 0, "v": COPILOT_REQUEST["response"]},
        {"kind": 1, "k": ["customTitle"], "v": "Guide"},
        {"kind": 3, "k": ["customTitle"]},
    ),
    "copilot-text": f"sam: {PROMPT}\n\nGitHub Copilot: Fetched {URL}\n\n{ANSWER}\n",
    "claude-code": jsonl(
        {"type": "summary", "summary": "Guide"},
        claude("user", PROMPT),
        claude("assistant", [_FETCH]),
        claude("user", [{"type": "tool_result", "tool_use_id": "t1", "content": "It opens at nine."}]),
        claude("assistant", [{"type": "text", "text": ANSWER}]),
    ),
    "claude-code-text": f"╭─ Claude Code v2.1.90 ─╮\n\n❯ {PROMPT}\n\n⏺ Fetch({URL})\n"
    f"  ⎿  Received 2KB (200 OK)\n\n⏺ {ANSWER}\n",
    "cascade-hook-jsonl": jsonl(
        {"type": "user_input", "user_input": {"user_response": PROMPT}},
        {"type": "read_url_content", "read_url_content": {"url": URL}},
        {"type": "planner_response", "planner_response": {"response": ANSWER}},
    ),
    "copilot-answer": f'Using "Fetch Web Page"\n\nFetched {URL}\n\n{ANSWER}\n',
    "copilot-cli-events": jsonl(
        cli_event("session.start", sessionId="s-1"),
        cli_event("user.message", content=PROMPT),
        cli_event("tool.execution_start", toolCallId="c1", toolName="web_fetch", arguments={"url": URL}),
        cli_event("assistant.message", content=ANSWER),
    ),
    "copilot-cli-markdown": f"# 🤖 Copilot CLI Session\n\n### 👤 User\n\n{PROMPT}\n\n"
    "---\n\n<sub>⏱️ 2s</sub>\n\n"
    f'### ✅ `web_fetch`\n\n<details>\n<summary>Arguments</summary>\n\n```json\n{{"url": "{URL}"}}\n```\n\n'
    f"</details>\n\n---\n\n### 💬 Copilot\n\n{ANSWER}\n",
    "copilot-fetch-output": f"{ANSWER}\nHere is some relevant context from the web page {URL}:\n...\nCafé\n",
    "copilot-replay": replay(
        PROMPT,
        {"kind": "toolCall", "tool": "fetch_webpage", "args": _SENT["arguments"]},
        {"kind": "request", "response": {"message": [ANSWER]}},
    ),
    "specstory": f"<!-- Generated by SpecStory, Markdown v2.1.0 -->\n\n_**User**_\n\n{PROMPT}\n\n---\n\n"
    f'_**Agent**_\n\n<tool-use data-tool-name="WebFetch"><details>\n `{URL}`\n'
    f"</details></tool-use>\n\n{ANSWER}\n",
    "text": f"Agent: GPT-5.5 Extra High\nVersion: 26.5\nPrompt: {PROMPT}\nOutput:\n{ANSWER}\n",
}
