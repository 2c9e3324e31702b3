#include "engine/frontend/request.hpp"

#include "engine/support/text.hpp"

namespace cyclecast {

Build assembled(const Request& request, const Target& target, Program program,
                std::vector<CompiledFunction> compiled) {
  Build build{request, target};
  build.request.progress = nullptr;  // It may outlive whoever was told.
  for (CompiledFunction& each : compiled) {
    if (const auto& unit = each.artefact.unit) {
      add_once(program.commands, unit->compiler->program() + " " + joined(unit->compiler->flags(), " "));
      build.sources.push_back(unit->compiler->source());
    }
    program.functions.push_back(std::move(each.function));
    build.artefacts.push_back(std::move(each.artefact));
  }
  program.input = request.input.string();
  build.program = std::make_shared<const Program>(std::move(program));
  return build;
}

}  // namespace cyclecast
