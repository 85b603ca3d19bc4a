-- Subscribes a fenced database to an existing slot on the other side. The subscription's owner is no superuser, because its apply worker
-- evaluates the tables' constraints and indexes. Before version 16 only a superuser can be made the owner, so it is one until the commit.
select current_setting('server_version_num')::int >= 160000 as modern, to_regrole('dbops_migrate_fence') is not null and not exists (
  select from pg_subscription join pg_database d on d.oid = subdbid where subname = 'dbops_migrate' and datname = current_database()) as due \gset
\if :due
select current_setting('dbops.connection') as connection, current_setting('dbops.slot') as slot \gset
begin;
create subscription dbops_migrate connection :'connection' publication dbops_migrate
  with (create_slot = false, slot_name = :'slot', copy_data = false);
\if :modern
alter subscription dbops_migrate set (run_as_owner = true, password_required = false);
\endif
alter role dbops_migrate_apply superuser;
alter subscription dbops_migrate owner to dbops_migrate_apply;
alter role dbops_migrate_apply nosuperuser;
commit;
\endif
