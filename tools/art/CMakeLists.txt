pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)

file(GLOB_RECURSE art_sources CONFIGURE_DEPENDS *.c)
add_executable(rastertime-art ${art_sources})
set_target_properties(rastertime-art PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(rastertime-art PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rastertime-art PRIVATE librastertime PkgConfig::EXPAT PkgConfig::JANSSON
                      PkgConfig::PNG PkgConfig::ZLIB m)
