"""The standard `csv` module is the independent judge of what a file holds."""

import csv
import io
from contextlib import suppress
from datetime import datetime

from hypothesis import example, given
from hypothesis import strategies as st

from forensics.errors import ForensicsError
from forensics.merge.cutpoints import plan_cutpoints
from forensics.merge.planner import plan_merge
from forensics.merge.request import Request

TESTS = st.sampled_from(["QA-1", "QA-2", None])
MODELS = st.sampled_from(["GPT-5.5", "GPT-5.4-Mini", "gpt 5.5", "GPT-5.5 Low", None])
LEVELS = st.sampled_from(["Low", "Light/Low", "High", None])
SESSIONS = st.sampled_from(["s0", "s1", "s2", None])
ANY_TEXT = st.text(' ,;"\n\r\t=7aé’\u2028', max_size=6)
CELLS = {
    "test_id": TESTS,
    "model_observed": MODELS,
    "model_intelligence_level": LEVELS,
    "session_id": SESSIONS,
}
OPTIONAL = [*list(CELLS)[1:], "url", "output_chars", "truncated", "truncation_note", "notes", ""]
RUNS = st.lists(st.tuples(TESTS, MODELS, LEVELS, st.integers(1, 2), ANY_TEXT), max_size=4)


@st.composite
def files(draw):
    columns = draw(
        st.permutations(["test_id", "remark", *draw(st.lists(st.sampled_from(OPTIONAL), unique=True))])
    )
    row = st.tuples(*(CELLS.get(name, st.none() | ANY_TEXT) for name in columns))
    rows = draw(st.lists(row | st.lists(ANY_TEXT, max_size=3), max_size=5))
    separator = draw(st.sampled_from(",;\t"))
    stream = io.StringIO()
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    csv.writer(stream, delimiter=separator, quoting=quoting).writerows([columns, *rows])
    return stream.getvalue().removesuffix(draw(st.sampled_from(["", "\r\n"]))).encode(), separator


def parse(data, separator):
    return list(csv.reader(io.StringIO(data.decode(), newline=""), delimiter=separator))


@given(files(), RUNS)
@example(
    (b"test_id,model\n", ","), [("QA-1", "GPT-5.5", "Low", 1, ""), ("QA-1", "GPT-5.5 Low", "Low", 1, "")]
)
def test_typed_cells_are_kept_and_a_second_merge_changes_nothing(make_run, file, drawn):
    data, separator = file
    runs = [make_run(f"s{index}", *values) for index, values in enumerate(drawn)]
    plan = plan_merge("r.csv", data, runs)
    before, after = parse(data, separator), parse(plan.content, separator)
    for old, new in zip(before, after, strict=False):
        assert all(cell == kept or not cell.strip() for cell, kept in zip(old, new, strict=True))
    appended = [row for row in plan.rows if row.action == "appended"]
    assert [len(row) for row in after[len(before) :]] == [len(before[0])] * len(appended)
    assert plan_merge("r.csv", plan.content, runs).content == plan.content
    again = plan_merge("r.csv", plan.content, runs, entries=plan.history)
    assert (again.content, again.history) == (plan.content, plan.history)


@given(st.lists(st.integers(1, 3), max_size=5), st.randoms())
def test_reruns_keep_their_rows_when_the_file_is_sorted(make_run, cutpoints, random):
    runs = [make_run(f"s{index}", line=line) for index, line in enumerate(cutpoints)]
    data, entries = b"test_id,timestamp,model,cutpoint_line\r\n", ()
    for second, run in enumerate(runs):
        plan = plan_merge("r.csv", data, [run], Request(now=datetime(2026, 7, 1, 9, 0, second)), entries)
        header, *rows = plan.content.splitlines(keepends=True)
        data, entries = b"".join([header, *random.sample(rows, len(rows))]), plan.history
    table = parse(data, ",")
    found = [table[row.line - 1] for row in plan_merge("r.csv", data, runs, entries=entries).rows]
    assert [int(row[1][17:19]) for row in found] == list(range(len(runs)))


@given(st.sampled_from([b"", b"test_id,a\n", b"\xff\xfe" + "test_id\n".encode("utf-16-le")]), st.binary())
@example(b"test_id,a\n", b'\x81"a""b"x,\r\r\n\r')
def test_any_bytes_are_kept_exactly_or_refused(head, tail):
    with suppress(ForensicsError):
        merged = plan_merge("r.csv", head + tail, []).content
        assert merged == head + tail or merged.startswith(b"session_id,")


@given(RUNS)
def test_each_cutpoint_is_listed_once(make_run, drawn):
    runs = [make_run(f"s{index}", *values) for index, values in enumerate(drawn)]
    partial, _ = plan_cutpoints("c.csv", b"", runs[:1])
    whole, _ = plan_cutpoints("c.csv", partial, runs)
    assert len(parse(whole, ",")) == 1 + len(runs)
    assert plan_cutpoints("c.csv", whole, runs) == (whole, [])
