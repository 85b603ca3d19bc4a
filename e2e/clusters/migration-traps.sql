-- A server with each thing that logical replication does not carry by itself, and that dbops migrate does. Run it with psql as a superuser.
create role app login password 'app-only-password' connection limit 50;
create role readers;
create role "odd ""role" login in role readers valid until '2099-01-01';
comment on role readers is 'may read';
alter role app set search_path = "$user", public, "odd schema";
create database shop owner app;
create database "odd db's" owner "odd ""role";
alter database shop set work_mem = '7MB';
alter role app in database shop set statement_timeout = '5min';
revoke all on database shop from public;
grant connect on database shop to readers;

\connect "odd db's"
set role "odd ""role";
create table "a ""table" ("a column" int primary key);
insert into "a ""table" select generate_series(1, 10);
reset role;

\connect shop
create extension citext;
create extension pg_trgm;
create extension postgres_fdw;
create server elsewhere foreign data wrapper postgres_fdw;
create user mapping for app server elsewhere options (password 'mapping-only-password');
create table owned_by_postgres (id int primary key, price money);
insert into owned_by_postgres values (1, 12.34);

\connect shop app
create schema "odd schema";

-- Fails whatever runs it as a superuser, or could become one. It is in a domain, a constraint, an index, a default and a view below.
create function public.not_super(value int) returns int language plpgsql immutable as $$
begin
  if (select rolsuper from pg_catalog.pg_roles where rolname = current_user) then
    raise exception 'an owner''s code ran as a superuser';
  end if;
  return value;
end $$;
create domain checked as int check (public.not_super(value) >= 0);
create type mood as enum ('sad', 'fine');

create table ledger (
  id bigserial primary key,
  client int not null check (public.not_super(client) >= 0),
  amount checked not null default 1,
  twice int generated always as (public.not_super(client) * 2) stored,
  tags checked[] default '{1}',
  at timestamptz not null default now());
create index on ledger ((client + public.not_super(1)));

create table balances (client int primary key, total bigint not null);
insert into balances select generate_series(0, 7), 0;

-- A trigger that fired on both sides would double these rows.
create table audit (ledger bigint not null);
alter table audit replica identity full;
create function audit() returns trigger language plpgsql as $$ begin insert into public.audit values (new.id); return new; end $$;
create trigger audit after insert on ledger for each row execute function audit();

create table customers (id int generated always as identity primary key, email citext unique, mood mood, notes text, data json);
insert into customers (email, mood, notes, data)
  select 'c' || n || '@example.com', 'fine', (select string_agg(md5(i::text), '') from generate_series(1, n * 10) i), '{"n": 1}'
  from generate_series(1, 50) n;
create index on customers using gin (notes gin_trgm_ops);
create table "odd schema".orders (code text not null, customer int references customers on delete cascade);
create unique index orders_code on "odd schema".orders (code);
alter table "odd schema".orders replica identity using index orders_code;
insert into "odd schema".orders select 'o' || id, id from customers;

create table events (id int generated always as identity, day date, primary key (id, day)) partition by range (day);
create table events_old partition of events for values from (minvalue) to ('2020-01-01');
create table events_new partition of events default;
insert into events (day) select date '2019-12-01' + n from generate_series(1, 60) n;
create table animals (id int primary key, gone int);
alter table animals drop column gone;
create table cats (lives int, primary key (id)) inherits (animals);
insert into cats values (1, 9);

create table secrets (id int primary key, owner name default current_user);
insert into secrets values (1, 'app'), (2, 'someone else');
alter table secrets enable row level security, force row level security;
create policy own on secrets using (owner = current_user);

create unlogged table cache (key text primary key);
create sequence tickets start 100;
select nextval('tickets') from generate_series(1, 3) \g /dev/null
create sequence unused;
select setval('unused', 500, false) \g /dev/null

create view fine as select id, email, '{2}'::checked[] as tags from customers where mood = 'fine';
create materialized view z_moods as select mood, count(*) from customers group by mood;
create unique index on z_moods (mood);
create materialized view a_total as select sum(count) as total from z_moods;
create materialized view never_filled as select 1 as one with no data;

grant select on customers to readers with grant option;
grant update (notes) on customers to "odd ""role";
alter default privileges grant select on tables to readers;
revoke execute on function public.not_super from public;
comment on table ledger is 'what pgbench writes';

\connect shop postgres
set role readers;
grant select on customers to "odd ""role";
