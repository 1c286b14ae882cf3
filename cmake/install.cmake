# What `cmake --install` and the .deb hold.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(data_folder ${CMAKE_INSTALL_DATADIR}/rastertime)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rastertime)

install(TARGETS rastertime rastertime-art librastertime)
if(TARGET rastertime-play)
  install(TARGETS rastertime-play)
endif()
# Only the compiler that made them could read the archive's sections for link-time optimisation.
install(CODE "execute_process(COMMAND \"${CMAKE_STRIP}\" -S -R .gnu.lto_* -R .gnu.debuglto_*
  \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_LIBDIR}/librastertime.a\")")
install(DIRECTORY include/rastertime TYPE INCLUDE)
install(DIRECTORY kit examples DESTINATION ${data_folder} USE_SOURCE_PERMISSIONS
        REGEX "/build/" EXCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs TYPE DOC)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT rastertime.1 DEPENDS rastertime cmake/manual.cmake cmake/rastertime.1.in
                     COMMAND ${CMAKE_COMMAND} -DCOMMAND=$<TARGET_FILE:rastertime>
                             -P ${PROJECT_SOURCE_DIR}/cmake/manual.cmake)
  add_custom_target(manual ALL DEPENDS rastertime.1)
  install(FILES ${PROJECT_BINARY_DIR}/rastertime.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

# Both find the prefix from where they lie, so an installed tree can be moved.
file(RELATIVE_PATH pc_to_prefix /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
configure_file(cmake/rastertime.pc.in rastertime.pc @ONLY)
configure_package_config_file(cmake/rastertime-config.cmake.in rastertime-config.cmake
                              INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(rastertime-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/rastertime.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${PROJECT_BINARY_DIR}/rastertime-config.cmake
              ${PROJECT_BINARY_DIR}/rastertime-config-version.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Rastertime authors")
set(CPACK_PACKAGE_DESCRIPTION
    "It runs a game for the Game Boy, Commodore 64, SAM Coupé, Vectrex or PlayStation
headless, finds its frames, names the function behind each slow one, and
catches timing faults. The kit, a small library for such games, is included.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS open-roms)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libjansson-dev, libpng-dev, zlib1g-dev, libdwarf-dev, libiberty-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "make, sdcc, cc65, gcc-mipsel-linux-gnu")
include(CPack)
