"""Renders the HTML templates. Text from inputs is escaped, so it stays text."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from forensics.plurals import counted
from forensics.report.markdown import MARKUP
from forensics.report.questions import answer_in_words
from forensics.report.text import inert, place
from forensics.version import PACKAGE, VERSION


def render(template: str, **values: object) -> str:
    """The page that `templates/<template>` makes of `values`. Pages extend base.html."""
    return environment().get_template(template).render(**values)


@cache
def environment() -> Environment:
    pages = Environment(
        loader=PackageLoader("forensics.report.html"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_without_controls,
    )
    pages.globals.update(version=VERSION, package=PACKAGE, counted=counted, markup=MARKUP.pattern)
    pages.filters["place"] = place
    pages.filters["in_words"] = answer_in_words
    return pages


def _without_controls(value: object) -> object:
    """A direction override in an input could make a page show its words in another order."""
    return inert(value) if isinstance(value, str) and not isinstance(value, Markup) else value
