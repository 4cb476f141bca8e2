#include "formats/fixtures.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "core/error.hpp"

namespace cloudsieve {
namespace {

std::string padded(std::string text, std::size_t size) {
  text.resize(size);
  return text;
}

std::string joined(const std::vector<std::string>& parts, std::string_view end = "") {
  std::string whole;
  for (const std::string& part : parts) whole.append(part).append(end);
  return whole;
}

std::uint64_t e57_physical(std::size_t logical) { return logical / 1020 * 1024 + logical % 1020; }

std::string e57_packets(const std::vector<std::string>& streams, std::size_t piece) {
  std::string packets;
  for (std::size_t at = 0;; at += piece) {
    std::string sizes;
    std::string data;
    for (const std::string& stream : streams) {
      const std::string part = stream.substr(std::min(at, stream.size()), piece);
      sizes += bytes_of<std::uint16_t>(part.size());
      data += part;
    }
    if (data.empty()) return packets;
    const std::size_t size = (6 + sizes.size() + data.size() + 3) / 4 * 4;
    packets += padded(
        joined({bytes_of<std::uint16_t, std::uint16_t, std::uint16_t>(1, size - 1, streams.size()), sizes, data}),
        size);
    packets += bytes_of<std::uint16_t, std::uint16_t>(2, 3);
  }
}

}  // namespace

std::string random_bytes(std::size_t size, unsigned seed) {
  std::string bytes(size, '\0');
  std::ranges::generate(bytes, std::mt19937(seed));
  return bytes;
}

std::size_t LasFile::record_size() const {
  return std::array{20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67}.at(format) + extra_bytes;
}

LasFile& LasFile::add(std::string start) {
  records += padded(std::move(start), record_size());
  return *this;
}

LasFile& LasFile::add_random(std::size_t count, unsigned seed) {
  records += random_bytes(count * record_size(), seed);
  return *this;
}

std::string LasFile::bytes() const {
  const std::uint16_t header_size = minor == 4 ? 375 : minor == 3 ? 235 : 227;
  const std::uint32_t start = header_size + joined(vlrs).size();
  const std::uint64_t count = records.size() / record_size();
  std::string file = padded("LASF", 24) + bytes_of<char, char>(1, minor);
  file = padded(file, 94) + bytes_of(header_size, start, std::uint32_t(vlrs.size()), char(format),
                                     std::uint16_t(record_size()), std::uint32_t(format < 6 ? count : 0));
  file =
      padded(file, 131) + bytes_of(scale, scale, scale, offset, offset, offset, 1e12, -1e12, 1e12, -1e12, 1e12, -1e12);
  const std::uint64_t end = evlrs.empty() ? 0 : start + records.size();
  file += bytes_of(minor == 3 ? end : 0, end, std::uint32_t(evlrs.size()), count);
  return padded(file, header_size) + joined(vlrs) + records + joined(evlrs);
}

std::string las_vlr(const std::string& user, std::uint16_t id, const std::string& data, bool extended) {
  const std::string size = bytes_of<std::uint64_t>(data.size()).substr(0, extended ? 8 : 2);
  return joined({padded("", 2), padded(user, 16), bytes_of(id), size, padded("a description", 32), data});
}

std::string las_extra_field(const std::string& name, std::uint8_t type, std::uint8_t options, double scale,
                            double offset) {
  const std::string start = padded(padded("", 2) + bytes_of(type, options) + name, 112);
  return padded(start + bytes_of(scale, scale, scale, offset, offset, offset), 192);
}

std::string las_records(const std::string& file) {
  const std::uint64_t count =
      file.at(25) == 4 ? number_at<std::uint64_t>(file, 247) : number_at<std::uint32_t>(file, 107);
  return file.substr(number_at<std::uint32_t>(file, 96), count * number_at<std::uint16_t>(file, 105));
}

std::string e57_file(const std::vector<E57Scan>& scans, const std::string& more_xml, std::size_t piece) {
  std::string content(48, '\0');
  std::string xml = R"(<?xml version="1.0"?><e57Root type="Structure"><data3D type="Vector">)";
  for (const E57Scan& scan : scans) {
    xml += fmt::format(
        R"(<vectorChild type="Structure">{}<points type="CompressedVector" fileOffset="{}" recordCount="{}">)"
        R"(<prototype type="Structure">{}</prototype></points></vectorChild>)",
        scan.more_xml, e57_physical(content.size()), scan.count, scan.prototype);
    const std::string packets = e57_packets(scan.streams, piece);
    content +=
        bytes_of(std::uint64_t{1}, 32 + packets.size(), e57_physical(content.size() + 32), std::uint64_t{0}) + packets;
  }
  xml += fmt::format("</data3D>{}</e57Root>", more_xml);
  const std::uint64_t pages = (content.size() + xml.size() + 1019) / 1020;
  content.replace(0, 48,
                  joined({"ASTM-E57", bytes_of(1, 0, pages * 1024, e57_physical(content.size()), xml.size(),
                                               std::uint64_t{1024})}));
  content += xml;
  std::string file;
  for (std::size_t page = 0; page < pages; ++page) file += padded(content.substr(page * 1020, 1020), 1024);
  return with_e57_checksums(file);
}

std::string bit_packed(const std::vector<std::uint64_t>& values, unsigned bits) {
  std::vector<std::uint8_t> bytes((values.size() * bits + 7) / 8);
  for (std::size_t bit = 0; bit < values.size() * bits; ++bit)
    bytes[bit / 8] |= (values[bit / bits] >> bit % bits & 1) << bit % 8;
  return {bytes.begin(), bytes.end()};
}

std::string with_e57_checksums(std::string file) {
  for (std::size_t page = 0; page + 1024 <= file.size(); page += 1024) {
    std::uint32_t crc = ~0U;
    for (const unsigned char byte : std::string_view(file).substr(page, 1020)) {
      crc ^= byte;
      for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0x82F63B78;
    }
    file.replace(page + 1020, 4, bytes_of(__builtin_bswap32(~crc)));
  }
  return file;
}

std::string npy_file(const std::string& dictionary, const std::string& data) {
  return joined(
      {"\x93NUMPY", bytes_of<char, char, std::uint16_t>(1, 0, dictionary.size() + 1), dictionary, "\n", data});
}

std::string pcd_compressed(const std::string& data) {
  std::string packed;
  for (std::size_t at = 0; at < data.size(); at += 32) {
    const std::string run = data.substr(at, 32);
    packed.append(1, static_cast<char>(run.size() - 1)).append(run);
  }
  return bytes_of<std::uint32_t, std::uint32_t>(packed.size(), data.size()) + packed;
}

std::string gzipped(const std::string& bytes) {
  const ScratchDir folder;
  const std::filesystem::path path = folder.path() / "packed";
  gzFile file = gzopen(path.c_str(), "wb");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  return read_bytes(path);
}

std::vector<SampleFile> sample_files() {
  const std::string extra =
      las_vlr("LASF_Spec", 4, las_extra_field("depth", 4, 24, 0.5, 3) + las_extra_field("pair", 11));
  const std::string keys = las_vlr("LASF_Projection", 34735, std::string("\1\0\1\0\0\0\1\0\0\x0C\0\0\1\0\x6A\x08", 16));
  const std::string wkt =
      las_vlr("LASF_Projection", 2112, R"(PROJCS["Grid",GEOGCS["G"],AUTHORITY["EPSG","2154"]])", true);
  // A transverse Mercator projection in feet, on an ellipsoid of its own, and heights in metres.
  const std::string own_keys =
      las_vlr("LASF_Projection", 34735,
              bytes_of(std::array<std::uint16_t, 28>{1, 1,    0, 6, 1024, 0,    1,     1, 2057, 34736, 1, 0, 3075, 0, 1,
                                                     1, 3076, 0, 1, 9002, 3080, 34736, 1, 1,    4096,  0, 1, 5703}));
  const std::string own_numbers = las_vlr("LASF_Projection", 34736, bytes_of(6378137.0, 9.0));
  const std::string old_las = LasFile{2, 3, 5, 0.01, 0, {extra, keys}}.add_random(9).bytes();
  const std::string new_las = LasFile{4, 10, 4, 0.001, 50, {extra}, {wkt}}.add_random(9).bytes();
  const std::string floats = bytes_of(1.F, 2.F, 3.F, 0.5F, -4.F, 5.F, 6.F, 0.25F);
  const std::string vertex = "element vertex 2\nproperty float x\nproperty float y\nproperty float z\n";
  const std::string pcd =
      "VERSION 0.7\nFIELDS x y z rgb _\nSIZE 4 4 4 4 1\nTYPE F F F U U\nCOUNT 1 1 1 1 0\nWIDTH 1\nHEIGHT 2\nPOINTS "
      "2\nDATA ";
  const std::string pose = "0 0 0\n1 0 0\n0 1 0\n0 0 1\n0 1 0 0\n-1 0 0 0\n0 0 1 0\n7 8 9 1\n";
  const E57Scan scan{
      R"(<cartesianX type="Float" precision="single"/><cartesianY type="ScaledInteger" minimum="-9" maximum="9" scale="0.5"/>)"
      R"(<cartesianZ type="Integer" minimum="4" maximum="4"/><cartesianInvalidState type="Integer" minimum="0" maximum="2"/>)",
      3,
      {floats.substr(0, 12), bit_packed({1, 2, 18}, 5), "", bit_packed({0, 2, 0}, 2)},
      "<pose><rotation><w>0.6</w><z>0.8</z></rotation><translation><x>5</x></translation></pose>"};
  return {
      {"old.las", old_las},
      {"new.las", new_las},
      {"keys.las", LasFile{.vlrs = {own_keys, own_numbers}}.add_random(2).bytes()},
      {"old.laz", save(load("a.las", old_las), "a.laz").bytes},
      {"new.laz", save(load("a.las", new_las), "a.laz").bytes},
      {"ascii.ply", fmt::format("ply\nformat ascii 1.0\ncomment c\nelement face 1\nproperty list uchar int "
                                "i\n{}property uchar red\nend_header\n2 0 1\n1 2 3 4\n5,5 6 nan 8\n",
                                vertex)},
      {"binary.ply",
       fmt::format("ply\nformat binary_little_endian 1.0\n{}property float i\nend_header\n{}", vertex, floats)},
      {"lists.ply",
       fmt::format("ply\nformat binary_big_endian 1.0\n{0}property list uchar short l\nend_header\n{1}\1ab{1}\2abcd",
                   vertex, "?abc@abcAabc")},
      {"wrapped.ply", fmt::format("ply\nformat ascii 1.0\n{}end_header\n1 2\n3\n4 5\n6\n", vertex)},
      {"ascii.pcd", pcd + "ascii\n1 2 3 255\nnan nan nan 65280\n"},
      {"binary.pcd", joined({pcd, "binary\n", floats})},
      {"compressed.pcd", joined({pcd, "binary_compressed\n", pcd_compressed(floats)})},
      {"scans.e57", e57_file({scan, scan}, "<coordinateMetadata>EPSG:2154</coordinateMetadata>")},
      {"scans.ptx", joined({"1\n2\n", pose, "1 2 3 0.5\n0 0 0 0.5\n1\n1\n", pose, "4 5 6 1 10 20 30\n"})},
      {"header.csv",
       "A title\r\n\"X\";Y;Z (m);label;t\r\n1,5;2;3;tree;1700000000000000001\r\n;;;;\r\n4;5,25;-6e2;roof;2\r\n"},
      {"counted.pts", "2\n1 2 3 -7 10 20 30\n4 5 6 8 40 50 60\n1\n7 8 9 0 0 0 255\n"},
      {"quoted.csv", "x,y,z,note\n1,2,3,\"a\nb\"\n4,5,6,\"\"\"c\"\"\"\n"},
      {"ragged.csv", "# ID, X, Y, Z, TRACK[]\n1 1.5 2.5 3.5 7\n2 4.5 5.5 6.5 7 8\n3 7.5 8.5 9.5 7 8 9\n"},
      {"packed.xyz.gz", gzipped("1 2 3\n4 5 6\n")},
      {"sweep.bin", floats},
      {"plain.npy", npy_file("{'descr': '<f4', 'fortran_order': True, 'shape': (2, 4), }", floats)},
      {"channels.npy", npy_file("{'descr': '<i2', 'fortran_order': False, 'shape': (4, 2, 2), }", floats)},
      {"records.npy",
       npy_file("{'descr': [('xyz', '<f4', (3,)), ('', '|V2'), ('h', '>f2')], 'fortran_order': False, 'shape': (2,), }",
                floats)},
  };
}

Table load(const std::string& name, std::string_view bytes, const std::vector<std::string>& columns) {
  const ScratchDir folder;
  return read_cloud(std::array{folder.write(name, bytes)}, {columns});
}

Table load(const std::filesystem::path& file) { return read_cloud(std::array{file}); }

std::string load_error(const std::string& name, std::string_view bytes, const std::vector<std::string>& columns) {
  return error_of([&] { load(name, bytes, columns); });
}

Saved save(const Table& table, const std::string& name, const Selection& kept, const WriteOptions& options) {
  const ScratchDir folder;
  const auto warnings = write_cloud(table, kept, folder.path() / name, options);
  return {read_bytes(folder.path() / name), joined(warnings, "\n")};
}

Saved save(const Table& table, const std::string& name) {
  return save(table, name, selection_of(table.size, [&](std::size_t i) {
                return std::ranges::all_of(std::span(table.columns).first(3),
                                           [&](const Column& axis) { return std::isfinite(axis.value(i)); });
              }));
}

Selection selection_of(std::size_t size, const std::function<bool(std::size_t)>& keeps) {
  Selection kept((size + 7) / 8);
  for (std::size_t i = 0; i < size; ++i) kept[i / 8] |= (keeps(i) ? 1 : 0) << i % 8;
  return kept;
}

Values values_of(const Table& table, const std::string& name) {
  const Column& column = table.columns[require_field(table.fields(), name, table.name)];
  Values values(table.size);
  for (std::size_t i = 0; i < table.size; ++i) values[i] = column.value(i);
  return values;
}

std::string fields_of(const Table& table) {
  std::string text;
  for (const Field& field : table.fields())
    text += fmt::format("{}{}:{}", text.empty() ? "" : " ", field.name, name_of(field.encoding.type));
  return text;
}

std::string warnings_of(const Table& table) { return joined(table.warnings, "\n"); }

Values colour_of(const Table& table, std::size_t point) {
  Values colour;
  for (std::size_t i = 0; table.colour && i < 3; ++i) {
    const double level = values_of(table, table.colour->names[i])[point] * table.colour->gain + table.colour->bias;
    colour.push_back(std::rint(255 * std::clamp(level, 0.0, 1.0)));
  }
  return colour;
}

}  // namespace cloudsieve
