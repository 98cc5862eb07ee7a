"""A wrong answer never passes: R's recorded outputs, each damaged in one place."""

import random
import re

import pytest

from rlm.grading import compare
from tools.cases import CASES, read_cases

FILES = ["core-lecture", "core-models", "core-formulas", "course-lecture", "course-tests", "course-influence"]
# The parts that do not count: calls, the names of data and of models, and rounding noise.
FREE = re.compile(r"(?s:Call:.*?\n\n)|data:.*|^m\d +\d+ .*|\S+e-(?:1[4-9]|[23]\d)\b(?! \*)|\w+\$", re.M)
PER_OUTPUT = 6


def outputs(file):
    return [case.expected.out for case in read_cases(CASES / f"{file}.txt") if 0 < len(case.expected.out) < 3000]


def counted(pattern, text):
    masked = FREE.sub(lambda free: "\0" * len(free[0]), text)
    return [found.span() for found in re.finditer(pattern, masked, re.M)]


def edits(pattern, change):
    def mutants(text):
        return [text[:start] + change(text[start:end]) + text[end:] for start, end in counted(pattern, text)]

    return mutants


def swapped(pair):
    first, second = pair.splitlines(keepends=True)
    return second + first


MUTATIONS = {
    "last digit up": edits(r"\d(?![\d.])", lambda digit: str((int(digit) + 1) % 10)),
    "last digit down": edits(r"\d(?![\d.])", lambda digit: str((int(digit) - 1) % 10)),
    "sign added": edits(r"(?<= )(?=[1-9]|0\.0*[1-9])", lambda _: "-"),
    "sign dropped": edits(r"(?<= )-(?=[1-9]|0\.0*[1-9])", lambda _: ""),
    "label": edits(r"[A-Za-z]{2,}", lambda word: word + "s"),
    "star": edits(r"\*(?= *$)", lambda _: ""),
    "row dropped": edits(r"^[^\0\n]*\w[^\0\n]*\n", lambda _: ""),
    "row repeated": edits(r"^[^\0\n]*\w[^\0\n]*\n", lambda row: row * 2),
    "rows swapped": edits(r"^(?:[^\0\n]*\w[^\0\n]*\n){2}", swapped),
}


@pytest.mark.parametrize("mutation", MUTATIONS)
def test_no_mutant_passes(mutation):
    rng, tried = random.Random(mutation), 0
    for text in (text for file in FILES for text in outputs(file)):
        mutants = [mutant for mutant in MUTATIONS[mutation](text) if mutant.split() != text.split()]
        for mutant in rng.sample(mutants, min(PER_OUTPUT // (1 if "digit" in mutation else 3), len(mutants))):
            assert not compare(mutant, text), mutant
            tried += 1
    assert tried > 50


@pytest.mark.parametrize("name", ["summary", "anova", "confint", "small p-value", "small coefficient", "frame at 40"])
def test_every_last_digit_counts(r, name):
    digits = [found.start() for found in re.finditer(r"\d(?![\d.])", r[name])]
    call = re.search(r"Call:\n.*|data:.*|$", r[name])
    for place in (place for place in digits if not call.start() <= place < call.end()):
        mutant = r[name][:place] + str((int(r[name][place]) + 1) % 10) + r[name][place + 1 :]
        assert not compare(mutant, r[name]), mutant
