"""What the compare-* tools share: a new node, taking turns, tables, and a clean end."""

import contextlib
import os
import re
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

TOOLS = Path(__file__).resolve().parent
LAUNCHER = TOOLS.parent / "bin/skerry"
ROOT_KEY = "compare-only"


@dataclass
class Node:
    pid: int
    s3_url: str
    # With these variables and no others, a skerry command acts on this node as its root key.
    environment: dict

    def skerry(self, *arguments):
        """Returns what the command printed."""
        return subprocess.check_output([LAUNCHER, *arguments], env=self.environment, text=True)


@contextlib.contextmanager
def new_node(scratch):
    """Runs a node on free ports and with its defaults, whatever settings the caller has."""
    subprocess.run([LAUNCHER, "--help"], check=True, stdout=subprocess.DEVNULL)  # a build needs those settings
    environment = {name: os.environ[name] for name in ("PATH", "JAVA_HOME", "SKERRY_JAVA_OPTS") if name in os.environ}
    environment |= {"HOME": str(scratch), "SKERRY_ACCESS_KEY": ROOT_KEY, "SKERRY_SECRET_KEY": ROOT_KEY}
    ports = [f"--{name}-port=0" for name in ("s3", "nfs", "admin", "rpc", "raft")]
    command = [LAUNCHER, "server", f"--data={scratch / 'data'}", *ports]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            banner = ""
            while not (native := re.search(r"Native +(\S+)", banner)):
                banner += process.stdout.readline() or fail("the node did not start")
            s3_url = re.search(r"S3 +(http\S+)", banner)[1]
            yield Node(process.pid, s3_url, environment | {"SKERRY_ENDPOINT": native[1]})
        finally:
            process.kill()


def in_turns(sides, rounds, measure):
    """Returns each side's results. They go A B, B A, and so on, so that a steady drift favours neither."""
    results = {side: [] for side in sides}
    for number in range(rounds):
        for side in reversed(sides) if number % 2 else sides:
            results[side].append(measure(side))
    return results


def print_table(heads, rows):
    """In Markdown, with all columns but the first aligned as numbers."""
    for line in [heads, ["---"] + ["--:"] * (len(heads) - 1), *rows]:
        print("| " + " | ".join(line) + " |")


def fail(reason):
    sys.exit(f"{Path(sys.argv[0]).name}: {reason}")


def run(main):
    """A signal unwinds it as a failure does, so that servers are stopped and their data is deleted."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    try:
        main()
    except (subprocess.CalledProcessError, OSError) as failure:
        fail(failure)
    except KeyboardInterrupt:
        sys.exit(130)
