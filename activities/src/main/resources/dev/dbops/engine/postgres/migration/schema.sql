-- Lists a database's objects, each with the traits that read the same in every version of PostgreSQL, and a hash that also covers its
-- expressions. Code and arguments may hold secrets, so they appear only as hashes.
-- "older" marks those that were there before the migration's schema.
create function pg_temp.privileges(acl aclitem[], kind "char", owner oid) returns text language sql as $$
  select concat(pg_get_userbyid(owner), (select string_agg(distinct concat(' ', grantee::regrole, privilege_type, is_grantable), '')
    from aclexplode(coalesce(acl, acldefault(kind, owner)))
    where privilege_type <> 'MAINTAIN' and pg_get_userbyid(grantee) !~ '^dbops_migrate'))
$$;

with objects(catalog, id, portable, expressions) as (
  select tableoid, oid, pg_temp.privileges(nspacl, 'n', nspowner), '' from pg_namespace where nspname !~ '^pg_'
  union all select c.tableoid, c.oid, concat_ws(' ', relkind, relpersistence, relrowsecurity, relforcerowsecurity,
      case when relkind in ('r', 'p') then relreplident end, pg_temp.privileges(relacl, case relkind when 'S' then 's' else 'r' end::"char", relowner),
      array(select inhparent::regclass::text from pg_inherits where inhrelid = c.oid order by 1),
      (select row(seqtypid::regtype, seqstart, seqincrement, seqmax, seqmin, seqcycle) from pg_sequence where seqrelid = c.oid)),
      concat(relpartbound, array(select adbin::text from pg_attrdef where adrelid = c.oid order by adnum))
    from pg_class c where relkind in ('r', 'p', 'v', 'm', 'S', 'f')
  -- From version 17 on, a partition inherits its parent's identity.
  union all select c.tableoid, c.oid, concat_ws(' ', 'column', attname, format_type(atttypid, atttypmod), case when attnotnull then 'not null' end,
      case when attgenerated <> '' then 'generated' when attidentity <> '' and not relispartition then 'identity ' || attidentity::text
        when atthasdef then 'default' end, nullif(attcollation, 0)::regcollation), ''
    from pg_attribute join pg_class c on c.oid = attrelid where attnum > 0 and not attisdropped and relkind in ('r', 'p', 'v', 'm', 'f') and c.oid >= 16384
  union all select c.tableoid, c.oid, concat('privileges on ', attname, ': ', pg_temp.privileges(attacl, 'c', relowner)), ''
    from pg_attribute join pg_class c on c.oid = attrelid where not attisdropped and attacl <> '{}'
  union all select 'pg_class'::regclass, indexrelid, concat_ws(' ', indrelid::regclass, indisunique, indisprimary, indisreplident, indnatts),
      concat(indkey, indexprs, indpred)
    from pg_index join pg_class c on c.oid = indexrelid where indisvalid or relkind = 'I'
  union all select tableoid, oid, concat_ws(' ', contype, condeferrable, condeferred, convalidated, confrelid::regclass, confupdtype, confdeltype), conbin::text
    from pg_constraint where conparentid = 0 and contype not in ('n', 't') and conislocal
  union all select tableoid, oid, concat_ws(' ', tgtype, tgenabled, tgfoid::regprocedure, hashtext(tgargs::text collate "C")), tgqual::text
    from pg_trigger where not tgisinternal and tgparentid = 0
  union all select p.tableoid, p.oid, concat_ws(' ', prokind, prorettype::regtype, prosecdef, provolatile, proisstrict,
      hashtext(concat(proconfig, case when prokind <> 'a' then prosrc end) collate "C"), pg_temp.privileges(proacl, 'f', proowner)), to_jsonb(p) ->> 'prosqlbody'
    from pg_proc p where oid >= 16384
  union all select t.tableoid, t.oid, concat_ws(' ', typtype, typnotnull, format_type(typbasetype, typtypmod), pg_get_userbyid(typowner),
      array(select enumlabel from pg_enum where enumtypid = t.oid order by enumsortorder),
      array(select concat(attname, ' ', format_type(atttypid, atttypmod)) from pg_attribute where attrelid = typrelid and attnum > 0
        and not attisdropped order by attnum)), typdefaultbin::text
    from pg_type t where oid >= 16384
  union all select tableoid, oid, concat_ws(' ', polcmd, polpermissive, array(select r::regrole::text from unnest(polroles) r order by 1)),
    concat(polqual, polwithcheck) from pg_policy
  union all select tableoid, oid, concat(ev_type, ev_enabled), concat(ev_qual, ev_action) from pg_rewrite where rulename <> '_RETURN'
  union all select 'pg_class'::regclass, ev_class, '', ev_action::text from pg_rewrite where rulename = '_RETURN'
  union all select tableoid, oid, extnamespace::regnamespace::text, extversion from pg_extension
  union all select tableoid, oid, concat_ws(' ', evtevent, evtenabled, evtfoid::regprocedure), '' from pg_event_trigger
  union all select tableoid, oid, puballtables::text, '' from pg_publication
  union all select tableoid, oid, '', '' from pg_statistic_ext
  union all select tableoid, oid, '', '' from pg_operator
  union all select tableoid, oid, '', '' from pg_cast
  union all select tableoid, oid, '', '' from pg_foreign_server
), own as (
  select catalog, id, array_remove(array_agg(portable order by portable), '') as traits, string_agg(expressions, '' order by portable) as expressions
  from objects o where id >= 16384 or catalog = 'pg_namespace'::regclass and id = to_regnamespace('public') group by catalog, id
)
select coalesce(jsonb_object_agg(concat(type, ' ', identity), jsonb_build_object('traits', traits,
    'exact', hashtextextended(concat(traits, expressions) collate "C", 0), 'older', id between 16384 and 'dbops_migrate'::regnamespace::oid)), '{}')
from own, pg_identify_object(catalog, id, 0)
where identity !~ '(^| )(dbops_migrate|pg_temp|pg_toast|information_schema)'
  and not exists (select from pg_depend d where classid = catalog and objid = id and objsubid = 0
    and (deptype = 'e' or deptype = 'i' and catalog in ('pg_type'::regclass, 'pg_proc'::regclass, 'pg_cast'::regclass)))
  -- The indexes, constraints and triggers of an extension's tables are its own too.
  and not exists (select from pg_depend d join pg_depend e on e.classid = d.refclassid and e.objid = d.refobjid and e.deptype = 'e'
    where d.classid = catalog and d.objid = id and d.deptype in ('a', 'i'))
  and not exists (select from pg_index join pg_depend e on e.classid = 'pg_class'::regclass and e.objid = indrelid and e.deptype = 'e'
    where catalog = 'pg_class'::regclass and indexrelid = id);
