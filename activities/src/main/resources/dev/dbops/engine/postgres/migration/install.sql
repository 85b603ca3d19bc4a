-- Installs the migration's schema in one database, and with it blocks changes of schema.
select not exists (select from pg_namespace where nspname = 'dbops_migrate' and pg_get_userbyid(nspowner) = current_user) as missing \gset
\if :missing
begin;
create schema dbops_migrate;
grant usage on schema dbops_migrate to dbops_migrate_apply;

-- A change to this row that has reached the other side shows that every earlier commit has.
create table dbops_migrate.marker (id int primary key, serial bigint not null, barrier int not null);
insert into dbops_migrate.marker values (1, 0, 1);
grant select, update on dbops_migrate.marker to dbops_migrate_apply;

-- Lets a verification stop the apply worker just before a marker.
create function dbops_migrate.barrier() returns trigger language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  perform pg_advisory_xact_lock_shared(1684172656, new.barrier);
  return new;
end $$;
create trigger barrier before update on dbops_migrate.marker for each row execute function dbops_migrate.barrier();
alter table dbops_migrate.marker enable always trigger barrier;

-- TRUNCATE is replicated as a row of this table. As itself, its RESTART IDENTITY could be applied only by the sequences' owner.
create table dbops_migrate.truncations (name text not null);
grant insert on dbops_migrate.truncations to dbops_migrate_apply;
create function dbops_migrate.truncate() returns trigger language plpgsql set search_path = pg_catalog, pg_temp as $$
begin
  execute format('truncate only %s cascade', new.name::regclass); -- whatever refers to it was truncated with it
  return null;
end $$;
create trigger truncate before insert on dbops_migrate.truncations for each row when (session_user = 'dbops_migrate_apply')
  execute function dbops_migrate.truncate();
alter table dbops_migrate.truncations enable replica trigger truncate;

-- Runs before every write. The fence is a role, so that one commit fences every database, and the replicas too.
-- The shared lock lets a verification find a moment with no write in progress.
create function dbops_migrate.fence() returns trigger language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  if session_user <> 'dbops_migrate_apply' then
    perform pg_advisory_xact_lock_shared(1684172656, 0);
    if to_regrole('dbops_migrate_fence') is not null then
      raise read_only_sql_transaction using message = 'this server is fenced by dbops migrate, and takes no writes',
        hint = 'Connect to the other cluster of the migration.';
    elsif tg_op = 'TRUNCATE' then
      insert into dbops_migrate.truncations select oid::regclass from pg_class where oid = tg_relid and relkind = 'r';
    end if;
  end if;
  return null;
end $$;

create view dbops_migrate.tables as
  select c.oid::regclass as name, c.relkind, c.relpersistence, c.relacl,
    exists (select from pg_trigger where tgrelid = c.oid and tgfoid = 'dbops_migrate.fence'::regproc and tgenabled = 'A') as guarded
  from pg_class c join pg_namespace n on n.oid = relnamespace
  where c.oid >= 16384 and relkind in ('r', 'p') and relpersistence <> 't' and nspname not in ('dbops_migrate', 'information_schema');

create function dbops_migrate.guard(name regclass) returns void language plpgsql set search_path = pg_catalog, pg_temp as $$
begin
  execute format('create trigger dbops_migrate before insert or update or delete or truncate on %s
    for each statement execute function dbops_migrate.fence()', name);
  execute format('alter table only %s enable always trigger dbops_migrate', name);
end $$;

create function dbops_migrate.freeze() returns event_trigger language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  changes bool;
begin
  if session_user = 'dbops_migrate_apply' or starts_with(current_setting('application_name'), 'dbops-migrate')
      -- pg_restore changes session_user to restore a privilege that was passed on, so this asks who logged in.
      and (select rolsuper from pg_stat_activity join pg_roles r on r.oid = usesysid where pid = pg_backend_pid()) then
    if tg_event = 'ddl_command_end' and tg_tag = 'CREATE TABLE' then -- a table that is being restored is fenced from its first moment
      perform dbops_migrate.guard(name) from dbops_migrate.tables
        where not guarded and name in (select objid from pg_event_trigger_ddl_commands() where object_type = 'table');
    end if;
    return;
  elsif tg_tag in ('REFRESH MATERIALIZED VIEW', 'REINDEX')
      or to_regrole('dbops_migrate_apply') is null and to_regrole('dbops_migrate_fence') is null then
    return;
  elsif tg_event = 'ddl_command_start' then -- these commit part of their work before they end
    changes := tg_tag in ('CREATE INDEX', 'DROP INDEX') and current_query() ~* 'index\s+concurrently'
      or tg_tag = 'ALTER TABLE' and current_query() ~* 'detach\s+partition.*concurrently';
  elsif tg_event = 'sql_drop' then
    changes := exists (select from pg_event_trigger_dropped_objects() where original and not is_temporary);
  else
    changes := exists (select from pg_event_trigger_ddl_commands()
      where schema_name is distinct from 'pg_temp' and (object_type = 'trigger' and object_identity ~ ' on pg_temp\.') is not true);
  end if;
  if changes then
    raise object_in_use using message = 'the schema cannot be changed during dbops migrate',
      hint = 'Cancel the migration, or end its way back with dbops migrate --finish.';
  end if;
end $$;
create event trigger dbops_migrate_start on ddl_command_start execute function dbops_migrate.freeze();
create event trigger dbops_migrate_drop on sql_drop execute function dbops_migrate.freeze();
create event trigger dbops_migrate_end on ddl_command_end execute function dbops_migrate.freeze();
alter event trigger dbops_migrate_start enable always;
alter event trigger dbops_migrate_drop enable always;
alter event trigger dbops_migrate_end enable always;
commit;
\endif
