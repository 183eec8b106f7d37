"""Texts with one of a few classes each. They become multiple choice, with the same choices."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import Any

from curation.content import MAX_CHOICES, MAX_CLASSES, Content
from curation.question_files.cells import text, without_point
from stumper.errors import InputError

USUAL_INSTRUCTION = "Which label fits this text?"
WHOLE_NUMBER = re.compile(r"(?<!\d)-?\d{1,3}(?!\d)")
CODE = re.compile(r"(?:label|class)? ?([-+]?\d{1,3})")


@dataclass(frozen=True)
class LabelTask:
    """What a person says once for a whole file."""

    instruction: str = ""
    classes: Sequence[str] = ()  # Each a NAME, or LABEL=NAME where the file has codes.


def spelled_label(cell: Any) -> str:
    return without_point(" ".join(text(cell, "label").split()))


def _plain(label: str) -> str:
    return label.casefold().replace("_", " ")


class Labeller:
    def __init__(self, task: LabelTask, rows: Iterable[tuple[str, str]]) -> None:
        """`rows` has each row's label and instruction. It is read only for a label task."""
        self._task, self._rows = task, rows
        self._instruction = text(task.instruction, "instruction")
        self.is_declared = bool(self._instruction or task.classes)
        self._declared = _declared(task.classes)

    def apply(self, content: Content, own_instruction: str) -> None:
        instruction = self._instruction or own_instruction or self._survey[1]
        if not content.choices and self._classes:
            content.answer = self._name(content.answer)
            names = self._names
            instruction = instruction or USUAL_INSTRUCTION
            self._require_meaning(instruction)
            if len(names) <= MAX_CHOICES:
                content.choices = names
                content.answer = ascii_uppercase[names.index(content.answer)]
            else:
                instruction += f"\n\nAnswer with one of these labels: {'; '.join(names)}"
        if instruction:
            content.text = text(f"{instruction}\n\n{content.text}", "question")

    def _require_meaning(self, instruction: str) -> None:
        """A model that has to guess what 1 stands for gets a score that means nothing."""
        if not (codes := self._codes):
            return
        if not {codes[0], codes[-1]} <= set(map(int, WHOLE_NUMBER.findall(instruction))):
            raise InputError(
                f"The labels are codes from {codes[0]} to {codes[-1]}, which a model cannot know. "
                "Name their classes (--classes 1=yes 0=no), or explain them in the instruction."
            )

    @cached_property
    def _codes(self) -> list[int]:
        """The classes, if they are merely numbered."""
        found = [CODE.fullmatch(_plain(name)) for name in self._names]
        if self._declared or not all(found):
            return []
        codes = sorted(int(each[1]) for each in found if each)
        return codes if -1 <= codes[0] <= 1 and codes[-1] <= len(codes) else []

    def _name(self, key: str) -> str:
        if (name := self._classes.get(_plain(spelled_label(key)))) is None:
            raise InputError(
                f'The label "{key[:80]}" is not among the classes ({", ".join(self._names)[:200]}).'
                " Give a code its class as LABEL=NAME, such as 1=hateful."
            )
        return name

    @cached_property
    def _names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._classes.values()))

    @cached_property
    def _classes(self) -> dict[str, str]:
        """The class of each label. Empty if the keys are no fixed set."""
        if self._declared:
            return self._declared
        counts, _ = self._survey
        classes: dict[str, str] = {}
        for label, _ in counts.most_common():  # The commonest spelling names a class.
            classes.setdefault(_plain(label), label)
        is_fixed = 2 <= len(classes) <= min(MAX_CLASSES, counts.total() // 2)
        return dict(sorted(classes.items())) if is_fixed else {}

    @cached_property
    def _survey(self) -> tuple[Counter[str], str]:
        """How often each label occurs, and the instruction if the file has just one."""
        counts: Counter[str] = Counter()
        instructions: set[str] = set()
        for label, instruction in self._rows:
            counts[label] += 1
            if instruction and len(instructions) < 2:
                instructions.add(instruction)
        del counts[""]
        return counts, instructions.pop() if len(instructions) == 1 else ""


def _declared(given: Sequence[str]) -> dict[str, str]:
    classes: dict[str, str] = {}
    for entry in given:
        label, _, name = (spelled_label(part) for part in entry.partition("="))
        name = name or label
        if not label or classes.setdefault(_plain(label), name) != name:
            raise InputError(f'The class "{entry[:80]}" has no label, or one that is taken.')
    if given and not 2 <= len(set(classes.values())) <= MAX_CLASSES:
        raise InputError(f"Give from 2 to {MAX_CLASSES} classes, each on its own.")
    return {_plain(name): name for name in classes.values()} | classes
