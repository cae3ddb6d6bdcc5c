#!/usr/bin/env python3
"""Usage: kill_at_random.py PROGRAM SEED KILLS

Kills tests/programs/live/busy.c with SIGKILL at random moments, and holds each profile to the bound
in docs/runtime.md: against the rounds that were finished, every instruction may lack nothing, and
may have the round in progress; and then be off by one for each thread.
"""
import array
import json
import os
import pathlib
import random
import subprocess
import sys
import time

THREADS = 3
OF_A_ROUND = {"scramble", "sum", "never_called", "recover", "stumble", "play_round"}
PROFILE = pathlib.Path("killed.iccprof")
PROGRESS = pathlib.Path("progress")
Counts = dict[tuple[str, int], int]


def start(program: str, threads: int, rounds: int) -> subprocess.Popen[bytes]:
    PROFILE.unlink(missing_ok=True)
    PROGRESS.unlink(missing_ok=True)
    settings = {"ICC_PROFILE": str(PROFILE), "ICC_SUMMARY": "none"}
    return subprocess.Popen([program, str(threads), str(rounds)], env=os.environ | settings)


def read_counts(is_exact: bool) -> Counts:
    report = json.loads(subprocess.check_output(["icc-report", "instructions", "--json", PROFILE]))
    assert report["exact"] == is_exact, report["inexact"]
    return {(row["function"], row["offset"]): row["count"] for row in report["instructions"]
            if row["function"].split(".")[0] in OF_A_ROUND}


def finished_rounds() -> int:
    return sum(array.array("q", PROGRESS.read_bytes())) if PROGRESS.exists() else 0


def main() -> None:
    program, seed, kills = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    assert start(program, 1, 1).wait() == 0
    per_round = read_counts(is_exact=True)
    chance = random.Random(seed)
    most_rounds = 0
    for kill in range(kills):
        process = start(program, THREADS, 10**12)
        while not PROFILE.exists():
            assert process.poll() is None
        # Some moments fall while the threads are starting.
        time.sleep(chance.random() * chance.choice([0.002, 0.05]))
        process.kill()
        process.wait()
        counts, rounds = read_counts(is_exact=False), finished_rounds()
        most_rounds = max(most_rounds, rounds)
        for place in counts.keys() | per_round.keys():
            count, each = counts.get(place, 0), per_round.get(place, 0)
            least, most = max(0, rounds * each - THREADS), (rounds + THREADS) * each + THREADS
            assert least <= count <= most, f"kill {kill}: {place}: {least} <= {count} <= {most}"
    assert most_rounds > 10 * THREADS, "too few rounds for the bound to mean anything"


if __name__ == "__main__":
    main()
