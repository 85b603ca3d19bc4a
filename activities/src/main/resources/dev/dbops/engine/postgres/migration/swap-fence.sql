-- Replaces the fence's token, which is the comment on its role, if it is still dbops.expected. An empty token stands for no fence.
do $do$
declare
  next text := current_setting('dbops.next');
  present text;
begin
  lock table pg_shdescription in share row exclusive mode;
  select coalesce(shobj_description(oid, 'pg_authid'), 'unnamed') into present from pg_roles where rolname = 'dbops_migrate_fence';
  if present is null and next = '' then
    return; -- a provisional fence may lapse just before it is lifted
  elsif coalesce(present, '') <> current_setting('dbops.expected') then
    raise sqlstate 'DB001' using message = 'the fence has been changed meanwhile';
  elsif next = '' then
    drop role dbops_migrate_fence;
    return;
  elsif present is null then
    create role dbops_migrate_fence superuser nologin; -- only a superuser may drop a superuser
  end if;
  execute format('comment on role dbops_migrate_fence is %L', next);
end $do$;
