# shellcheck shell=bash
# What the scripts share: the distribution's packages, and the build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034  # the scripts use it
build=${SEMTUNE_BUILD_DIR:-$root/build}
# It is read here, since nproc obeys the OMP_NUM_THREADS that a script may set later.
cores=$(nproc)
# Many tests wait, or race kernels for a fixed time, so more of them can run than there are cores.
# shellcheck disable=SC2034  # the scripts use it
test_jobs=$((cores + 2))

build_packages=(g++ cmake ninja-build nlohmann-json3-dev libspdlog-dev libcli11-dev libxxhash-dev)
# shellcheck disable=SC2034  # the scripts use it
test_packages=(catch2 libboost-context-dev python3-jsonschema libopenmpi-dev openmpi-bin gfortran
  locales)
# A ROCm under /opt has its own headers, and the distribution's older ones would get in their way.
if [[ $(uname -m) == x86_64 && ! -e ${ROCM_PATH:-/opt/rocm}/include/hip/hiprtc.h ]]; then
  build_packages+=(libamdhip64-dev libamd-comgr-dev)
fi

# Progress goes to standard error, so that standard output has only the command's results.
say() { echo "semtune: $*" >&2; }

# stage NAME COMMAND...: runs the command and says how long it took, in SEMTUNE_STAGE_TIMES too if that
# names a file.
stage() {
  local start=$SECONDS
  "${@:2}"
  printf '%5d s  %s\n' $((SECONDS - start)) "$1" | tee -a "${SEMTUNE_STAGE_TIMES:-/dev/null}" >&2
}

# Stages of CI run side by side, and take turns to install. Call this in a subshell, whose end is that of the turn.
wait_for_turn_to_install() {
  exec 9<"$root/scripts/common.sh"
  # Some file systems have no locks.
  flock 9 2>/dev/null || true
}

install_missing() (
  if ! command -v apt-get >/dev/null; then
    say "this needs what Debian calls: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "installing ${missing[*]}"
  wait_for_turn_to_install
  ((EUID == 0)) || as_root=(sudo)
  # A list that cannot be refreshed may still serve.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 ||
    say "could not install ${missing[*]}; going on, in case they are here in another form"
)

# install_from_conda_forge FOLDER PACKAGE...
install_from_conda_forge() (
  wait_for_turn_to_install
  [[ -d $1 ]] || micromamba create --yes --quiet --prefix "$1" -c conda-forge "${@:2}"
)

# Spack and conda-forge choose a far newer spdlog and fmt than the distribution has, and Spack runs on a
# far older Python. This installs those, and sets `as_with_spack` to the options that make CMake take them.
install_as_with_spack() {
  spack_like=$build/spack-like
  install_from_conda_forge "$spack_like" spdlog 'fmt>=11' python=3.6
  # shellcheck disable=SC2034  # the scripts use it
  as_with_spack=(-Dspdlog_DIR="$spack_like/lib/cmake/spdlog" -Dfmt_DIR="$spack_like/lib/cmake/fmt")
}

# The only packaged libCEED is in its makers' wheel, which has the library and its headers. This sets
# `ceed_folder` to that, unless CEED_DIR names another, and `with_libceed` to the options for CMake.
install_libceed() {
  ceed_folder=${CEED_DIR:-$build/libceed-0.12/libceed}
  [[ -d $ceed_folder || -n ${CEED_DIR-} ]] || (
    install_missing python3-pip
    wait_for_turn_to_install
    python3 -m pip install --quiet --no-deps --only-binary :all: --python-version 3.11 \
      --disable-pip-version-check --root-user-action ignore --target "${ceed_folder%/*}" libceed==0.12.0 >&2 ||
      say "could not install libCEED; going on without its back end"
  )
  local wanted=AUTO
  [[ -z ${SEMTUNE_TEST_NO_SKIPS-} ]] || wanted=ON
  # shellcheck disable=SC2034  # the scripts use it
  with_libceed=(-DCEED_DIR="$ceed_folder" -DSEMTUNE_CEED="$wanted")
}

# configure FOLDER [CMAKE OPTION]...
configure() {
  local generator=()
  if [[ ! -e $1/CMakeCache.txt ]] && command -v ninja >/dev/null; then generator=(-G Ninja); fi
  cmake -S "$root" -B "$1" "${generator[@]}" -DCMAKE_UNITY_BUILD=ON "${@:2}" >&2
}

# compile FOLDER [TARGET]...
compile() {
  local targets=("${@:2}")
  cmake --build "$1" --parallel "$cores" --target "${targets[@]:-all}" >&2
}
