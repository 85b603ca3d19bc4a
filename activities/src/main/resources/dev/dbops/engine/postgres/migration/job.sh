# shellcheck shell=sh disable=SC2154 # work, neutral and detach come from session.sh
# Runs work that may take hours in the background, so that it survives the worker. $job holds its state and its output.

run_job() {
  export PGAPPNAME=dbops-migrate-job PGOPTIONS="$PGOPTIONS -c statement_timeout=0"
  (set -e; body) >"$job/out" 2>"$job/err"
  echo $? >"$job/ending" && mv "$job/ending" "$job/status"
}

start_job() { # NAME: runs the function body, unless a job of this name has been started before
  job=$work/job-$1
  (umask 077; mkdir -p "$work")
  mkdir "$job" 2>/dev/null || return 0
  detach run_job
  echo $! >"$job/pid"
}

runs() { # JOB_DIRECTORY
  [ ! -f "$1/status" ] && read -r job_pid 2>/dev/null <"$1/pid" && grep -qs dbops-migrate "/proc/$job_pid/cmdline"
}

poll_job() { # NAME: waits up to four seconds. Prints "running", "lost", or the exit status and then the job's output and errors.
  job=$work/job-$1 polls=0
  while runs "$job"; do
    [ $((polls += 1)) -le 80 ] || { echo running; return; }
    sleep 0.05
  done
  [ -f "$job/status" ] || { echo lost; return; }
  cat "$job/status" "$job/out"
  tail -n 50 "$job/err" >&2
}

stop_jobs() { # A job ends at its first error, so it is enough to end its sessions.
  for job in "$work"/job-*; do
    polls=0
    while runs "$job"; do
      [ $((polls += 1)) -le 100 ] || { echo 'dbops: a job of the migration does not stop' >&2; return 1; }
      run postgres "select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'dbops-migrate-job'" >/dev/null
      sleep 0.2
    done
  done
}

await_scripts() { # A script goes on after the worker has stopped waiting for it. Those that an exec started have no parent in the pod.
  for script in /proc/[0-9]*; do
    [ "$script" != /proc/$$ ] || continue
    while grep -qs dbops-migrate "$script/cmdline" && grep -qsx 'PPid:.0' "$script/status"; do sleep 0.1; done
  done
}
