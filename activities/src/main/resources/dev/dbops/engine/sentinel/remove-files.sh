# shellcheck shell=sh
# remove-files DIRECTORY NAME...: the directory may hold a Sentinel's state or the users too, so only these go.
[ -d "$1" ] || exit 0
cd "$1" && shift && rm -rf -- "$@"
