"""Reads one screenshot from start to end: geometry, layout, text, roles and flaws."""

from dataclasses import replace
from statistics import median

from forensics.errors import InputError
from forensics.labels import Labels
from forensics.model.screen import Line, Screen
from forensics.model.source import Box
from forensics.screens.geometry.fragments import find_fragments
from forensics.screens.geometry.ink import Pixels, estimate_em
from forensics.screens.geometry.page import Page, find_geometry
from forensics.screens.geometry.rows import bounds_of
from forensics.screens.layout.column import Layout, find_layout
from forensics.screens.layout.footer import controls_text
from forensics.screens.lines.engine import Engine
from forensics.screens.lines.line_reader import LineReader, PaneText
from forensics.screens.lines.order import Row, reading_order
from forensics.screens.lines.words import Piece, mean_confidence
from forensics.screens.meaning.ending import ends_blank, ends_in_open_box, icons_under
from forensics.screens.meaning.flaws import flaws_of
from forensics.screens.meaning.frames import frames_of
from forensics.screens.meaning.legibility import why_illegible
from forensics.screens.meaning.norm import Norm, norm_of
from forensics.screens.meaning.roles import assign_roles, number_blocks
from forensics.screens.meaning.style import StyledRow, styled
from forensics.screens.meaning.trimming import trimmed

_NARROWEST_UNREAD_EMS = 2.5
_WIDEST_AVATAR_EMS = 1.6
_SCROLL_BAR_EMS = 0.7


def read_picture(colours: Pixels, engine: Engine, labels: Labels, region: Box | None) -> Screen:
    """`region` is the conversation's box, where that is known. The caller fills in the path and the hash."""
    page = find_geometry(colours)
    bounds, reader = page.ink.bounds, LineReader(page, engine, labels)
    if region and not region.overlaps(bounds):
        raise InputError(
            f"--region lies outside its {bounds.width} x {bounds.height} pixels. Give a box inside."
        )
    layout = Layout(region.clipped(bounds)) if region else find_layout(page, reader)
    panel = layout.panel
    text, em = _read_panel(page, reader, panel)
    rows = _rows(page, text.pieces, panel, em)
    if rows and not region and (inner := trimmed(panel, rows, norm_of(rows, panel, em, labels))) != panel:
        panel = inner
        text, em = _read_panel(page, reader, panel)
        rows = _rows(page, text.pieces, panel, em)
    lines = _lines(rows, norm_of(rows, panel, em, labels), panel) if rows else []
    controls = controls_text(page, reader, panel, layout.composer)
    model, meter = labels.find("model", controls), labels.find("context_meter", controls)
    junk = (piece for piece in text.pieces if piece.words and not piece.is_text)
    screen = Screen(
        "",
        "",
        bounds.width,
        bounds.height,
        panel=panel if lines else None,
        text_size=round(em, 1) if lines else None,
        illegible=why_illegible(page.ink, rows, em),
        model_label=model[0] if model else None,
        context_meter=meter[0] if meter else None,
        lines=_with_chrome(lines, reader, panel),
        unread=tuple(
            piece.box
            for piece in junk
            if piece.box.width > _NARROWEST_UNREAD_EMS * em and not all(word.hidden for word in piece.words)
        ),
        covers=tuple(box.clipped(bounds) for box in text.hidden),
        icons=tuple(box for piece in text.pieces for box in piece.icons),
        may_end_in_draft=layout.may_end_in_draft or (not layout.composer and ends_in_open_box(lines, panel)),
    )
    if not lines:
        return screen
    return replace(screen, ends_blank=ends_blank(screen), ends_in_icons=bool(icons_under(screen, lines[-1])))


def _read_panel(page: Page, reader: LineReader, panel: Box) -> tuple[PaneText, float]:
    """Also gives its font size, which is measured afresh since other panes may have other sizes."""
    blots = [blot.clipped(panel) for blot in page.blots_in(panel)]
    em = estimate_em(blots)
    fragments = [
        fragment.box
        for fragment in find_fragments(blots, em, page.upright_edges)
        if fragment.box.left < panel.right - _SCROLL_BAR_EMS * em
    ]
    text = reader.read_pane(fragments, panel, em)
    sizes = [word.style.size for piece in text.pieces for word in piece.words if word.text.isalpha()]
    return text, median(sizes or [em])


def _rows(page: Page, pieces: list[Piece], panel: Box, em: float) -> list[StyledRow]:
    # The composer's top is no rule of a table.
    rules = [edge for edge in page.level_edges if edge.overlaps(panel) and edge.bottom < panel.bottom]
    frames = frames_of(page, panel, [piece.box for piece in pieces if piece.is_text], em)
    baselines = {piece.baseline for piece in pieces if piece.is_text}
    # A cover that lies on no line of text would join the rows around it.
    kept = [
        piece
        for piece in pieces
        if piece.is_text
        or not piece.words
        or (piece.baseline in baselines and all(word.hidden for word in piece.words))
    ]
    rows = (_without_avatar(row, frames, em) for row in reading_order(page.ink.grey, kept, rules, em))
    return [styled(row, frames) for row in rows if any(piece.is_text for piece in row.parts)]


def _without_avatar(row: Row, frames: list[Box], em: float) -> Row:
    """An avatar is a few letters beside the box that holds the rest of the row."""
    first, *rest = row.parts
    is_avatar = (
        bool(rest)
        and first.box.width < _WIDEST_AVATAR_EMS * em
        and first.text.isalpha()
        and any(frame.holds_middle_of(rest[0].box) and not frame.overlaps(first.box) for frame in frames)
    )
    return replace(row, parts=rest) if is_avatar else row


def _lines(rows: list[StyledRow], norm: Norm, panel: Box) -> list[Line]:
    roles = assign_roles(rows, norm)
    blocks, flaws = number_blocks(rows, roles, norm.em), flaws_of(rows, panel, norm.em)
    return [
        Line(
            row.text,
            row.box,
            mean_confidence(row.words),
            "conversation",
            role,
            own_flaws,
            block,
            "cell" if row.cell else "box" if row.frame else "plain",
            row.words,
            row.baseline,
            row.style,
            row.marker,
            row.outer_frame,
            norm.labels.timer_seconds(row.lead, is_dim=True) if role == "timer" else None,
        )
        for row, role, block, own_flaws in zip(rows, roles, blocks, flaws, strict=True)
    ]


def _with_chrome(lines: list[Line], reader: LineReader, panel: Box) -> tuple[Line, ...]:
    """Adds what finding the layout happened to read of the chrome, before and after the conversation."""
    chrome = [
        Line(piece.text, bounds_of(word.box for word in piece.words), mean_confidence(piece.words), "chrome")
        for piece in sorted(reader.pieces.values(), key=lambda piece: (piece.box.top, piece.box.left))
        if piece.is_text and not panel.holds_middle_of(piece.box)
    ]
    above = [line for line in chrome if line.box.top < panel.top]
    return (*above, *lines, *chrome[len(above) :])
