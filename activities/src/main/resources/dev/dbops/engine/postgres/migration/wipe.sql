-- Drops what a copy restored into a database that the new cluster already had: everything newer than the migration's schema.
do $do$
declare
  first oid := to_regnamespace('dbops_migrate');
  object record;
  command text;
begin
  if first is null or to_regrole('dbops_migrate_fence') is null then
    return;
  end if;
  for object in select tableoid, oid from (
      select tableoid, oid from pg_event_trigger union all select tableoid, oid from pg_publication
      union all select tableoid, oid from pg_extension union all select tableoid, oid from pg_namespace where nspname !~ '^pg_'
      union all select tableoid, oid from pg_class where relkind in ('r', 'p', 'v', 'm', 'S', 'f')
      union all select tableoid, oid from pg_type union all select tableoid, oid from pg_proc union all select tableoid, oid from pg_operator
      union all select tableoid, oid from pg_opfamily union all select tableoid, oid from pg_collation
      union all select tableoid, oid from pg_conversion union all select tableoid, oid from pg_ts_config
      union all select tableoid, oid from pg_ts_dict union all select tableoid, oid from pg_foreign_data_wrapper
      union all select tableoid, oid from pg_foreign_server union all select tableoid, oid from pg_language) objects
    where oid > first
  loop
    select format('drop %s %s cascade', translate(type, '-', ' '), identity) into command from pg_identify_object(object.tableoid, object.oid, 0)
      where identity !~ '^(dbops_migrate|pg_temp|pg_toast)' and not exists (select from pg_depend
        where classid = object.tableoid and objid = object.oid and objsubid = 0 and deptype in ('i', 'e'));
    begin
      execute coalesce(command, '');
    exception when undefined_object or undefined_table or undefined_function then null; -- it went with another
    end;
    commit;
  end loop;
end $do$;
