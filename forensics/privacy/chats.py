"""The one rule for what is a test, and for which chats a command may read."""

import os
import re
from collections.abc import Callable, Sequence

from forensics.errors import InputError
from forensics.inputs.files import InputFile
from forensics.inputs.text import NotATranscript, open_lines
from forensics.limits import MEBIBYTE
from forensics.model.conversation import Conversation
from forensics.model.source import Problem
from forensics.plurals import counted
from forensics.privacy.app_folders import in_app_folder
from forensics.provenance import head_of
from forensics.transcripts import inherited_lines, read_transcript

# The label and the ID, with nothing else on the line but Markdown's marks. `test_id` and `testId` are code.
_TEST_LINE = (
    r"(?m)^[^\S\n]*(?:[-*+•#]+ |\d+[.)] )?[*_`]*(?:(?i:Test[^\S\n]ID)|TEST\\?_ID)[*_`]* ?:"
    r"(?:[^\S\n]|[*_`\"'])*"
    r"([A-Za-z0-9]+(?:(?:[_.]| ?[-‐‑–—] ?)[A-Za-z0-9]+)*)(?:[^\S\n]|[*_`\"'.\\])*$"
)
_FORK = b"history_base"
# A log that has neither holds no test, and need not be parsed.
_HINTS = (b"test", _FORK)
_LABEL = rb"test.{1,6}id|" + _FORK


def stated_test_ids(prompt: str) -> list[str]:
    """The IDs on `Test ID:` lines of their own. One without a digit is a template's placeholder."""
    found = re.findall(_TEST_LINE, prompt) if "test" in prompt.lower() else ()
    return [re.sub(r" ?[-‐‑–—] ?", "-", name) for name in found if any(map(str.isdigit, name))]


def prompt_text(conversation: Conversation) -> str:
    """What the researcher typed. In pasted or pictured text, that cannot surely be told from the rest."""
    told_apart = conversation.marks_speakers and conversation.format != "screenshots"
    kinds = ("prompt",) if told_apart else ("prompt", "prose")
    return "\n".join(e.text for e in conversation.events if e.kind in kinds and not e.withdrawn)


def is_test(conversation: Conversation) -> bool:
    """A sub-agent or the app's reviewer may quote a test's prompt, and is no test for that."""
    return not conversation.of_sub_agent and bool(stated_test_ids(prompt_text(conversation)))


def read_if_test(file: InputFile) -> Conversation | None:
    """Raises as `read_transcript` does."""
    with open_lines(file.path) as lines:
        hinted = (line for line in map(bytes.lower, lines) if any(hint in line for hint in _HINTS))
        if not any(re.search(_LABEL, line) for line in hinted):
            return None
    log = read_transcript(file)
    return log if is_test(log) else None


def without_private_chats(
    files: Sequence[InputFile], must_be_test: Callable[[InputFile], bool]
) -> tuple[list[InputFile], list[Problem]]:
    """The files that a command may read, and a note that counts the others without naming them.

    A file of which `must_be_test` is true stays only as the log of a test, or of a sub-agent of a chat that
    stays. So does the parent of a forked test, unless the user named it.
    """
    from forensics.transcripts.sub_agents import thread_of, working_for

    parents = _parents_of_tests([file for file in files if not must_be_test(file)])
    doubted = [f for f in files if must_be_test(f) or (not f.named and os.path.realpath(f.path) in parents)]
    private = {file for file in doubted if not _may_be_test(file)}
    threads = {file: thread_of(file.path) for file in private if not file.is_capture}
    if any(thread.spawned_by for thread in threads.values()):
        staying = (thread_of(file.path).id for file in files if file not in private and not file.is_capture)
        private -= set(working_for(staying, threads))
    # A test's reviewer is no chat that anyone would miss.
    count = sum(not (file in threads and threads[file].is_sub_agent) for file in private)
    left_out = f"left out {counted(count, 'file')} with no `Test ID:` line in a prompt."
    note = Problem("", f"{left_out} To read one, name it, or add --all.")
    return [file for file in files if file not in private], [note] * bool(count)


def _parents_of_tests(files: Sequence[InputFile]) -> set[str]:
    logs = [file for file in files if not file.is_capture]
    forks = (file for file in logs if len(logs) > 1 and _may_be_fork(file))
    return {os.path.realpath(path) for fork in forks if _may_be_test(fork) for path in _parents(fork)}


def _may_be_fork(file: InputFile) -> bool:
    return file.path.endswith(".zst") or _FORK in head_of(file.path, MEBIBYTE // 4)


def _parents(fork: InputFile) -> list[str]:
    try:
        return list(inherited_lines(fork.path))
    except InputError:
        return []


def _may_be_test(file: InputFile) -> bool:
    try:
        log = None if file.is_capture else read_if_test(file)
    except NotATranscript:
        return False
    except InputError:
        return True  # Nothing of it can be read, and the command will say so.
    # An app's memories and caches are plain text, and quote the prompts of tests.
    return log is not None and (log.format != "text" or not in_app_folder()(file.path))
