-- Runs in each database once the writes have ended. Prints the marker that follows the last of them, and the sequences.
create function pg_temp.sequences() returns table (name text, value bigint, called bool) language plpgsql as $$
begin
  if (select count(*) from pg_event_trigger where starts_with(evtname, 'dbops_migrate') and evtenabled = 'A') <> 3
      or exists (select from dbops_migrate.tables where not guarded) then
    raise sqlstate 'DB001' using message = format('a trigger of the migration in %I has been dropped or disabled', current_database());
  elsif exists (select from pg_largeobject_metadata) then
    raise sqlstate 'DB001' using message = format('%I now has large objects', current_database());
  elsif not current_setting('dbops.leave_unlogged')::bool and exists (select from dbops_migrate.tables t
      where case when relpersistence = 'u' and relkind = 'r' then (pg_stat_file(pg_relation_filepath(t.name), true)).size > 0 end) then
    raise sqlstate 'DB001' using message = format('an unlogged table in %I now has rows', current_database());
  end if;
  for name in select oid::regclass::text from pg_class where relkind = 'S' and relpersistence <> 't' loop
    execute format('select last_value, is_called from %s', name) into value, called;
    return next;
  end loop;
end $$;
with marked as (update dbops_migrate.marker set serial = serial + 1 returning serial)
select json_build_object('marker', serial, 'sequences', array(select to_json(s) from pg_temp.sequences() s))::jsonb from marked;
