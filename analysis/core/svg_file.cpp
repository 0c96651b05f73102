#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/core/html.hpp"

namespace meparalel {

std::string svg_file(const Svg& drawing, std::string_view caption) {
  const std::string_view markup = drawing.markup;
  const std::size_t attributes = std::string_view("<svg").size();
  const std::size_t body = markup.find('>') + 1;
  std::string file = fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg"{}<desc>{}</desc>)"
                                 R"(<rect width="100%" height="100%" fill="#fff"/>{})",
                                 markup.substr(attributes, body - attributes), escape(caption),
                                 markup.substr(body));
  // A page shrugs off a control character or broken UTF-8 in a name, but XML refuses the file.
  std::ranges::replace_if(file, [](unsigned char c) { return c < ' '; }, ' ');
  using nlohmann::json;
  return json::parse(json(file).dump(-1, ' ', false, json::error_handler_t::replace))
             .get<std::string>() +
         '\n';
}

}  // namespace meparalel
