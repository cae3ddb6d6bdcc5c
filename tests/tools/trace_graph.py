"""The call graph of a plain build, from `icc-step --trace --stack`.

A call is active until the stack pointer is above its return address, or until a
return that leaves it there: on AArch64 the address is in a register. The trace
must hold libc too, since that is where frames are left between two callbacks.
"""
import math
import os
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Iterable, Iterator, NamedTuple

Subject = tuple[str, ...]  # a function, or a caller and a callee
Figures = Counter[tuple[str, Subject]]
Address = tuple[str, int]  # in the file of that name

NO_CALLER = "(none)"
WORD = 8
HAS_LINK_REGISTER = os.environ.get("TEST_CPU") == "aarch64"
CALL_OR_RETURN = re.compile(r"(bnd |notrack |repz |addr32 |data16 |rex\.W )*(call|ret|blr? )")
RETURN = re.compile(r"ret|br +x30")  # the second ends AArch64's longjmp
LOADS_STACK_POINTER = re.compile(r"syscall|mov .*,%rsp$|svc|mov +sp,")


class Site(NamedTuple):
    """A counted instruction."""
    function: str
    is_first: bool


class Step(NamedTuple):
    sp: int
    text: str
    site: Site | None


class Frame(NamedTuple):
    return_slot: int
    function: str
    active: frozenset[Subject]  # in this frame and all its callers


class Interruption(NamedTuple):
    """A running signal handler, which may be on any stack."""
    return_slot: int
    frames_below: int


NO_STEP = Step(0, "", None)
NO_FRAME = Frame(0, NO_CALLER, frozenset())


@dataclass
class Thread:
    frames: list[Frame] = field(default_factory=list)
    interruptions: list[Interruption] = field(default_factory=list)
    previous: Step = NO_STEP
    is_entering_handler: bool = False
    calls: Counter[Subject] = field(default_factory=Counter)
    ran: Counter[tuple[str, frozenset[Subject]]] = field(default_factory=Counter)

    def fork(self) -> "Thread":
        return Thread(list(self.frames), list(self.interruptions), self.previous)

    def leave_frames(self, sp: int) -> None:
        """Frames below a handler are judged only once it is over."""
        while self.interruptions and sp > self.interruptions[-1].return_slot + WORD:
            self.leave_handler()
        kept = self.interruptions[-1].frames_below if self.interruptions else 0
        while len(self.frames) > kept and sp > self.frames[-1].return_slot:
            self.frames.pop()

    def leave_handler(self) -> None:
        del self.frames[self.interruptions.pop().frames_below:]

    def has_switched_down(self, sp: int) -> bool:
        """As sigreturn and siglongjmp do, from an alternate stack that lies higher."""
        return (not self.previous.site and sp < self.previous.sp
                and bool(LOADS_STACK_POINTER.match(self.previous.text)))

    def has_come_back(self, step: Step) -> bool:
        """By a return that is not in the trace, and left the stack pointer where it was."""
        return bool(HAS_LINK_REGISTER and step.site and not step.site.is_first
                    and not self.previous.site and self.previous is not NO_STEP
                    and self.innermost().function != step.site.function)

    def is_entry(self, site: Site) -> bool:
        before = self.previous.site
        return site.is_first and (not before or before.function != site.function
                                  or bool(CALL_OR_RETURN.match(self.previous.text)))

    def innermost(self) -> Frame:
        return self.frames[-1] if self.frames else NO_FRAME

    def enter(self, function: str, sp: int) -> None:
        caller = self.innermost()
        subjects = {(function,), (caller.function, function)}
        self.frames.append(Frame(sp, function, caller.active | subjects))
        self.calls.update(subjects)

    def arrive(self, step: Step) -> None:
        if self.is_entering_handler:
            self.interruptions.append(Interruption(step.sp, len(self.frames)))
            self.is_entering_handler = False
            self.previous = NO_STEP
        elif self.interruptions and self.has_switched_down(step.sp):
            self.leave_handler()
        self.leave_frames(step.sp + WORD * self.has_come_back(step))
        if step.site and self.is_entry(step.site):
            self.enter(step.site.function, step.sp)

    def complete(self, step: Step) -> None:
        if step.site:
            self.ran[step.site.function, self.innermost().active] += 1
        if RETURN.match(step.text):
            self.leave_frames(step.sp + WORD)
        self.previous = step
        # The kernel's code that such a handler returns to is not in the trace.
        if (HAS_LINK_REGISTER and step.text.startswith("ret") and self.interruptions
                and step.sp == self.interruptions[-1].return_slot):
            self.leave_handler()
            self.previous = NO_STEP

    def figures(self) -> Figures:
        figures = Counter({("calls", subject): count for subject, count in self.calls.items()})
        for (function, active), count in self.ran.items():
            figures["instructions", (function,)] += count
            for subject in active:
                figures["inclusive", subject] += count
        return figures


class Replay:
    def __init__(self, trace: Iterable[str], sites: dict[Address, Site]) -> None:
        self.threads: dict[str, Thread] = defaultdict(Thread)
        self.counts: Counter[Address] = Counter()
        self.moves = self.play(trace, sites)
        self.position = 0.0

    def play(self, trace: Iterable[str], sites: dict[Address, Site]) -> Iterator[float]:
        """Pauses on arrival at each counted instruction, and after it."""
        total = 0
        for line in trace:
            match line.split("  ", 5):
                case tid, sp, module, number, _, text:
                    address = module, int(number, 16)
                    step = Step(int(sp, 16), text, sites.get(address))
                    self.threads[tid].arrive(step)
                    if step.site:
                        yield total + 0.5
                    self.threads[tid].complete(step)
                    if step.site:
                        self.counts[address] += 1
                        total += 1
                        yield total
                case tid, "enters a signal handler":
                    self.threads[tid].is_entering_handler = True
                case tid, event:
                    parent = event.removeprefix("is forked from ")
                    self.threads[tid] = self.threads[parent].fork()

    def run_until(self, position: float) -> None:
        """A position is a number of counted instructions, and a half for arrival at the next."""
        while self.position < position:
            self.position = next(self.moves, math.inf)

    def figures_by_thread(self) -> list[Figures]:
        return [thread.figures() for thread in self.threads.values() if thread.ran]
