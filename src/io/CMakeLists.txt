add_library(cloudsieve_io STATIC
  cloud_file.cpp conventions.cpp input_file.cpp merge.cpp output_file.cpp read.cpp records.cpp source.cpp wkt.cpp
  las/chunk_table.cpp las/fields.cpp las/header.cpp las/laz.cpp las/read.cpp
  ply/read.cpp
  text/lines.cpp text/rows.cpp)
target_link_libraries(cloudsieve_io PUBLIC cloudsieve_cloud
                      PRIVATE FastFloat::fast_float packages::laszip packages::lzf pugixml::pugixml)
