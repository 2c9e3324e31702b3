#include "engine/report/advice_report.hpp"
#include "engine/report/prediction_json.hpp"

namespace cyclecast {
namespace {

template <class Figure>
Json by_team_json(const ByTeam<Figure>& figures) {
  return {{"one_core", figures.one_core}, {"team", figures.team}};
}

Json proposal_json(const Proposal& proposal) {
  const bool placed = proposal.position.line > 0;
  return {{"kind", proposal.kind},
          {"kernel", placed ? Json(proposal.kernel) : Json()},
          {"file", placed ? Json(proposal.position.file) : Json()},
          {"line", placed ? Json(proposal.position.line) : Json()},
          {"action", proposal.action},
          {"reason", proposal.reason}};
}

Json change_json(const Change& change) {
  Json json = proposal_json(change);
  json["gain"] = by_team_json(change.gain);
  json["gain_range"] =
      by_team_json<Json>({range_json(change.gain_range.one_core), range_json(change.gain_range.team)});
  json["on_device"] = change.on_device;
  json["kernel_gain"] = by_team_json(change.kernel_gain);
  return json;
}

Json headroom_json(const Headroom& row) {
  return {{"kernel", row.kernel},
          {"file", row.position.file},
          {"line", row.position.line},
          {"share", row.share},
          {"distance", by_team_json(row.distance)},
          {"bound", by_team_json(row.bound)},
          {"intensity", or_null(row.intensity)}};
}

Json upgrade_json(const Upgrade& upgrade) {
  return {{"resource", upgrade.resource}, {"gain", by_team_json(upgrade.gain)}};
}

Json data_flow_json(const DataFlow& flow) {
  const auto node_json = [](const DataFlow::Node& node) {
    return Json{{"name", node.name}, {"share", node.share}};
  };
  const auto edge_json = [](const DataFlow::Edge& edge) {
    return Json{{"from", edge.from},
                {"to", edge.to},
                {"array", edge.array},
                {"bytes", edge.bytes},
                {"next_pass", edge.next_pass}};
  };
  return {{"between_kernels", by_team_json(flow.between_kernels)},
          {"nodes", array_of(flow.nodes, node_json)},
          {"edges", array_of(flow.edges, edge_json)}};
}

}  // namespace

void write_advice_json(std::ostream& out, const Advice& advice, const Vocabulary& words) {
  const Prediction& prediction = advice.explanation.prediction;
  const Balance& balance = advice.balance;
  write_json(out, {{"schema", 1},
                   {"machine", prediction.machine},
                   {"team", advice.team},
                   {"seconds", prediction.total.seconds ? by_team_json(advice.seconds) : Json()},
                   {"verdict", advice.verdict},
                   {"changes", array_of(advice.changes, change_json)},
                   {"obstacles", array_of(advice.obstacles, proposal_json)},
                   {"headroom", array_of(advice.headroom, headroom_json)},
                   {"upgrades", array_of(advice.upgrades, upgrade_json)},
                   {"balance", advice.upgrades.empty()
                                   ? Json()
                                   : Json{{"machine", balance.machine},
                                          {"intensity", or_null(balance.input)},
                                          {"restoring_cache", or_null(balance.restoring_cache)}}},
                   {"data_flow", advice.data_flow ? data_flow_json(*advice.data_flow) : Json()},
                   {"assumptions", sentences(advice.diagnostics, Role::assumption, words)},
                   {"prediction", prediction_json(advice.explanation, words)}});
}

}  // namespace cyclecast
