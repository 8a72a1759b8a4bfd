#pragma once

#include <set>
#include <string>

#include "mapper/schedule/mapped_network.h"

namespace cimsim {

inline constexpr std::size_t kFeatureCount = 40;

/// Which of the things that plans and programs can do this one does.
std::set<std::string> features_of(const MappedNetwork& network);

inline constexpr std::size_t kLanguageFeatureCount = 6;

/// The same, of the things that only language models have.
std::set<std::string> language_features_of(const MappedNetwork& network);

inline constexpr std::size_t kRewriteFeatureCount = 11;

/// The same, of transformed, sparse and grouped convs.
std::set<std::string> rewrite_features_of(const MappedNetwork& network);

}  // namespace cimsim
