"""`patterns`: lists the rules, and runs each on its own examples."""

from forensics.documents.base import inputs_of
from forensics.documents.patterns import CheckedRule, PatternsResult
from forensics.findings.rule_files import credential_rules, faults_of, load_rules
from forensics.inputs.files import PathArgument, discover
from forensics.model.source import Problem


def check_patterns(patterns: PathArgument | None = None) -> PatternsResult:
    rules = load_rules(patterns, check=False)
    checked: list[CheckedRule] = []
    problems: list[Problem] = []
    for rule in (*rules, *credential_rules()):
        faults = [Problem(rule.path, fault) for fault in faults_of(rule, rules)]
        problems += faults
        examples = len(rule.matches) + len(rule.rejects)
        checked.append(
            CheckedRule(
                rule.id, rule.kind, rule.meaning, rule.where, rule.path, rule.built_in, examples, not faults
            )
        )
    files, _ = discover(rule.path for rule in checked)
    return PatternsResult(inputs=inputs_of(files), problems=tuple(problems), rules=tuple(checked))
