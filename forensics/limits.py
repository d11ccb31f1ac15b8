"""Sizes past which a file is refused, so that memory stays bounded. All are far above real use."""

MEBIBYTE = 1024 * 1024

IMAGE_PIXELS = 120_000_000
IMAGE_BYTES = 512 * MEBIBYTE
IMAGE_SECONDS = 300.0
LINE_BYTES = 128 * MEBIBYTE
DOCUMENT_BYTES = 256 * MEBIBYTE
TEXT_LINES = 1_000_000
DECOMPRESSED_BYTES = 4096 * MEBIBYTE
RULE_SECONDS = 2.0
DOWNLOAD_SECONDS = 30.0
# Of one file. Past this, token counts are estimates and say so.
TOKENIZED_CHARACTERS = 4_000_000
