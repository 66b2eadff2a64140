"""Judge the default pictures of some profiles.

    python3 -m tools.judges drawing|explanation PROGRAM PROFILE ...

A folder is an MLton profile, with sources.txt and mlmon.out.
"""

import subprocess
import sys
from pathlib import Path

from . import drawing, explanation
from .subject import Subject, Unsuitable

JUDGES = {"drawing": drawing, "explanation": explanation}


def passes(judge: str, subject: Subject) -> bool:
    try:
        verdict = JUDGES[judge].judge(subject)
    except Unsuitable as reason:
        print(f"FAIL {subject.profile.name}: cannot be judged, since {reason}")
        return False
    except subprocess.CalledProcessError as failure:
        print(f"FAIL {subject.profile.name}: {failure.stderr.decode(errors='replace').strip()}")
        return False
    print("FAIL" if verdict.faults else "ok  ", f"{subject.profile.name}: {verdict.summary}")
    for kind, where in verdict.faults:
        print(f"       {kind}: {where}")
    return not verdict.faults


def main(arguments: list[str]) -> int:
    if len(arguments) < 3 or arguments[0] not in JUDGES:
        print(__doc__, file=sys.stderr)
        for name, module in JUDGES.items():
            print(f"{name}: {module.__doc__}", file=sys.stderr)
        return 2
    judge, program, *profiles = arguments
    results = [passes(judge, Subject(program, Path(profile))) for profile in profiles]
    print(f"{sum(results)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
