-- Gives dbops_migrate_apply what it needs only to restore a schema, or takes that back if dbops.restoring is off.
do $do$
declare
  restoring bool := current_setting('dbops.restoring');
  object text;
begin
  for object in
    select format('create on schema %I', nspname) from pg_namespace
      where nspname !~ '^pg_' and nspname not in ('information_schema', 'dbops_migrate')
        and restoring <> exists (select from aclexplode(nspacl) where grantee = 'dbops_migrate_apply'::regrole and privilege_type = 'CREATE')
    union all select format('update on sequence %s', oid::regclass) from pg_class
      where relkind = 'S' and relpersistence <> 't'
        and restoring <> exists (select from aclexplode(relacl) where grantee = 'dbops_migrate_apply'::regrole)
    union all select format('usage on foreign server %I', srvname) from pg_foreign_server
    union all select format('create on tablespace %I', spcname) from pg_tablespace where spcname !~ '^pg_'
  loop
    execute format(case when restoring then 'grant %s to dbops_migrate_apply' else 'revoke %s from dbops_migrate_apply' end, object);
  end loop;
end $do$;
