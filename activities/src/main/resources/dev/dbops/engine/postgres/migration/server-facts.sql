-- What the readiness check needs to know about a server as a whole.
select current_setting('server_version_num')::int >= 150000 as has_parameter_grants, '{}' as parameter_grants \gset
\if :has_parameter_grants
select array(select format('GRANT %s ON PARAMETER %s TO %s', privilege_type, parname, grantee::regrole)
  from pg_parameter_acl, aclexplode(paracl) where grantee <> grantor) as parameter_grants \gset
\endif

select json_build_object(
  'parameters', array(select lower(name) from pg_settings),
  'slots', array(select json_build_object('name', slot_name, 'logical', slot_type = 'logical')
    from pg_replication_slots where not starts_with(slot_name, 'dbops_migrate_')),
  'walSenders', (select count(*) from pg_stat_replication where usename <> 'dbops_migrate'),
  'backgroundWorkers', (select count(*) from pg_stat_activity where backend_type not in ('client backend', 'autovacuum launcher',
    'autovacuum worker', 'parallel worker', 'background writer', 'checkpointer', 'archiver', 'walsender', 'walwriter', 'walsummarizer',
    'io worker') and backend_type !~ '^logical replication .*worker$'),
  'subscriptions', array(select format('%I in %I', subname, datname) from pg_subscription join pg_database d on d.oid = subdbid
    where subname <> 'dbops_migrate'),
  'oldPreparedTransactions', (select count(*) from pg_prepared_xacts where prepared < now() - interval '1 min'),
  'ownRoles', array(select rolname from pg_roles where starts_with(rolname, 'dbops_migrate')),
  'predefinedRoles', array(select rolname from pg_roles where starts_with(rolname, 'pg_')),
  'tablespaces', array(select spcname from pg_tablespace),
  'extensions', array(select name from pg_available_extensions),
  'locales', array(select distinct collcollate from pg_collation where collprovider = 'c' and collcollate is not null),
  'databases', array(select json_build_object('name', datname, 'connectable', datallowconn and datconnlimit <> -2,
      'bytes', pg_database_size(oid), 'tablespace', (select spcname from pg_tablespace where oid = dattablespace),
      'locale', json_build_object('encoding', pg_encoding_to_char(encoding), 'collate', datcollate, 'ctype', datctype,
        'provider', coalesce(j ->> 'datlocprovider', 'c'), 'name', coalesce(j ->> 'datlocale', j ->> 'daticulocale'),
        'rules', j ->> 'daticurules'))
    from pg_database d, to_jsonb(d) j where datname not in ('template0', 'template1') order by oid),
  'parameterGrants', :'parameter_grants'::text[],
  'hba', array(select json_build_object('type', type, 'databases', database, 'users', user_name, 'address', address, 'netmask', netmask,
      'method', auth_method) from pg_hba_file_rules where error is null and type <> 'local'),
  'sessions', array(select distinct jsonb_build_object('user', usename, 'database', datname, 'address', host(client_addr), 'tls', ssl)
    from pg_stat_activity join pg_stat_ssl using (pid)
    where backend_type = 'client backend' and client_addr is not null and not starts_with(usename, 'dbops_migrate')),
  'connections', (select count(*) from pg_stat_activity where backend_type = 'client backend'))::jsonb;
