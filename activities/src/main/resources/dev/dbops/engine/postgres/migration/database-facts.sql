-- What the readiness check needs to know about one database. It reads only catalogs, since planning a query may run its owner's code.
with recursive tables as (
  select c.*, c.oid::regclass::text as name from pg_class c join pg_namespace n on n.oid = relnamespace
  where c.oid >= 16384 and relkind in ('r', 'p') and relpersistence <> 't' and nspname not in ('dbops_migrate', 'information_schema')
), keyless as (
  select * from tables t where relkind = 'r' and relpersistence = 'p' and not exists (select from pg_index
    where indrelid = t.oid and indisvalid and indimmediate
      and (indisprimary and relreplident in ('d', 'f') or indisreplident and relreplident = 'i'))
), parts(relation, type) as (
  select attrelid, atttypid from pg_attribute join keyless k on k.oid = attrelid where attnum > 0 and not attisdropped and attgenerated = ''
  union
  select relation, part from parts join pg_type t on t.oid = type, lateral (select typbasetype union all select typelem where typlen = -1
    union all select atttypid from pg_attribute where attrelid = typrelid and attnum > 0) p(part) where part <> 0
), incomparable as (
  select relation from parts join pg_type t on t.oid = type where typtype = 'b' and not (typlen = -1 and typelem <> 0)
    and not exists (select from pg_opclass join pg_am a on a.oid = opcmethod where opcdefault and amname in ('btree', 'hash')
      and (opcintype = t.oid or opcintype in (select casttarget from pg_cast where castsource = t.oid and castmethod = 'b' and castcontext = 'i')))
), unpinned as (
  -- Functions that look names up in their caller's search_path, which is empty in pg_restore, in an apply worker, and from 17 on in a refresh.
  select p.oid, proname, pronamespace, proargtypes, lower(prosrc) as body from pg_proc p join pg_language l on l.oid = prolang
  where p.oid >= 16384 and lanname not in ('c', 'internal') and prosrc <> ''
    and not exists (select from unnest(proconfig) setting where starts_with(setting, 'search_path='))
    and not exists (select from pg_depend where classid = 'pg_proc'::regclass and objid = p.oid and deptype = 'e')
), refreshed(view) as (
  select oid from pg_class where relkind = 'm' and relispopulated
  union select refobjid from refreshed join pg_rewrite r on ev_class = view
    join pg_depend on classid = 'pg_rewrite'::regclass and objid = r.oid and refclassid = 'pg_class'::regclass
), run_by_writes as (
  select u.* from unpinned u join pg_depend d on refclassid = 'pg_proc'::regclass and refobjid = u.oid
  where classid = 'pg_constraint'::regclass
    or classid = 'pg_rewrite'::regclass and objid in (select oid from pg_rewrite join refreshed on view = ev_class)
    or classid = 'pg_class'::regclass and exists (select from pg_class where oid = objid and relkind in ('r', 'p', 'i', 'I'))
    or classid = 'pg_attrdef'::regclass and exists (select from pg_attrdef a join pg_attribute on attrelid = adrelid and attnum = adnum
      where a.oid = objid and attgenerated <> '')
  union
  select callee.* from run_by_writes caller, regexp_matches(caller.body, '([\w$]+)"?\s*\(', 'g') word, unpinned callee
  where lower(callee.proname) = word[1]
), unqualified(function, schema) as (
  select f.oid, p.pronamespace from run_by_writes f, regexp_matches(f.body, '(?<![.\w$"])"?([\w$]+)"?\s*\(', 'g') word, pg_proc p
    where p.oid >= 16384 and lower(p.proname) = word[1] and not exists (select from pg_proc where proname = word[1]::name and oid < 16384)
  union select f.oid, relnamespace from run_by_writes f, regexp_matches(f.body, '\m(?:from|join)\s+"?([\w$]+)\M(?!"?\.)', 'g') word, pg_class c
    where c.oid >= 16384 and lower(relname) = word[1]
  union select f.oid, typnamespace from run_by_writes f, regexp_matches(f.body, '(?<![.\w$"])"?([\w$]+)', 'g') word, pg_type t
    where t.oid >= 16384 and typrelid = 0 and lower(typname) = word[1]
  union select f.oid, typnamespace from run_by_writes f join pg_type t on t.oid = any(f.proargtypes) -- its operators are unqualified
    where t.oid >= 16384 and typtype = 'b' and typelem = 0
)
select json_build_object(
  'name', current_database(),
  'pathDependent', array(select format('ALTER FUNCTION %s SET search_path = %s', function::regprocedure, string_agg(distinct schema::regnamespace::text, ', '))
    from (select * from unqualified union select function, pronamespace from unqualified join pg_proc on oid = function) needed
    group by function order by 1),
  'relations', (select count(*) from pg_class c where oid >= 16384 and relkind in ('r', 'p', 'm', 'S') and relpersistence <> 't'
    and relnamespace is distinct from to_regnamespace('dbops_migrate') and relnamespace <> 'information_schema'::regnamespace
    and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')),
  'ownSchema', to_regnamespace('dbops_migrate') is not null,
  'extensions', array(select extname from pg_extension),
  'tablespaces', array(select distinct spcname from pg_class c join pg_tablespace t on t.oid = reltablespace where c.oid >= 16384),
  'largeObjects', (select count(*) from pg_largeobject_metadata),
  'withoutIdentity', array(select name from keyless where relreplident <> 'f' and oid not in (select relation from incomparable) order by 1),
  'needingKey', array(select name from keyless where oid in (select relation from incomparable) order by 1),
  'unlogged', array(select name from tables where case when relpersistence = 'u' and relkind = 'r'
    then (pg_stat_file(pg_relation_filepath(oid), true)).size > 0 end order by 1),
  'replicaTriggers', array(select format('ALTER TABLE %s ENABLE TRIGGER %I', name, tgname) from pg_trigger join tables t on t.oid = tgrelid
      where tgenabled in ('A', 'R') and tgname <> 'dbops_migrate'
    union all select format('ALTER EVENT TRIGGER %I ENABLE', evtname) from pg_event_trigger
      where evtenabled in ('A', 'R') and not starts_with(evtname, 'dbops_migrate')),
  'misowned', array(select format('ALTER TABLE %s OWNER TO %s', c.name, p.relowner::regrole)
      from pg_inherits join tables c on c.oid = inhrelid join tables p on p.oid = inhparent
      where not pg_has_role(c.relowner, p.relowner, 'usage')
    union all select format('ALTER ROUTINE %s OWNER TO %I', p.oid::regprocedure, current_user)
      from pg_proc p join pg_language l on l.oid = prolang join pg_roles r on r.oid = proowner
      where not rolsuper and prokind <> 'a' and not exists (select from pg_depend
          where classid = 'pg_proc'::regclass and objid = p.oid and deptype in ('e', 'i'))
        and (not lanpltrusted or proleakproof)))::jsonb;
