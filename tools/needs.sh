# Installs the outside programs that the scripts here use. Source it from the repository's root.
# shellcheck shell=bash

# Debian packages. On another system, install their like by hand; a test that lacks one says so.
need_debian() {
  command -v dpkg-query >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
}

# Programs from conda-forge, each named as its package is. They go under target/, and on the PATH.
need_conda() {
  local program prefix
  for program in "$@"; do
    command -v "$program" >/dev/null && continue
    prefix=$PWD/target/tools/$program
    if [ ! -x "$prefix/bin/$program" ]; then
      if ! command -v micromamba >/dev/null; then
        echo "$program is missing: install it, or install micromamba so that this script can" >&2
        return 1
      fi
      micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$program" >&2
    fi
    export PATH=$PATH:$prefix/bin
  done
}
