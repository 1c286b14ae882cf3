cmake_minimum_required(VERSION 3.18)
file(STRINGS include/rastertime/rastertime.h version REGEX "define RT_VERSION")
string(REGEX MATCH "[0-9.]+" version ${version})
project(rastertime VERSION ${version} LANGUAGES C
        DESCRIPTION "Frame profiler for games on old consoles and computers")

option(RASTERTIME_WINDOW "Build `play`, if SDL2 is there" ON)
option(RASTERTIME_TESTS "Build the tests" OFF)
option(RASTERTIME_BENCH "Build the benchmark's host for libretro cores" OFF)
option(RASTERTIME_STRICT "Treat warnings as errors" OFF)
option(RASTERTIME_SANITIZE "Build with ASan and UBSan" OFF)
option(RASTERTIME_FUZZ "Build the fuzz targets with Clang's libFuzzer" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes)
# Packing a processor's registers into vectors costs a quarter of the speed.
add_compile_options(-fno-tree-slp-vectorize)
if(RASTERTIME_STRICT)
  add_compile_options(-Werror)
endif()
if(RASTERTIME_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
if(RASTERTIME_FUZZ)
  # Clang objects to NULL + 0, the end of an empty array. GCC's build still checks pointers' sums.
  add_compile_options(-O2 -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow)
  # Tracing comparisons finds a format's magic numbers, but takes most of a processor's time.
  file(GLOB_RECURSE untraced src/cpu/*.c src/machines/*.c src/analysis/*.c src/report/*.c)
  list(FILTER untraced EXCLUDE REGEX
       "/(header|image|crt|dis[ck]|directory|program|cpe|cue|iso|yaroze|scenarios)\\.c$")
  set_source_files_properties(${untraced} PROPERTIES
                              COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp,indirect-calls)
endif()

# The slow path of a bus crosses several files, and is worth inlining across them.
include(CheckIPOSupported)
check_ipo_supported(RESULT can_link_whole)

find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.13)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
find_package(Threads REQUIRED)
# Neither has a file for pkg-config.
find_library(DWARF dwarf REQUIRED)
find_library(IBERTY iberty REQUIRED)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/(window/|launcher/)?[^/]*$")
set_source_files_properties(src/core/host.c src/cli/launcher/launcher.c PROPERTIES
                            COMPILE_DEFINITIONS _XOPEN_SOURCE=700)

# A state file is refused unless these sources are as they were when it was saved.
file(GLOB_RECURSE state_sources CONFIGURE_DEPENDS src/machines/* src/cpu/* src/core/* src/run/state.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${state_sources})
foreach(source ${state_sources})
  file(READ ${source} text)
  string(SHA1 cores_hash "${cores_hash}${text}")
endforeach()
string(SUBSTRING ${cores_hash} 0 12 cores_hash)
set_source_files_properties(src/run/state.c PROPERTIES
                            COMPILE_DEFINITIONS RT_CORES_HASH="${cores_hash}")

file(GLOB page_sources CONFIGURE_DEPENDS src/report/html/*)
add_custom_command(OUTPUT page_code.c DEPENDS ${page_sources}
                   COMMAND ${CMAKE_COMMAND} -DOUTPUT=page_code.c -P
                           ${PROJECT_SOURCE_DIR}/src/report/html/embed.cmake)

add_library(librastertime ${library_sources} page_code.c)
set_target_properties(librastertime PROPERTIES OUTPUT_NAME rastertime)
target_include_directories(librastertime PUBLIC include PRIVATE src)
target_link_libraries(librastertime PRIVATE PkgConfig::JANSSON PkgConfig::PNG ${DWARF} ${IBERTY}
                      PkgConfig::ZLIB Threads::Threads)
# So that the archive can be linked without link-time optimisation, too.
target_compile_options(librastertime PRIVATE
                       $<$<AND:$<C_COMPILER_ID:GNU>,$<CONFIG:Release>>:-ffat-lto-objects>)

add_executable(rastertime ${cli_sources})
target_include_directories(rastertime PRIVATE src)
target_link_libraries(rastertime PRIVATE librastertime)
set_target_properties(librastertime rastertime PROPERTIES
                      INTERPROCEDURAL_OPTIMIZATION_RELEASE ${can_link_whole})
# No other program is worth an optimised link of its own.
add_link_options($<$<C_COMPILER_ID:GNU>:-fno-lto>)
if(RASTERTIME_WINDOW)
  pkg_check_modules(SDL2 IMPORTED_TARGET sdl2>=2.0.9)
endif()
if(RASTERTIME_WINDOW AND SDL2_FOUND)
  file(GLOB window_sources CONFIGURE_DEPENDS src/cli/window/*.c)
  set(with_window rastertime)
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    set(with_window rastertime-play)
    add_executable(rastertime-play ${cli_sources})
    target_include_directories(rastertime-play PRIVATE src)
    target_link_libraries(rastertime-play PRIVATE librastertime)
    target_compile_definitions(rastertime PRIVATE RT_HAS_WINDOW)
    target_sources(rastertime PRIVATE src/cli/launcher/launcher.c)
    add_dependencies(rastertime rastertime-play)
  endif()
  target_sources(${with_window} PRIVATE ${window_sources})
  target_compile_definitions(${with_window} PRIVATE RT_HAS_WINDOW)
  target_link_libraries(${with_window} PRIVATE PkgConfig::SDL2)
endif()

add_subdirectory(tools/art)
if(WIN32)
  target_compile_definitions(librastertime PRIVATE __USE_MINGW_ANSI_STDIO)
  foreach(command rastertime rastertime-art)
    target_sources(${command} PRIVATE cmake/windows.rc)
    target_compile_definitions(${command} PRIVATE __USE_MINGW_ANSI_STDIO)
    target_link_options(${command} PRIVATE -s -Wl,--stack,8388608)
  endforeach()
endif()
include(cmake/install.cmake)
if(RASTERTIME_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(RASTERTIME_BENCH)
  add_subdirectory(bench)
endif()
