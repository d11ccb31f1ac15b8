"""The study's plots, as SVG. The summary and the audit both show them."""
