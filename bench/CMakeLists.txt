find_path(LIBRETRO_INCLUDE libretro.h PATH_SUFFIXES libretro-common REQUIRED)

add_executable(libretro_host libretro_host.c)
target_include_directories(libretro_host PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(libretro_host SYSTEM PRIVATE ${LIBRETRO_INCLUDE})
target_link_libraries(libretro_host PRIVATE librastertime ${CMAKE_DL_LIBS})
