"""The kinds of step that the logs of Cascade and Antigravity share."""

STEP_PREFIX = "CORTEX_STEP_TYPE_"
TOOL_STEPS = frozenset(
    """READ_URL_CONTENT VIEW_CONTENT_CHUNK SEARCH_WEB RUN_COMMAND COMMAND_STATUS VIEW_FILE VIEW_FILE_OUTLINE
    VIEW_CODE_ITEM LIST_DIRECTORY GREP_SEARCH FIND CODE_ACTION MCP_TOOL READ_TERMINAL SEND_COMMAND_INPUT
    BROWSER_SUBAGENT GENERIC""".split()  # noqa: SIM905
)
BOOKKEEPING_STEPS = frozenset(
    """CHECKPOINT CONVERSATION_HISTORY SYSTEM_MESSAGE EPHEMERAL_MESSAGE TASK_BOUNDARY KNOWLEDGE_ARTIFACTS
    KNOWLEDGE_GENERATION RETRIEVE_MEMORY MEMORY SUGGESTED_RESPONSES""".split()  # noqa: SIM905
)


def has_failed(status: object) -> bool | None:
    """By a step's status. None for one that is running or was cancelled."""
    return {"ERROR": True, "DONE": False}.get(str(status).upper().removeprefix("CORTEX_STEP_STATUS_"))
