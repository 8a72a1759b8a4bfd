"""An installed cimsim needs neither the source tree nor the build tree."""

import os
import shutil
import subprocess
from pathlib import Path

from program import CIMSIM, ProgramTest, parse_csv, skip

NOBODY = 65534


class Install(ProgramTest):
    def output(self, *command: str | Path) -> str:
        return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout

    def check_prefix(self, prefix: Path) -> None:
        """Moves the tree, and runs it as an ordinary user from another folder."""
        moved = prefix.rename(self.folder / "moved")
        self.assertEqual([path for path in moved.rglob("*") if path.is_symlink()], [])
        # Only the installed copy has this name, so the run cannot have read the source tree's.
        network = moved / "share/cimsim/workloads/resnet50.yaml"
        network.write_text(network.read_text().replace("name: resnet50", "name: installed"))
        self.folder.chmod(0o755)
        result = subprocess.run(
            [moved / "bin/cimsim", "--workload", "resnet50.yaml", "--format", "csv"], cwd="/",
            user=NOBODY if os.geteuid() == 0 else None, check=True, text=True,
            stdout=subprocess.PIPE)
        [row] = parse_csv(result.stdout)
        self.assertEqual((row["workload"], row["macs"]), ("installed", "4089184256"))

    def test_cmake_install(self) -> None:
        self.output("cmake", "--install", CIMSIM.parent, "--prefix", self.folder / "prefix")
        self.check_prefix(self.folder / "prefix")

    def test_debian_package(self) -> None:
        if not shutil.which("dpkg-shlibdeps"):
            skip("no dpkg-shlibdeps, so no Debian package is made")
        self.output("cpack", "--config", CIMSIM.parent / "CPackConfig.cmake", "-B", self.folder)
        [package] = self.folder.glob("cimsim_*.deb")
        depends = self.output("dpkg-deb", "--field", package, "Depends")
        for library in ("libsystemc", "libyaml-cpp", "libfmt"):
            self.assertIn(library, depends)
        self.output("dpkg-deb", "--extract", package, self.folder / "root")
        self.check_prefix(self.folder / "root/usr")
