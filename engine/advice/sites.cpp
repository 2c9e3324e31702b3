#include "engine/advice/sites.hpp"

#include "engine/cache/traffic.hpp"

namespace cyclecast {

std::vector<Site> sites_in(std::span<const Statement> statements, const std::vector<const Loop*>& around) {
  std::vector<Site> sites;
  for (const Statement& statement : statements) {
    if (const auto* access = std::get_if<Access>(&statement)) {
      sites.push_back({access, around});
      continue;
    }
    auto inside = around;
    inside.push_back(&std::get<Loop>(statement));
    std::ranges::move(sites_in(inside.back()->body, inside), std::back_inserter(sites));
  }
  return sites;
}

const std::vector<Statement>& body_of(const Nests& nests, std::span<const Loop* const> around) {
  return around.empty() ? nests.body : around.back()->body;
}

std::size_t place_of(const Loop* loop, std::span<const Statement> body) {
  return std::ranges::find(body, loop, [](const Statement& each) { return std::get_if<Loop>(&each); }) -
         body.begin();
}

std::vector<std::int64_t> usual_trips(std::span<const Loop* const> loops) {
  std::vector<std::int64_t> trips, middle;
  for (const Loop* loop : loops) {
    trips.push_back(std::max<std::int64_t>(1, loop->trips.at(middle)));
    middle.push_back(trips.back() / 2);
  }
  return trips;
}

void change_accesses(std::vector<Statement>& body, const std::function<void(Access&)>& change) {
  for (Statement& statement : body) {
    if (auto* loop = std::get_if<Loop>(&statement)) {
      change_accesses(loop->body, change);
    } else {
      change(std::get<Access>(statement));
    }
  }
}

void remove_accesses(std::vector<Statement>& body, const std::function<bool(const Access&)>& unwanted) {
  for (Statement& statement : body) {
    if (auto* loop = std::get_if<Loop>(&statement)) remove_accesses(loop->body, unwanted);
  }
  std::erase_if(body, [&](const Statement& statement) {
    const auto* loop = std::get_if<Loop>(&statement);
    return loop != nullptr ? loop->body.empty() : unwanted(std::get<Access>(statement));
  });
}

// They are the misses of a first run in a cache that holds everything, with loads and stores kept apart.
std::vector<ArrayUse> array_uses(std::span<const Statement> statements, int arrays, Bytes line) {
  constexpr Bytes boundless{1e30};
  Nests apart{{statements.begin(), statements.end()}, 2 * arrays, 2 * arrays};
  std::vector<std::optional<bool>> written_first(arrays);
  change_accesses(apart.body, [&](Access& access) {
    if (!written_first[access.array]) written_first[access.array] = access.stores && access.share >= 1;
    access.account = access.array = (2 * access.array) + (access.stores ? 1 : 0);
    access.stores = access.non_temporal = false;
  });
  const auto traffic = analytic_traffic(apart, {line, {{.capacity = boundless}}}, Start::cold);
  std::vector<ArrayUse> uses(arrays);
  for (int array = 0; array < arrays; ++array) {
    uses[array] = {traffic[2 * array][0].in(), traffic[(2 * array) + 1][0].in()};
    // A border that is set first does not spare the reading of the rest.
    if (written_first[array] == true && uses[array].written > uses[array].read / 2) uses[array].read = {};
  }
  return uses;
}

}  // namespace cyclecast
