"""Finds calls, cuts, cutpoints and leaks in a `Conversation`, by the rules in `patterns/`."""

from forensics.findings.finder import Finder, find
from forensics.findings.rule_files import load_rules
from forensics.findings.rules import Rule, Rules
from forensics.findings.tokens import Tokenizer

__all__ = ["Finder", "Rule", "Rules", "Tokenizer", "find", "load_rules"]
