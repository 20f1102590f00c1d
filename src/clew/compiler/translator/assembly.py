"""LLVM's assembly language, as text. Every value is an `i64`, even a float or an address."""

from dataclasses import dataclass, field

from clew.compiler.translator import context

PYTHON_SYMBOLS = (
    *("PyGILState_Ensure", "PyGILState_Release", "PyEval_SaveThread", "PyEval_RestoreThread"),
    *("PyObject_CallNoArgs", "Py_DecRef"),
)
EXPORTED_PARAMETERS = 4  # Those that a function does not need are ignored.

PREAMBLE = f"""
declare i32 @PyGILState_Ensure()
declare void @PyGILState_Release(i32)
declare ptr @PyEval_SaveThread()
declare void @PyEval_RestoreThread(ptr)
declare ptr @PyObject_CallNoArgs(ptr)
declare void @Py_DecRef(ptr)
declare i64 @llvm.readcyclecounter()

; Whether Python raised an exception. With no cycle counter, the turns alone end a period.
define internal i1 @poll(ptr %context) noinline cold {{
  %fuel = getelementptr i64, ptr %context, i64 {context.FUEL}
  store i64 {context.TURNS}, ptr %fuel
  %last = getelementptr i64, ptr %context, i64 {context.PERIOD}
  %before = load i64, ptr %last
  %cycles = call i64 @llvm.readcyclecounter()
  %has_none = icmp eq i64 %cycles, 0
  %guess = add i64 %before, {16 * context.TURNS}
  %now = select i1 %has_none, i64 %guess, i64 %cycles
  store i64 %now, ptr %last
  %changed = xor i64 %now, %before
  %is_soon = icmp ult i64 %changed, {2**context.PERIOD_BITS}
  br i1 %is_soon, label %skip, label %ask
skip:
  ret i1 false
ask:
  %slot = getelementptr i64, ptr %context, i64 {context.POLL}
  %function = load ptr, ptr %slot
  %lock = call i32 @PyGILState_Ensure()
  %outcome = call ptr @PyObject_CallNoArgs(ptr %function)
  call void @Py_DecRef(ptr %outcome)
  call void @PyGILState_Release(i32 %lock)
  %raised = icmp eq ptr %outcome, null
  ret i1 %raised
}}

; A failure keeps the innermost line that is known.
define internal void @note(ptr %context, i64 %failure) noinline cold {{
  %slot = getelementptr i64, ptr %context, i64 {context.FAILURE}
  %old = load i64, ptr %slot
  %has_line = icmp uge i64 %old, {2**context.LINE_SHIFT}
  %both = or i64 %old, %failure
  %new = select i1 %has_line, i64 %old, i64 %both
  store i64 %new, ptr %slot
  ret void
}}

define weak i64 @without_gil(ptr %function, ptr %context, i64 %a, i64 %b, i64 %c, i64 %d) {{
  %thread = call ptr @PyEval_SaveThread()
  %result = call i64 %function(ptr %context, i64 %a, i64 %b, i64 %c, i64 %d)
  call void @PyEval_RestoreThread(ptr %thread)
  ret i64 %result
}}

!0 = !{{!"memory"}}
!1 = !{{!"item", !0}}
!2 = !{{!"header", !0}}
!3 = !{{!"context", !0}}
!4 = !{{!"record", !0}}
!5 = !{{!1, !1, i64 0}}
!6 = !{{!2, !2, i64 0}}
!7 = !{{!3, !3, i64 0}}
!8 = !{{!4, !4, i64 0}}
!9 = !{{!"branch_weights", i32 1, i32 2000}}
"""
# No word is ever in two of these parts of memory, which lets LLVM keep more in registers.
ITEM, HEADER, CONTEXT, RECORD = (f", !tbaa !{number}" for number in (5, 6, 7, 8))
UNLIKELY = ", !prof !9"


@dataclass(eq=False)
class Block:
    name: str
    lines: list[str] = field(default_factory=list)
    ending: str = "br label %fail.stray"  # Only where translation was given up.


@dataclass(eq=False)
class Function:
    name: str
    is_exported: bool = False
    parameters: list[str] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    slots: list[str] = field(default_factory=list)
    exits: dict[int, Block] = field(default_factory=dict)  # By failure.
    result_size: int = 0
    may_fail: bool = False

    @property
    def result_type(self) -> str:
        return "i64" if self.is_exported else f"[{self.result_size} x i64]"

    def text(self, is_inlined: bool = False) -> str:
        """One that is exported may instead be inlined into a loop that is compiled with it."""
        parameters = ", ".join(
            ["ptr noalias %context", *(f"i64 {each}" for each in self.parameters)]
        )
        linkage = "" if self.is_exported and not is_inlined else "internal "
        hint = "alwaysinline" if self.is_exported and is_inlined else ""
        lines = [
            f"define {linkage}{self.result_type} @{self.name}({parameters}) nounwind {hint} {{",
            *(f"{slot} = alloca i64" for slot in self.slots),
            f"br label %{self.blocks[0].name}",
        ]
        for block in self.blocks:
            lines += [f"{block.name}:", *block.lines, block.ending]
        lines += [
            f"fail.stray:\ncall void @note(ptr %context, i64 {context.STRAY})\nbr label %fail",
            f"fail:\n%has_failed = getelementptr i64, ptr %context, i64 {context.HAS_FAILED}",
            f"store i64 1, ptr %has_failed{CONTEXT}",
            f"ret {self.result_type} zeroinitializer\n}}",
        ]
        return "\n".join(lines)


@dataclass
class Module:
    declarations: dict[str, str] = field(default_factory=dict)  # By name.
    functions: list[Function] = field(default_factory=list)

    def text(self, inlined: "Module | None" = None) -> str:
        others = inlined or Module()
        declared = others.declarations | self.declarations
        for function in others.functions:
            declared.pop(function.name, None)
        bodies = [each.text(is_inlined=True) for each in others.functions]
        return "\n".join(
            [PREAMBLE, *declared.values(), *bodies, *(each.text() for each in self.functions)]
        )
