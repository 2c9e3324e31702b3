// Adds the probes to a source's IR.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace cyclecast::wrapping {

// How a source was compiled. Its object carries this, so nothing else has to follow it to the linker.
struct Note {
  std::string source, folder, compiler;
  std::vector<std::string> flags;
  std::string hash;
  std::map<std::string, std::string> headers;  // Their hashes, by path.
};

struct IrFiles {
  std::filesystem::path serial;    // What the front end reads.
  std::filesystem::path runnable;  // The same, or with OpenMP.
  std::filesystem::path probed;    // To be written.
};

void instrument(const IrFiles& files, const Note& note, bool keep_debug_information);

}  // namespace cyclecast::wrapping
