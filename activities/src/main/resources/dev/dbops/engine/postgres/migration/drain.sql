-- Waits for the marker in dbops.last, and then sets the sequences. The fence's token shows that this attempt is still the current one.
do $do$
declare
  last jsonb := current_setting('dbops.last');
begin
  while (select serial from dbops_migrate.marker) < (last ->> 'marker')::bigint loop
    perform pg_sleep(0.003);
  end loop;
  if shobj_description(to_regrole('dbops_migrate_fence'), 'pg_authid') is distinct from current_setting('dbops.expected') then
    raise sqlstate 'DB001' using message = 'the fence has been changed meanwhile';
  end if;
  perform setval(name::regclass, value, called) from jsonb_to_recordset(last -> 'sequences') s(name text, value bigint, called bool);
end $do$;
