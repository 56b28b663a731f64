"""`fix` and `check --since` on editors' repositories. `robot` and `git` must be on the PATH."""

import difflib
import re
import resource
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.harness import DATA, Figure, Quality, make_cli_command, measure_command

_EDIT_FILES = {
    "cl": "src/ontology/cl-edit.owl",
    "eco": "src/ontology/eco-edit.owl",
    "nbo": "src/ontology/nbo-edit.owl",
    "po": "plant-ontology.obo",
    "so": "so-edit.obo",
    "wb": "src/ontology/wbphenotype-edit.owl",
}
_MAX_LINES = 4
_CHANGED_LINE = re.compile(r"^([+-])(?!\1\1 )", re.MULTILINE)
_IMPORT = re.compile(r"^(Import\(|import:).*\n", re.MULTILINE)


def _copy_version(version: str, directory: Path) -> None:
    shutil.copytree(DATA / "history" / version, directory, dirs_exist_ok=True)
    for path in [directory, *directory.rglob("*")]:
        path.chmod(0o755)


def _convert_with_robot(text: str, suffix: str, directory: Path) -> str:
    """Return `text` in functional syntax. Imports are dropped, because some are not in the data."""
    source, output = directory / f"input{suffix}", directory / "output.ofn"
    source.write_text(_IMPORT.sub("", text), encoding="utf-8")
    command = ["robot", "convert", "--input", str(source), "--output", str(output)]
    subprocess.run(command, check=True, capture_output=True)
    return output.read_text(encoding="utf-8")


def _count_changed_lines(old_text: str, new_text: str) -> int:
    lines = difflib.unified_diff(old_text.splitlines(), new_text.splitlines(), n=0)
    return sum(line[0] in "+-" for line in list(lines)[2:])


def _measure_fixes(name: str, version: str) -> Iterator[Figure]:
    from ontoatlas import AtlasError, check
    from ontoatlas.loaders.owl.functional import parse_axioms

    with tempfile.TemporaryDirectory(prefix="ontoatlas-benchmark-") as directory_name:
        directory = Path(directory_name).resolve()
        _copy_version(f"{name}/{version}", repository := directory / "repository")
        findings = check(repository / _EDIT_FILES[name])
        try:
            preview = findings.apply(dry_run=True)
        except AtlasError as error:
            if "would" in str(error):
                raise
            yield Figure("repairs applied", 0)
            return
        applied_ids = {row["id"] for row in preview if row["applied"]}
        rows = [row for row in findings if row["id"] in applied_ids]
        old_texts = {path: path.read_text(encoding="utf-8") for path in preview.paths}
        findings.apply()
        new_texts = {path: path.read_text(encoding="utf-8") for path in preview.paths}
        for path, old_text in old_texts.items():
            path.write_text(old_text, encoding="utf-8")
        removed, added, other_count, line_counts = set(), set(), 0, [0]
        for path, old_text in old_texts.items():
            new_text = new_texts[path]
            # A term's lines are one paragraph, whose count bounds that of each of its repairs.
            for old, new in zip(old_text.split("\n\n"), new_text.split("\n\n"), strict=True):
                if old != new and (count := _count_changed_lines(old, new)) > _MAX_LINES:
                    ids = [row["id"] for row in rows if row["curie"].partition(":")[2] in new]
                    patches = (findings.apply(each, dry_run=True).patch for each in ids)
                    line_counts += [len(_CHANGED_LINE.findall(patch)) for patch in patches] or [
                        count
                    ]
                elif old != new:
                    line_counts.append(count)
            texts = [_convert_with_robot(t, path.suffix, directory) for t in (old_text, new_text)]
            prefixes = dict(re.findall(r"^Prefix\((\S*):=<(.*)>\)$", texts[1], re.MULTILINE))
            old_lines, new_lines = ({*re.findall(r"^[^#\n].*", t, re.MULTILINE)} for t in texts)
            for axioms, lines in ((removed, old_lines - new_lines), (added, new_lines - old_lines)):
                parsed = parse_axioms("\n".join(lines), prefixes)
                axioms.update(parsed)
                other_count += sum(not line.startswith("Declaration(") for line in lines)
                other_count -= len(parsed)
    expected_removed, expected_added = (
        set(parse_axioms(" ".join(axiom for row in rows for axiom in row[key])))
        for key in ("removal", "suggestion")
    )
    mismatch_count = len(removed ^ expected_removed) + len(added ^ expected_added) + other_count
    yield Figure("repairs applied", len(rows))
    yield Figure("repairs not applied", len(preview) - len(rows))
    yield Figure(
        "most lines changed by a repair", max(line_counts), must=_MAX_LINES, lower_is_better=True
    )
    yield Figure("unintended differences in ROBOT", mismatch_count, must=0, lower_is_better=True)


def _measure_cpu_seconds(directory: Path, *arguments: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    measure_command(make_cli_command("check", _EDIT_FILES["cl"], *arguments), directory, (0, 1))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _measure_since() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(prefix="ontoatlas-benchmark-") as directory_name:
        _copy_version("cl/new", directory := Path(directory_name))
        git = ["git", "-C", directory_name, "-c", "user.name=a", "-c", "user.email=a@example.org"]
        for arguments in (["init"], ["add", "."], ["commit", "--message", "Add CL"]):
            subprocess.run([*git, *arguments], check=True, capture_output=True)
        path = directory / _EDIT_FILES["cl"]
        path.write_bytes(re.sub(rb"\nEquivalentClasses.*", b"", path.read_bytes(), count=20))
        ratios = [
            _measure_cpu_seconds(directory, "--since", "HEAD") / _measure_cpu_seconds(directory)
            for _ in range(3)
        ]
    yield Figure("CPU time over a plain check", median(ratios), must=2.5, lower_is_better=True)


CASES = [
    Quality("since-cl", _measure_since),
    *(
        Quality(f"fix-{name}-{version}", partial(_measure_fixes, name, version), long=True)
        for name in _EDIT_FILES
        for version in ("old", "new")
        if (name, version) != ("nbo", "old")
    ),
]
