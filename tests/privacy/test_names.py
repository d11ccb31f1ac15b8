"""A home folder is hidden however it is spelt, and text that only looks like one stays."""

import pytest

from forensics.privacy.names import redacted

HOMES = {
    "/Users/quillon/a": "~/a",
    "/home/quillon": "~",
    "PATH=/bin:/home/quillon/bin": "PATH=/bin:~/bin",
    "/srv/disk2/home/quillon/a": "~/a",
    "/Volumes/Old Mac/Users/quillon/a": "~/a",
    "file:///Users/quillon/a": "file://~/a",
    r"\/Users\/quillon\/a": r"~\/a",
    "open?path=%2FUsers%2Fquillon%2Fa": "open?path=~%2Fa",
    "http://localhost:5173/@fs/Users/quillon/a": "http://localhost:5173/@fs/~/a",
    r"C:\Users\Ada Quillon\a": r"~\a",
    r"c:\\users\\quillon\\a": r"~\\a",
    r"C:\Users\QUILLO~1\a": r"~\a",
    "file:///c%3A/Users/Ada%20Quillon/a": "file:///~/a",
    "/c/Users/quillon/a": "~/a",
    "/cygdrive/d/users/quillon/a": "~/a",
    "/mnt/c/Users/quillon/a": "~/a",
    r"\\wsl$\Ubuntu\home\quillon\a": r"~\a",
    r"\\wsl.localhost\Ubuntu-22.04\home\quillon\a": r"~\a",
    "//wsl.localhost/Ubuntu/home/quillon/a": "~/a",
    "projects/-Users-quillon-study/a": "projects/~-study/a",
    "-home-quillon-study": "~-study",
    "C--Users-quillon-study": "~-study",
    ".cursor/projects/Users-quillon-study": ".cursor/projects/~-study",
    "wc ~quillon/a": "wc ~/a",
    "cd ~quillon": "cd ~",
}
OTHER = [
    "https://example.org/home/about",
    "example.org/home/about and https://example.org/a/users/7/posts",
    "~10k tokens, ~half of it, ~L305/L400, ~~struck~~ and ~/site/home/index.html",
    "--home-dir my-home-page",
    "Users-only pages",
]


@pytest.mark.parametrize("text", HOMES)
def test_a_home_is_hidden(text):
    assert redacted(text) == HOMES[text]


@pytest.mark.parametrize("text", [text for text in HOMES if "quillon" in text])
def test_its_owner_is_then_hidden_everywhere(text):
    assert redacted([text, "Quillon ran it"])[1] == "[user] ran it"


def test_a_name_of_several_parts_is_hidden_whole_in_a_folders_name():
    assert redacted(["/Users/ada.quillon/a", "-Users-ada-quillon-study"]) == ["~/a", "~-study"]


@pytest.mark.parametrize("text", OTHER)
def test_what_is_no_home_stays(text):
    assert redacted(text) == text


@pytest.mark.parametrize(
    ("folder", "text", "hidden"),
    [
        (
            "/Users/quillon",
            "/tmp/quillon_2.html on quillons-MacBook",
            "/tmp/[user]_2.html on [user]s-MacBook",
        ),
        (r"C:\Users\Zoë Ibáñez", r"It is in C:\Users\Zoë Ibáñez now.", "It is in ~ now."),
        (
            r"C:\Users\Zoë Ibáñez\a",
            "Ms Ibanez, Iba\u0301n\u0303ez, Ib%C3%A1%C3%B1ez",
            "Ms [user], [user], [user]",
        ),
        (None, r"Saved in C:\Users\Ana de la Vega. Vega has it.", "Saved in ~. [user] has it."),
        (r"C:\Users\Ada Quillon", "/tmp/aquillon.html in Canada", "/tmp/[user].html in Canada"),
        (None, r"Saved in C:\Users\quillon for now.", "Saved in ~ for now."),
    ],
)
def test_a_name_is_known_from_the_runs_folder_and_hidden_in_each_part(folder, text, hidden):
    assert redacted(text, [folder]) == hidden
