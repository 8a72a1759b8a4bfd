"""What users stored with a release, and the names that they wrote against it, still work."""

import hashlib
import json
import shlex
import shutil
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

import yaml  # type: ignore[import]

from program import CIMSIM, ROOT, ProgramTest, Row, parse_csv

RELEASES = sorted(path for path in (ROOT / "tests/released").iterdir() if path.is_dir())


def load_freeze_script() -> ModuleType:
    script = ModuleType("freeze_release")
    script.__file__ = str(ROOT / "scripts/freeze-release")
    SourceFileLoader(script.__name__, script.__file__).exec_module(script)
    return script


def checksums(folder: Path) -> dict[str, str]:
    return {file.relative_to(folder).as_posix(): hashlib.sha256(file.read_bytes()).hexdigest()
            for file in folder.rglob("*") if file.is_file()}


def values_by_path(node: Any, path: str = "") -> dict[str, Any]:
    """A list has its length for a value, so that one which grew differs too."""
    if isinstance(node, dict):
        values, children = {}, list(node.items())
    elif isinstance(node, list):
        values, children = {path: len(node)}, list(enumerate(node))
    else:
        return {path: node}
    for key, child in children:
        values |= values_by_path(child, f"{path}/{key}")
    return values


def figures(rows: list[Row], columns: str) -> list[str]:
    return [",".join(row[column] for column in columns.split(",")) for row in rows]


class Released(ProgramTest):
    maxDiff = None

    def check_each_release(self, check: Callable[[Any], None]) -> None:
        """Calls `check` with each release's manifest, in a copy of that release's folder."""
        self.assertTrue(RELEASES)
        scratch = self.folder
        for release in RELEASES:
            with self.subTest(release.name):
                self.folder = scratch / release.name
                shutil.copytree(release, self.folder)
                check(json.loads(self.read("manifest.json")))

    def clear_output(self) -> None:
        shutil.rmtree(self.folder / "out", ignore_errors=True)

    def assert_contains(self, found: dict[str, Any], expected: dict[str, Any]) -> None:
        changed = {key: (value, found.get(key)) for key, value in expected.items()
                   if found.get(key) != value}
        self.assertEqual(changed, {}, "as (released, now)")

    def assert_same_values(self, written: str, stored: str) -> None:
        now, released = (values_by_path(yaml.load(self.read(name), yaml.BaseLoader))
                         for name in (written, stored))
        # A later release may write a later version of the format.
        del released["/version"]
        self.assert_contains(now, released)

    def test_no_stored_file_was_edited(self) -> None:
        def check(manifest: Any) -> None:
            found = checksums(self.folder)
            del found["manifest.json"]
            self.assertEqual(found, manifest["sha256"])

        self.check_each_release(check)

    def test_each_stored_file_opens_and_means_the_same(self) -> None:
        def check(manifest: Any) -> None:
            files = [opening for opening in manifest["openings"] if "table" not in opening]
            self.assertTrue(files)
            for opening in files:
                with self.subTest(opening["command"], release=self.folder.name):
                    self.clear_output()
                    rows = self.rows(*shlex.split(opening["command"]))
                    self.assertEqual(figures(rows, opening["columns"]), opening["figures"])
                    if "written_back" in opening:
                        self.assert_same_values(opening["written_back"], opening["file"])

        self.check_each_release(check)

    def test_a_half_finished_sweep_resumes_and_loses_nothing(self) -> None:
        def check(manifest: Any) -> None:
            [sweep] = [opening for opening in manifest["openings"] if "table" in opening]
            stored = checksums(self.folder / sweep["file"])
            self.assertTrue(stored)
            self.cimsim(*shlex.split(sweep["command"]))
            rows = parse_csv(self.read(sweep["table"]))
            self.assertEqual(figures(rows, sweep["columns"]), sweep["figures"])
            self.assert_contains(checksums(self.folder / sweep["file"]), stored)

        self.check_each_release(check)

    def test_every_name_is_still_offered(self) -> None:
        script = load_freeze_script()
        offered = script.offered_names(script.Program(CIMSIM, self.folder))

        def check(_: Any) -> None:
            lists = sorted(self.folder.glob("names/*.txt"))
            self.assertTrue(lists)
            lost = [f"{file.stem}: {name}" for file in lists
                    for name in file.read_text().splitlines() if name not in offered[file.stem]]
            self.assertEqual(lost, [])

        self.check_each_release(check)

    def assert_columns_kept(self, file: str, released: list[str]) -> None:
        """Later releases only add columns. They may add them anywhere: users select by name."""
        header = self.read(f"out/{file}").splitlines()[0].split(",")
        self.assertEqual([column for column in header if column in released], released, file)

    def test_reports_keep_their_files_and_columns(self) -> None:
        def check(manifest: Any) -> None:
            lines = [line.split() for line in self.read("reports.txt").splitlines()]
            self.assertEqual({line[0] for line in lines}, set(manifest["reports"]))
            for report, command in manifest["reports"].items():
                with self.subTest(command, release=self.folder.name):
                    self.clear_output()
                    self.cimsim(*shlex.split(command))
                    for _, file, *header in (line for line in lines if line[0] == report):
                        self.assertTrue((self.folder / "out" / file).exists(), file)
                        if header:
                            self.assert_columns_kept(file, header[0].split(","))

        self.check_each_release(check)

    def test_exit_statuses_are_the_same(self) -> None:
        def check(_: Any) -> None:
            lines = self.read("exit_statuses.txt").splitlines()
            self.assertTrue(lines)
            for status, *words in map(shlex.split, lines):
                with self.subTest(words, release=self.folder.name):
                    self.cimsim(*words, status=int(status))

        self.check_each_release(check)
