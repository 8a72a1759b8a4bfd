#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "common/units.h"
#include "mapper/plan/kept_weights.h"

namespace cimsim {

class SearchCaches;

enum class Fusion { none, pairs, pattern, naive, automatic };
enum class Tiling { fit, io_only };
enum class Objective { edp, energy, latency, ddr, throughput };

inline constexpr std::array<std::string_view, 5> kFusionNames{"none", "pairs", "pattern", "naive",
                                                              "auto"};
inline constexpr std::array<std::string_view, 2> kTilingNames{"fit", "io-only"};
inline constexpr std::array<std::string_view, 5> kObjectiveNames{"edp", "energy", "latency", "ddr",
                                                                 "throughput"};

/// As many as give the highest rate.
inline constexpr Count kBestReplicas = 0;

/// What the user asks of the mapper.
struct PlanOptions {
  Fusion fusion = Fusion::automatic;
  std::optional<Tiling> tiling;      ///< default: the fusion mode's
  std::optional<bool> keep_on_chip;  ///< likewise
  Objective objective = Objective::edp;
  double sram_share = 1;  ///< of the SRAM that a fitting plan may use
  bool prefetch = true;
  std::optional<std::filesystem::path> mapping;
  std::optional<bool> warm;       ///< default: a mapping file's, else only for throughput
  std::optional<Count> replicas;  ///< default: the mapping file's, else 1
  /// Inferences overlap only if the layers are resident on cores of their own, so the mapper then
  /// does not give that up for a faster single inference.
  bool for_stream = false;
  ResidentCores resident_cores = ResidentCores::own;  ///< that a search starts from
  bool second_thread = false;                         ///< for the search; it changes no plan
  SearchCaches* caches = nullptr;                     ///< of earlier runs; they change none either

  std::shared_ptr<const KeptWeights> kept;  ///< if that is given, and not searched

  Tiling chosen_tiling() const {
    return tiling.value_or(fusion == Fusion::naive ? Tiling::io_only : Tiling::fit);
  }
  bool is_warm() const { return warm.value_or(objective == Objective::throughput && !mapping); }
  bool keeps_on_chip() const { return keep_on_chip.value_or(fusion == Fusion::automatic); }
};

}  // namespace cimsim
