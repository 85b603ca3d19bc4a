-- dbops_migrate is the other side's login. dbops_migrate_apply writes the rows, and so runs whatever code the tables' owners wrote.
-- Its apply worker needs LOGIN, so an expiry in the past keeps a password that such code might set from working.
do $do$
declare
  name text;
  setting text;
begin
  if to_regrole('dbops_migrate') is null then
    create role dbops_migrate login replication;
    create role dbops_migrate_apply login bypassrls valid until '-infinity';
  end if;
  perform set_config('password_encryption', 'scram-sha-256', true);
  execute format('alter role dbops_migrate password %L', current_setting('dbops.password'));
  foreach name in array '{dbops_migrate,dbops_migrate_apply}'::text[] loop
    for setting in select format('%I = %L', s.name, v.value) from pg_settings s join (values ('statement_timeout', '0'), ('lock_timeout', '0'),
        ('idle_in_transaction_session_timeout', '0'), ('idle_session_timeout', '0'), ('transaction_timeout', '0'), ('lc_monetary', 'C'),
        ('default_transaction_read_only', 'off'), ('default_transaction_isolation', 'read committed'), ('xmloption', 'content'),
        ('array_nulls', 'on'), ('search_path', 'pg_catalog')) v(name, value) on v.name = s.name loop
      execute format('alter role %I set %s', name, setting);
    end loop;
  end loop;
end $do$;
