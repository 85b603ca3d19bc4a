-- Ends the transactions that may have passed the fence's trigger before the fence went up. Any other must lock a table before it
-- writes, and then sees the fence.
do $do$
declare
  began timestamptz := clock_timestamp();
  writers text[] := array(select distinct virtualtransaction from pg_locks left join pg_stat_activity using (pid)
    where locktype = 'relation' and mode not in ('AccessShareLock', 'RowShareLock') and pid <> pg_backend_pid()
      and backend_type is distinct from 'autovacuum worker');
begin
  while exists (select from pg_locks where virtualtransaction = any(writers) and pid is not null) loop
    if clock_timestamp() > began + interval '1s' then
      perform pg_terminate_backend(pid) from pg_locks where virtualtransaction = any(writers);
    end if;
    perform pg_sleep(0.01);
  end loop;
  if exists (select from pg_prepared_xacts) then
    raise sqlstate 'DB001' using message = 'a prepared transaction is open; the view pg_prepared_xacts lists it';
  end if;
end $do$;
