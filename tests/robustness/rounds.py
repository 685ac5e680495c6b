"""rounds.py FOLDER SEED EPISODES [SECONDS]: plays episodes in which real programs write profiles
while rounds of --update --remove-inputs go to two outputs, are killed, and have their workspace
moved, copied or touched. Every call must be counted exactly once, and no other file touched."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from support import PROFMERGE, PROGRAMS, call, merged, runs

# Every system call by which a round changes a file, and how often it may come in one thread.
CHANGES = {"rename": 12, "renameat2": 4, "unlink": 14, "linkat": 4, "fsync": 14, "write": 6,
           "openat": 40, "fchmod": 4, "fchown": 2, "fsetxattr": 1}
PATTERNS = ["raw/{run}-%p.profraw", "raw/sub/{run}-%p.profraw", "raw/pool-%2m.profraw",
            "raw/{run}-%c%p.profraw", "raw/live-%c%1m.profraw"]
OUTPUTS = ["out.profdata", "other/out.profdata"]
BYSTANDERS = {"raw/stamp.txt": b"build-finished 12:30:45\n", "raw/main.c": b"int x;\n",
              "raw/core": b"\x7fELF" + bytes(99), "archive/kept.profraw": None}


def build(folder):
    program = folder / "counted_run"
    # Atomic, since the processes of a continuous pool share their counters.
    call("clang", "-fprofile-instr-generate", "-fprofile-update=atomic", "-mllvm",
         "-runtime-counter-relocation", PROGRAMS / "counted_run.c", "-o", program)
    return program


class Episode:
    def __init__(self, folder, program, seed, totals):
        self.chance, self.program, self.totals = random.Random(seed), program, totals
        self.folder, self.home = folder, folder / "home"
        self.running, self.expected, self.moves = [], Counter(), 0
        for name in "raw/sub", "other", "archive":
            (self.home / name).mkdir(parents=True)
        for name, contents in BYSTANDERS.items():
            (self.home / name).write_bytes(contents or runs("clang22-frontend")[0].read_bytes())
        (self.home / "raw/old").symlink_to("../archive")
        self.untouched = self.bystanders()

    def bystanders(self):
        """A rename, also one that is undone, changes a file's ctime."""
        return {name: (self.home / name).lstat().st_ctime_ns for name in [*BYSTANDERS, "raw/old"]}

    def start_program(self):
        run, calls = self.chance.randrange(64), self.chance.randint(2, 1000)
        self.totals["runs"] += 1
        self.expected[f"run_{run:02o}"] += calls
        pattern = self.chance.choice(PATTERNS).format(run=self.totals["runs"])
        forks = ["fork"] * (self.chance.random() < 0.3)
        self.running.append(subprocess.Popen(
            [self.program, str(run), str(calls), *forks], cwd=self.home, stdin=subprocess.PIPE,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env={"LLVM_PROFILE_FILE": pattern}))

    def release_programs(self):
        """They end by themselves, in the middle of whatever comes next."""
        for process in self.running:
            if self.chance.random() < 0.5:
                process.stdin.close()

    def finish_programs(self):
        while self.running:
            with self.running.pop() as process:
                process.stdin.close()
                assert process.stdout.read() == b"" and process.wait() == 0

    def start_round(self, output, is_killed):
        killer = []
        if is_killed:
            name = self.chance.choice(list(CHANGES))
            killer = ["strace", "-f", "-o", "/dev/null", f"--trace={name}",
                      f"--inject={name}:signal=KILL:when={self.chance.randint(1, CHANGES[name])}"]
        inputs = ["raw"]
        if is_killed and self.chance.random() < 0.3:
            inputs = sorted(str(p.relative_to(self.home)) for p in self.home.glob("raw/*.profraw"))
        words = ["merge", "--update", "--remove-inputs", "--failure-mode=warn", "-o", output]
        return subprocess.Popen([*killer, PROFMERGE, *words, *(inputs or ["raw"])], cwd=self.home,
                                stderr=subprocess.PIPE, text=True,
                                env=os.environ | {"ASAN_OPTIONS": "detect_leaks=0"})

    def await_round(self, process):
        said = process.communicate()[1]
        is_killed = process.returncode == -signal.SIGKILL
        self.totals["kills" if is_killed else "rounds"] += 1
        # What a shell's glob has named may have been taken since by the other output's round.
        is_excused = "run the command again" in said or (
            "raw" not in process.args and "No such file" in said)
        assert is_killed or process.returncode == 0 or is_excused, said

    def rounds(self):
        outputs = self.chance.choices(OUTPUTS, k=self.chance.choice([1, 1, 2, 3]))
        started = [self.start_round(output, self.chance.random() < 0.8) for output in outputs]
        for _ in range(self.chance.randrange(4)):
            time.sleep(self.chance.random() / 200)
            self.start_program()
            self.release_programs()
        for process in started:
            self.await_round(process)

    def next_home(self):
        self.moves += 1
        self.totals["moves and copies"] += 1
        return self.home, self.folder / f"home{self.moves}"

    def move(self):
        old, self.home = self.next_home()
        old.rename(self.home)

    def copy(self):
        self.finish_programs()
        assert self.bystanders() == self.untouched
        old, self.home = self.next_home()
        self.home.mkdir()
        how = self.chance.choice(['cp -r "$0/." .', 'cp -a "$0/." .', 'tar -C "$0" -c . | tar -x'])
        call("sh", "-c", how, old, cwd=self.home)
        if self.chance.random() < 0.5:
            shutil.rmtree(old)
        self.untouched = self.bystanders()

    def touch(self):
        for path in [*self.home.glob("*out*"), *self.home.glob("other/*"), *self.home.glob(".p*")]:
            os.utime(path)

    def counted(self):
        counts = Counter()
        for output in OUTPUTS:
            for (name, _), record in merged(self.home / output).items():
                if "run_" in name.rpartition(":")[2]:
                    counts[name.rpartition(":")[2]] += record.counts[0]
        return +counts

    def play(self):
        steps = [self.start_program, self.rounds, self.move, self.copy, self.touch]
        for step in self.chance.choices(steps, [8, 8, 2, 1, 1], k=40):
            step()
        self.finish_programs()
        # The second gives back what it had taken, which the first could not touch.
        for output in OUTPUTS:
            self.await_round(self.start_round(output, False))
        assert self.counted() == self.expected, (self.counted() - self.expected,
                                                 self.expected - self.counted())
        assert self.bystanders() == self.untouched
        left = {str(Path(folder, name).relative_to(self.home))
                for folder, _, names in os.walk(self.home) for name in names}
        assert left == {*OUTPUTS, *BYSTANDERS}, left


def main(folder, first_seed, episodes, seconds="inf"):
    folder, totals = Path(folder).absolute(), Counter()
    program, deadline = build(folder), time.monotonic() + float(seconds)
    for seed in range(int(first_seed), int(first_seed) + int(episodes)):
        if time.monotonic() > deadline:
            break
        try:
            Episode(folder / str(seed), program, seed, totals).play()
        except AssertionError:
            print(f"seed {seed} failed")
            raise
        shutil.rmtree(folder / str(seed))
        totals["episodes"] += 1
    print(", ".join(f"{count} {what}" for what, count in sorted(totals.items())))
    assert totals["kills"] > totals["episodes"]


if __name__ == "__main__":
    main(*sys.argv[1:])
