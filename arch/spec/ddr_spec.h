#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "arch/spec/other_traffic.h"
#include "common/units.h"

namespace cimsim {

enum class AddressField { channel, group, bank, row, column };

enum class DdrIdleState { self_refresh, power_down, standby };

/// In cycles of the DDR's command clock.
struct DdrTiming {
  Count cl = 0, cwl = 0;
  Count rcd = 0, rp = 0, ras = 0;
  Count ccd_s = 0, ccd_l = 0;
  Count rrd_s = 0, rrd_l = 0, faw = 0;
  Count wtr_s = 0, wtr_l = 0;
  Count wr = 0, rtp = 0, rtrs = 0, ppd = 0;
  Count rfc = 0, refi = 0;
  Count rfc_pb = 0;  ///< zero if all banks are refreshed together
  Count xp = 0, xsr = 0;

  /// For how long a refresh blocks a bank.
  Count refresh_time() const { return rfc_pb > 0 ? rfc_pb : rfc; }
};

/// For one channel.
struct DdrEnergy {
  Joules activate;  ///< with its precharge
  Joules read_burst, write_burst, refresh;
  Watts active_background;  ///< while any bank is open
  Watts idle_background;
  Watts power_down;  ///< without its refreshes
  Watts self_refresh;
  Joules io_per_bit;
};

inline constexpr std::string_view kPortPreset = "port";

/// Every channel has one rank and a controller of its own. A port in the DDR's place has only a
/// rate, a latency, an area and the energy of its I/O, and counts each byte as a burst.
struct DdrSpec {
  static constexpr Count kMostBanks = 64;  ///< in a channel

  std::string preset;
  Count channels = 1;
  Seconds clock_period;
  Bytes burst;
  Count burst_cycles = 1;
  Count bank_groups = 1;
  Count banks_per_group = 1;
  Count rows = 1;
  Bytes row_size;
  /// The fields above the byte within a burst, least significant first.
  std::vector<AddressField> address_mapping;
  /// A row command and a column command can go in the same cycle, as in HBM.
  bool dual_command = false;
  Count read_queue = 32;
  Count write_queue = 32;
  Count bank_queue = 8;
  DdrIdleState idle_state = DdrIdleState::self_refresh;
  DdrTiming timing;
  DdrEnergy energy;
  SquareMillimetres interface_area;  ///< on the chip, for one channel
  BytesPerSecond rate;               ///< of a port, for both directions together
  Seconds latency;                   ///< of a port
  OtherTraffic other_traffic;

  bool is_port() const { return preset == kPortPreset; }
  Bytes capacity() const { return row_size * (channels * bank_groups * banks_per_group * rows); }
  double peak_bytes_per_second() const {
    if (is_port()) return rate.value();
    return (burst * channels).real() / (clock_period.value() * static_cast<double>(burst_cycles));
  }
  /// What the other masters leave of the peak, at best.
  double share_left() const {
    return other_traffic.share_left(other_traffic.mean_rate().value() / peak_bytes_per_second());
  }
};

}  // namespace cimsim
