-- Makes the roles, memberships, settings and databases match the JSON in dbops.wanted. GlobalsCopy decides what is in it.
do $do$
declare
  wanted jsonb := current_setting('dbops.wanted');
  modern bool := current_setting('server_version_num')::int >= 160000;
  names text[] := array(select r ->> 'name' from jsonb_array_elements(wanted -> 'roles') r);
  paired oid[] := array(select oid from pg_database where datname in (select d ->> 'name' from jsonb_array_elements(wanted -> 'databases') d));
  item jsonb;
  part jsonb;
  old record;
begin
  for item in select jsonb_array_elements(wanted -> 'roles') loop
    if not exists (select from pg_roles where rolname = item ->> 'name') then
      execute format('create role %I', item ->> 'name');
    end if;
    execute format('alter role %I %s connection limit %s', item ->> 'name',
      (select string_agg(case when (item ->> flag)::bool then flag else 'no' || flag end, ' ')
        from unnest('{superuser,inherit,createRole,createDb,login,replication,bypassRls}'::text[]) flag),
      (item ->> 'connectionLimit')::int);
    -- ALTER ROLE cannot set a time back to null.
    update pg_authid set rolvaliduntil = (item ->> 'validUntil')::timestamptz
      where rolname = item ->> 'name' and rolvaliduntil is distinct from (item ->> 'validUntil')::timestamptz;
    execute format('comment on role %I is %L', item ->> 'name', item ->> 'comment');
  end loop;
  for old in select * from jsonb_each_text(wanted -> 'passwords') loop
    execute format('alter role %I password %L', old.key, nullif(old.value, ''));
  end loop;
  for old in select rolname from pg_roles where wanted -> 'dropped' ? rolname loop
    execute format('alter role %I nologin', old.rolname);
    begin
      execute format('drop role %I', old.rolname);
    exception when dependent_objects_still_exist then null;
    end;
  end loop;

  for old in select roleid::regrole, member::regrole, grantor::regrole from pg_auth_members where pg_get_userbyid(member) = any(names) loop
    execute format('revoke %s from %s %s cascade', old.roleid, old.member, case when modern then 'granted by ' || old.grantor end);
  end loop;
  for item in select jsonb_array_elements(wanted -> 'memberships') loop
    -- Before version 16, every membership allows SET ROLE.
    continue when not exists (select from pg_roles where rolname = item ->> 'role')
      or not (modern or (item ->> 'set')::bool or (item ->> 'inherit')::bool);
    execute format('grant %I to %I %s', item ->> 'role', item ->> 'member', case
      when modern then format('with admin %s, inherit %s, set %s', (item ->> 'admin')::bool::text, (item ->> 'inherit')::bool::text, (item ->> 'set')::bool::text)
      when (item ->> 'admin')::bool then 'with admin option' end);
  end loop;

  for item in select jsonb_array_elements(wanted -> 'databases') loop
    execute format('alter database %I owner to %I', item ->> 'name', item ->> 'owner');
    execute format('alter database %I connection limit %s is_template %s', item ->> 'name', (item ->> 'connectionLimit')::int,
      (item ->> 'template')::bool::text);
    execute format('comment on database %I is %L', item ->> 'name', item ->> 'comment');
    for old in select distinct case when grantee = 0 then 'public' else grantee::regrole::text end as grantee
        from pg_database, aclexplode(coalesce(datacl, acldefault('d', datdba))) where datname = item ->> 'name' loop
      execute format('revoke all on database %I from %s cascade', item ->> 'name', old.grantee);
    end loop;
    for part in select jsonb_array_elements(item -> 'grants') loop
      execute format('grant %s on database %I to %s %s', part ->> 'privilege', item ->> 'name',
        coalesce(quote_ident(part ->> 'grantee'), 'public'), case when (part ->> 'grantable')::bool then 'with grant option' end);
    end loop;
    execute format('grant connect on database %I to dbops_migrate, dbops_migrate_apply', item ->> 'name');
  end loop;

  -- ALTER ROLE ... SET takes lists as SQL, which would let a setting's text run as the superuser. So the rows are written as they are.
  delete from pg_db_role_setting where (setdatabase = 0 or setdatabase = any(paired)) and (setrole = 0 or pg_get_userbyid(setrole) = any(names));
  for old in select coalesce(d.oid, 0) as database, coalesce(r.oid, 0) as role, array(select jsonb_array_elements_text(s -> 'values')) as config
      from jsonb_array_elements(wanted -> 'settings') s left join pg_database d on datname = s ->> 'database' left join pg_roles r on rolname = s ->> 'role'
      where (s ->> 'database' is null or d.oid = any(paired)) and (s ->> 'role' is null or r.oid is not null) loop
    delete from pg_db_role_setting where setdatabase = old.database and setrole = old.role;
    insert into pg_db_role_setting values (old.database, old.role, old.config);
  end loop;
end $do$;
