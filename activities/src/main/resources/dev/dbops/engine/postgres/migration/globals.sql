-- The roles with their password hashes, memberships and settings, and the databases' owners and privileges.
with roles as (select * from pg_authid where rolname !~ '^(pg_|dbops_migrate)')
select json_build_object(
  'roles', array(select json_build_object('name', rolname, 'superuser', rolsuper, 'inherit', rolinherit, 'createRole', rolcreaterole,
      'createDb', rolcreatedb, 'login', rolcanlogin, 'replication', rolreplication, 'bypassRls', rolbypassrls, 'connectionLimit', rolconnlimit,
      'password', rolpassword, 'validUntil', rolvaliduntil::text, 'comment', shobj_description(oid, 'pg_authid'))
    from roles order by rolname),
  'memberships', array(select json_build_object('role', g.rolname, 'member', r.rolname, 'admin', bool_or(admin_option),
      'inherit', bool_or(coalesce((j ->> 'inherit_option')::bool, r.rolinherit)), 'set', bool_or(coalesce((j ->> 'set_option')::bool, true)))
    from pg_auth_members m join roles r on r.oid = member join pg_authid g on g.oid = roleid, to_jsonb(m) j
    group by g.rolname, r.rolname order by g.rolname, r.rolname),
  'settings', array(select json_build_object('database', datname, 'role', rolname, 'values', setconfig)
    from pg_db_role_setting left join pg_database d on d.oid = setdatabase left join roles r on r.oid = setrole
    where setrole = 0 or rolname is not null order by datname, rolname),
  'databases', array(select json_build_object('name', datname, 'owner', pg_get_userbyid(datdba), 'connectionLimit', datconnlimit,
      'template', datistemplate, 'comment', shobj_description(oid, 'pg_database'),
      'grants', array(select distinct jsonb_build_object('grantee', case when grantee <> 0 then pg_get_userbyid(grantee) end,
          'privilege', privilege_type, 'grantable', is_grantable)
        from aclexplode(coalesce(datacl, acldefault('d', datdba))) where pg_get_userbyid(grantee) !~ '^dbops_migrate' order by 1))
    from pg_database where datname not in ('template0', 'template1') order by datname))::jsonb;
