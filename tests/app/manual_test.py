"""The commands that the manual shows really run."""

import re
import shlex

from program import ROOT, ProgramTest

PAGES = ("README.md", "docs/commands.md", "docs/sweeps.md")


class Manual(ProgramTest):
    def test_each_shown_command_succeeds(self) -> None:
        for page in PAGES:
            blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
            commands = re.findall(r"^(?:build/)?cimsim (.*)", "".join(blocks), re.M)
            self.assertTrue(commands, page)
            for command in commands:
                with self.subTest(page=page, command=command):
                    self.cimsim(*shlex.split(command, comments=True))

    def test_the_sweep_file_has_the_points_that_it_seems_to(self) -> None:
        [example] = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/sweeps.md").read_text(), re.S)
        self.write("example.yaml", example)
        self.assertEqual(self.cimsim("sweep", "example.yaml", "--dry-run").stdout, "15 points\n")

    def test_each_option_is_in_the_manual(self) -> None:
        manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
        for command in re.findall(r"^  (\w+)  ", self.cimsim("--help").stdout, re.M):
            for option in re.findall(r"^  --([\w-]+)", self.cimsim(command, "--help").stdout, re.M):
                self.assertTrue(f"--{option}" in manual or f"`{option}`" in manual, option)

    def test_links_between_pages_lead_somewhere(self) -> None:
        for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
            for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page}: {target}")
