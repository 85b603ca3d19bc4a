-- Lets dbops_migrate_apply read and write every table, and call the functions that confer no rights of their own.
do $do$
declare
  apply oid := 'dbops_migrate_apply'::regrole;
  command text;
begin
  for command in
    select format('grant connect on database %I to dbops_migrate, dbops_migrate_apply', current_database())
      where not has_database_privilege(apply, current_database(), 'connect')
    union all select format('grant usage on schema %I to dbops_migrate_apply', nspname) from pg_namespace
      where nspname !~ '^pg_' and nspname <> 'information_schema' and not has_schema_privilege(apply, oid, 'usage')
    union all select format('grant select, insert, update, delete, truncate, references on %s to dbops_migrate_apply', name)
      from dbops_migrate.tables where not exists (select from aclexplode(relacl) where grantee = apply)
    union all select format('grant execute on routine %s to dbops_migrate_apply', p.oid::regprocedure)
      from pg_proc p join pg_language l on l.oid = prolang
      where p.oid >= 16384 and lanpltrusted and not prosecdef and not has_function_privilege(apply, p.oid, 'execute')
  loop
    execute command;
  end loop;
end $do$;
