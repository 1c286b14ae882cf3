pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(PYTHON python3 REQUIRED)

# The sanitizers make all several times slower. So under them only generated programs, and fewer, are
# run a second time without shortcuts.
set(settings RASTERTIME=$<TARGET_FILE:rastertime>)
if(RASTERTIME_SANITIZE)
  list(APPEND settings RASTERTIME_RUN_ONCE=1 RASTERTIME_PROGRAMS=12)
endif()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
if(NOT RASTERTIME_WINDOW OR NOT SDL2_VERSION VERSION_GREATER_EQUAL 2.0.14)
  list(FILTER unit_tests EXCLUDE REGEX test_controls)
endif()
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE librastertime PkgConfig::CMOCKA)
  add_test(NAME unit/${name} COMMAND ${name})
  set_tests_properties(unit/${name} PROPERTIES ENVIRONMENT "${settings}")
endforeach()

if(TARGET test_controls)
  target_sources(test_controls PRIVATE ${PROJECT_SOURCE_DIR}/src/cli/window/controls.c)
  target_link_libraries(test_controls PRIVATE PkgConfig::SDL2)
endif()

# product/test_fuzz.py runs it.
add_executable(fuzz fuzz/target.c)
target_include_directories(fuzz PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzz PRIVATE librastertime)
if(RASTERTIME_FUZZ)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
else()
  target_sources(fuzz PRIVATE fuzz/driver.c)
endif()

file(GLOB product_tests CONFIGURE_DEPENDS product/test_*.py)
# The browser runs none of our C, and test_html.py has the sanitizers watch the pages being written.
# Nor do the other emulators, and a sanitized library is not for installing.
if(RASTERTIME_SANITIZE)
  list(FILTER product_tests EXCLUDE REGEX "test_install|test_kit_emulators|test_browser")
endif()
foreach(source ${product_tests})
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME product/${name} COMMAND ${PYTHON} -B -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/product)
  set_tests_properties(product/${name} PROPERTIES ENVIRONMENT "${settings}")
endforeach()

file(GLOB suite_sources CONFIGURE_DEPENDS suites/*.c)
add_executable(suites ${suite_sources})
target_compile_definitions(suites PRIVATE _POSIX_C_SOURCE=200809L)
target_include_directories(suites PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(suites PRIVATE librastertime PkgConfig::JANSSON PkgConfig::PNG)
add_test(NAME suites COMMAND sh -c
         "\"$0\" \"$1\" \"\${RASTERTIME_SUITES:-.}\" >suites.txt; status=$?; cat suites.txt; exit $status"
         $<TARGET_FILE:suites> ${CMAKE_CURRENT_SOURCE_DIR}/suites/manifest.json)
