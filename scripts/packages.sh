# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.build/venv

fail() {
  echo "$(basename "$0"): $*" >&2
  exit 1
}

# What dnf or pacman calls a Debian package.
package_name() {
  case $1:$2 in
    dnf:libsqlite3-dev) echo sqlite-devel ;;
    dnf:libcurl4-openssl-dev) echo libcurl-devel ;;
    dnf:zlib1g-dev) echo zlib-devel ;;
    dnf:libncurses-dev) echo ncurses-devel ;;
    dnf:libgumbo-dev) echo gumbo-parser-devel ;;
    dnf:libstemmer-dev) echo libstemmer-devel ;;
    dnf:libutf8proc-dev) echo utf8proc-devel ;;
    dnf:libmd-dev) echo libmd-devel ;;
    dnf:libarchive-dev) echo libarchive-devel ;;
    dnf:libmicrohttpd-dev) echo libmicrohttpd-devel ;;
    dnf:pkg-config) echo pkgconf-pkg-config ;;
    dnf:shellcheck) echo ShellCheck ;;
    dnf:python3-venv) echo python3 ;;
    dnf:libopenblas0 | pacman:libopenblas0) echo openblas ;;
    *:sqlite3 | pacman:libsqlite3-dev) echo sqlite ;;
    pacman:libcurl4-openssl-dev) echo curl ;;
    pacman:zlib1g-dev) echo zlib ;;
    pacman:libncurses-dev) echo ncurses ;;
    pacman:libgumbo-dev) echo gumbo-parser ;;
    pacman:libstemmer-dev) echo libstemmer ;;
    pacman:libutf8proc-dev) echo libutf8proc ;;
    pacman:libmd-dev) echo libmd ;;
    pacman:libarchive-dev) echo libarchive ;;
    pacman:libmicrohttpd-dev) echo libmicrohttpd ;;
    pacman:pkg-config) echo pkgconf ;;
    dnf:xz-utils | pacman:xz-utils) echo xz ;;
    pacman:groff-base) echo groff ;;
    pacman:python3*) echo python ;;
    *) echo "$2" ;;
  esac
}

package_manager() {
  local manager
  for manager in apt-get dnf pacman brew; do
    command -v "$manager" >/dev/null && echo "$manager" && return
  done
  echo none
}

# Prints what to install for a Debian package, or nothing if it is there.
missing_package() {
  local manager=$1 package=$2 name
  # Any of libcurl's TLS flavours will do, and they conflict with each other.
  [[ $package == libcurl4-openssl-dev ]] && command -v curl-config >/dev/null && return
  name=$(package_name "$manager" "$package")
  case $manager:$package in
    apt-get:*) [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed" ]] || echo "$package" ;;
    dnf:*) rpm --quiet -q --whatprovides "$name" || echo "$name" ;;
    pacman:*) pacman -Q "$name" &>/dev/null || echo "$name" ;;
    # On macOS the other libraries come with the system.
    brew:libgumbo-dev) brew list gumbo-parser &>/dev/null || echo gumbo-parser ;;
    brew:libstemmer-dev) brew list snowball &>/dev/null || echo snowball ;;
    brew:libutf8proc-dev) brew list utf8proc &>/dev/null || echo utf8proc ;;
    brew:libmd-dev) brew list libmd &>/dev/null || echo libmd ;;
    brew:libmicrohttpd-dev) brew list libmicrohttpd &>/dev/null || echo libmicrohttpd ;;
    # The system has the library, but not its headers.
    brew:libarchive-dev) brew list libarchive &>/dev/null || echo libarchive ;;
    brew:xz-utils) command -v xz >/dev/null || echo xz ;;
    brew:pkg-config) command -v pkg-config >/dev/null || echo pkgconf ;;
    brew:lib* | brew:*-dev | brew:tzdata | brew:groff-base | brew:python3-*) ;;
    brew:*) command -v "$package" >/dev/null || echo "$package" ;;
  esac
}

# Takes Debian package names.
need_packages() {
  local manager package name missing=() as_root=()
  manager=$(package_manager)
  if [[ $manager == none ]]; then
    echo "Packages cannot be checked on this system. These Debian packages, or their like, are needed: $*" >&2
    return
  fi
  for package in "$@"; do
    name=$(missing_package "$manager" "$package")
    [[ -z $name ]] || missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing with $manager: ${missing[*]}" >&2
  case $manager in
    apt-get)
      "${as_root[@]}" apt-get update -qq >&2
      "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
      ;;
    dnf) "${as_root[@]}" dnf install -y "${missing[@]}" >&2 ;;
    pacman) "${as_root[@]}" pacman -S --needed --noconfirm "${missing[@]}" >&2 ;;
    brew) brew install "${missing[@]}" >&2 ;;
  esac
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

# Prints the path of a linter: the one on the path, or else conda-forge's in the given version.
need_linter() {
  local name=$1 version=$2 prefix=$root/.build/$1
  command -v "$name" && return
  if [[ ! -x $prefix/bin/$name ]]; then
    command -v micromamba >/dev/null || fail "$name $version is needed, or micromamba to install it"
    echo "Installing $name with micromamba into $prefix" >&2
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$name=$version" >&2 ||
      fail "$name could not be installed"
  fi
  echo "$prefix/bin/$name"
}

# Puts the sentence model in $root/.build/model, with the reference's tokenizer and its ONNX form.
need_model() {
  local source file folder=$root/.build/model
  need_packages libopenblas0 curl
  need_python_packages tokenizers==0.22.1 onnxruntime==1.32.0
  mkdir -p "$folder"
  for source in sentence-transformers/all-MiniLM-L6-v2/resolve/main/{model.safetensors,vocab.txt,tokenizer.json} \
    Xenova/all-MiniLM-L6-v2/resolve/main/onnx/model.onnx; do
    file=$folder/${source##*/}
    [[ ! -f $file ]] || continue
    echo "Downloading $source into $folder" >&2
    curl --fail --silent --show-error --location --retry 3 --output "$file.part" "${HF_ENDPOINT:-https://huggingface.co}/$source"
    mv "$file.part" "$file"
  done
}

# Sets $duckdb to DuckDB's command line, as its makers publish it.
need_duckdb() {
  need_python
  need_python_packages duckdb-cli==2.0.1
  duckdb=$("$venv/bin/python" -c 'import duckdb_cli; print(duckdb_cli.__path__[0] + "/duckdb")')
}

need_python() {
  command -v python3 >/dev/null || need_packages python3
}

need_build_packages() {
  local version
  version=$(swift --version 2>/dev/null | sed -nE 's/.*Swift version ([0-9]+)\.([0-9]+).*/\1 * 100 + \2/p' || true)
  ((${version:-0} >= 603)) || fail "Swift 6.3 or later is needed; see https://www.swift.org/install"
  need_packages libsqlite3-dev libcurl4-openssl-dev zlib1g-dev libncurses-dev libgumbo-dev libstemmer-dev \
    libutf8proc-dev libmd-dev libmicrohttpd-dev libarchive-dev pkg-config tzdata
}

# Gathers those libraries' archives that this system has, in a folder that the linker searches first. A library
# that is linked in need not be installed where the binary runs, and is not loaded at every start.
gather_static_libraries() {
  local archive folder=$root/.build/static-libraries
  rm -rf "$folder"
  mkdir -p "$folder"
  for archive in "$(pkg-config --variable=libdir gumbo)/libgumbo.a" "$(cc -print-file-name=libstdc++.a)" \
    "$(cc -print-file-name=libstemmer.a)" "$(cc -print-file-name=libutf8proc.a)" \
    "$(cc -print-file-name=libmd.a)"; do
    [[ ! -f $archive ]] || ln -s "$archive" "$folder"
  done
  # The folder that pkg-config names would come first, so this one is named too.
  sed "s|^Libs:|Libs: -L${folder// /\\\\ }|" "$(pkg-config --variable=pcfiledir gumbo)/gumbo.pc" >"$folder/gumbo.pc"
  echo "$folder"
}

# Builds a product's release binary, with Swift's runtime linked in, and sets $binary to its path.
build_product() {
  local product=$1 flags=(--package-path "$root" -c release -Xswiftc -warnings-as-errors)
  [[ ${CI:-} ]] || flags=(--package-path "$root" -c release)
  need_build_packages
  if [[ $(uname) != Darwin ]]; then
    # lld, because the default linker warns of a function in Foundation that is never called.
    flags+=(--static-swift-stdlib -Xswiftc -use-ld=lld -Xlinker --no-export-dynamic --disable-local-rpath)
    flags+=(--pkg-config-path "$(gather_static_libraries)")
  fi
  echo "Building the release binary; the first time takes a few minutes." >&2
  swift build "${flags[@]}" --product "$product" --quiet >&2
  # shellcheck disable=SC2034
  binary=$root/.build/release/$product
}

# The binary finds DuckDB beside its own folder, as it does once it is installed.
build_release() {
  local helpers
  need_duckdb
  build_product hnarchive
  helpers=$(cd -P "$root/.build/release/.." && pwd)/libexec/hnarchive
  mkdir -p "$helpers"
  ln -sf "$duckdb" "$helpers/duckdb"
}

# Ubuntu's is a snap, and Homebrew's is not signed, so there the tests use Playwright's own.
has_packaged_chromium() {
  [[ $(uname) != Darwin ]] && ! grep -qsx 'ID=ubuntu' /etc/os-release
}

# Call this before any build starts: a package may bring newer headers, which must not change under the compiler.
need_test_packages() {
  need_build_packages
  need_python
  need_packages sqlite3 tmux fzf jq cmark buku zsh fish groff-base openssl libopenblas0 curl zstd xz-utils bzip2 zip
  [[ $(uname) != Darwin ]] || need_packages flock
  ! has_packaged_chromium || need_packages chromium
  # Other systems name it differently, or lack it. Its test is skipped there.
  [[ $(package_manager) != apt-get ]] || need_packages epubcheck default-jre-headless
  need_duckdb
}
