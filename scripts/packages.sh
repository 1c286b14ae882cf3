# shellcheck shell=sh
# Shared by the other scripts: what each job needs, as Debian's packages, and how to tell that each
# is there on any system.

BUILD_PACKAGES="gcc cmake make pkgconf libjansson-dev libpng-dev zlib1g-dev open-roms"
BUILD_PACKAGES="$BUILD_PACKAGES libdwarf-dev libiberty-dev libexpat1-dev"
WINDOW_PACKAGES="libsdl2-dev"
DEMO_PACKAGES="sdcc"
TEST_PACKAGES="sdcc cc65 acme 64tass cc1541 pasmo libcmocka-dev python3 python3-jsonschema"
TEST_PACKAGES="$TEST_PACKAGES libsdl2-dev xvfb xdotool python3-junitparser valgrind nodejs npm"
TEST_PACKAGES="$TEST_PACKAGES python3-pil chromium gcc-mipsel-linux-gnu"
TEST_PACKAGES="$TEST_PACKAGES libretro-gambatte libretro-beetle-psx mame genisoimage"
BENCH_PACKAGES="python3 retroarch-dev libretro-gambatte libretro-beetle-psx"
WINDOWS_PACKAGES="gcc cmake make pkgconf dpkg-dev gcc-mingw-w64-x86-64-win32 g++-mingw-w64-x86-64-win32"
DEB_PACKAGES="dpkg-dev file"
LINT_PACKAGES="clang-format clang-tidy shellcheck flake8 mypy mingw-w64-x86-64-dev"
export BUILD_PACKAGES WINDOW_PACKAGES DEMO_PACKAGES TEST_PACKAGES BENCH_PACKAGES LINT_PACKAGES
export WINDOWS_PACKAGES DEB_PACKAGES

# Debian's Python packages are for the system's own interpreter.
if [ -z "${PYTHON:-}" ]; then
    if command -v apt-get >/dev/null; then PYTHON=/usr/bin/python3; else PYTHON=python3; fi
fi
export PYTHON

is_present() {
    case $1 in
    gcc) command -v "${CC:-cc}" && echo '#include <stdio.h>' | "${CC:-cc}" -E - ;;
    pkgconf) command -v pkg-config ;;
    libjansson-dev) pkg-config --exists jansson ;;
    libpng-dev) pkg-config --exists libpng ;;
    libexpat1-dev) pkg-config --exists expat ;;
    zlib1g-dev) pkg-config --exists zlib ;;
    libdwarf-dev) echo '#include <libdwarf/libdwarf.h>' | "${CC:-cc}" -E - ;;
    libiberty-dev) echo '#include <libiberty/demangle.h>' | "${CC:-cc}" -E - ;;
    open-roms) [ -d /usr/share/open-roms ] || ! command -v apt-get ;;
    libsdl2-dev) pkg-config --exists sdl2 ;;
    gcc-mipsel-linux-gnu) command -v mipsel-linux-gnu-gcc ;;
    dpkg-dev) command -v dpkg-shlibdeps ;;
    g*-mingw-w64-*) command -v "x86_64-w64-mingw32-${1%%-*}" ;;
    mingw-w64-x86-64-dev) [ -f /usr/x86_64-w64-mingw32/include/windows.h ] ;;
    xvfb) command -v Xvfb ;;
    chromium) command -v "${CHROMIUM:-chromium}" ;;
    mame) command -v mame || [ -x /usr/games/mame ] ;;
    nodejs) command -v node ;;
    python3-junitparser) "$PYTHON" -c 'import junitparser' ;;
    libcmocka-dev) pkg-config --exists cmocka ;;
    python3) command -v "$PYTHON" ;;
    python3-jsonschema) "$PYTHON" -c 'import jsonschema' ;;
    python3-pil) "$PYTHON" -c 'import PIL' ;;
    flake8 | mypy) "$PYTHON" -c "import $1" ;;
    retroarch-dev) find /usr/include /usr/local/include -name libretro.h | grep . ;;
    libretro-gambatte) find /usr/lib -name gambatte_libretro.so | grep . ;;
    libretro-beetle-psx) find /usr/lib -name mednafen_psx_libretro.so | grep . ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

# need PACKAGE...: installs those that are missing on Debian or Ubuntu; elsewhere, names them.
need() {
    missing=
    for package in "$@"; do
        is_present "$package" || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "Please install these, or what your system calls them:$missing" >&2
        exit 2
    fi
    echo "Installing with apt-get:$missing"
    case $missing in *" gcc"*) missing="$missing libc6-dev" ;; esac
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq
    # shellcheck disable=SC2086 # a list of words
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

need_npm_packages() {
    npm ls --silent >/dev/null 2>&1 || npm ci --silent --ignore-scripts
}
