"""Time the product: `python build.py bench [SECTION…] [--seed N]`."""

import argparse
import random
from importlib import import_module

SECTIONS = ["startup", "fits", "interactions", "jobs", "files", "heaps", "findings", "marking"]

parser = argparse.ArgumentParser(prog="python build.py bench")
parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
parser.add_argument("--seed", type=int, default=random.randrange(10**6))
options = parser.parse_args()
if unknown := set(options.sections) - set(SECTIONS):
    parser.error(f"no section {min(unknown)}: choose from {', '.join(SECTIONS)}")

print(f"Seed {options.seed}")
results = []
for section in options.sections or SECTIONS:
    print(f"\n== {section}")
    for result in import_module(f"bench.{section}").measure(options.seed):
        print(result, flush=True)
        results.append(result)

targeted = sorted((result for result in results if result.strain), key=lambda r: -r.strain)
missed = sum(result.strain > 1 for result in targeted)
print(f"\n== {missed} of {len(targeted)} targets missed; the tightest first")
print(*targeted[: missed + 10], sep="\n")
