"""Reads one screenshot from start to end: geometry, layout, text, roles and flaws."""

from PIL.Image import Image

from forensics.errors import InputError
from forensics.inputs.images import open_picture
from forensics.model.screen import Line, Screen, Setting
from forensics.model.source import Box
from forensics.screens import labels
from forensics.screens.geometry.ink import within
from forensics.screens.geometry.page import Page, find_geometry
from forensics.screens.geometry.rows import bounds_of
from forensics.screens.layout.column import Layout, find_layout
from forensics.screens.layout.footer import controls_text
from forensics.screens.layout.panel_ink import PanelInk, panel_ink
from forensics.screens.lines.engine import Engine
from forensics.screens.lines.line_reader import LineReader
from forensics.screens.lines.lookalikes import settle_lookalikes
from forensics.screens.lines.order import reading_order
from forensics.screens.lines.words import Piece, mean_confidence
from forensics.screens.meaning.legibility import why_illegible
from forensics.screens.meaning.roles import assign_roles, number_blocks
from forensics.screens.meaning.style import StyledRow, frames_of, style_of
from forensics.screens.meaning.visibility import find_flaws

_NARROWEST_UNREAD_EMS = 2.5
_ICON_HEIGHTS_EMS = (0.5, 1.6)
_WIDEST_ICON_ROW_EMS = 12
_ICON_ROW_INK_SHARE = 0.75
# The icons under a finished answer lie this close to it, and are together this wide.
_END_ICONS_GAP_EMS = 3.5
_END_ICONS_WIDTH_EMS = 1.6
_BLANK_END_EMS = 2.6
_WIDEST_AVATAR_EMS = 1.6
_COVER_REACH_EMS = 0.25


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
    content = panel_ink(page, panel)
    em = content.em
    rows, pieces = _read_rows(page, reader, content, panel)
    covers = [*content.buttons, *(mark for mark in page.marks if mark.overlaps(panel))]
    lines = _lines(page, rows, layout, covers, em)
    controls = controls_text(page, reader, panel, layout.composer)
    model, meter = labels.MODEL.search(controls), labels.CONTEXT_METER.search(controls)
    last = max((row.box.bottom for row in rows), default=panel.top)
    unread, icons = _other_ink(page, [piece.box for piece in pieces if not piece.is_text], em)
    icons_below = [box for box in icons if last < box.top < last + _END_ICONS_GAP_EMS * em]
    hidden_below = any(box.bottom > last for box in [*unread, *content.buttons])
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
        icons=tuple(box for piece in pieces for box in (piece.icons if piece.is_text else [piece.box])),
        ends_blank=panel.bottom - last > _BLANK_END_EMS * em and not hidden_below,
        ends_in_icons=sum(box.width for box in icons_below) > _END_ICONS_WIDTH_EMS * em,
        may_end_in_draft=layout.may_end_in_draft
        or (not layout.composer and _ends_in_open_box(lines, rows, panel)),
    )


def _ends_in_open_box(lines: list[Line], rows: list[StyledRow], panel: Box) -> bool:
    """A composer that is cropped above its controls looks just like the box of a sent prompt."""
    frame = rows[-1].outer_frame if rows else None
    return frame is not None and frame.bottom >= panel.bottom and lines[-1].role in ("prompt", None)


def _other_ink(page: Page, boxes: list[Box], em: float) -> tuple[list[Box], list[Box]]:
    """Of the ink that gave no text, what may be smeared words, and what has the height of icons."""
    lowest, highest = (ems * em for ems in _ICON_HEIGHTS_EMS)
    icons = [box for box in boxes if lowest < box.height < highest]
    # Icons keep their distance, where smeared letters run together.
    spaced = [
        box
        for box in icons
        if box.width < _WIDEST_ICON_ROW_EMS * em
        and within(page.ink.mask, box).any(axis=0).mean() < _ICON_ROW_INK_SHARE
    ]
    return [box for box in boxes if box.width > _NARROWEST_UNREAD_EMS * em and box not in spaced], icons


def _read_rows(
    page: Page, reader: LineReader, content: PanelInk, panel: Box
) -> tuple[list[StyledRow], list[Piece]]:
    em = content.em
    # The composer's top is no rule of a table.
    rules = [edge for edge in page.level_edges if edge.overlaps(panel) and edge.bottom < panel.bottom]
    order = reading_order(content.fragments, rules, content.buttons, em)
    read = reader.read_carefully((box for row in order for box in row.parts), em)
    pieces = {piece.box: piece for piece in settle_lookalikes(page.ink, read, em)}
    frames = frames_of(page, panel, [box for box, piece in pieces.items() if piece.is_text], em)
    rows = []
    for row in order:
        parts = [pieces[box] if pieces[box].is_text else pieces[box].as_icon() for box in row.parts]
        parts = [part for part in parts if not _is_read_twice(part, parts)]
        if _is_avatar(parts, frames, em):
            parts[0] = parts[0].as_icon()
        if any(piece.words for piece in parts):
            rows.append(style_of(page, parts, frames, row.cell, em))
    return rows, list(pieces.values())


def _is_read_twice(part: Piece, parts: list[Piece]) -> bool:
    """A pointer can make a line so tall that its short letters also form a piece of their own."""
    return part.is_text and any(
        other.is_text and other.box != part.box and other.box.holds(part.box) for other in parts
    )


def _is_avatar(parts: list[Piece], frames: list[Box], em: float) -> bool:
    """Whether the first part is a few letters beside the box that holds the rest."""
    return (
        len(parts) > 1
        and parts[0].box.width < _WIDEST_AVATAR_EMS * em
        and parts[0].text.isalpha()
        and any(frame.holds_middle_of(parts[1].box) and not frame.overlaps(parts[0].box) for frame in frames)
    )


def _lines(page: Page, rows: list[StyledRow], layout: Layout, covers: list[Box], em: float) -> list[Line]:
    if not rows:
        return []
    roles = assign_roles(rows, layout.panel, em)
    blocks = number_blocks(rows, roles, em)
    reaches = [cover.grown(round(_COVER_REACH_EMS * em), 0) for cover in covers]
    lines = []
    for row, role, block, flaws in zip(rows, roles, blocks, find_flaws(page, rows, layout, em), strict=True):
        near = [cover for cover in reaches if cover.overlaps(row.box)]
        words = tuple(word._replace(covered=any(map(word.box.overlaps, near))) for word in row.words)
        if any(word.covered for word in words):
            flaws.append("covered")
        setting: Setting = "cell" if row.cell else "box" if row.frame else "plain"
        confidence = mean_confidence(words)
        lines.append(
            Line(row.text, row.box, confidence, "conversation", role, tuple(flaws), block, setting, words)
        )
    return lines


def _with_chrome(lines: list[Line], reader: LineReader, panel: Box) -> tuple[Line, ...]:
    """Adds what finding the layout happened to read of the chrome, before and after the conversation."""
    chrome = [
        Line(piece.text, bounds_of(word.box for word in piece.words), mean_confidence(piece.words), "chrome")
        for piece in sorted(reader.pieces.values(), key=lambda piece: (piece.box.top, piece.box.left))
        if piece.is_text and not panel.holds_middle_of(piece.box)
    ]
    above = [line for line in chrome if line.box.top < panel.top]
    return (*above, *lines, *chrome[len(above) :])
