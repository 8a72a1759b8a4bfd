#pragma once

#include "common/schema.h"

// The keys of a workload file.

namespace cimsim {

inline constexpr Count kWorkloadVersion = 1;

/// Row-major and channels-last in turn.
inline const std::vector<std::string_view> kLayoutNames{
    "nchw", "nhwc", "row_major", "channels_last", "ncw", "nwc", "ncdhw", "ndhwc"};

const std::vector<FileKey>& workload_keys();
const std::vector<FileKey>& block_keys();
const std::vector<FileKey>& tensor_keys(bool is_constant);
/// Of an entry of `ops`, besides its operator's attributes or its block's parameters.
const std::vector<FileKey>& entry_keys(bool is_operator);

std::string workload_schema();

}  // namespace cimsim
