-- Defines pg_temp.checksums(), which gives each table's count of rows and the sum of their hashes. Planning a query may run the code of the
-- table's owner, so the function runs as dbops_migrate_apply, and the caller's transaction is read-only.
create function pg_temp.checksums() returns table (name text, checksum text) language plpgsql security definer
  set search_path = pg_catalog, pg_temp set row_security = off set extra_float_digits = 3 set bytea_output = hex set IntervalStyle = postgres as $$
declare
  columns text;
begin
  for name, columns in
    select c.oid::regclass::text, (select string_agg(quote_ident(attname), ', ' order by attname) from pg_attribute
      where attrelid = c.oid and attnum > 0 and not attisdropped)
    from pg_class c join pg_namespace n on n.oid = relnamespace
    where c.oid >= 16384 and relkind = 'r' and relpersistence = 'p' and nspname not in ('dbops_migrate', 'information_schema')
      and not (current_setting('dbops.keyless_only')::bool and exists (select from pg_index where indrelid = c.oid and (indisprimary or indisreplident)))
      -- An extension fills its own tables, unless it declares that all of one's rows are the user's.
      and (not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')
        or exists (select from pg_extension, unnest(extconfig, extcondition) u(id, filter) where id = c.oid and filter = ''))
  loop
    return query execute format('select %L::text, pg_catalog.concat_ws('' '', pg_catalog.count(*), pg_catalog.sum(pg_catalog.hashtextextended(
      pg_catalog.textin(pg_catalog.record_out(row(%s))) collate pg_catalog."C", 0))) from only %s', name, columns, name);
  end loop;
end $$;
alter function pg_temp.checksums() owner to dbops_migrate_apply;
