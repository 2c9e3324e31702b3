# The package's folder is an installed Cyclecast, with these files beside its bin, lib and share.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)  # For nanobind's own sources.
set(CMAKE_UNITY_BUILD OFF)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS module.cpp words.cpp)
get_target_property(strict cyclecast_api COMPILE_WARNING_AS_ERROR)
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(_core PRIVATE cyclecast_api)
set_target_properties(_core PROPERTIES INSTALL_RPATH $ORIGIN/${CMAKE_INSTALL_LIBDIR} COMPILE_WARNING_AS_ERROR ${strict})

if(NOT SKBUILD)
  set(on_request EXCLUDE_FROM_ALL)
endif()
install(TARGETS _core DESTINATION . COMPONENT python ${on_request})
install(DIRECTORY cyclecast/ DESTINATION . COMPONENT python ${on_request} PATTERN __pycache__ EXCLUDE)
