#include "driver/host_usage.h"

#include <ctime>
#include <fstream>
#include <string>

namespace cimsim {

Seconds host_time() { return Seconds(static_cast<double>(std::clock()) / CLOCKS_PER_SEC); }

HostUsage host_usage_since(Seconds start) {
  // getrusage would also count what the parent held when it started this program.
  std::ifstream status("/proc/self/status");
  Count kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return {host_time() - start, Bytes(kibibytes * 1024)};
}

}  // namespace cimsim
