"""Reads each of a study's files once, and keeps what it holds until its run is known."""

from collections.abc import Sequence
from copy import copy
from itertools import groupby
from typing import IO

from forensics.errors import InputError
from forensics.findings import Finder, Rules, Tokenizer, find
from forensics.inputs.files import InputFile, problem_from
from forensics.inputs.text import is_another_kind
from forensics.model.change import Comparison
from forensics.model.conversation import Conversation
from forensics.model.finding import Finding
from forensics.model.progress import Progress
from forensics.model.screen import Screen
from forensics.model.source import Problem
from forensics.privacy.credentials import Credentials
from forensics.recognition.batch import read_screens
from forensics.recognition.options import ReadOptions
from forensics.recognition.recording_batch import RECORDINGS_STAGE
from forensics.study.disk_store import DiskStore
from forensics.study.pairing.captures import Shot
from forensics.study.pairing.stretches import Stretches
from forensics.transcripts import read_transcript

# Large enough that starting the workers again costs little, small enough to hold in memory.
_SCREENS_AT_ONCE = 400


class _Estimates(Tokenizer):
    """No fact of a study rests on a token count of ours, so the vocabulary is not worth loading."""

    @property
    def vocabulary(self) -> None:
        return None


class Records:
    def __init__(
        self,
        files: Sequence[InputFile],
        options: ReadOptions,
        rules: Rules,
        progress: Progress,
        stored: IO[bytes],
    ) -> None:
        self.files = {file.path: file for file in files}
        self.options, self.rules, self._progress = options, rules, progress
        # By path.
        self.conversations = DiskStore[Conversation](stored)
        self.findings = DiskStore[list[Finding]](stored)
        self.screens = DiskStore[list[Screen]](stored)
        # By the captures and the transcript that were compared.
        self.comparisons = DiskStore[Comparison](stored)
        self.stretches = Stretches()
        self.credentials = Credentials(rules)
        self.passed_over: list[Problem] = []
        self.problems: list[Problem] = []
        self.notes: list[Problem] = []

    def read_transcripts(self, files: Sequence[InputFile]) -> list[str]:
        """Gives the paths of those that could be read."""
        readable = []
        for done, file in enumerate(files):
            self._progress("Reading transcripts", done, len(files))
            finder = Finder(self.rules, _Estimates())
            try:
                conversation = read_transcript(file, finder)
                self.findings[file.path] = finder.finish(conversation)
            except InputError as error:
                is_other = is_another_kind(error, file)
                (self.passed_over if is_other else self.problems).append(problem_from(error))
            else:
                self.conversations[file.path] = conversation
                self.credentials.learn(conversation)
                self.problems += conversation.problems
                readable.append(file.path)
        return readable

    def read_captures(self, files: Sequence[InputFile]) -> list[Shot]:
        shots: list[Shot] = []
        for start in range(0, len(files), _SCREENS_AT_ONCE):

            def progress(stage: str, done: int, total: int, before: int = start) -> None:
                is_share = stage == RECORDINGS_STAGE
                self._progress(stage, done if is_share else before + done, total if is_share else len(files))

            screens, problems = read_screens(files[start : start + _SCREENS_AT_ONCE], self.options, progress)
            self.problems += problems
            for path, of_file in groupby(screens, key=lambda screen: screen.path):
                self.screens[path] = list(of_file)
            shots += self.stretches.shots_of(screens)
        return shots

    def with_own_messages(self) -> "Records":
        """The same records. The problems and notes that are added to these are not added to the original."""
        twin = copy(self)
        twin.problems, twin.notes = [*self.problems], [*self.notes]
        return twin

    def find(self, conversation: Conversation) -> list[Finding]:
        return find(conversation, self.rules, _Estimates())
