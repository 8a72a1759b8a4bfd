"""An installed cimsim needs neither the source tree nor the build tree."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

from program import CIMSIM, ROOT, ProgramTest, parse_csv, skip

NOBODY = 65534
SHARED_FILES = ("cimsim/configs/edge.yaml", "cimsim/schemas/workload.schema.json",
                "doc/cimsim/docs/quickstart.md", "doc/cimsim/copyright",
                "bash-completion/completions/cimsim", "zsh/vendor-completions/_cimsim",
                "fish/vendor_completions.d/cimsim.fish", "doc/cimsim/examples/flat_memory.h")
# Release bb247d4's example, with the names of targets and headers that it had then.
RELEASED_EXAMPLE = """
add_executable(released "{0}/examples/other_memory.cpp")
target_include_directories(released PRIVATE "{0}")
target_link_libraries(released PRIVATE cimsim_run)
""".format(ROOT / "tests/released/bb247d4")


def output(*command: str | Path, **options: Any) -> str:
    text: str = subprocess.check_output(command, text=True, **options)
    return text


def as_ordinary_user(*command: str | Path) -> str:
    identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    return output(*command, cwd="/", env={}, **identity)


def build_settings() -> list[str]:
    """Those of the build under test, with which another build finds all its objects in ccache."""
    cache = (CIMSIM.parent / "CMakeCache.txt").read_text()
    names = "CMAKE_CXX_COMPILER|CMAKE_CXX_FLAGS|CMAKE_BUILD_TYPE|CMAKE_PREFIX_PATH|CIMSIM_WERROR"
    return ["-D" + line for line in re.findall(rf"^(?:{names}):.*", cache, re.MULTILINE)]


class Install(ProgramTest):
    def check_prefix(self, prefix: Path) -> None:
        """Moves the tree, and runs it as an ordinary user from another folder."""
        moved = prefix.rename(self.folder / "moved")
        self.assertEqual([path for path in moved.rglob("*") if path.is_symlink()], [])
        for name in SHARED_FILES:
            self.assertTrue((moved / "share" / name).exists(), name)
        # Only the installed copy has this name, so the run cannot have read the source tree's.
        network = moved / "share/cimsim/workloads/resnet50.yaml"
        network.write_text(network.read_text().replace("name: resnet50", "name: installed"))
        self.folder.chmod(0o755)
        [row] = parse_csv(as_ordinary_user(moved / "bin/cimsim", "--workload", "resnet50.yaml",
                                           "--format", "csv"))
        self.assertEqual((row["workload"], row["macs"]), ("installed", "4089184256"))

    def check_package_through_debian_s_link(self, root: Path) -> None:
        """With /bin before /usr/bin on PATH, CMake finds the package in /lib."""
        (root / "lib").symlink_to("usr/lib")
        build = self.folder / "example"
        output("cmake", "-S", root / "usr/share/doc/cimsim/examples", "-B", build,
               *build_settings(), "-DCMAKE_BUILD_TYPE=", f"-Dcimsim_DIR={root}/lib/cmake/cimsim",
               "--no-warn-unused-cli")
        output("cmake", "--build", build)
        self.assertIn("flat memory", output(build / "other_memory", "ds_cnn", cwd="/"))

    def test_cmake_install(self) -> None:
        output("cmake", "--install", CIMSIM.parent, "--prefix", self.folder / "prefix")
        self.check_prefix(self.folder / "prefix")

    def test_another_project_builds_the_memory_example(self) -> None:
        output("cmake", "--install", CIMSIM.parent, "--prefix", self.folder / "prefix")
        prefix = (self.folder / "prefix").rename(self.folder / "moved")
        for package_file in (prefix / "lib/cmake/cimsim").iterdir():
            self.assertNotIn(str(ROOT), package_file.read_text())
        project = self.folder / "project"
        shutil.copytree(prefix / "share/doc/cimsim/examples", project)
        with (project / "CMakeLists.txt").open("a") as build_file:
            build_file.write(RELEASED_EXAMPLE)
        output("cmake", "-B", "build", *build_settings(), "-DCMAKE_BUILD_TYPE=",
               f"-Dcimsim_ROOT={prefix}", "--no-warn-unused-cli", cwd=project)
        output("cmake", "--build", "build", cwd=project)
        row = self.row("--workload", "ds_cnn")
        moved = row["ddr_total_bytes"]
        for program in ("other_memory", "released"):
            self.assertRegex(output(project / "build" / program, "ds_cnn", cwd="/"),
                             rf"\ADDR model: {moved} bytes in {row['cycles']} cycles\n"
                             rf"flat memory: {moved} bytes in [1-9]\d* cycles\n\Z")

    def test_debian_package(self) -> None:
        if not shutil.which("dpkg-shlibdeps"):
            skip("no dpkg-shlibdeps, so no Debian package is made")
        libraries = dict(re.findall(r"(\S+) => (/\S+)", output("ldd", CIMSIM)))
        if not all(path.startswith(("/lib", "/usr/lib")) for path in libraries.values()):
            skip("some libraries are not the system's, so no Debian package is made")
        output("cpack", "--config", CIMSIM.parent / "CPackConfig.cmake", "-B", self.folder)
        [package] = self.folder.glob("cimsim_*.deb")
        depends = [entry.split()[0]
                   for entry in output("dpkg-deb", "--field", package, "Depends").split(",")]
        provided = {Path(line).name for line in output("dpkg", "--listfiles", *depends).split("\n")}
        needed = set(re.findall(r"NEEDED +(\S+)", output("objdump", "-p", CIMSIM)))
        self.assertTrue(any(name.startswith("libsystemc") for name in needed))
        self.assertEqual(needed - provided, set())
        for line in output("dpkg-deb", "--contents", package).splitlines():
            self.assertRegex(line, r"^.{4}r-.r-. root/root .* \./usr/")
        output("dpkg-deb", "--extract", package, self.folder / "root")
        self.check_package_through_debian_s_link(self.folder / "root")
        self.check_prefix(self.folder / "root/usr")

    def test_build_from_a_clone_that_is_then_removed(self) -> None:
        if not (ROOT / ".git").exists():
            skip("the source is no Git repository, so no clone is built")
        if not shutil.which("ccache") or CIMSIM.parent != ROOT / "build":
            skip("a clone is built only where ccache has its objects from build/")
        clone = self.folder / "clone"
        output("git", "-c", "advice.detachedHead=false", "clone", "--quiet", ROOT.as_uri(), clone)
        output("cmake", "--preset", "default", "-DCIMSIM_TESTS=OFF", *build_settings(), cwd=clone)
        output("cmake", "--build", "build", cwd=clone)
        output("cmake", "--install", "build", "--prefix", self.folder / "prefix", cwd=clone)
        shutil.rmtree(clone)
        self.check_prefix(self.folder / "prefix")
