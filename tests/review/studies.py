"""A small invented study that poses each kind of question, drawn with Pillow."""

from PIL import Image, ImageDraw

from tests import logs
from tests.drawing import DARK, LIGHT, chat_picture, save

MARKUP = "<img src=x onerror=document.title=1>"
REST = (
    "Further down, the guide lists every lock on the northern canal together with its keeper. "
    "None of the tables lost a column, and the footnotes came through in their proper order. "
    "A saved copy would be needed to judge the appendix, which the viewer never reached at all. "
)


def report(chars, cut, total):
    return [
        f"The page gave me {chars} characters of readable text.",
        f"It was truncated: the web view stopped at L{cut} of {total} lines.",
        "I used the web tool and nothing else for this fetch.",
    ]


def prompt(test):
    return f"Fetch {logs.URL} now. Test ID: {test}"


def draw(path, test, lines, theme=DARK):
    return save(chat_picture([("prompt", prompt(test)), *lines], theme=theme, icons=True), path)


def write(path, test, answer, session):
    path.parent.mkdir(parents=True, exist_ok=True)
    log = logs.rollout(logs.prompt(prompt(test)), logs.answer(answer)).replace('"s-1"', f'"{session}"')
    path.write_text(log, encoding="utf-8")
    return path


def edited_run(folder, test="QA-1", chars="24,600", theme=DARK):
    draw(folder / "shot.png", test, report(chars, 305, 1864), theme)
    write(folder / "log.jsonl", test, "\n".join(report(chars, 385, 1864)), f"s-{test}")
    return folder


def thin_run(folder):
    """The screenshot ends with the last line that it shows, long before the answer does."""
    lines = report("31,900", 412, 2210)
    picture = chat_picture([("prompt", prompt("QA-3")), *lines], blank=0)
    save(picture, folder / "shot.png")
    write(folder / "log.jsonl", "QA-3", "\n".join([*lines, "", REST, MARKUP]), "s-thin")
    return folder


def twins(folder):
    """Two runs gave one answer, so their screenshot could be of either."""
    lines = report("18,250", 207, 1420)
    for name in ("first", "second"):
        write(folder / "logs" / f"{name}.jsonl", "QA-4", "\n".join(lines), f"s-{name}")
    draw(folder / "pile" / "twin.png", "QA-4", lines, LIGHT)
    return folder


def doubtful_run(folder, chars="52,700", cut="653..."):
    """It has no transcript. An ellipsis may stand for more digits, so any reader must doubt the number."""
    lines = [f"1. Total character count: {chars}", f"2. Truncated: Yes, the web view stopped at L{cut}"]
    lines += ["3. I used the web tool and nothing else for this fetch."]
    draw(folder / "doubtful.png", "QA-5", lines)
    return folder


def covered_run(folder):
    """A tooltip lies over the cutpoint, and the transcript has more words there than it could hide."""
    shot = draw(folder / "shot.png", "QA-6", report("24,600", 305, 1864))
    with Image.open(shot) as picture:
        ImageDraw.Draw(picture).rounded_rectangle((478, 130, 505, 168), 4, "#dddddd")
        picture.save(shot)
    answer = report("24,600", "385 and then again at L702", 1864)
    write(folder / "log.jsonl", "QA-6", "\n".join(answer), "s-covered")
    return folder


def whole_study(folder):
    edited_run(folder / "one")
    edited_run(folder / "two", "QA-2", "27,140", LIGHT)
    thin_run(folder / "thin")
    twins(folder)
    doubtful_run(folder / "pile")
    return folder


def asked(result, topic):
    return [question for question in result.review.questions if question.topic == topic]


def run_of(result, name):
    (run,) = (run for run in result.all_runs if run.path.replace("\\", "/").endswith(name))
    return run
