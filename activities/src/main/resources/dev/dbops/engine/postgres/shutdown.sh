# shellcheck shell=sh disable=SC2154 # data and p come from server.sh
# Shortens the coming shutdown. The checkpoint leaves it little to write. SIGTERM makes PostgreSQL refuse new clients and wait
# for the old ones until it is killed, so for two minutes a background process turns any shutdown into a fast one.
sql_limit=90s sql postgres -c checkpoint
(
  tries=0
  while [ $((tries += 1)) -le 1200 ] && status=$(sed -n 8p "$data/postmaster.pid"); do
    case $status in stopping*) kill -INT "${p##*/}"; break ;; esac
    sleep 0.1
  done
  exit 0 # the postmaster inherits this process, and takes any other status for a crashed backend
) </dev/null >/dev/null 2>&1 &
