-- Takes a snapshot while the apply worker waits just before the marker. The worker applies commits in order, so it is the publisher's.
select from pg_advisory_lock(1684172656, current_setting('dbops.barrier')::int) \gset
do $do$
declare
  began timestamptz := clock_timestamp();
begin
  while not exists (select from pg_locks where locktype = 'advisory' and classid = 1684172656
      and objid = current_setting('dbops.barrier')::oid and not granted) loop
    if clock_timestamp() > began + 3 * current_setting('dbops.limit')::interval then
      raise sqlstate 'DB001' using message = format('the replication of %I did not reach the common point', current_database());
    end if;
    perform pg_sleep(0.05);
  end loop;
end $do$;
begin isolation level repeatable read read only;
select from pg_advisory_unlock(1684172656, current_setting('dbops.barrier')::int) \gset
