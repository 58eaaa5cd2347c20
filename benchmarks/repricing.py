"""How long `reprice` takes against `position`, on a large range with three rivals.

    python benchmarks/repricing.py [--products N] [--rounds N]

Each command runs as a user runs it, start-up included, and writes CSV. Time is CPU time, the best of the rounds. The
rules have one entry for each brand and one for every tenth SKU.
"""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

RIVALS = ("Ames", "Bolt", "Cole")
BRANDS = [f"Brand{letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]


def gtin(number: int) -> str:
    digits = f"952{number:09d}"
    return f"{digits}{-sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(digits)) % 10}"


def write_files(folder: Path, products: int) -> None:
    chance, lines = random.Random(1), ["shop,sku,gtin,name,brand,price,cost,map"]
    for number in range(products):
        brand, usual = BRANDS[number % len(BRANDS)], chance.uniform(5, 500)
        about = f"S{number},{gtin(number)},{brand} Widget W{number},{brand}"
        lines.append(f"Ours,{about},{usual:.2f},{usual * 0.7:.2f},{usual * 0.85:.2f}")
        lines += [f"{shop},{about},{usual * chance.uniform(0.8, 1.2):.2f},," for shop in chance.sample(RIVALS, 2)]
    (folder / "prices.csv").write_text("\n".join(lines))
    rules = ['undercut = 0.01\nmin_margin = 15\nmax_step = "10%"\nending = 0.99']
    rules += [f'[[rule]]\nbrand = "{brand}"\nfollow = "median"' for brand in BRANDS]
    rules += [f'[[rule]]\nsku = "S{number}"\nmin_margin = 20' for number in range(0, products, 10)]
    (folder / "rules.toml").write_text("\n".join(rules))


def cpu_seconds(folder: Path, *arguments: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-m", "webominer", *arguments], cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--products", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=2)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        write_files(folder := Path(name), given.products)
        cpu_seconds(folder, "load", "prices.csv", "--currency", "EUR")
        commands = [("position",), ("reprice",), ("reprice", "--rules", "rules.toml")]
        times = {
            command: min(cpu_seconds(folder, *command, "--own", "Ours", "-o", "out.csv") for _ in range(given.rounds))
            for command in commands
        }
    for command, seconds in times.items():
        print(f"{' '.join(command):28} {seconds:6.2f} s {seconds / times[commands[0]]:6.2f} times position")


if __name__ == "__main__":
    main()
