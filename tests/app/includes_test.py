"""scripts/check-includes, on a small tree with one planted include."""

import subprocess
import sys

from program import ROOT, ProgramTest

HEADERS = ("arch/cost/chip.h", "driver/run.h", "app/cli/output.h", "tests/support/paths.h",
           "mapper/plan/plan.h", "mapper/plan/kernel.h", "mapper/estimate/overlap.h")


class Includes(ProgramTest):
    def complaint(self, source: str, include: str) -> str:
        self.write("scripts/check-includes", (ROOT / "scripts/check-includes").read_text())
        for header in HEADERS:
            self.write(header, "")
        self.write(source, f"#include {include}\n")
        result = subprocess.run([sys.executable, self.folder / "scripts/check-includes"],
                                text=True, stdout=subprocess.PIPE)
        (self.folder / source).unlink()
        return result.stdout if result.returncode != 0 else ""

    def test_includes_may_point_down(self) -> None:
        for source, include in (("app/cli/a.cpp", '"arch/cost/chip.h"'),
                                ("arch/cost/a.cpp", "<vector>"),
                                ("sim/timing/ddr/a.h", "<systemc>"),
                                ("mapper/program/a.h", '"mapper/plan/kernel.h"')):
            self.assertEqual(self.complaint(source, include), "")

    def test_an_include_that_points_up_is_found_however_it_is_written(self) -> None:
        for source, include in (("arch/cost/a.h", '"driver/run.h"'),
                                ("arch/cost/a.h", "<driver/run.h>"),
                                ("arch/cost/a.h", '"../../driver/run.h"'),
                                ("arch/cost/a.h", '"arch/../driver/run.h"'),
                                ("arch/cost/a.h", '"tests/support/paths.h"'),
                                ("driver/a.cpp", '"app/cli/output.h"'),
                                ("sim/timing/a.cpp", '"mapper/plan/plan.h"'),
                                ("mapper/program/a.h", '"mapper/plan/plan.h"'),
                                ("mapper/lower/a.cpp", '"mapper/estimate/overlap.h"'),
                                ("mapper/tiling/a.cpp", '"arch/cost/chip.h"'),
                                ("mapper/plan/a.cpp", "<systemc>"),
                                ("mapper/plan/a.cpp", '"systemc.h"')):
            self.assertEqual(self.complaint(source, include),
                             f"{source} must not include {include[1:-1]}\n")

    def test_a_new_folder_must_be_given_its_place(self) -> None:
        self.assertIn("is in no folder", self.complaint("mapper/new/a.h", "<vector>"))

    def test_two_files_that_need_each_other_are_a_circle(self) -> None:
        self.write("driver/b.h", '#include "driver/a.h"\n')
        self.assertIn("in a circle", self.complaint("driver/a.cpp", '"driver/b.h"'))
        self.assertEqual(self.complaint("driver/c.cpp", '"driver/b.h"'), "")
