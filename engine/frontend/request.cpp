#include "engine/frontend/request.hpp"

#include "engine/support/text.hpp"

namespace cyclecast {

Build assembled(const Request& request, const Target& target, Program program,
                std::vector<CompiledFunction> compiled) {
  Build build{request, target};
  build.request.progress = nullptr;  // It may outlive whoever was told.
  for (CompiledFunction& each : compiled) {
    const Compiler& compiler = *each.artefact.unit->compiler;
    add_once(program.commands, compiler.program() + " " + joined(compiler.flags(), " "));
    program.functions.push_back(std::move(each.function));
    build.sources.push_back(compiler.source());
    build.artefacts.push_back(std::move(each.artefact));
  }
  program.input = request.input.string();
  build.program = std::make_shared<const Program>(std::move(program));
  return build;
}

}  // namespace cyclecast
