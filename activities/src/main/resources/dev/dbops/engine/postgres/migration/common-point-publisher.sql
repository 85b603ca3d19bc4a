-- Takes a snapshot that holds exactly the commits before a marker. Writers wait from when the lock is asked for until it is released,
-- so each try is short.
set lock_timeout = '500ms';
do $do$
declare
  began timestamptz := clock_timestamp();
begin
  loop
    begin
      perform pg_advisory_lock(1684172656, 0);
      return;
    exception when lock_not_available or deadlock_detected then
      if clock_timestamp() > began + current_setting('dbops.limit')::interval then
        raise sqlstate 'DB001' using message = format('%I always had a long write in progress, so no common point was found', current_database());
      end if;
      perform pg_sleep(2);
    end;
  end loop;
end $do$;
reset lock_timeout;
update dbops_migrate.marker set serial = serial + 1, barrier = current_setting('dbops.barrier')::int;
begin isolation level repeatable read read only;
select from pg_advisory_unlock(1684172656, 0) \gset
