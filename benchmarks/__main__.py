"""Every benchmark of speed and cost, or those that are named: python -m benchmarks [NAME…]"""

import subprocess
import sys

# The soak is left out: it is a test of faults, and long.
NAMES = (
    *("model_run", "runs", "capacity", "crowd", "breadth", "interviews", "page", "recovery"),
    *("scaling", "reading", "postings", "scoring", "facts", "exports", "grading", "speech"),
    *("editing", "applications", "letters", "neighbours"),
)

if __name__ == "__main__":
    failed = []
    for name in sys.argv[1:] or NAMES:
        print(f"\n== {name}", flush=True)
        # A process each, so that none is warmed by another.
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=False).returncode:
            failed.append(name)
    sys.exit(f"These failed: {', '.join(failed)}" if failed else 0)
