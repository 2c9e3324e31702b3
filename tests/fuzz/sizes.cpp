#include <cmath>

#include "engine/explore/sweep_axis.hpp"
#include "engine/program/choices.hpp"
#include "engine/program/size_expression.hpp"
#include "tests/fuzz/target.hpp"

namespace cyclecast {

// The first letter chooses the parser.
void fuzz(std::string_view input) {
  if (input.empty()) return;
  const std::string_view text = input.substr(1);
  switch (input.front()) {
    case 'v':
      require(std::isfinite(parse_size_value(text)), "a size is finite");
      break;
    case 'p':
      require(std::isfinite(parse_price(text).value), "a price is finite");
      break;
    case 'r':
    case 'm': {
      static const Machine machine = fixture("xeon-6148");
      const SweepAxis axis = input.front() == 'r' ? size_axis("n", text, false)
                                                  : machine_axis(machine, "caches.L2.size", text, true);
      require(!axis.values.empty() && axis.values.size() <= most_sweep_points, "a range has a sane length");
      for (const double value : axis.values) require(std::isfinite(value), "a range's values are finite");
      break;
    }
    default: {
      const Expression expression = parse_size_expression(text);
      std::set<std::string> names;
      expression.collect_sizes(names);
      SizeValues sizes;
      for (const std::string& name : names) sizes[name] = 1000;
      require(expression.bound(sizes).constant().has_value(), "with all sizes given, it is a number");
    }
  }
}

}  // namespace cyclecast
