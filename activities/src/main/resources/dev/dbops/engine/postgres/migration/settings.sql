-- The server's own settings, read in template1. Those that this session's role overrides are left out, and so is most free text,
-- which may be secret.
select json_build_object(
  'templateTables', (select count(*) from pg_class where oid >= 16384 and relkind in ('r', 'p') and current_database() = 'template1'),
  'settings', (select json_object_agg(name, json_build_object('value', reset_val || case when reset_val ~ '^[1-9]' then
        case when unit = '8kB' then '' else coalesce(unit, '') end else '' end,
      'perSession', context = 'user', 'configured', source in ('configuration file', 'command line'),
      'altered', coalesce(sourcefile like '%/postgresql.auto.conf', false)))
    from pg_settings where (vartype <> 'string'
      or name in ('TimeZone', 'DateStyle', 'search_path', 'default_text_search_config', 'synchronous_standby_names'))
      and lower(name) not in (select lower(split_part(entry, '=', 1)) from pg_db_role_setting, unnest(setconfig) entry
        where setrole in (0, (select oid from pg_roles where rolname = session_user))
          and setdatabase in (0, (select oid from pg_database where datname = current_database())))))::jsonb
