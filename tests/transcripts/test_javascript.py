import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics.transcripts.javascript import COMPUTED, is_computed, tool_calls


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("{open:[{ref_id:'a',\"lineno\": 1_200},],\n}", {"open": [{"ref_id": "a", "lineno": 1200}]}),
        ("{a: /* b: 1, */ null, // c: 2\n d: true}", {"a": None, "d": True}),
        (r"{a: 'it\'s \x41\u{1F600}', b: `x` + 'y'}", {"a": "it's A😀", "b": "xy"}),
        ("{a: '}) tools.other(', b: 2}", {"a": "}) tools.other(", "b": 2}),
        ("{a: page, b: `${x}`, c: f(1, 2), d: 4}", {"a": COMPUTED, "b": COMPUTED, "c": COMPUTED, "d": 4}),
        ("{a: 40 + step, b: 2 * 50, c: -1}", dict.fromkeys("abc", COMPUTED)),
        ("{a: list.map(u => ({ref_id: u})), b: 1}", {"a": COMPUTED, "b": 1}),
        ("{lineno}", {"lineno": COMPUTED}),
        ("", {}),
    ],
)
def test_literals_are_read_and_the_rest_is_unknown(source, value):
    assert tool_calls(f"await tools.run({source});") == [("run", value)]


def test_a_constant_is_followed():
    assert tool_calls('const url = "a";\ntools.run({url})') == [("run", {"url": "a"})]


@pytest.mark.parametrize(
    "setup",
    [
        'let url = "a"; url = next();',
        '{const url = "a";} const url = "b";',
        'const url = ["a"]; url.push("b");',
        "const url = {at: 1}; url.at = 2;",
        'const url = "a"; for (let url of all)',
        'const url = "a"; all.map(url => ',
        'const url = "a"; function get(url, at) {',
    ],
)
def test_a_name_whose_value_may_have_changed_is_unknown(setup):
    assert tool_calls(setup + "tools.run({url})") == [("run", {"url": COMPUTED})]


def test_calls_in_comments_and_strings_are_none():
    source = "// tools.a({})\nconst s = 'tools.b({})'; s.replace(/'/g, ''); tools['c']({}); tools.d({})"
    assert [name for name, _ in tool_calls(source)] == ["c", "d"]


def test_deep_and_self_multiplying_values_are_given_up_on():
    doubling = "const a0 = [1];" + "".join(f"const a{n + 1} = [a{n}, a{n}];" for n in range(80))
    for source in ("tools.run(" + "[" * 50_000, doubling + "tools.run(a80)"):
        assert is_computed(tool_calls(source)[0][1])


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 10**12) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.from_regex(r"[a-z_]+", fullmatch=True), inner),
    max_leaves=10,
)
PIECES = st.sampled_from(
    [*"{}[](),:;'\"`/\\+=.\n1é²", "tools.run(", "const a=", "a", "/*", "${", "\\u{", "..."]
)


@given(VALUES, st.booleans(), st.sampled_from([None, 2]))
def test_json_reads_back_as_itself(value, escaped, indent):
    assert tool_calls(f"tools.run({json.dumps(value, ensure_ascii=escaped, indent=indent)})") == [
        ("run", value)
    ]


@given(st.lists(PIECES, max_size=60).map("".join))
def test_junk_after_a_call_does_not_change_it(junk):
    assert tool_calls("tools.first({at: 1});" + junk)[0] == ("first", {"at": 1})
