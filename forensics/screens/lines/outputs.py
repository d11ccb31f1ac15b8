"""What our reader's outputs mean. Training and reading both go by this."""

# Characters that stand for a whole class of marks.
ICON = "\uf8e0"
EMOJI = "\uf8e1"
OTHER_SCRIPT = "\uf8e2"

# The columns of the output `frames`. The first four are odds that sum to 1.
CLEAR, COVERED, SLICED, FADED = range(4)
# Odds of their own.
MONOSPACE, STRUCK, BOLD = range(4, 7)
# Rows by which the baseline lies lower than the strip assumed, and the log of the font size over the assumed.
DROP, LOG_SIZE = range(7, 9)
COLUMNS = 9
