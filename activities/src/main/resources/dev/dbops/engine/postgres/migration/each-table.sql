-- Puts the fence's trigger on every table, or takes it off if dbops.guarding is off, and prints a table that is left. Each table is locked
-- alone and waited for only briefly, so that no client queues behind it for long. The short deadlock_timeout makes autovacuum give way.
set lock_timeout = '250ms';
set deadlock_timeout = '50ms';
do $do$
declare
  guarding bool := current_setting('dbops.guarding');
  began timestamptz := clock_timestamp();
  next regclass;
begin
  for next in select name from dbops_migrate.tables where guarded <> guarding order by random() loop
    exit when clock_timestamp() > began + interval '10s';
    begin
      if guarding then
        perform dbops_migrate.guard(next);
      else
        execute format('drop trigger dbops_migrate on %s', next);
      end if;
    exception when lock_not_available or deadlock_detected then null;
    end;
    commit;
  end loop;
end $do$;
select name from dbops_migrate.tables where guarded <> current_setting('dbops.guarding')::bool limit 1;
