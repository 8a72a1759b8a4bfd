#include "sim/functional/sram_contents.h"

#include "sim/functional/verification.h"

namespace cimsim::functional {
namespace {

bool is_absent(double value) { return has_mark(value, Mark::absent); }

}  // namespace

std::string SramContents::describe(const SramRegion& part) const {
  return storage_.graph().tensor(part.tensor).name + to_string(part.region);
}

Bits SramContents::occupancy(Count memory) const {
  const auto found = occupancy_.find(memory);
  return found == occupancy_.end() ? Bits(0) : found->second;
}

Bytes SramContents::capacity(Count memory) const {
  if (memory == kSharedSram) return shared_size_;
  return kinds_.has_alike(memory, 1) ? kinds_.at_core(memory).core.local_sram.size : Bytes(0);
}

// Which kind of core a partial sum belongs to shows only when one adds to it.
bool SramContents::has_width(const SramRegion& part) const {
  if (!part.partial_sums) return part.bits == storage_.bits(part.tensor);
  for (int kind = 0; kind < kinds_.count(); ++kind) {
    if (kinds_[kind].core.accumulator_bits == part.bits) return true;
  }
  return false;
}

void SramContents::refuse_if_warm(const SramRegion& part) const {
  const Buffer* buffer = find(part);
  if (buffer == nullptr || !buffer->warm) return;
  throw VerificationError("changes " + describe(part) +
                          ", which the next inference expects on chip");
}

const SramContents::Buffer* SramContents::find(const SramRegion& part) const {
  const Shape& shape = storage_.graph().tensor(part.tensor).shape;
  if (part.region.rank() != shape.rank() ||
      (elements(part.region) > 0 && !contains(whole(shape), bounding_box(part.region)))) {
    throw VerificationError("names " + describe(part) + ", outside its shape " + to_string(shape));
  }
  if (!has_width(part)) {
    const Count bits =
        part.partial_sums ? kinds_[0].core.accumulator_bits : storage_.bits(part.tensor);
    throw VerificationError("counts " + std::to_string(part.bits) + " bits for each element of " +
                            describe(part) + ", not " + std::to_string(bits));
  }
  const auto found = buffers_.find(part.buffer);
  if (found == buffers_.end()) return nullptr;
  if (found->second.tensor != part.tensor || found->second.partial_sums != part.partial_sums) {
    throw VerificationError("looks for " + describe(part) + " in a buffer of other data");
  }
  if (found->second.memory != part.memory) {
    throw VerificationError("looks for " + describe(part) +
                            " in another SRAM than that of its buffer");
  }
  return &found->second;
}

void SramContents::claim(const SramRegion& part, BufferId overlaid) {
  if (!std::ranges::all_of(read(part).values(), is_absent)) {
    throw VerificationError("claims " + describe(part) + ", some of which its buffer still holds");
  }
  const Tensor& tensor = storage_.graph().tensor(part.tensor);
  Buffer& buffer = buffers_
                       .try_emplace(part.buffer, Buffer{part.tensor, part.partial_sums,
                                                        SparseTensor(tensor), SparseTensor(tensor)})
                       .first->second;
  buffer.values.write(
      Block(tensor.name, part.region, marked(part.partial_sums ? Mark::no_sum : Mark::unwritten)));
  buffer.memory = part.memory;
  buffer.claimed += elements(part.region);
  if (overlaid != kNone) {
    take_over(part, overlaid);
    if (std::ranges::count(buffer.overlaid, overlaid) == 0) buffer.overlaid.push_back(overlaid);
    return;
  }
  const Bits held = occupancy_[part.memory] += part.size();
  if (part.memory == kSharedSram) peak_ = std::max(peak_, held);
  if (held > to_bits(capacity(part.memory))) {
    const std::string memory = part.memory == kSharedSram
                                   ? "the SRAM"
                                   : "the local SRAM of core " + std::to_string(part.memory);
    throw VerificationError("finds no room for " + describe(part) + ": " + memory + " would hold " +
                            std::to_string(to_bytes(held).value()) + " of " +
                            std::to_string(capacity(part.memory).value()) + " bytes");
  }
}

void SramContents::take_over(const SramRegion& part, BufferId overlaid) {
  const auto found = buffers_.find(overlaid);
  if (found == buffers_.end() || found->second.partial_sums || found->second.warm ||
      found->second.memory != part.memory || storage_.bits(found->second.tensor) != part.bits ||
      storage_.graph().tensor(found->second.tensor).shape.rank() != part.region.rank() ||
      std::ranges::any_of(found->second.values.read(part.region).values(), is_absent) ||
      !std::ranges::all_of(found->second.heirs.read(part.region).values(), is_absent)) {
    throw VerificationError("lays " + describe(part) + " over a buffer that has no such room");
  }
  found->second.heirs.write(Block("", part.region, static_cast<double>(part.buffer)));
}

void SramContents::overwrite_overlaid(const SramRegion& part) {
  for (const BufferId id : buffers_.at(part.buffer).overlaid) {
    const auto found = buffers_.find(id);
    if (found == buffers_.end()) continue;
    Block values = found->second.values.read(part.region);
    const Block heirs = found->second.heirs.read(part.region);
    for_each_shared(values, heirs, part.region, [&](double& value, double heir) {
      if (heir == static_cast<double>(part.buffer)) value = marked(Mark::overwritten);
    });
    found->second.values.write(values);
  }
}

void SramContents::release(const SramRegion& part) {
  refuse_if_warm(part);
  if (std::ranges::any_of(read(part).values(), is_absent)) {
    throw VerificationError("releases " + describe(part) + ", not all of which is in the SRAM");
  }
  if (elements(part.region) == 0) return;
  overwrite_overlaid(part);
  Buffer& buffer = buffers_.at(part.buffer);
  const Block nothing("", part.region, marked(Mark::absent));
  Count own = elements(part.region);
  if (buffer.heirs.block()) {
    own = std::ranges::count_if(buffer.heirs.read(part.region).values(), is_absent);
    buffer.heirs.write(nothing);
  }
  occupancy_[part.memory] -= Bits(own * part.bits);
  buffer.claimed -= elements(part.region);
  if (buffer.claimed == 0) {
    buffers_.erase(part.buffer);
  } else {
    buffer.values.write(nothing);
  }
}

void SramContents::write(const SramRegion& part, const Block& values) {
  refuse_if_warm(part);
  if (std::ranges::any_of(read(part).values(), is_absent)) {
    throw VerificationError("writes " + describe(part) + ", which has no room in the SRAM");
  }
  if (elements(part.region) == 0) return;
  Buffer& buffer = buffers_.at(part.buffer);
  if (buffer.heirs.block() &&
      !std::ranges::all_of(buffer.heirs.read(part.region).values(), is_absent)) {
    throw VerificationError("writes " + describe(part) + ", whose room another buffer has taken");
  }
  buffer.values.write(values);
  overwrite_overlaid(part);
}

Block SramContents::read(const SramRegion& part) const {
  if (const Buffer* buffer = find(part)) return buffer->values.read(part.region);
  return {storage_.graph().tensor(part.tensor).name, part.region, marked(Mark::absent)};
}

double SramContents::at(std::span<const SramRegion> operands, Element element) const {
  const Graph& graph = storage_.graph();
  double value = marked(Mark::undeclared);
  for (;; element = element_behind(graph, element)) {
    for (const SramRegion& part : operands) {
      if (part.tensor != element.tensor || part.partial_sums) continue;
      if (!contains(part.region, element.index)) continue;
      const auto found = buffers_.find(part.buffer);
      value =
          found == buffers_.end() ? marked(Mark::absent) : found->second.values.at(element.index);
      if (!is_missing(value)) return value;
    }
    const OpId producer = graph.tensor(element.tensor).producer;
    if (producer == kNone || !storage_.is_view(producer)) return value;
  }
}

Block SramContents::read(std::span<const SramRegion> operands, TensorId tensor,
                         const Region& region) const {
  Block values(storage_.graph().tensor(tensor).name, region, marked(Mark::undeclared));
  for (const SramRegion& part : operands) {
    const Buffer* buffer = find(part);
    if (buffer == nullptr || part.tensor != tensor || part.partial_sums) continue;
    if (!buffer->values.block()) continue;
    for_each_shared(values, *buffer->values.block(), part.region, [](double& to, double from) {
      if (is_missing(to)) to = from;
    });
  }
  if (std::ranges::none_of(values.values(), is_missing)) return values;
  auto next = values.values().begin();
  for_each_index(region, [&](const Index& index) {
    if (is_missing(*next)) *next = at(operands, {tensor, index});
    ++next;
  });
  return values;
}

TensorId SramContents::any_held() const {
  for (const auto& [id, buffer] : buffers_) {
    if (buffer.claimed > 0 && !buffer.warm) return buffer.tensor;
  }
  return kNone;
}

}  // namespace cimsim::functional
