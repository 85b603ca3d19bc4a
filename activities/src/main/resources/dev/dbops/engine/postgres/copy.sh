# shellcheck shell=sh
# Functions for a copy of a cluster. Only `contents` is ever run on the source.

# The relations that a dump contains: not PostgreSQL's own, not temporary, and not an extension's.
own="c.relnamespace not in ('pg_catalog'::regnamespace, 'information_schema'::regnamespace) and c.relpersistence <> 't'
  and c.relkind in ('r', 'p', 'm') and c.relnamespace is distinct from to_regnamespace('dbops_migrate')
  and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')"

# everywhere SQL: runs it in each database, and stops at the first error.
everywhere() {
  names=$(sql postgres -c "select datname from pg_database where datallowconn and not datistemplate and datconnlimit <> -2") || exit
  printf '%s\n' "$names" | while IFS= read -r database; do
    sql_limit=0 sql "$database" -c "set lock_timeout = '1s'; set client_min_messages = warning; set default_transaction_read_only = off" -c "$1" || exit
  done
}

# contents BYTES: prints each database, table, index and sequence. Counts the rows of a table of up to BYTES, and estimates the others'
# from below, as if every change since the last ANALYZE had been a DELETE. If that leaves none, it counts them too.
# It counts with COPY, because planning a SELECT could run the owner's functions as superuser.
contents() {
  everywhere "do \$\$ declare
    here text := encode(convert_to(current_database(), 'UTF8'), 'hex');
    t record; found_rows bigint; index_name text;
  begin
    raise info 'dbops-item %,,,0', here;
    for t in select c.oid, format('%s.%I', c.relnamespace::regnamespace, c.relname) as quoted,
        encode(convert_to(n.nspname || '.' || c.relname, 'UTF8'), 'hex') as name,
        c.relkind = 'r' and c.relpersistence = 'p' as has_rows,
        greatest(0, least(pg_stat_get_live_tuples(c.oid), c.reltuples - pg_stat_get_mod_since_analyze(c.oid))) as estimate,
        case when c.relkind = 'r' then (pg_stat_file(pg_relation_filepath(c.oid), true)).size end as bytes,
        (select format('(%I)', attname) from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped
          and attgenerated = '' order by attlen < 0, attnum limit 1) as narrow
      from pg_class c join pg_namespace n on n.oid = c.relnamespace where $own
    loop
      found_rows := case when t.has_rows then t.estimate * 0.75 else 0 end;
      if t.has_rows and (t.bytes <= $1 or t.estimate = 0) then
        begin
          execute format('copy %s %s to %L', t.quoted, t.narrow, '/dev/null');
          get diagnostics found_rows = row_count;
        exception when lock_not_available or undefined_table or undefined_column or invalid_schema_name then
          found_rows := 0;
        end;
      end if;
      raise info 'dbops-item %,%,,%', here, t.name, found_rows;
      for index_name in select relname from pg_index join pg_class on oid = indexrelid where indrelid = t.oid and indisvalid loop
        raise info 'dbops-item %,%,%,0', here, t.name, encode(convert_to(index_name, 'UTF8'), 'hex');
      end loop;
      commit; -- releases the table's lock
    end loop;
    for t in select c.oid, encode(convert_to(n.nspname || '.' || c.relname, 'UTF8'), 'hex') as name from pg_sequence
      join pg_class c on c.oid = seqrelid join pg_namespace n on n.oid = c.relnamespace where relpersistence = 'p' and seqincrement > 0
        and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')
    loop
      begin
        raise info 'dbops-counter %,%,,%', here, t.name, coalesce(pg_sequence_last_value(t.oid), 0);
      exception when others then -- it is locked, or has just been dropped
      end;
      commit;
    end loop;
  end \$\$"
}

# Stops PostgreSQL. Says so if the container lives on, and nothing in it starts PostgreSQL again.
# shellcheck disable=SC2154 # server.sh sets pid and data
stop() {
  kill -INT "$pid"
  while [ "$(head -n 1 "$data/postmaster.pid" 2>/dev/null)" = "$pid" ]; do sleep 1; done
  sleep 3
  [ -e "$data/postmaster.pid" ] || echo 'stays stopped'
}

# Drops the schemas of each database that has tables, and gives it a new schema "public".
empty() {
  everywhere "do \$\$ declare name text; begin
    if not exists (select from pg_class c where $own) then return; end if;
    for name in select nspname from pg_namespace n where nspname !~ '^pg_|^information_schema\$'
        and not exists (select from pg_depend where classid = 'pg_namespace'::regclass and objid = n.oid and deptype = 'e') loop
      execute format('drop schema if exists %I cascade', name);
    end loop;
    create schema public;
    grant usage on schema public to public;
    execute case when current_setting('server_version_num')::int < 150000 then 'grant create on schema public to public'
      else 'alter schema public owner to pg_database_owner' end;
  end \$\$"
}

# Disables each subscription, and makes it forget its slot. Dropping it would otherwise drop the slot that the source still reads.
# A backup that was taken during a migration also has that migration's fence, which would keep the copy from taking writes.
detach() {
  migration_roles="'dbops_migrate', 'dbops_migrate_apply', 'dbops_migrate_fence'"
  everywhere "do \$\$ declare name text; begin
    for name in select evtname from pg_event_trigger where starts_with(evtname, 'dbops_migrate_') loop
      execute format('drop event trigger %I', name);
    end loop;
    for name in select subname from pg_subscription s join pg_database d on d.oid = s.subdbid where datname = current_database() loop
      execute format('alter subscription %I disable', name);
      execute format('alter subscription %I set (slot_name = none)', name);
    end loop;
    if to_regnamespace('dbops_migrate') is not null then
      drop subscription if exists dbops_migrate;
      drop publication if exists dbops_migrate;
      drop schema dbops_migrate cascade;
    end if;
    for name in select rolname from pg_roles where rolname in ($migration_roles) loop
      execute format('drop owned by %I', name);
    end loop;
  end \$\$" || exit
  sql postgres -c "set client_min_messages = warning" -c 'drop role if exists dbops_migrate, dbops_migrate_apply, dbops_migrate_fence'
}

# Prints each B-tree index that amcheck finds damaged, or that lacks a row of its table.
damaged() {
  everywhere "do \$\$ declare i record; amcheck text; begin
    create extension if not exists amcheck schema pg_catalog;
    select extnamespace::regnamespace into amcheck from pg_extension where extname = 'amcheck';
    for i in select x.oid, x.relname, c.relname as of_table from pg_index join pg_class x on x.oid = indexrelid join pg_class c on c.oid = indrelid
        where $own and indisvalid and x.relkind = 'i' and x.relam = (select oid from pg_am where amname = 'btree') loop
      begin
        execute format('select %s.bt_index_check(\$1::regclass, true)', amcheck) using i.oid;
      exception when data_corrupted or index_corrupted then
        raise info 'dbops-item %,%,%,0', encode(convert_to(current_database(), 'UTF8'), 'hex'),
          encode(convert_to(i.of_table, 'UTF8'), 'hex'), encode(convert_to(i.relname, 'UTF8'), 'hex');
      end;
      commit;
    end loop;
  end \$\$"
}
