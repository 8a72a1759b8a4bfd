// Prints the DDR model's errors against DRAMsim3's results, and its speed to standard error.

#include <fmt/core.h>

#include <cstdio>
#include <ctime>

#include "arch/file/hardware_file.h"
#include "common/error.h"
#include "sim/timing/ddr/replay.h"
#include "tools/ddr_validation/comparison.h"

namespace cimsim {
namespace {

void report_speed(const std::string& what, Count bursts, Seconds host_time) {
  fmt::print(stderr, "{}: {:.1f} million bursts a CPU second\n", what,
             static_cast<double>(bursts) / host_time.value() / 1e6);
}

void time_gigabyte() {
  const DdrSpec ddr = load_arch("reference/ddr4_3200").ddr;
  const std::vector<DdrAccess> gigabyte{{.runs = {0, Bytes(Count{1} << 30)}}};
  for (const FastForward mode : {FastForward::on, FastForward::off}) {
    const std::clock_t start = std::clock();
    const DdrReplay result = replay(ddr, gigabyte, mode);
    report_speed(
        fmt::format("1 GiB in sequence, {}, {} cycles",
                    mode == FastForward::on ? "fast-forwarded" : "step by step", result.cycles),
        result.actions.read_bursts,
        Seconds(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC));
  }
}

}  // namespace
}  // namespace cimsim

int main(int argc, char** argv) try {
  using namespace cimsim;
  if (argc != 2) throw InputError("usage: validate_ddr FOLDER, which holds results.csv");
  const std::vector<DeviceErrors> devices = compare_with_dramsim3(argv[1]);
  fmt::print("{}", error_table(devices));
  for (const DeviceErrors& device : devices) {
    report_speed(device.device, device.bursts, device.host_time);
  }
  time_gigabyte();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
