#include "engine/advice/step_graph.hpp"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/topological_sort.hpp>

namespace cyclecast {
namespace {

using OrderGraph = boost::adjacency_list<boost::setS, boost::vecS, boost::directedS>;

bool conflict(const std::vector<ArrayUse>& earlier, const std::vector<ArrayUse>& later) {
  for (std::size_t array = 0; array < earlier.size(); ++array) {
    const Bytes touched = later[array].read + later[array].written;
    if (earlier[array].written.value > 0 && touched.value > 0) return true;
    if (earlier[array].read.value > 0 && later[array].written.value > 0) return true;
  }
  return false;
}

// Goes back from the reader until writers have covered most of what it reads; the others set borders.
void add_flows(const std::vector<std::vector<ArrayUse>>& uses, int reader, int array,
               std::vector<Handover>& flows) {
  const int steps = uses.size();
  const Bytes read = uses[reader][array].read;
  Bytes covered;
  for (int back = 1; back <= steps && covered < read / 2; ++back) {
    const int writer = (reader - back + steps) % steps;
    const Bytes written = uses[writer][array].written;
    if (written.value > 0) flows.push_back({writer, reader, array, std::min(written, read), back > reader});
    covered += written;
  }
}

}  // namespace

StepGraph::StepGraph(const std::vector<std::vector<ArrayUse>>& uses)
    : reaches_(uses.size(), std::vector<bool>(uses.size())) {
  OrderGraph graph(uses.size());
  for (int step = 0; step < std::ssize(uses); ++step) {
    for (int array = 0; array < std::ssize(uses[step]); ++array) add_flows(uses, step, array, flows_);
    for (int earlier = 0; earlier < step; ++earlier) {
      if (conflict(uses[earlier], uses[step])) boost::add_edge(earlier, step, graph);
    }
  }
  std::vector<std::size_t> latest_first;
  boost::topological_sort(graph, std::back_inserter(latest_first));
  for (const std::size_t step : latest_first) {
    for (const std::size_t next : boost::make_iterator_range(boost::adjacent_vertices(step, graph))) {
      std::transform(reaches_[step].begin(), reaches_[step].end(), reaches_[next].begin(),
                     reaches_[step].begin(), std::logical_or());
      reaches_[step][next] = true;
    }
  }
}

}  // namespace cyclecast
