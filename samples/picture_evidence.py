"""Takes the README's picture of an evidence page. Run `python -m samples.picture_evidence`."""

from pathlib import Path

from benchmarks.invented.camera import chromium
from benchmarks.invented.shot import save_small
from forensics.api.diff import diff
from forensics.report.html.evidence import evidence_page
from samples.draw import STUDY

PICTURE = Path(__file__).parent.parent / "docs" / "evidence-page.png"
WIDTH = 1040


def main() -> None:
    result = diff(STUDY / "2-edited")
    with chromium() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": 1400}, device_scale_factor=1.5)
        page.set_content(evidence_page(result))
        bottom = page.locator(".change").last.evaluate("card => card.getBoundingClientRect().bottom")
        save_small(page.screenshot(clip={"x": 0, "y": 0, "width": WIDTH, "height": bottom + 32}), PICTURE)


if __name__ == "__main__":
    main()
