find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(cereal REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)

add_library(cyclecast_llvm INTERFACE)
target_include_directories(cyclecast_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})

# A target with the property CYCLECAST_STATIC_LLVM takes only these parts of LLVM, as loading the whole shared
# library takes longer than most predictions. They cannot be linked without zlib's and zstd's development files.
set(llvm_parts LLVM)
if(TARGET LLVMSupport AND TARGET ZLIB::ZLIB AND TARGET zstd::libzstd_shared)
  llvm_map_components_to_libnames(llvm_parts
    aarch64asmparser aarch64desc aarch64disassembler aarch64info x86asmparser x86desc x86disassembler x86info
    bitreader bitwriter debuginfodwarf linker mca remarks scalaropts)
endif()
target_link_libraries(cyclecast_llvm INTERFACE
  "$<IF:$<BOOL:$<TARGET_PROPERTY:CYCLECAST_STATIC_LLVM>>,${llvm_parts},LLVM>")

if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)  # Keeps fmt::format in <fmt/core.h>.
endif()
