# shellcheck shell=sh disable=SC2154
# Makes $standby a synchronous standby of this primary, in memory only: the setting is taken out of postgresql.auto.conf again as
# soon as PostgreSQL has loaded it. So it ends with the shutdown of a switchover, or with any reload.
trap '' HUP PIPE # a broken connection must not leave the setting in the file

end_synchronous() {
  [ "$(sql postgres -c 'show synchronous_standby_names')" != "\"$standby\"" ] ||
    sql postgres -c 'alter system reset synchronous_standby_names' -c 'select pg_reload_conf()'
} >/dev/null

begin_synchronous() { # SECONDS: the longest that it lasts. Prints "begun" unless the primary has its own synchronous standbys.
  [ "$(sql postgres -c "select current_setting('synchronous_standby_names') = '' and not pg_is_in_recovery()
    and not exists (select from pg_file_settings where name = 'synchronous_standby_names' and setting <> '')
    and exists (select from pg_stat_replication where application_name = '$standby' and state = 'streaming')")" = t ] || return
  (exec </dev/null >/dev/null 2>&1; sleep "$1"; end_synchronous) &
  echo begun
  # The last sleep is for the checkpointer, which tells the sessions to wait, and must read the file before it changes back.
  sql postgres -c "alter system set synchronous_standby_names = '\"$standby\"'" -c 'select pg_reload_conf()' -c "do \$\$ begin
      for attempt in 1..200 loop
        exit when exists (select from pg_stat_replication where sync_priority > 0);
        perform pg_sleep(0.005);
      end loop;
      perform pg_sleep(0.02);
    end \$\$" -c 'alter system reset synchronous_standby_names' >/dev/null ||
    sql postgres -c 'alter system reset synchronous_standby_names' -c 'select pg_reload_conf()' >/dev/null
}
