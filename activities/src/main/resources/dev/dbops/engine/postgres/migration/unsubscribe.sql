-- Drops the subscription without contacting the other side, which may be gone.
select exists (select from pg_subscription join pg_database d on d.oid = subdbid
  where subname = 'dbops_migrate' and datname = current_database()) as subscribed \gset
\if :subscribed
alter subscription dbops_migrate disable;
alter subscription dbops_migrate set (slot_name = none);
drop subscription dbops_migrate;
\endif
