#include "engine/report/printable.hpp"

#include <boost/locale/utf.hpp>

namespace cyclecast {

std::string printable(std::string_view text) {
  constexpr char32_t last_character = 0x10FFFF;  // A broken sequence is decoded as a code above it.
  std::string result;
  while (!text.empty()) {
    const char* end = text.data();
    const char32_t code = boost::locale::utf::utf_traits<char>::decode(end, text.data() + text.size());
    const bool fits_xml = code <= last_character && code != 0xFFFE && code != 0xFFFF;
    const std::string_view character = text.substr(0, fits_xml ? end - text.data() : 1);
    result += !fits_xml ? "\uFFFD" : code < ' ' || code == '\x7F' ? " " : character;
    text.remove_prefix(character.size());
  }
  return result;
}

}  // namespace cyclecast
