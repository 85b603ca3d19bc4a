-- Disconnects the network clients of a fenced server, so that they connect again through the Services. A running query gets three seconds.
do $do$
declare
  began timestamptz := clock_timestamp();
  clients int[] := array(select pid from pg_stat_activity where backend_type = 'client backend' and not starts_with(usename, 'dbops_migrate')
    and not client_addr <<= any ('{127.0.0.1,::1}'::inet[] || current_setting('dbops.members')::inet[])
    and to_regrole('dbops_migrate_fence') is not null);
begin
  while exists (select from pg_stat_activity where pid = any(clients)) loop
    perform pg_terminate_backend(pid) from pg_stat_activity
      where pid = any(clients) and (state = 'idle' or clock_timestamp() > began + interval '3s');
    perform pg_sleep(0.05), pg_stat_clear_snapshot();
  end loop;
end $do$;
