# What `cmake --install`, CPack and a wheel hold. Every path in it is relative, so the prefix may be moved.
include(CMakePackageConfigHelpers)

set_target_properties(cloudsieve PROPERTIES INSTALL_RPATH "$ORIGIN/../lib;$ORIGIN/../lib/cloudsieve")
set_target_properties(cloudsieve_library cloudsieve_gui PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/cloudsieve")
install(TARGETS cloudsieve DESTINATION bin)
# A wheel cannot hold a link.
install(TARGETS cloudsieve_library cloudsieve_gui EXPORT cloudsieve LIBRARY DESTINATION lib NAMELINK_SKIP
        FILE_SET HEADERS DESTINATION include)

install(EXPORT cloudsieve NAMESPACE cloudsieve:: FILE cloudsieve-config.cmake DESTINATION lib/cmake/cloudsieve)
write_basic_package_version_file(cloudsieve-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/cloudsieve-config-version.cmake" DESTINATION lib/cmake/cloudsieve)

install(FILES assets/cloudsieve.desktop DESTINATION share/applications)
install(FILES assets/cloudsieve.xml DESTINATION share/mime/packages)
install(FILES assets/cloudsieve.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES assets/completion.bash DESTINATION share/bash-completion/completions RENAME cloudsieve)
install(DIRECTORY assets/recipes DESTINATION share/cloudsieve)
install(FILES README.md DESTINATION share/doc/cloudsieve)
install(DIRECTORY docs DESTINATION share/doc/cloudsieve PATTERN __pycache__ EXCLUDE)
install(FILES third_party/README.md DESTINATION share/doc/cloudsieve/third_party)

# The system's own libraries stay where they are.
cmake_path(GET imgui_LIBRARY PARENT_PATH packages)
if(CLOUDSIEVE_BUNDLE AND NOT packages MATCHES "^/(usr/)?lib")
  set(needs_runtime ON)
  if(CMAKE_CXX_COMPILER MATCHES "^/(usr/)?(bin|lib)/")
    set(needs_runtime OFF)
  endif()
  install(CODE "set(program [[$<TARGET_FILE:cloudsieve>]])
                set(packages [[${packages}]])
                set(proj_library [[${PROJ_LIBRARY}]])
                set(geotiff_library [[${GEOTIFF_LIBRARY}]])
                set(proj_database [[${PROJ_DATABASE}]])
                set(needs_runtime ${needs_runtime})
                include([[${PROJECT_SOURCE_DIR}/third_party/bundle.cmake]])")
  cmake_path(GET packages PARENT_PATH prefix)
  install(CODE "set(prefix [[${prefix}]])
                set(built_in ${built_in_packages})
                include([[${PROJECT_SOURCE_DIR}/third_party/licences.cmake]])")
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME cloudsieve-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
