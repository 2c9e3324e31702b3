// The public C++ library as it is. cyclecast/*.py makes it pleasant, and _core.pyi states its types.
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "python/words.hpp"

namespace {

namespace nb = nanobind;
using namespace cyclecast::api;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

// File names and compilers' messages need not be UTF-8.
nb::object text_of(const std::string& bytes) {
  return nb::steal(PyUnicode_DecodeUTF8(bytes.data(), Py_ssize_t(bytes.size()), "replace"));
}

template <class Record>
auto text_member(std::string Record::* member) {
  return [member](const Record& record) { return text_of(record.*member); };
}

void raise_in_python(const std::exception_ptr& thrown, void* /*unused*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object raised = nb::module_::import_("cyclecast._errors")
                                  .attr("error_from")(text_of(error.what()), error.diagnostics);
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  }
}

void bind_requests(nb::module_& module) {
  nb::class_<Input>(module, "Input")
      .def("__init__", [](Input* input, std::filesystem::path file, std::string machine, std::string function,
                          std::string compiler, std::vector<std::string> flags,
                          std::vector<std::string> overrides, std::string compile_commands) {
        new (input) Input{std::move(file),
                          std::move(machine),
                          std::move(function),
                          std::move(compiler),
                          std::move(flags),
                          std::move(overrides),
                          std::move(compile_commands),
                          cyclecast::python::keyword_words};
      });
  nb::class_<Conditions>(module, "Conditions")
      .def(nb::init<>())
      .def_rw("sizes", &Conditions::sizes)
      .def_rw("cores", &Conditions::cores)
      .def_rw("cold", &Conditions::cold)
      .def_rw("smt", &Conditions::smt)
      .def_rw("ranks", &Conditions::ranks)
      .def_rw("overrides", &Conditions::overrides)
      .def_rw("branch", &Conditions::branch)
      .def_rw("mispredict", &Conditions::mispredict)
      .def_rw("trips", &Conditions::trips)
      .def_rw("locality", &Conditions::locality)
      .def_rw("span", &Conditions::span)
      .def_rw("prices", &Conditions::prices)
      .def_rw("spread", &Conditions::spread)
      .def_rw("serial_first_touch", &Conditions::serial_first_touch)
      .def_rw("launch", &Conditions::launch)
      .def_rw("simulate", &Conditions::simulate);
  nb::enum_<Axis::Kind>(module, "AxisKind")
      .value("size", Axis::Kind::size)
      .value("cores", Axis::Kind::cores)
      .value("machine_key", Axis::Kind::machine_key);
  nb::class_<Axis>(module, "Axis")
      .def(nb::init<Axis::Kind, std::string, std::string, std::vector<std::string>>());
  module.attr("all_cores") = all_cores;
}

void bind_results(nb::module_& module) {
  nb::class_<Diagnostic>(module, "Diagnostic")
      .def_ro("kind", &Diagnostic::kind)
      .def_ro("role", &Diagnostic::role)
      .def_ro("line", &Diagnostic::line)
      .def_prop_ro("file", text_member(&Diagnostic::file))
      .def_prop_ro("message", text_member(&Diagnostic::message))
      .def_prop_ro("cure", text_member(&Diagnostic::cure));
  nb::class_<Loop>(module, "Loop")
      .def_prop_ro("function", text_member(&Loop::function))
      .def_prop_ro("unsupported", text_member(&Loop::unsupported))
      .def_ro("line", &Loop::line)
      .def_ro("cycles_per_cl", &Loop::cycles_per_cl)
      .def_ro("seconds", &Loop::seconds)
      .def_ro("bottleneck", &Loop::bottleneck)
      .def_ro("diagnostics", &Loop::diagnostics)
      .def_ro("seconds_range", &Loop::seconds_range);
  nb::class_<Result>(module, "Result")
      .def_ro("seconds", &Result::seconds)
      .def_ro("modelled_seconds", &Result::modelled_seconds)
      .def_ro("seconds_range", &Result::seconds_range)
      .def_ro("loops", &Result::loops)
      .def_ro("assumptions", &Result::assumptions)
      .def_ro("diagnostics", &Result::diagnostics)
      .def_ro("json", &Result::json);
  nb::class_<Report>(module, "Report")
      .def("complete", &Report::complete)
      .def("json", &Report::json, WithoutGil())
      .def("text", [](const Report& report) { return text_of(report.text()); })
      .def("plot_kinds", &Report::plot_kinds)
      .def("svg", &Report::svg, WithoutGil());
}

}  // namespace

NB_MODULE(_core, module) {
  nb::register_exception_translator(raise_in_python);
  bind_requests(module);
  bind_results(module);
  nb::class_<Predictor>(module, "Predictor")
      .def(nb::init<const Input&>(), WithoutGil())
      .def("predict", &Predictor::predict, WithoutGil())
      .def("evaluate", &Predictor::evaluate, WithoutGil())
      .def("report", &Predictor::report, WithoutGil())
      .def("advise", &Predictor::advise, WithoutGil());
  module.def("sweep", &sweep, WithoutGil());
  module.def("compare", &compare, WithoutGil());
  module.def("machine_json", &machine_json);
  module.def("machine_names", &machine_names);
  module.def("recorded_ranks", &recorded_ranks);
}
