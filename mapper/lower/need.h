#pragma once

#include "mapper/group/group_graph.h"
#include "mapper/program/command.h"

namespace cimsim {

/// Part of a buffer that some commands must have in the SRAM together.
struct Need {
  enum class Use { read, update, create };

  BufferId buffer = kNone;
  Box box;
  Use use = Use::read;
  BufferId replaces = kNone;  ///< a buffer whose space a new result takes over
  CommandId ready = kNone;    ///< set by `acquire`
};

/// Adds what holds this part of a value, looking through views. `buffers` has one for each value,
/// and the parts of one buffer are united.
void add_value_needs(const GroupGraph& group, int id, const Box& box, const List<BufferId>& buffers,
                     std::vector<Need>& needs);

}  // namespace cimsim
