# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.build/venv

fail() {
  echo "$(basename "$0"): $*" >&2
  exit 1
}

# Takes Debian package names. On macOS the libraries come with the system, and programs from Homebrew.
need_packages() {
  local package missing=() as_root=()
  if command -v dpkg-query >/dev/null; then
    for package in "$@"; do
      [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed" ]] && continue
      # Any of libcurl's TLS flavours will do, and they conflict with each other.
      [[ $package == libcurl4-openssl-dev ]] && command -v curl-config >/dev/null && continue
      missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing with apt-get: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
  elif command -v brew >/dev/null; then
    for package in "$@"; do
      case $package in
        libgumbo-dev) brew list gumbo-parser &>/dev/null || missing+=(gumbo-parser) ;;
        lib* | *-dev | tzdata | groff-base | python3-*) ;;
        *) command -v "$package" >/dev/null || missing+=("$package") ;;
      esac
    done
    ((${#missing[@]})) || return 0
    echo "Installing with Homebrew: ${missing[*]}" >&2
    brew install "${missing[@]}" >&2
  else
    echo "Packages cannot be checked on this system. These Debian packages, or their like, are needed: $*" >&2
  fi
}

# Takes pinned requirements such as ruff==0.6.9, and installs them in the project's own environment.
need_python_packages() {
  local requirement missing=()
  if [[ ! -x $venv/bin/pip ]]; then
    python3 -c 'import ensurepip' 2>/dev/null || need_packages python3 python3-venv
    python3 -m venv --clear "$venv"
  fi
  for requirement in "$@"; do
    [[ -e $venv/installed-$requirement ]] || missing+=("$requirement")
  done
  ((${#missing[@]})) || return 0
  echo "Installing with pip into $venv: ${missing[*]}" >&2
  "$venv/bin/pip" install --quiet "${missing[@]}" >&2
  for requirement in "${missing[@]}"; do touch "$venv/installed-$requirement"; done
}

need_python() {
  command -v python3 >/dev/null || need_packages python3
}

need_build_packages() {
  command -v swift >/dev/null || fail "Swift 6 is needed; see https://www.swift.org/install"
  need_packages libsqlite3-dev libcurl4-openssl-dev zlib1g-dev libncurses-dev libgumbo-dev tzdata
}

# Builds a product's release binary, with Swift's runtime linked in, and sets $binary to its path.
build_product() {
  local product=$1 flags=(--package-path "$root" -c release -Xswiftc -warnings-as-errors)
  [[ ${CI:-} ]] || flags=(--package-path "$root" -c release)
  [[ $(uname) == Darwin ]] || flags+=(--static-swift-stdlib)
  need_build_packages
  echo "Building the release binary; the first time takes a few minutes." >&2
  swift build "${flags[@]}" --product "$product" --quiet >&2
  # shellcheck disable=SC2034
  binary=$root/.build/release/$product
}

build_release() { build_product hnarchive; }
