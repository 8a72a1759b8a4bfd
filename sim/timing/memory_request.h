#pragma once

#include <tlm>
#include <vector>

#include "arch/spec/actions.h"
#include "common/strided_runs.h"

namespace cimsim {

/// A generic payload with strided runs in place of one address and length, and without data.
struct MemoryRequest : tlm::tlm_generic_payload {
  std::vector<StridedRuns> runs;
  /// Filled in by the target before it responds.
  DdrActions actions;
  /// Set by a target that has a write safely buffered once it has taken the request.
  bool posted = false;
  /// The initiator's own.
  int tag = 0;
  /// Set by an arbiter, for a request that is not the chip's.
  bool of_others = false;

  Bytes bytes() const;
};

/// The base protocol's phases. The initiator need not wait for END_REQ before its next request, and
/// answers BEGIN_RESP with TLM_COMPLETED. The target never leaves END_REQ out.
struct MemoryProtocol {
  using tlm_payload_type = MemoryRequest;
  using tlm_phase_type = tlm::tlm_phase;
};

inline constexpr unsigned kMemoryBusBits = 32;
using MemoryInitiatorSocket = tlm::tlm_initiator_socket<kMemoryBusBits, MemoryProtocol>;
using MemoryTargetSocket = tlm::tlm_target_socket<kMemoryBusBits, MemoryProtocol>;

/// What a module needs to send requests.
class MemoryInitiator : public tlm::tlm_bw_transport_if<MemoryProtocol> {
 public:
  MemoryInitiatorSocket& socket() { return socket_; }

 protected:
  MemoryInitiator() : socket_("memory") { socket_.bind(*this); }

  /// Sends a request as soon as the one before it has been taken.
  void send(MemoryRequest& request);
  /// When the last request was taken, or will be, if the target said so at once.
  const sc_core::sc_time& taken_at() const { return taken_at_; }
  /// The target takes the request at `time`, which is now or later. This must not send.
  virtual void on_taken(MemoryRequest& /*request*/, const sc_core::sc_time& /*time*/) {}
  /// The request is done. This must not send.
  virtual void on_response(MemoryRequest& request) = 0;

 private:
  tlm::tlm_sync_enum nb_transport_bw(MemoryRequest& request, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) final;
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*start*/, sc_dt::uint64 /*end*/) final {}

  MemoryInitiatorSocket socket_;
  sc_core::sc_time taken_at_;
};

/// What a module needs to serve them.
class MemoryTarget : public tlm::tlm_fw_transport_if<MemoryProtocol> {
 public:
  MemoryTargetSocket& socket() { return socket_; }
  /// The refreshes and the open time from time zero until now, the end of the run.
  virtual DdrActions background() = 0;

 protected:
  MemoryTarget() : socket_("requests") { socket_.bind(*this); }

  /// Returns when the target has taken a request that arrives at `time`. This must not respond.
  virtual sc_core::sc_time on_request(MemoryRequest& request, const sc_core::sc_time& time) = 0;
  /// A target that cannot tell that time at once says so here, and calls `end_request` later.
  virtual bool ends_requests_later() const { return false; }
  void end_request(MemoryRequest& request, const sc_core::sc_time& time);
  void respond(MemoryRequest& request);

 private:
  tlm::tlm_sync_enum nb_transport_fw(MemoryRequest& request, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) final;
  void b_transport(MemoryRequest& request, sc_core::sc_time& delay) final;
  bool get_direct_mem_ptr(MemoryRequest& /*request*/, tlm::tlm_dmi& /*dmi*/) final { return false; }
  unsigned transport_dbg(MemoryRequest& /*request*/) final { return 0; }

  MemoryTargetSocket socket_;
};

}  // namespace cimsim
