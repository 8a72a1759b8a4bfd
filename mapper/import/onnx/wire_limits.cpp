#include "mapper/import/onnx/wire_limits.h"

#include <fmt/core.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>
#include <array>
#include <limits>

#include "mapper/graph/builder.h"

namespace cimsim::onnx_import {
namespace {

using google::protobuf::internal::WireFormatLite;

enum class Message { model, function, graph, node, attribute };

/// A field of onnx.proto that leads towards nodes.
struct Way {
  Message from;
  int field;
  Message to;
};

constexpr std::array<Way, 7> kWays{{{Message::model, 7, Message::graph},
                                    {Message::model, 25, Message::function},
                                    {Message::function, 7, Message::node},
                                    {Message::graph, 1, Message::node},
                                    {Message::node, 5, Message::attribute},
                                    {Message::attribute, 6, Message::graph},
                                    {Message::attribute, 11, Message::graph}}};

void skim(std::string_view bytes, Message message, int depth, Count& nodes) {
  if (message == Message::node && ++nodes > kMaxOperators) throw InputError(kTooManyOperators);
  if (message == Message::graph && ++depth > kMaxNesting) {
    throw InputError(fmt::format("graphs nest deeper than the limit of {}", kMaxNesting));
  }
  google::protobuf::io::CodedInputStream fields(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                                static_cast<int>(bytes.size()));
  while (const std::uint32_t tag = fields.ReadTag()) {
    const auto* way = std::ranges::find_if(kWays, [&](const Way& each) {
      return each.from == message &&
             tag == WireFormatLite::MakeTag(each.field, WireFormatLite::WIRETYPE_LENGTH_DELIMITED);
    });
    if (way == kWays.end()) {
      if (!WireFormatLite::SkipField(&fields, tag)) return;
      continue;
    }
    int size = 0;
    if (!fields.ReadVarintSizeAsInt(&size) || !fields.Skip(size)) return;
    skim(bytes.substr(fields.CurrentPosition() - size, size), way->to, depth, nodes);
  }
}

}  // namespace

void check_wire_limits(std::string_view bytes) {
  Count nodes = 0;
  skim(bytes.substr(0, std::numeric_limits<int>::max()), Message::model, 0, nodes);
}

}  // namespace cimsim::onnx_import
