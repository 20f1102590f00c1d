"""Runs lines of Python as machine code, with no search round them and no Python to turn to."""

import runpy
import textwrap
import warnings
from unittest.mock import patch

from clew.compiler.loops.adapters import Snapshots
from clew.compiler.runtime import program
from clew.compiler.runtime.machine import Machine, packed_at
from clew.compiler.translator.attributes import Subject
from clew.compiler.translator.errors import NeedsPython
from clew.core.limits import Meter

RUNNER = """
from clew.compiler.translator.library import primitives as _p

def _run(function, role, sample):
    result = _p.stored_as(role, function(*_p.given("samples")[sample]), False)
    _p.pack(result, address := _p.allocate(_p.most_bytes(result)))
    return address
"""


class Snippets:
    """Each is an expression, or the body of a function, of the parameters."""

    def __init__(self, file, preamble, parameters, snippets, samples):
        bodies = (each if "return " in each else f"return {each}" for each in snippets)
        functions = "".join(
            f"\ndef line{n}({parameters}):\n{textwrap.indent(body, '    ')}\n"
            for n, body in enumerate(bodies)
        )
        file.write_text(preamble + RUNNER + functions, encoding="utf-8")
        names = runpy.run_path(str(file))
        self._functions = [names[f"line{n}"] for n in range(len(snippets))]
        exports = {
            f"line{n}": (names["_run"], (function, f"role{n}"), 1)
            for n, function in enumerate(self._functions)
        }
        subject, self._samples = Subject(None, {"samples": samples}), samples
        with patch.object(program, "_exports", lambda _: exports):
            self._program = program.Program(Snapshots(False, False, False), subject)
        self._machine = Machine(self._program, self._program.attributes_of(subject), Meter())

    def answers(self, line, sample):
        """Python's and the machine code's. Either may be an exception."""
        try:
            with warnings.catch_warnings(action="ignore"):
                python = self._functions[line](*self._samples[sample])
        except Exception as error:
            python = error
        self._machine.reset()
        try:
            packed = packed_at(self._machine.ask(f"line{line}", sample))
        except NeedsPython as reason:
            return python, reason
        return python, self._program.unpacked(f"role{line}", packed)
