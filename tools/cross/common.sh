# shellcheck shell=sh
# What tools/dist and the tools that check its files share. All that they fetch goes into $work.
work=$PWD/build-dist
mkdir -p "$work"

fail() {
    echo "$0: $*" >&2
    exit 1
}

# quietly LOG COMMAND...: shows the output only if the command fails.
quietly() {
    log=$1
    shift
    "$@" >"$log" 2>&1 || {
        grep -v '^\[[0-9]*/[0-9]*\]' "$log" | tail -n 100 >&2
        fail "failed: $*"
    }
}

# from_conda_forge NAME ARGUMENT...: makes the prefix $work/NAME. Fails without micromamba.
from_conda_forge() {
    prefix=$work/$1
    shift
    [ ! -e "$prefix/complete" ] || return 0
    command -v micromamba >/dev/null || return 1
    echo "fetching from conda-forge: $*"
    rm -rf "$prefix"
    quietly "$prefix.log" micromamba create --yes --prefix "$prefix" --override-channels \
        --channel conda-forge "$@"
    touch "$prefix/complete"
}

# private_apt FOLDER TYPE ARCHITECTURE ARGUMENT...: runs apt-get in FOLDER, with lists of its own
# for the distribution's main archive as TYPE, deb or deb-src. It needs no root.
private_apt() (
    mkdir -p "$1/lists/partial" "$1/none"
    cd "$1" || exit
    # shellcheck disable=SC1091,SC2016
    apt-get indextargets --no-release-info --format "$2"' $(REPO_URI) $(RELEASE) main' \
        "Release: $(. /etc/os-release && echo "$VERSION_CODENAME")" "Component: main" |
        sort -u >sources.list
    [ -s sources.list ] || fail "apt has no source for this release's main component"
    cat >apt.conf <<END
APT { Architecture "$3"; Sandbox::User "$(id -un)"; };
Acquire::Languages "none";
Dir { Cache "$PWD"; State { Lists "$PWD/lists"; status "/dev/null"; }; };
Dir::Etc { SourceList "$PWD/sources.list"; SourceParts "$PWD/none"; };
END
    architecture=$3
    shift 3
    # A third party's archive may share the release's name, and lack this type or architecture.
    apt-get -qq -c apt.conf -o APT::Architectures="$architecture" update || true
    apt-get -qq -c apt.conf -o APT::Architectures="$architecture" "$@"
)

# unpack_debian NAME ARCHITECTURE PACKAGE...: puts their files in $work/NAME, and installs nothing.
unpack_debian() (
    root=$work/$1
    architecture=$2
    shift 2
    [ ! -d "$root" ] || exit 0
    quietly "$root.log" private_apt "$root.apt" deb "$architecture" download "$@"
    for package in "$root.apt"/*.deb; do
        dpkg --extract "$package" "$root.apt/files"
    done
    mv "$root.apt/files" "$root"
)

# use_arm_libraries ARCHITECTURE TRIPLET: the tests link to Debian's, which are unpacked in $root.
use_arm_libraries() {
    root=$work/debian-$1
    unpack_debian "debian-$1" "$1" libc6 libgcc-s1 libcmocka0 libcmocka-dev ocl-icd-libopencl1
    [ -e "$root/lib" ] || ln -s usr/lib "$root/lib"
    export PKG_CONFIG_SYSROOT_DIR="$root" PKG_CONFIG_LIBDIR="$root/usr/lib/$2/pkgconfig"
}

# build_for_tests PORT TARGET...: builds more in the folder that the port's file came from.
# $test_setting may hold one more argument for cmake.
build_for_tests() {
    folder=$work/$1
    shift
    quietly "$folder.log" cmake -B "$folder" -DBUILD_TESTING=ON ${test_setting:+"$test_setting"}
    quietly "$folder.log" ninja -C "$folder" -j "$(nproc)" "$@"
}

# Sets $zig: the variable ZIG, or the one on the path, or else conda-forge's.
find_zig() {
    zig=$(command -v "${ZIG:-zig}") || zig=
    case $("${zig:-false}" version) in
    0.15.*) ;;
    *)
        from_conda_forge zig zig=0.15.2 ||
            fail "needs zig 0.15: put it on the path or name it in ZIG, or install micromamba"
        zig=$work/zig/bin/zig
        ;;
    esac
    export ZIG_GLOBAL_CACHE_DIR="${ZIG_GLOBAL_CACHE_DIR:-$work/zig-cache}"
    export ZIG_LOCAL_CACHE_DIR="$ZIG_GLOBAL_CACHE_DIR"
}

# The rest of /usr/include is the build machine's, and must stay out of sight.
link_opencl_headers() {
    mkdir -p "$work/include"
    ln -sfn /usr/include/CL "$work/include/CL"
}
