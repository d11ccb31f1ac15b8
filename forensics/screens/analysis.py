"""Reads one screenshot from start to end: geometry, layout, text, roles and flaws."""

from statistics import fmean

from PIL.Image import Image

from forensics.errors import InputError
from forensics.inputs.images import open_picture
from forensics.model.screen import Line, Screen, Setting, Word
from forensics.model.source import Box
from forensics.screens import labels
from forensics.screens.geometry.fragments import Fragment, find_fragments
from forensics.screens.geometry.ink import estimate_em, within
from forensics.screens.geometry.page import Page, find_geometry
from forensics.screens.geometry.rows import bounds_of, rows_of
from forensics.screens.layout.column import Layout, find_layout
from forensics.screens.layout.covers import find_buttons
from forensics.screens.lines.engine import Engine
from forensics.screens.lines.legibility import why_illegible
from forensics.screens.lines.line_reader import LineReader
from forensics.screens.lines.order import reading_order
from forensics.screens.lines.roles import assign_roles, number_blocks
from forensics.screens.lines.style import StyledRow, frames_of, style_of
from forensics.screens.lines.visibility import find_flaws
from forensics.screens.lines.words import Piece


def read_screen(path: str, sha256: str, engine: Engine, region: Box | None) -> Screen:
    return read_picture(open_picture(path, sha256), path, sha256, engine, region)


def read_picture(
    picture: Image, path: str, sha256: str, engine: Engine, region: Box | Layout | None
) -> Screen:
    """`region` is the conversation's box or layout, where that is known already."""
    page = find_geometry(picture)
    reader = LineReader(page.ink, engine)
    if isinstance(region, Box) and not region.overlaps(page.ink.bounds):
        raise InputError(
            f"--region lies outside its {picture.width} x {picture.height} pixels. Give a box inside.", path
        )
    known = Layout(region.clipped(page.ink.bounds)) if isinstance(region, Box) else region
    layout = known or find_layout(page, reader)
    panel = layout.panel
    fragments, em, buttons = _conversation_ink(page, panel)
    rows, pieces = _read_rows(page, reader, fragments, panel, em)
    covers = [*buttons, *(mark for mark in page.marks if mark.overlaps(panel))]
    lines = _lines(page, rows, layout, covers, em)
    controls = _controls(page, reader, layout)
    model, meter = labels.MODEL.search(controls), labels.CONTEXT_METER.search(controls)
    last = max((row.box.bottom for row in rows), default=panel.top)
    unread = [piece.box for piece in pieces if not _is_text(piece) and piece.box.width > 2.5 * em]
    icons = [piece.box for piece in pieces if not _is_text(piece) and 0.5 * em < piece.box.height < 1.6 * em]
    icons_below = [box for box in icons if last < box.top < last + 3.5 * em]
    unread = [box for box in unread if not (box in icons and box.width < 12 * em and _is_spaced(page, box))]
    hidden_below = any(box.bottom > last for box in [*unread, *buttons])
    return Screen(
        path,
        sha256,
        picture.width,
        picture.height,
        panel=panel if lines else None,
        text_size=round(em, 1) if lines else None,
        illegible=why_illegible(page.ink, rows, em),
        model_label=model[0] if model else None,
        context_meter=meter[0] if meter else None,
        lines=_with_chrome(lines, reader, panel),
        unread=tuple(unread),
        covers=tuple(covers),
        icons=tuple(box for piece in pieces for box in (piece.icons if _is_text(piece) else [piece.box])),
        ends_blank=panel.bottom - last > 2.6 * em and not hidden_below,
        ends_in_icons=sum(box.width for box in icons_below) > 1.6 * em,
        may_end_in_draft=layout.may_end_in_draft,
    )


def _conversation_ink(page: Page, panel: Box) -> tuple[list[Fragment], float, list[Box]]:
    """The panel's fragments, measured afresh since other panes may have other text sizes."""
    blots = [blot.clipped(panel) for blot in page.blots if panel.holds_middle_of(blot)]
    em = estimate_em(blots)
    buttons = find_buttons(page, panel, em)
    for button in buttons:
        inner = button.grown(-button.width // 6, -button.height // 6)
        blots = [
            blot
            for blot in blots
            if not inner.holds_middle_of(blot) and not (blot.overlaps(button) and blot.height > 1.3 * em)
        ]
    blots = [blot for blot in blots if not _is_rule_remnant(page, blot, em)]
    return find_fragments(blots, em, page.upright_edges), em, buttons


def _is_rule_remnant(page: Page, blot: Box, em: float) -> bool:
    """Compression breaks a table's upright rule into dashes, which would weld its rows."""
    if blot.width > max(2, 0.15 * em):
        return False
    if blot.height > 1.3 * em:
        return True
    is_in_line = any(rule.grown(1, round(2 * em)).holds_middle_of(blot) for rule in page.upright_edges)
    beside = within(page.ink.mask, blot.grown(round(0.6 * em), 0))
    return is_in_line and beside.sum() == within(page.ink.mask, blot).sum()


def _is_spaced(page: Page, box: Box) -> bool:
    """Icons keep their distance, where smeared letters run together."""
    return float((within(page.ink.mask, box).max(axis=0) > 0).mean()) < 0.75


def _is_text(piece: Piece) -> bool:
    scores = [score for word in piece.words for score in word.confidences]
    return bool(scores) and fmean(scores) > (0.75 if len(scores) <= 3 else 0.5)


def _read_rows(
    page: Page, reader: LineReader, fragments: list[Fragment], panel: Box, em: float
) -> tuple[list[StyledRow], list[Piece]]:
    order = reading_order(fragments, [edge for edge in page.level_edges if edge.overlaps(panel)], em)
    pieces = reader.read_carefully((box for row in order for box in row.parts), em)
    frames = frames_of(page, panel, [piece.box for piece in pieces if _is_text(piece)], em)
    rows = []
    for row in order:
        parts = [piece if _is_text(piece) else _as_icon(piece) for piece in reader.read(row.parts, em)]
        if _is_avatar(parts, frames, em):
            parts[0] = _as_icon(parts[0])
        if any(piece.words for piece in parts):
            rows.append(style_of(page, parts, frames, row.cell))
    return rows, pieces


def _as_icon(piece: Piece) -> Piece:
    return Piece(piece.box, (), (piece.box,), None)


def _is_avatar(parts: list[Piece], frames: list[Box], em: float) -> bool:
    """Whether the first part is a few letters beside the box that holds the rest."""
    return (
        len(parts) > 1
        and parts[0].box.width < 1.6 * em
        and parts[0].text.isalpha()
        and any(frame.holds_middle_of(parts[1].box) and not frame.overlaps(parts[0].box) for frame in frames)
    )


def _lines(page: Page, rows: list[StyledRow], layout: Layout, covers: list[Box], em: float) -> list[Line]:
    if not rows:
        return []
    roles = assign_roles(rows, layout.panel, em)
    blocks = number_blocks(rows, roles, em)
    lines = []
    for row, role, block, flaws in zip(
        rows, roles, blocks, find_flaws(page.ink, rows, layout, em), strict=True
    ):
        reach = round(0.25 * em)
        near = [cover.grown(reach, 0) for cover in covers if cover.grown(round(em), 0).overlaps(row.box)]
        words = tuple(word._replace(covered=any(map(word.box.overlaps, near))) for word in row.words)
        if any(word.covered for word in words):
            flaws.append("covered")
        setting: Setting = "cell" if row.cell else "box" if row.frame else "plain"
        lines.append(
            Line(
                row.text,
                row.box,
                _confidence(words),
                "conversation",
                role,
                tuple(flaws),
                block,
                setting,
                words,
            )
        )
    return lines


def _confidence(words: tuple[Word, ...]) -> float:
    return round(fmean(score for word in words for score in word.confidences), 3)


def _controls(page: Page, reader: LineReader, layout: Layout) -> str:
    """The short labels in and under the composer, where the model and the context meter stand."""
    em, panel = page.em, layout.panel
    composer = layout.composer or panel._replace(top=panel.bottom, bottom=panel.bottom + round(5 * em))
    zone = composer._replace(bottom=composer.bottom + round(3 * em))
    rows = rows_of(part.box for part in page.fragments_in(zone) if 1.25 * em < part.box.width < 30 * em)
    texts = (reader.text(row, em) for row in reversed(rows))
    return "\n".join(text for text in texts if not labels.PLACEHOLDER.match(text))


def _with_chrome(lines: list[Line], reader: LineReader, panel: Box) -> tuple[Line, ...]:
    """Adds what finding the layout happened to read of the chrome, before and after the conversation."""
    chrome = [
        Line(piece.text, bounds_of(word.box for word in piece.words), _confidence(piece.words), "chrome")
        for piece in sorted(reader.pieces.values(), key=lambda piece: (piece.box.top, piece.box.left))
        if _is_text(piece) and not panel.holds_middle_of(piece.box)
    ]
    above = [line for line in chrome if line.box.top < panel.top]
    return (*above, *lines, *chrome[len(above) :])
