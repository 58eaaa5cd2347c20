"""Reproduce every figure of docs/benchmarks.md, each beside its peer where it has one.

    pip install ".[test]" -r benchmarks/requirements.txt
    python -m benchmarks CORPUS_FOLDER [NAME…]

A name is a script in this folder, or a task of the corpus's scorer (score.py, beside the corpus folder). One that is
both runs both. They run one after another, since most of them measure time. The exit code is 1 if any failed.
"""

import argparse
import ast
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
# These tasks are also scored with every class name replaced by a hash.
_SCRAMBLED = ("shops", "wrappers")


@dataclass(frozen=True)
class Benchmark:
    name: str
    title: str
    arguments: tuple[str | Path, ...]


def scripts(corpus: Path) -> list[Benchmark]:
    """A script's docstring says what it measures, and in its usage line whether it reads the corpus."""
    found = []
    for script in sorted(FOLDER.glob("[!_]*.py")):
        about = ast.get_docstring(ast.parse(script.read_text(encoding="utf-8"))) or ""
        if f"benchmarks/{script.name}" in about:  # any other is a module that scripts share
            arguments = (script, corpus) if "CORPUS_FOLDER" in about else (script,)
            found.append(Benchmark(script.stem, about.partition("\n")[0], arguments))
    return found


def cross_validation(corpus: Path) -> Benchmark:
    arguments = (FOLDER.parent / "training" / "content.py", corpus, "--cross-validate")
    return Benchmark("content", "The main-content scorer, trained with whole sites left out.", arguments)


def scorer_tasks(corpus: Path) -> list[Benchmark]:
    scorer = corpus.parent / "score.py"
    usage = subprocess.run([sys.executable, scorer, "--help"], capture_output=True, text=True, check=False).stdout
    if not (choices := re.search(r"\{([\w,]+)\}", usage)):
        sys.exit(f"There is no working score.py beside {corpus}; name the corpus folder that came with it.")
    found = []
    for task in choices[1].split(","):
        arguments = (scorer, task, "--corpus", corpus)
        found.append(Benchmark(task, "The corpus's scorer.", arguments))
        if task in _SCRAMBLED:
            found.append(Benchmark(task, "The same, with class names scrambled.", (*arguments, "--scramble")))
    return found


def succeeds(benchmark: Benchmark) -> bool:
    print(f"\n== {benchmark.name}: {benchmark.title}", flush=True)
    started = time.monotonic()
    code = subprocess.run([sys.executable, *benchmark.arguments], cwd=FOLDER.parent, check=False).returncode
    print(f"({'failed after ' if code else ''}{time.monotonic() - started:.0f} s)", flush=True)
    return not code


def main() -> None:
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__, formatter_class=formatter)
    parser.add_argument("corpus", type=Path, metavar="CORPUS_FOLDER")
    parser.add_argument("names", nargs="*", metavar="NAME", help="by default, all")
    args = parser.parse_args()
    corpus = args.corpus.resolve()
    if not corpus.is_dir():
        parser.error(f"there is no folder {args.corpus}")
    known = [*scorer_tasks(corpus), *scripts(corpus), cross_validation(corpus)]
    names = sorted({benchmark.name for benchmark in known})
    for name in sorted(set(args.names) - set(names)):
        parser.error(f"there is no benchmark {name!r}; choose from {', '.join(names)}")
    chosen = [benchmark for benchmark in known if benchmark.name in (args.names or names)]
    if failed := [benchmark.name for benchmark in chosen if not succeeds(benchmark)]:
        sys.exit(f"\nThese failed: {', '.join(failed)}. If a peer is missing, install benchmarks/requirements.txt.")


if __name__ == "__main__":
    main()
