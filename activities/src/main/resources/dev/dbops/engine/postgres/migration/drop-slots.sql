-- Drops the migration's slots. A subscriber may connect again between the end of its walsender and the drop.
do $do$
begin
  while exists (select from pg_replication_slots where starts_with(slot_name, 'dbops_migrate_')) loop
    begin
      perform pg_terminate_backend(active_pid) from pg_replication_slots where starts_with(slot_name, 'dbops_migrate_') and active;
      perform pg_drop_replication_slot(slot_name) from pg_replication_slots where starts_with(slot_name, 'dbops_migrate_');
    exception when object_in_use or undefined_object then
      perform pg_sleep(0.05);
    end;
  end loop;
end $do$;
