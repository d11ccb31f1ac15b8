"""Finds the chrome between the conversation and the composer, and a composer that has no box."""

from forensics.model.source import Box
from forensics.screens.geometry.page import Page
from forensics.screens.geometry.rows import bounds_of, rows_of
from forensics.screens.layout.composer_signs import CONTROLS_EMS, LONGEST_CONTROL_EMS
from forensics.screens.lines.line_reader import LineReader

_DOCKED_GAPS_EMS = (-0.3, 1.3)
_PILL_HEIGHTS_EMS = (1.5, 2.6)
_WIDEST_PILL_EMS = 14
_BORDER_EMS = 0.25
_TALLEST_TRAY_EMS = 10
_TRAY_WIDTH_SHARE = 0.8
# A tray touches the composer, and is set in from both of its sides alike.
_TOUCHING_EMS = 0.4
_LEAST_INSET_EMS = 0.45

_LABEL_EMS = 2
_SHORTEST_CONTROL_EMS = 1.25
_FOOTER_ROWS = 3
_MOST_FOOTER_WORDS = 9
_MODEL_LABEL_SHARE = 0.3
_FOOTER_GAP_EMS = 1.4
_STATUS_GAP_EMS = 0.8
_FOOTER_MARGIN_EMS = 0.6
_TALLEST_FOOTER_BOX_EMS = 12
_UNSEEN_COMPOSER_EMS = 5


def with_trays(page: Page, reader: LineReader, composer: Box) -> Box:
    """The composer with the trays, pills and status line that are docked on top of it."""
    em, docked = page.em, composer
    nearest, furthest = (ems * em for ems in _DOCKED_GAPS_EMS)
    for box in sorted(page.boxes, key=lambda box: -box.bottom):
        is_above = composer.left - em <= box.left and box.right <= composer.right + em
        if is_above and nearest < docked.top - box.bottom < furthest and _is_tray(page, reader, box, docked):
            docked = docked._replace(top=box.top)
    strip = docked._replace(top=docked.top - page.px(_DOCKED_GAPS_EMS[1] + 1 / 2), bottom=docked.top)
    for row in rows_of(page.text_in(strip, _LABEL_EMS))[-1:]:
        if reader.labels.has("status", text := reader.text(row, em)) or reader.labels.find("bare_tray", text):
            docked = docked._replace(top=bounds_of(row).top - page.px(_TOUCHING_EMS))
    return docked


def _is_tray(page: Page, reader: LineReader, box: Box, composer: Box) -> bool:
    em, parts = page.em, sorted(page.text_in(box))
    lowest, highest = (ems * em for ems in _PILL_HEIGHTS_EMS)
    if not parts or box.height > _TALLEST_TRAY_EMS * em:
        return False
    if box.width < _TRAY_WIDTH_SHARE * composer.width:
        return (
            lowest < box.height < highest
            and box.width < _WIDEST_PILL_EMS * em
            and box.left < composer.left + em
            and not _is_cell(page, box)
        )
    insets = (box.left - composer.left, composer.right - box.right)
    is_seated = (
        composer.top - box.bottom < _TOUCHING_EMS * em
        and min(insets) > _LEAST_INSET_EMS * em
        and max(insets) - min(insets) < _TOUCHING_EMS * em
    )
    if reader.labels.find("tray", reader.text(parts, em)):
        return True
    # A code block can be scrolled against the composer, and be as narrow.
    return is_seated and not any(piece.is_monospace for piece in reader.read(parts, em))


def _is_cell(page: Page, box: Box) -> bool:
    """A pill stands free, where a table's cell shares its border with the next."""
    return any(
        abs(other.left - box.right) < _BORDER_EMS * page.em and other.shared_height(box) > box.height / 2
        for other in (surface.box for surface in page.surfaces)
    )


def above_footer(page: Page, reader: LineReader, column: Box) -> tuple[int, bool]:
    """Where the composer is cropped or has no border, its placeholder, model or status line may still show.

    Gives the conversation's bottom, and whether typed text could stand above that.
    """
    em, bottom, may_end_in_draft = page.em, column.bottom, False
    rows = rows_of(page.text_in(column, _LABEL_EMS))
    for index in reversed(range(1, len(rows))[-_FOOTER_ROWS:]):
        row, text = bounds_of(rows[index]), reader.text(rows[index], em)
        gap = rows[index][0].top - bounds_of(rows[index - 1]).bottom
        is_label = len(text.split()) <= _MOST_FOOTER_WORDS and not text.endswith((".", ":", "?"))
        model = reader.labels.find("model", text)
        is_picker = model is not None and len(model[0]) > _MODEL_LABEL_SHARE * len(text) and ":" not in text
        is_placeholder = reader.labels.find("placeholder", text) is not None
        is_control = is_label and gap > _FOOTER_GAP_EMS * em and (is_placeholder or is_picker)
        if is_control or (gap > _STATUS_GAP_EMS * em and reader.labels.has("status", text)):
            around = [
                box.top
                for box in page.boxes
                if box.holds_middle_of(rows[index][0]) and box.height < _TALLEST_FOOTER_BOX_EMS * em
            ]
            bottom = min([*around, row.top - page.px(_FOOTER_MARGIN_EMS)])
            may_end_in_draft = not around and not is_placeholder
    return bottom, may_end_in_draft


def controls_text(page: Page, reader: LineReader, panel: Box, composer: Box | None) -> str:
    """The short labels in and under the composer, where the model and the context meter stand."""
    zone = composer or panel._replace(top=panel.bottom, bottom=panel.bottom + page.px(_UNSEEN_COMPOSER_EMS))
    zone = zone._replace(top=panel.bottom, bottom=zone.bottom + page.px(CONTROLS_EMS))
    parts = [
        box
        for box in page.text_in(zone, _SHORTEST_CONTROL_EMS)
        if box.width < LONGEST_CONTROL_EMS * page.em or box in reader.pieces
    ]
    texts = (reader.text(row, page.em) for row in reversed(rows_of(parts)))
    return "\n".join(text for text in texts if not reader.labels.find("placeholder", text))
