"""Compose the kernel's rules at random, and check each theorem in finite models.

    python benchmarks/soundness.py [--seconds 1800] [--seed 1000]

It prints the proof of each false theorem that it finds, and then exits 1.
"""

import argparse
import sys
import time
from itertools import count
from pathlib import Path

from chalkcheck.kernel.arithmetic import Solver

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from kernel.composition.moves import MOVES
from kernel.composition.walks import Tally, Unsound, walk


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=1800, help="how much processor time to spend")
    parser.add_argument("--seed", type=int, default=1000, help="that of the first walk")
    args = parser.parse_args()
    tally, false = Tally(), 0
    for seed in count(args.seed):
        try:
            walk(seed, tally, Solver())
        except Unsound as error:
            print(error, end="\n\n", flush=True)
            false += 1
        if time.process_time() > args.seconds:
            break
    for name in MOVES:
        print(f"{name:40} {tally.made[name]:8,} made {tally.confirmed[name]:8,} confirmed")
    print(f"{seed - args.seed + 1:,} walks in {time.process_time():,.0f} s of processor time.")
    print(f"{tally.refused:,} moves were refused, and {tally.made.total():,} theorems were made.")
    print(f"The models confirmed {tally.confirmed.total():,} of them, and found {false:,} false.")
    return int(false > 0)


if __name__ == "__main__":
    sys.exit(main())
