# shellcheck shell=sh disable=SC2154 # the caller sets $drafts
# Validates an edited environment file by starting etcd with only that file's variables. etcd gets free ports and a data
# directory that cannot be created, so it exits once it has read its settings.
patience=$(command -v timeout) && patience="$patience 20"
# shellcheck disable=SC2016,SC2086 # the inner shell expands $0 and $@; $patience must split into words
$patience env -i PATH="$PATH" sh -c '. "$0" && exec "$@"' "$drafts/etcd.env" etcd --data-dir=/proc/dbops-trial \
  --listen-peer-urls=http://127.0.0.1:0 --listen-client-urls=http://127.0.0.1:0 --advertise-client-urls=http://127.0.0.1:0 2>&1 || true
