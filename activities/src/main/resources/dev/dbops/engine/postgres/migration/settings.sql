-- The server's own settings, read in template1 by a session that overrides none of them. Free text may be secret, so most is left out.
select json_build_object(
  'templateTables', (select count(*) from pg_class where oid >= 16384 and relkind in ('r', 'p') and current_database() = 'template1'),
  'settings', (select json_object_agg(name, json_build_object('value', reset_val || case when reset_val ~ '^[1-9]' then
        case when unit = '8kB' then '' else coalesce(unit, '') end else '' end,
      'perSession', context = 'user', 'configured', source in ('configuration file', 'command line'),
      'altered', coalesce(sourcefile like '%/postgresql.auto.conf', false)))
    from pg_settings where vartype <> 'string'
      or name in ('TimeZone', 'DateStyle', 'search_path', 'default_text_search_config', 'synchronous_standby_names')))::jsonb
