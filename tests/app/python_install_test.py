"""The Python package installs in every way that the manual names, and then finds the program."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from manual import examples
from program import CIMSIM, ROOT, ProgramTest, skip

# Debian's wheels of setuptools and wheel stand in for the network.
WHEELS = Path("/usr/share/python-wheels")
OFFLINE = ("--quiet", "--no-index", "--no-cache-dir", "--find-links", WHEELS)
REPORT = """
import importlib.util, pathlib
print(cimsim.__version__, cimsim.find_program(), importlib.util.find_spec("pandas") is None,
      pathlib.Path(cimsim.__file__).with_name("py.typed").exists(), sep="\\n")
"""


class Installed(ProgramTest):
    def call(self, *command: str | Path, **options: Any) -> str:
        text: str = subprocess.check_output(command, cwd=self.folder, text=True, **options)
        return text

    def new_environment(self) -> Path:
        self.call(sys.executable, "-m", "venv", "--without-pip", "venv")
        return self.folder / "venv/bin/python"

    def install_program(self, prefix: str) -> Path:
        self.call("cmake", "--install", CIMSIM.parent, "--prefix", self.folder / prefix)
        return self.folder / prefix / "bin/cimsim"

    def pip(self, python: Path, command: str, *words: str | Path) -> None:
        if not all(list(WHEELS.glob(f"{name}-*")) for name in ("pip", "setuptools", "wheel")):
            skip(f"{WHEELS} lacks pip, setuptools or wheel, so no wheel is built")
        [pip] = WHEELS.glob("pip-*")
        self.call(python, pip / "pip", "--isolated", command, *OFFLINE, *words)

    def check_example(self, python: Path, program: Path, **variables: str) -> None:
        example = next(each for each in examples(ROOT / "docs/python.md")
                       if each.language == "python")
        lines = self.call(python, "-B", "-c", example.text + REPORT, env=variables).splitlines()
        version = self.cimsim("--version").stdout.split()[1]
        self.assertEqual(lines[-4:], [version, str(program), "True", "True"])
        self.assertGreater(float(lines[0]), 0)

    def test_from_a_wheel(self) -> None:
        python = self.new_environment()
        shutil.copytree(ROOT / "python", self.folder / "source")
        self.pip(python, "wheel", "--wheel-dir", "wheels", "./source")
        shutil.rmtree(self.folder / "source")
        self.pip(python, "install", *self.folder.glob("wheels/*.whl"))
        program = self.install_program("prefix")
        self.check_example(python, program, PATH=str(program.parent))

    def test_from_a_git_url(self) -> None:
        if not (ROOT / ".git").exists():
            skip("the source is no Git repository, so pip clones none")
        python = self.new_environment()
        self.pip(python, "install", f"git+{ROOT.as_uri()}#subdirectory=python")
        program = self.install_program("prefix")
        self.check_example(python, program, CIMSIM=str(program))

    def test_with_cmake_the_program_beside_it_comes_before_that_on_the_path(self) -> None:
        python = self.new_environment()
        self.check_example(python, self.install_program("venv"), PATH=str(CIMSIM.parent))

    def test_under_debian_s_prefixes_it_lies_where_debian_s_python_looks(self) -> None:
        if not os.path.exists("/etc/debian_version"):
            skip("this is not Debian, so its Python's folders are not checked")
        for prefix in ("usr", "usr/local"):
            self.install_program(prefix)
            [package] = self.folder.glob(f"{prefix}/lib/*/*/cimsim/py.typed")
            self.assertIn(f"'/{package.parents[1].relative_to(self.folder)}'",
                          self.call("/usr/bin/python3", "-c",
                                    "import site; print(site.getsitepackages())"))

    def test_from_the_debian_package(self) -> None:
        if not shutil.which("dpkg-shlibdeps"):
            skip("no dpkg-shlibdeps, so no Debian package is made")
        self.call("cpack", "--config", CIMSIM.parent / "CPackConfig.cmake", "-B", ".",
                  "-D", "CPACK_DEBIAN_PACKAGE_SHLIBDEPS=OFF")
        self.call("dpkg-deb", "--extract", *self.folder.glob("cimsim_*.deb"), "root")
        usr = self.folder / "root/usr"
        self.check_example(self.new_environment(), usr / "bin/cimsim",
                           PYTHONPATH=str(usr / "lib/python3/dist-packages"))
