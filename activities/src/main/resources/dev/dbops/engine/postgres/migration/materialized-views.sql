-- Lists the populated materialized views, each after those that it reads.
with recursive uses(view, used) as (
  select ev_class, refobjid from pg_rewrite r join pg_depend on classid = 'pg_rewrite'::regclass and objid = r.oid
  where refclassid = 'pg_class'::regclass and refobjid <> ev_class
), reaches as (
  select * from uses union select reaches.view, uses.used from reaches join uses on uses.view = reaches.used
)
select to_jsonb(array(select oid::regclass::text from pg_class c where relkind = 'm' and relispopulated
  order by (select count(*) from reaches where view = c.oid), oid));
