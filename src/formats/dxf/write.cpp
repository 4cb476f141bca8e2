// DXF R12, which needs no tables or handles: pairs of lines, a group code and its value.
#include "formats/dxf/dxf.hpp"
#include "formats/text/line_writer.hpp"

namespace cloudsieve::formats {

std::unique_ptr<Writer> dxf_writer(const WriteRequest& request) {
  LineFormat format{.cells = {{0}, {1}, {2}},
                    .around = {"  0\nPOINT\n  8\n0\n 10\n", "\n 20\n", "\n 30\n", "\n"},
                    .footer = "  0\nENDSEC\n  0\nEOF\n"};
  if (const auto classes = find_field(request.table.fields(), "classification")) {
    format.cells.insert(format.cells.begin(), Transfer{*classes});
    format.around[0] = "\n 10\n";
    format.around.insert(format.around.begin(), "  0\nPOINT\n  8\nCLASS_");
  }
  format.header = [](std::uint64_t) {
    return "  0\nSECTION\n  2\nHEADER\n  9\n$ACADVER\n  1\nAC1009\n  0\nENDSEC\n  0\nSECTION\n  2\nENTITIES\n";
  };
  warn_of_left_out(request, format.cells, "DXF holds only the position, and the class as a layer");
  return line_writer(request, std::move(format));
}

}  // namespace cloudsieve::formats
