-- Waits until the streaming standbys have everything that is committed here, so that a failover cannot take it back.
do $do$
declare
  reached pg_lsn := pg_current_wal_flush_lsn();
begin
  while exists (select from pg_stat_replication r join pg_stat_activity a using (pid)
      where a.datid is null and r.state = 'streaming' and replay_lsn is not null and flush_lsn < reached) loop
    perform pg_sleep(0.003), pg_stat_clear_snapshot();
  end loop;
end $do$;
