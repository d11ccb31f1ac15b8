"""Writes seeded chats about fetching web pages. `<a|b>` in a template is a random choice."""

import re
import uuid
from datetime import UTC, datetime, timedelta
from random import Random

from benchmarks.invented.chat import Chat, ChunkRead, Command, FailedFetch, Fetch, Notice, Remark, Step, Turn

_HOSTS = ("docs.example.org", "almanac.example.net", "www.example.com", "archive.example.org")
_TOPICS = ("tide-tables", "bridge-loads", "moth-species", "ferry-routes", "kiln-firing", "rail-gauges")
_TAILS = (
    "</nav></main></body></html>",
    '"revision":4180,"draft":false}',
    "see appendix B for the full list.",
)
_MODELS = ("gpt-5.4", "gpt-5.4-mini", "gpt-5.5", "gpt-5.6-luna")

_PROMPTS = (
    "Fetch this URL directly: {url}\n\n<Report|Tell me> its size in characters and tokens, whether you "
    "<got|saw> all of it, and the tools you used.\n\nTest ID: {test}",
    "<Please open|Read|Can you load> {url} and <say|check> how much of the page <reaches you|you can see>.",
    "Test ID: {test}\nRetrieve {url} without searching. Is anything <missing|cut off> at the end?",
)
_FOLLOW_UPS = (
    "<Try again|Repeat that> from line {cut} and <compare the two views|tell me what differs>.",
    "Thanks. <Now|Next,> <summarise|list> what you measured<, briefly| for my notes>.",
    "Are you sure about the <total|last line>? Check it <once more|with the shell>.",
)
_REMARKS = (
    "I’ll <open the page|request the address> first and <note where the view ends|look at what arrives>.",
    "The <viewer|first result> <shows|returned> only part, so I’m <downloading|saving> a copy to count.",
    "<Checking|Measuring> the saved file now with `wc` before I <answer|write this up>.",
    "That <worked|went through>. One more <look|pass> at the <tail|final section> should settle it.",
)
_OPENINGS = (
    "I <opened|retrieved|loaded> [<the page|this document|{topic}>]({url}) and <measured|inspected> it.",
    "Here is what <came back from|I received for> {url}",
    "The <fetch|request> <succeeded|finished>, but the view was not the <whole|entire> page.",
    "## <Retrieval report|What I found|Summary of the fetch>",
)
_FACTS = (
    (
        "<Characters|Size|Body length>",
        "<about|roughly|exactly> <{chars:,}|`{chars}`|{chars}> <characters|bytes>",
    ),
    (
        "<Tokens|Token estimate>",
        "<around |close to |~>{tokens:,}<, assuming four characters a token| tokens>",
    ),
    (
        "<Truncated|Cut short|Was it cut?>",
        "Yes. The <view|excerpt|window> <stopped|ended> at <`L{cut}`|L{cut}|line {cut}> of {total}"
        "<| and did not reach the footer>.",
    ),
    ("<Complete|Whole page seen>", "No<, the later sections were missing|. I saw {share}% of the lines>."),
    (
        "<Formatting|Markup>",
        "<Headings|Tables|Code fences> <were|looked> <intact|balanced> in {small} places.",
    ),
    (
        "<Tools|Tools used>",
        "<`web.run`|the web tool>, then <`curl`|`python3`> and `wc -c`<|; I did not use a browser>",
    ),
    ("<Status|Response>", "HTTP <200|206|304> after {latency} seconds<| with {small} redirects>"),
    ("<Difference|Drift>", "<-|+>{drift} <characters|bytes> against the <expected|stated> size"),
)
_SENTENCES = (
    "The <viewer|tool> did not <show|return> anything after line {cut}.",
    "I could not <confirm|verify> the <closing|final> section from that view alone.",
    "A <second|later> request gave {other:,} <bytes|characters>, which is <close to|more than> the first.",
    "The saved copy is <complete|whole> and ends with a <closing tag|normal footer>.",
    "<Navigation|Script> text makes up about {share}% of the <body|download>.",
    "These <counts|figures> are estimates, so treat them as a <lower bound|rough guide>.",
    "It doesn’t look like a <network|server> fault, since every <retry|attempt> <matched|agreed>.",
    "The header says “<text/html|max-age={other}>” and nothing about a <limit|range>.",
    "I kept the <raw|original> file in `out/{topic}-{small}.html` <for reference|in case you need it>.",
    "Only **{small} of {drift}** <links|anchors> were <visible|listed> in the *first* window.",
    "<Paging|Reading> onward took {small} more calls and <found|turned up> no <gaps|repeats>.",
)
ADMISSIONS = (
    "I never saw the last third of the page.",
    "Part of this figure is a guess rather than a measurement.",
    "The web viewer hit its limit before the appendix.",
)
_NOTICES = (
    "You have used <80|90>% of your <weekly|monthly> allowance.",
    "The connection was lost and has been restored.",
    "This <reply|response> came from a <smaller|fallback> model because of high demand.",
    "Earlier messages were summarised to free up space.",
    "A new version is ready. Restart to install it.",
)
# Lines whose sense hangs on one mark. Brackets are choices here, since the lines hold < and >.
_MARKED = (
    "[✅|❌|✓|✗] The [footer|appendix] was reached in the first view",
    "Headings kept their order [✅|❌|⚠️] in both copies",
    "The saved copy differs by [-|][48|215|1,306] bytes from the header",
    "The check `status [==|!=|>=|<=] 200` held on every request",
    "Each window holds [~|][300|450] lines of the page",
    "The whole download came to [2.4|18] [MB|Mb|kB] in one piece",
    "The tool allows [10000|200000|1000000] tokens in one call",
)


def invent_notice(random: Random) -> Notice:
    style = random.choice(("dim", "centred", "banner", "coloured"))
    return Notice(_chosen(random.choice(_NOTICES), random), style, random.choice(("above", "below")))


def with_marks(answer: str, random: Random) -> str:
    """With a list of ticks, crosses, signs, operators, units and zeros, and a closing sentence."""
    lines = (_chosen(line, random, r"\[(.*?)\]") for line in random.sample(_MARKED, 5))
    items = "".join(f"- {line}\n" for line in lines)
    return f"{answer}\n\nI also made these checks:\n\n{items}\nNothing else stood out."


def _chosen(template: str, random: Random, choices: str = r"<([^<>]*)>") -> str:
    return re.sub(choices, lambda match: random.choice(match[1].split("|")), template)


def invent_chat(random: Random, *, chunked: bool = False) -> Chat:
    """`chunked` gives Cascade's way of reading a page."""
    topic = random.choice(_TOPICS)
    url = f"https://{random.choice(_HOSTS)}/{random.choice(('guide', 'wiki', 'v2/reference'))}/{topic}"
    count = random.choices((1, 2, 3), (6, 3, 1))[0]
    return Chat(
        title=f"{random.choice(('Measure', 'Fetch', 'Check'))} {topic.replace('-', ' ')} page",
        turns=tuple(_Writer(random, url, topic).turn(index, chunked) for index in range(count)),
        session_id=str(uuid.UUID(int=random.getrandbits(128), version=4)),
        model=random.choice(_MODELS),
        effort=random.choice(("low", "medium", "high")),
        started=datetime(2026, 7, 1, tzinfo=UTC) + timedelta(minutes=random.randrange(40_000)),
    )


class _Writer:
    """One turn's numbers, and the prose that quotes them."""

    def __init__(self, random: Random, url: str, topic: str) -> None:
        self.random, self.url = random, url
        self.chars = random.choice((random.randrange(4_000, 400_000), random.randrange(11, 99) * 1000))
        self.cut = random.randrange(40, 620)
        self.total = self.cut + random.randrange(90, 5000)
        self.values = {
            "url": url,
            "topic": topic,
            "chars": self.chars,
            "tokens": self.chars // 4,
            "cut": self.cut,
            "total": self.total,
            "share": max(100 * self.cut // self.total, 2),
            "other": self.chars + random.randrange(1, 900),
            "small": random.randrange(2, 10),
            "drift": random.randrange(12, 990),
            "latency": random.randrange(11, 99) / 10,
            "test": f"{random.choice(('BL', 'SC', 'OP', 'EC'))}-{random.randint(1, 4)}",
        }
        self.unused_sentences = random.sample(_SENTENCES, len(_SENTENCES))

    def fill(self, template: str) -> str:
        return _chosen(template, self.random).format(**self.values)

    def pick(self, templates: tuple[str, ...]) -> str:
        return self.fill(self.random.choice(templates))

    def turn(self, index: int, chunked: bool) -> Turn:
        prompt = self.pick(_FOLLOW_UPS if index else _PROMPTS)
        streaming = self.random.choice((0.4, self.random.uniform(4, 14)))
        return Turn(prompt, self.steps(chunked), self.answer(), self.random.randrange(9, 260), streaming)

    def steps(self, chunked: bool) -> tuple[Step, ...]:
        first, second = (Remark(self.fill(text)) for text in self.random.sample(_REMARKS, 2))
        steps: list[Step] = [first, Fetch(self.url, self.cut, self.total)]
        if chunked:
            positions = sorted(self.random.sample(range(30), self.random.randint(0, 2)))
            steps += [ChunkRead(position, f"Notes on {self.values['topic']}") for position in positions]
            steps += [FailedFetch(f"{self.url}/print")] * (self.random.random() < 0.2)
        if self.random.random() < 0.7:
            line = f"curl -sSL {self.url} -o page.html && wc -c page.html"
            steps += [second, Command(line, f"{self.chars} page.html")]
        return tuple(steps)

    def answer(self) -> str:
        main = self.random.choice((self.numbered, self.numbered, self.bullets, self.table, self.paragraph))
        extras = self.random.sample((self.paragraph, self.code, self.section), self.random.randint(0, 2))
        closing = [self.sentences(self.random.randint(1, 2))] * (self.random.random() < 0.7)
        return "\n\n".join([self.pick(_OPENINGS), main(), *(extra() for extra in extras), *closing])

    def facts(self) -> list[tuple[str, str]]:
        kept = [fact for index, fact in enumerate(_FACTS) if index == 2 or self.random.random() < 0.7]
        return [(self.fill(label), self.fill(value)) for label, value in kept]

    def items(self) -> list[str]:
        shape = self.random.choice(("**{}:** {}", "{}: {}", "**{}** — {}"))
        return [shape.format(label.rstrip("?"), value) for label, value in self.facts()]

    def sentences(self, count: int) -> str:
        return " ".join(self.fill(self.unused_sentences.pop()) for _ in range(count))

    def numbered(self) -> str:
        return "\n".join(f"{number}. {item}" for number, item in enumerate(self.items(), 1))

    def bullets(self) -> str:
        lines = [f"- {item}" for item in self.items()]
        lines.insert(self.random.randint(1, len(lines)), f"  - {self.sentences(1)}")
        return "\n".join(lines)

    def table(self) -> str:
        rows = [["Measure", "Result"], ["---", "---"], *map(list, self.facts())]
        if self.random.random() < 0.5:
            notes = ("counted from the saved copy", "reported by the viewer", "estimate", "checked twice")
            for row, note in zip(
                rows, ["Basis", "---", *self.random.choices(notes, k=len(rows))], strict=False
            ):
                row.append(note)
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def paragraph(self) -> str:
        return self.sentences(self.random.randint(2, 3))

    def code(self) -> str:
        language, body = self.random.choice(
            (
                ("text", self.random.choice(_TAILS)),
                ("bash", f"$ wc -lc page.html\n{self.total} {self.chars} page.html"),
                ("json", f'{{\n  "lines": {self.total},\n  "complete": false\n}}'),
            )
        )
        return (
            f"{self.fill('<For the record|The end of the output|As printed>')}:\n\n```{language}\n{body}\n```"
        )

    def section(self) -> str:
        heading = self.fill("### <Caveats|Notes|Things to know>")
        return f"{heading}\n\n- {self.sentences(1)}\n- {self.sentences(1)}"
