"""The manual's commands run, its examples load, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import onnx
from onnx import helper

from manual import PAGES, Example, examples, prose, yaml_kind
from program import CIMSIM, ROOT, ProgramTest

# These build or install cimsim, as install_test.py does, or are the project's own checks.
NOT_RUN = ("git ", "cd ", "cmake ", "cpack ", "sudo ", "scripts/", "ctest ")
LOADERS = {"workload": ["inspect", "--workload"], "hardware": ["inspect", "--arch"],
           "sweep": ["sweep", "--dry-run"], "scenario": ["scenario"]}
# Stand-ins for the reader's own models: each input's name and shape.
MODELS: dict[str, tuple[str, list[int | str]]] = {
    "model.onnx": ("x", [1, 8, 4, 4]), "bert.onnx": ("tokens", ["batch", "seq", 8]),
    "unet.onnx": ("image", [1, 3, "height", "width"])}


def relu_model(name: str, shape: list[int | str]) -> onnx.ModelProto:
    ends = [[helper.make_tensor_value_info(end, onnx.TensorProto.FLOAT, shape)]
            for end in (name, "y")]
    node = helper.make_node("Relu", [name], ["y"])
    return helper.make_model(helper.make_graph([node], "", *ends))


def anchors(page: Path) -> set[str]:
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)}


class Examples(ProgramTest):
    def test_each_page_can_be_followed_from_top_to_bottom(self) -> None:
        scratch = self.folder
        for number, page in enumerate(PAGES):
            self.folder = scratch / str(number)
            self.folder.mkdir()
            (self.folder / "build").symlink_to(CIMSIM.parent)
            for name, (tensor, shape) in MODELS.items():
                onnx.save(relu_model(tensor, shape), str(self.folder / name))
            for example in examples(page):
                with self.subTest(page=page.name, example=example.text):
                    self.follow(example, page)

    def follow(self, example: Example, page: Path) -> None:
        name = example.file_name or f"example.{example.language}"
        self.write(name, example.text)
        if example.language == "sh":
            self.run_commands(example, page)
        elif example.language == "python":
            self.assertEqual(self.shell(f"{sys.executable} {name}").returncode, 0)
        elif example.language == "csv":
            is_trace = "run_bytes" in example.text
            self.cimsim(*(["dram", "--trace"] if is_trace else LOADERS["workload"]), name)
        elif example.language == "yaml" and yaml_kind(example.text) == "mapping":
            self.assertIn(f"--mapping {name}", page.read_text(), "no command loads it")
        elif example.language == "yaml":
            self.cimsim(*LOADERS[yaml_kind(example.text)], name)

    def shell(self, line: str) -> subprocess.CompletedProcess[str]:
        paths = {"PATH": f"{CIMSIM.parent}:{os.environ['PATH']}", "PYTHONPATH": f"{ROOT}/python"}
        return subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=self.folder, text=True,
                              env=os.environ | paths, capture_output=True)

    def run_commands(self, example: Example, page: Path) -> None:
        shown = ""
        for line in example.text.replace("\\\n", "").splitlines():
            if line.startswith("scripts/"):
                self.assertTrue(os.access(ROOT / line.split()[0], os.X_OK), line)
            if line.startswith(NOT_RUN):
                continue
            result = self.shell(line)
            is_refusal = (example.output or "").startswith("cimsim: ")
            self.assertEqual(result.returncode != 0, is_refusal, f"{line}: {result.stderr}")
            shown += result.stderr if is_refusal else result.stdout
        if shown and example.output and "CIMSIM_UPDATE_DOCS" in os.environ:
            page.write_text(page.read_text().replace(f"```text\n{example.output}```",
                                                     f"```text\n{shown}```"))
        elif shown and example.output:
            self.assertEqual(example.output, shown, "stale; run again with CIMSIM_UPDATE_DOCS=1")

    def test_the_sweep_file_has_the_points_that_it_seems_to(self) -> None:
        [example] = [e for e in examples(ROOT / "docs/sweeps.md") if e.language == "yaml"]
        self.write("example.yaml", example.text)
        self.assertEqual(self.cimsim("sweep", "example.yaml", "--dry-run").stdout, "15 points\n")


class Text(ProgramTest):
    def test_each_command_and_option_is_in_the_manual(self) -> None:
        manual = "".join(page.read_text() for page in PAGES)
        for command in re.findall(r"^  (\w+)  ", self.cimsim("--help").stdout, re.M):
            self.assertIn(f"| `{command}` |", (ROOT / "docs/commands.md").read_text())
            for option in re.findall(r"^  --([\w-]+)", self.cimsim(command, "--help").stdout, re.M):
                self.assertTrue(f"--{option}" in manual or f"`{option}`" in manual, option)

    def test_links_lead_to_a_file_and_a_heading(self) -> None:
        for page in PAGES:
            for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", prose(page)):
                with self.subTest(page=page.name, target=target, anchor=anchor):
                    path = page.parent / target if target else page
                    self.assertTrue(path.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(path))

    def test_the_readme_leads_to_every_page(self) -> None:
        for page in PAGES[1:]:
            self.assertIn(f"({page.relative_to(ROOT)})", prose(PAGES[0]))

    def test_the_source_files_that_pages_name_exist(self) -> None:
        folders = "|".join(path.name for path in ROOT.iterdir()
                           if path.is_dir() and not path.name.startswith(("build", ".")))
        for page in PAGES:
            for name in re.findall(rf"`((?:{folders})/[\w./-]*)[` ]", prose(page)):
                self.assertTrue((ROOT / name).exists(), f"{page.name}: {name}")
