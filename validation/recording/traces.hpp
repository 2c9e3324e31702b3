// The traces that the processes of a run left, which validation/probes writes.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace cyclecast::recording {

using Json = nlohmann::json;

// The process that stands for the run.
class Trace {
 public:
  // Throws InputError, which names `program`, unless one program ran to its end.
  Trace(const std::filesystem::path& folder, const std::string& program);
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;

  [[nodiscard]] const Json& process() const { return process_; }
  [[nodiscard]] int ranks() const { return ranks_; }
  // Of a node or a tally: its site's description, and its unit's note.
  [[nodiscard]] const Json& site_of(const Json& item) const { return *sites_.at(item.at("site")).first; }
  [[nodiscard]] const Json& note_of(const Json& item) const { return *sites_.at(item.at("site")).second; }
  [[nodiscard]] const Json& site(std::size_t number) const { return *sites_.at(number).first; }
  [[nodiscard]] bool counts_loop_at(const std::string& place) const;

 private:
  Json process_;
  int ranks_ = 1;
  std::vector<std::pair<const Json*, const Json*>> sites_;
};

[[nodiscard]] bool is_mpi(const std::string& symbol);

}  // namespace cyclecast::recording
