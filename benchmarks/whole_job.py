"""From a file to stored, named and scored clusters, as a whole process, beside expert_script.py."""

import tempfile
from pathlib import Path

from timing import fresh_run, parser, process

SCRIPT = Path(__file__).with_name("expert_script.py")

if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--only", nargs="+", default=["sample", "20ng", "wordnet_glosses", "arxiv_large"])
    options.add_argument("--repeats", type=int, default=3)
    options.add_argument("--embed", action="store_true", help="time the job with embeddings, alone")
    arguments = options.parse_args()
    fresh_run(arguments.corpora / "classic4.parquet", "--label", "label")  # Compiles what is not yet cached.
    for name in arguments.only:
        if name == "sample":
            with tempfile.TemporaryDirectory() as cache:
                first, *later = (fresh_run(NUMBA_CACHE_DIR=cache)[0] for _ in range(1 + arguments.repeats))
            print(f"sample: {first:.1f} s the first time, then {min(later):.2f} s", flush=True)
            continue
        file = arguments.corpora / f"{name}.parquet"
        if arguments.embed:
            taken, memory, _ = fresh_run(file, "--label", "label", "--embed")
            print(f"{name} with --embed: {taken:.0f} s in {memory:.2f} GB", flush=True)
            continue
        turns = [(fresh_run(file, "--label", "label"), process(SCRIPT, file)) for _ in range(arguments.repeats)]
        (ours, memory, _), (theirs, their_memory, _) = map(min, zip(*turns, strict=True))
        print(
            f"{name}: {ours:.2f} s in {memory:.2f} GB; the script {theirs:.2f} s in {their_memory:.2f} GB; "
            f"{theirs / ours:.2f}x",
            flush=True,
        )
