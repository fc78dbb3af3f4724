--
-- PostgreSQL database dump
--

-- Dumped from database version 15.20 (Debian 15.20-0+deb12u1)
-- Dumped by pg_dump version 15.20 (Debian 15.20-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: notify; Type: SCHEMA; Schema: -; Owner: postgres
--

CREATE SCHEMA notify;


ALTER SCHEMA notify OWNER TO postgres;

--
-- Name: easy_ping; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS easy_ping WITH SCHEMA notify;


--
-- Name: EXTENSION easy_ping; Type: COMMENT; Schema: -; Owner: 
--

COMMENT ON EXTENSION easy_ping IS 'Notifications that commit with your data: inbox, email, push, SMS and chat';


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: invoices; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.invoices (
    id integer NOT NULL,
    recipient text,
    text text,
    due_on date
);


ALTER TABLE public.invoices OWNER TO postgres;

--
-- Name: users; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.users (
    id text NOT NULL,
    email text
);


ALTER TABLE public.users OWNER TO postgres;

--
-- Name: people; Type: VIEW; Schema: public; Owner: postgres
--

CREATE VIEW public.people AS
 SELECT users.id AS recipient,
    users.email
   FROM public.users;


ALTER TABLE public.people OWNER TO postgres;

--
-- Name: tasks; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.tasks (
    id integer NOT NULL,
    assignee text,
    text text
);


ALTER TABLE public.tasks OWNER TO postgres;

--
-- Data for Name: alarms; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.alarms (at, wake_key) FROM stdin;
2026-06-02 00:00:00+00	3252271705544106523
2026-06-02 00:00:00+00	3252271705544106523
\.


--
-- Data for Name: attachments; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.attachments (id, files) FROM stdin;
019e8345-0c68-7ef9-9275-a38b538ec98b	[{"content": "aGk=", "filename": "hi.txt"}]
\.


--
-- Data for Name: captures; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.captures (id, notification_id, created_at, tenant, recipient, kind, channel, address, title, body, url, html, unsubscribe_url) FROM stdin;
019e8345-0c6e-7e49-9a76-1c13c6487076	019e8345-0c6c-71b6-ac56-28d32cc417ea	2026-06-01 13:00:01.006893+00		alice	alert	sms	+14155550100	Billing is down	\N	\N	\N	\N
\.


--
-- Data for Name: devices; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.devices (id, created_at, used_at, checked_at, place, claim, recipient, tenant, type, endpoint, subscription) FROM stdin;
019e830e-1a2b-7f70-85b5-e7b954ce1511	2026-06-01 12:00:00.043965+00	2026-06-01 12:00:00.043965+00	2026-06-01 12:00:00.043965+00	1	t	alice		fcm	token-of-alice	{"token": "token-of-alice"}
\.


--
-- Data for Name: directory; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.directory (lists, relation, role, search_path) FROM stdin;
recipients	public.people	postgres	"$user", public, pg_temp
\.


--
-- Data for Name: erasures; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.erasures (item) FROM stdin;
019e8345-100b-7d4b-ae82-c5e1454e79d0
\.


--
-- Data for Name: followers; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.followers (tenant, topic, recipient) FROM stdin;
	everyone	alice
	everyone	bob
	everyone	cy
\.


--
-- Data for Name: forgotten; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.forgotten (person, tenant, expires_at, sealed, looked) FROM stdin;
5655205552441676924	\N	2026-07-01 13:00:01.932771+00	uCh_OQ0MKdXjkdHQ0BDkpu5DSHO0sOrz	f
\.


--
-- Data for Name: grants; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.grants (role, level, tenant, origin_system, app) FROM stdin;
billing	publisher	acme	\N	\N
\.


--
-- Data for Name: inbox_muting; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.inbox_muting (since) FROM stdin;
2026-06-01 12:00:00.046322+00
\.


--
-- Data for Name: items; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.items (id, identity, message, attachments, revision, content_hash, arrival, fold, created_at, updated_at, send_at, expires_at, snoozed_until, delivered_at, seen_at, read_at, archived_at, resolved_at, realerted_at, version, box, operator, open, action_requested, live, borrowed, revised, tenant, recipient, kind, key, actor, subject, source, rule, severity, resolution, app, visibility, origin_system, origin_scope, origin_subject, mirror, title, body, url, data, address, past_watermarks) FROM stdin;
019e830e-1a34-720c-a652-3cacb11cfae4	\N	\N	\N	0	203080210651628691	3143231064927896294	\N	2026-06-01 12:00:00.052128+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		di	note	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	First task	\N	\N	{"text": "First task"}	\N	\N
019e830e-1a3a-7af1-8b63-2c94b00c6318	86a2dc37-2613-b5ee-19b7-590d12e5076a	\N	\N	2	-7866037272906092125	3143231064927896299	\N	2026-06-01 12:00:00.058684+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	note	unread	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	unread	\N	\N	{"text": "unread"}	\N	\N
019e830e-1a3b-76c0-99c0-9f30ff1b7ef7	42dc7864-2546-49ca-350a-c4a410870bb9	\N	\N	2	2083098630815867924	3143231064927896299	\N	2026-06-01 12:00:00.059422+00	2026-06-01 12:00:00.063219+00	\N	\N	\N	\N	2026-06-01 12:00:00.063219+00	2026-06-01 12:00:00.063219+00	\N	\N	\N	2	i	f	f	f	\N	\N	\N		alice	note	read	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	read	\N	\N	{"text": "read"}	\N	\N
019e830e-1a3b-7c24-bf56-845100d7ed91	e0a10869-f63d-d654-2517-d3dfd68641b2	\N	\N	2	4680358037740145179	3143231064927896299	\N	2026-06-01 12:00:00.059759+00	2026-06-01 12:00:00.064659+00	\N	\N	\N	\N	\N	\N	2026-06-01 12:00:00.064659+00	\N	\N	2	a	f	f	f	\N	\N	\N		alice	note	archived	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	archived	\N	\N	{"text": "archived"}	\N	\N
019e830e-1a3c-7181-a622-d64ff55ec990	9f30173e-28e7-a168-853d-5a004a6214a0	\N	\N	2	2178668436652810770	3143231064927896299	\N	2026-06-01 12:00:00.060094+00	2026-06-01 12:00:00.064937+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	2	d	f	f	f	\N	\N	\N		alice	note	deleted	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	\N	\N	\N	\N	\N	\N
019e830e-1a3f-7b6c-992e-f64efdd4d4ab	8f95f261-a2f9-345f-b7d7-d8b14ffb4735	\N	\N	0	-1010662507077815076	3143231064927896301	\N	2026-06-01 12:00:00.063714+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		di	note	1/2026-06-01	\N	\N	\N	due	\N	\N	\N	\N	reminder	due	1	\N	First invoice	\N	\N	{"id": 1, "text": "First invoice", "due_on": "2026-06-01", "reminder": {"date": "2026-06-01", "offset": 0, "days_left": 0, "occurrence": 1, "days_overdue": 0}}	\N	\N
019e830e-1a3c-7c45-bc89-3f070c1a00d9	cee109da-02bc-56ef-2ce6-9fc60291537c	\N	\N	2	-593241103295301014	3143231064927896299	\N	2026-06-01 12:00:00.060767+00	2026-06-01 12:00:00.065894+00	\N	\N	2026-06-02 00:00:00+00	\N	\N	\N	\N	\N	\N	2	i	f	f	f	\N	\N	\N		alice	note	snoozed	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	snoozed	\N	\N	{"text": "snoozed"}	\N	\N
019e830e-1a3c-7702-9cd6-569684b7a91e	5268e205-d17e-324f-3aed-8379ef0d1b87	\N	\N	3	\N	3143231064927896299	\N	2026-06-01 12:00:00.060438+00	2026-06-01 12:00:00.066447+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	2	w	f	f	f	\N	\N	\N		alice	note	withdrawn	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	\N	\N	\N	\N	\N	\N
019e830e-1a44-7137-9c60-d73e7902cde3	\N	\N	\N	0	-1802440531967192957	3143231064927896306	\N	2026-06-02 00:00:00+00	2026-06-01 12:00:00.068076+00	2026-06-02 00:00:00+00	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	note	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	scheduled	\N	\N	{"text": "scheduled"}	\N	\N
019e830e-1a44-7747-9f0a-2b2fcad0f196	\N	\N	\N	0	155757450266696155	3143231064927896306	\N	2026-06-01 12:00:00.068455+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	t	f	\N	\N	\N	acme	alice	note	\N	\N	\N	\N	\N	\N	\N	crm	app		\N	\N	\N	open	\N	\N	{"text": "open"}	\N	\N
019e830e-1a44-7c28-86f1-5aec1c8cd87e	\N	\N	\N	0	4886366753001108395	3143231064927896306	\N	2026-06-01 12:00:00.06876+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	t	f	f	\N	\N	\N		alice	note	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	for staff	\N	\N	{"text": "for staff"}	\N	\N
019e830e-1a45-71ae-9246-d85084bc9fa5	\N	\N	\N	0	357355292659911928	3143231064927896306	\N	2026-06-01 12:00:00.069105+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	undefined	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	Of no defined kind	\N	\N	{"title": "Of no defined kind"}	\N	\N
019e830e-1a46-761c-912d-da0636c24469	\N	\N	\N	0	6903013724993323733	3143231064927896306	-6368276838732926515	2026-06-01 12:00:00.070382+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	like	\N	bob	post:7	\N	\N	\N	\N	\N	\N		\N	\N	\N	1 likes	\N	\N	{}	\N	\N
019e830e-1a47-730a-bb93-5e6c9cbdadc3	\N	\N	\N	0	-2429986583189360759	3143231064927896306	-6368276838732926515	2026-06-01 12:00:00.07119+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	like	\N	cy	post:7	\N	\N	\N	\N	\N	\N		\N	\N	\N	1 likes	\N	\N	{}	\N	\N
019e8344-1e20-7e66-8693-a25d7601566b	\N	\N	\N	0	-5197711187140562475	3143231064927896311	\N	2026-06-01 12:59:00.0009+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		bob	reply	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	Dana replied	Ça va? 👋	https://acme.test/c/7	{"author": "Dana"}	\N	\N
019e8344-1e22-7e14-98f8-d345651be597	\N	\N	\N	0	-986499658453755312	3143231064927896311	\N	2026-06-01 12:59:00.00288+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		bob	reply	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	Eve replied	Ça va? 👋	https://acme.test/c/7	{"author": "Eve"}	\N	\N
019e8344-1e23-79eb-a63c-9e52a283045d	\N	\N	\N	0	-5197711187140562475	3143231064927896311	\N	2026-06-01 12:59:00.00362+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		cy	reply	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	Dana replied	Ça va? 👋	https://acme.test/c/7	{"author": "Dana"}	\N	\N
019e8345-0c68-7ef9-9275-a38b538ec98b	89ba4364-e1cf-7485-c13a-4b3599687018	\N	019e8345-0c68-7ef9-9275-a38b538ec98b	0	-4568567584760835158	3143231064927896313	\N	2026-06-01 13:00:01.000936+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	reply	7	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	Dana respondeu	Ça va? 👋	https://acme.test/c/7	{"author": "Dana"}	\N	\N
019e8345-0c6b-740c-9b88-3b82ff000000	20eae768-0b55-0e89-d09e-4bbcbac78934	019e8345-0c6b-740c-9b88-3b82ff000000	\N	0	5924905249239959964	3143231064927896313	\N	2026-06-01 13:00:01.003253+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	news	june	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	\N	\N	\N	\N	\N	\N
019e8345-0c6b-740c-9b88-3b82ff000001	20eae768-0b55-0e89-d09e-4bbcbac78934	019e8345-0c6b-740c-9b88-3b82ff000000	\N	0	5924905249239959964	3143231064927896313	\N	2026-06-01 13:00:01.003253+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		bob	news	june	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	\N	\N	\N	\N	\N	\N
019e8345-0c6b-740c-9b88-3b82ff000002	20eae768-0b55-0e89-d09e-4bbcbac78934	019e8345-0c6b-740c-9b88-3b82ff000000	\N	0	5924905249239959964	3143231064927896313	\N	2026-06-01 13:00:01.003253+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	u	f	f	f	\N	\N	\N		cy	news	june	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	\N	\N	\N	\N	\N	\N
019e8345-0c6c-71b6-ac56-28d32cc417ea	\N	\N	\N	0	4632327924970053970	3143231064927896313	\N	2026-06-01 13:00:01.004107+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	u	f	f	f	\N	\N	\N		alice	alert	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	\N	\N	\N	{"what": "Billing"}	\N	\N
019e8345-0d30-7b5c-af9f-b5f73723af58	8c20251e-5c5f-1fe7-9196-481f13ccf169	\N	\N	0	2806989153535441290	3143231064927896323	\N	2026-06-01 13:00:01.20071+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		fay	note	1	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	note	\N	\N	{}	\N	\N
019e8345-0ffc-7441-aa78-56863e3e1fe5	\N	\N	\N	0	-986499658453755312	3143231064927896329	\N	2026-06-01 13:00:01.916266+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		cy	reply	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	Eve replied	Ça va? 👋	https://acme.test/c/7	{"author": "Eve"}	\N	\N
\.


--
-- Data for Name: kinds; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.kinds (kind, channels, title, body, url, schema, label, category, required, urgent, collapse) FROM stdin;
reply	{inbox,email}	{{ author }} replied	Ça va? 👋	https://acme.test/c/7	{"required": ["author"]}	Replies	talk	f	f	f
news	{inbox,webhook}	News of {{ what }}	\N	\N	\N	\N	\N	f	f	f
alert	{sms,pager}	{{ what }} is down	\N	\N	\N	\N	\N	t	t	f
like	{inbox}	{{ count }} likes	\N	\N	\N	\N	\N	f	f	t
note	{inbox}	{{ text }}	\N	\N	\N	\N	\N	f	f	f
\.


--
-- Data for Name: lanes; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.lanes (provider, edition, streak, probes, down_since, held_until, succeeded_at, last_error) FROM stdin;
ff8e4ca4-ea01-4126-8e88-85a3fb521c4b	1210e212-adbf-4751-bae0-8c63da6c4d97	2	0	\N	\N	\N	\N
\.


--
-- Data for Name: log; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.log (id, item, device, created_at, updated_at, duration, attempts, status, reason, tenant, recipient, channel, kind, subject, rule, provider, provider_message_id, last_error) FROM stdin;
019e8345-0c6e-7e49-80ea-d5c984592890	019e8345-0c6c-71b6-ac56-28d32cc417ea	\N	2026-06-01 13:00:01.004107+00	2026-06-01 13:00:01.006893+00	\N	1	sent	\N		alice	sms	alert	\N	\N	texts	\N	\N
019e8345-0c6e-7e49-9151-ebd826901422	019e8345-0c6b-740c-9b88-3b82ff000002	\N	2026-06-01 13:00:01.003253+00	2026-06-01 13:00:01.006893+00	\N	0	skipped	opted_out		cy	inbox	news	\N	\N	\N	\N	\N
\.


--
-- Data for Name: messages; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.messages (id, last_item, title, body, url, data) FROM stdin;
019e8345-0c6b-740c-9b88-3b82ff000000	019e8345-0c6b-740c-9b88-3b82ff000002	News of June	\N	\N	{"what": "June"}
\.


--
-- Data for Name: origin; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.origin (installation, database, secret, token_secret) FROM stdin;
637bb551-3b6d-42a3-af37-acf6c36d6794	16385	\\xf3fc96cccfb7935ae4ced248c6397a496339946f30772381325ba308d7041ee0	\\xdbd6042e9074229398abe382724b48096e305554f0a5eb3789aad26d1556fa6f
\.


--
-- Data for Name: outbox; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.outbox (id, first_item, last_item, created_at, priority, tenant, channel, reason, items) FROM stdin;
019e8345-0ffc-7441-aa78-56863e3e1fe5	019e8345-0ffc-7441-aa78-56863e3e1fe5	019e8345-0ffc-7441-aa78-56863e3e1fe5	2026-06-01 13:00:01.916266+00	1		email	\N	\N
019e8345-100b-7d4b-ae82-c5e1454e79d0	019e8345-100b-7d4b-ae82-c5e1454e79d0	019e8345-100b-7d4b-ae82-c5e1454e79d0	2026-06-01 13:00:01.931831+00	1		email	\N	\N
\.


--
-- Data for Name: paces; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.paces (recipient, tenant, channel, name, times, expires_at) FROM stdin;
alice		sms	throttle alert 00000000-0000-0000-0000-000000000000	{"2026-06-01 13:00:01.006893+00"}	2026-06-02 13:00:01.006893+00
bob		email	hourly 00000000-0000-0000-0000-000000000000	{"2026-06-01 13:00:00+00","2026-06-01 13:00:00+00"}	2026-06-16 13:00:00+00
\.


--
-- Data for Name: parcels; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.parcels (id, lane, created_at, expires_at, size, channel, provider, settled, ids, items, attempts, tenants, recipients, contents) FROM stdin;
019e8345-0c7a-79d2-91c4-1661bc3f1c44	eb6ab393-d7ee-49ef-a1fc-117ffb402652	2026-06-01 13:00:01.018614+00	\N	2	webhook	hook	{}	{019e8345-0c6e-7e49-896b-02de849887f9,019e8345-0c6e-7e49-bf23-c92fdd9840bb}	{019e8345-0c6b-740c-9b88-3b82ff000000,019e8345-0c6b-740c-9b88-3b82ff000001}	{1,1}	{"",""}	{alice,bob}	\\x0191010000f204020110019e83450c6e7e49896b02de849887f91100ce6b740c9b883b82ff000000002400d300ea8bc4db98cca9060001dac40a00f0080200010005616c69636507776562686f6f6b046e657773400010040e00120059000f6a000932ecfbc55600024800024000d00c4e657773206f66204a756e658f00d00000107b2277686174223a2022150057227d000001ca0082bf23c92fdd9840bb710006ca001701ca000424000fca00054f03626f62c8000d0444000d680005c8000046000fc6001560227d00000104
019e8345-0c7a-70f1-933c-b0a3a74b0862	55d91f56-301b-4d9d-8425-51d29bac12fc	2026-06-01 13:00:01.018059+00	2026-06-01 13:10:01.018059+00	1	pager	pagers	{}	{019e8345-0c6e-7e49-befe-1dba4aaea20f}	{019e8345-0c6c-71b6-ac56-28d32cc417ea}	{1}	{""}	{alice}	\\x01da000000f204010110019e83450c6e7e49befe1dba4aaea20f1100ce6c71b6ac5628d32cc417ea002400d3009699c4db98cca9060001dac40a00f10c0200000005616c69636505706167657205616c657274000000010610002273005a000f6b00093296f3c55700034900014300f10a07353535303130300f42696c6c696e6720697320646f776e000100b3137b2277686174223a2022200060227d01000102
\.


--
-- Data for Name: preferences; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.preferences (recipient, tenant, kind, category, channel, enabled, digest, decided_at) FROM stdin;
bob				email	\N	hourly	\N
cy		news		inbox	f	\N	2026-06-01 12:00:00.046322+00
\.


--
-- Data for Name: providers; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.providers (id, edition, name, tenant, type, channel, paused, config, redacted) FROM stdin;
ff8e4ca4-ea01-4126-8e88-85a3fb521c4b	1210e212-adbf-4751-bae0-8c63da6c4d97	mail		smtp	email	f	{"url": {"env": "EASY_PING_SMTP_URL"}, "from": "Acme <hi@acme.test>"}	{"url": {"env": "EASY_PING_SMTP_URL"}, "from": "Acme <hi@acme.test>"}
eb6ab393-d7ee-49ef-a1fc-117ffb402652	318aea97-8e50-4b63-9a96-6a9dc8506a0e	hook		webhook	webhook	f	{"url": {"env": "EASY_PING_HOOK_URL"}, "secret": "whsec_YSBzZWNyZXQgb2YgdGhlIHRlc3QgZHVtcA==", "timeout": 600}	{"url": {"env": "EASY_PING_HOOK_URL"}, "secret": "[redacted]", "timeout": 600}
1c497899-8484-4813-ba72-3e3ab8febb19	518ac9e8-4891-4ff0-9490-a1b102cb6dec	browsers		web_push	push	f	{"subject": "mailto:ops@acme.test", "private_key": "2zCQGLy77vXaJzUw1UGs6MZ3Gfx89KKsEA1gZgASwDo"}	{"subject": "mailto:ops@acme.test", "private_key": "[redacted]"}
d0cb4869-d0da-4a2f-9a23-075862b40244	674c1350-f916-4cc1-9000-5fe55662d6d0	texts		capture	sms	f	{"channel": "sms"}	{"channel": "sms"}
55d91f56-301b-4d9d-8425-51d29bac12fc	deceaf08-2ba3-411d-9949-c9c5a3d08183	pagers		external	pager	f	{"channel": "pager", "timeout": 600}	{"channel": "pager", "timeout": 600}
\.


--
-- Data for Name: recipients; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.recipients (recipient, tenant, email, phone, addresses, name, timezone, locale, quiet_hours, traits) FROM stdin;
alice		alice@example.com	+14155550100	{"pager": "5550100"}	Alice	Europe/Lisbon	pt	\N	{"plan": "pro"}
cy		cy@example.com	\N	\N	\N	\N	\N	12:00-13:30	\N
\.


--
-- Data for Name: reminders; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.reminders (name, tenant, edition, source, date_column, kind, offset_days, repeat_every_days, until_occurrences, until_offset_days, grace_days, at, timezone, enabled, role, search_path, last_error) FROM stdin;
due		019e830e-1a38-725e-8610-27b8f6f4f582	public.invoices	due_on	note	{0}	\N	\N	\N	1	09:00	\N	t	postgres	"$user", public, pg_temp	\N
\.


--
-- Data for Name: remote_keys; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.remote_keys (name, hash, tenant, origin_system, app, created_at) FROM stdin;
erp	\\x5a079763299b484ab5f74ac6b618cfbbfddb639f18ac3a1b0f1a9cfb8336186f	acme	\N	\N	2026-06-01 13:00:01.94791+00
\.


--
-- Data for Name: reviews; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.reviews (kinds, "position") FROM stdin;
{reply}	00000000-0000-0000-0000-000000000000
\.


--
-- Data for Name: routes; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.routes (kind, tenant, channel, enabled, opt_in, topics, sources, delay, unless_read, digest, batch_window, throttle_count, throttle_window) FROM stdin;
alert		sms	\N	\N	\N	\N	\N	\N	\N	\N	1	1 day
reply		sms	f	\N	\N	\N	\N	\N	\N	\N	\N	\N
\.


--
-- Data for Name: settings; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.settings (name, url, duration) FROM stdin;
public_url	https://notify.acme.test	\N
inbox_retention	\N	1 year
\.


--
-- Data for Name: suppressions; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.suppressions (channel, address, until, reason, created_at) FROM stdin;
email	gone@example.com	\N	manual	2026-06-01 12:00:00.047233+00
\.


--
-- Data for Name: sweeps; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.sweeps (chore, "position", batches, rests_until) FROM stdin;
inbox	00000000-0000-0000-0000-000000000000	0	2026-06-01 13:00:00.081175+00
\.


--
-- Data for Name: templates; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.templates (kind, tenant, channel, locale, draft, title, body, url, html, layout, sender, reply_to) FROM stdin;
reply			pt	f	{{ author }} respondeu	\N	\N	\N	\N	\N	\N
reply		email		t	A draft	\N	\N	\N	\N	\N	\N
reply				f	\N	Reworded	\N	\N	\N	\N	\N
news				f	\N	Reworded	\N	\N	\N	\N	\N
alert				f	\N	Reworded	\N	\N	\N	\N	\N
digest				f	\N	Reworded	\N	\N	\N	\N	\N
\.


--
-- Data for Name: triggers; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.triggers (name, events, query, role, search_path) FROM stdin;
assigned	{insert}	select new.assignee as recipient, 'note' as kind, new.text	postgres	"$user", public, pg_temp
\.


--
-- Data for Name: undefined_kinds; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.undefined_kinds (kind) FROM stdin;
undefined
\.


--
-- Data for Name: waiting; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.waiting (id, item, device, lane, envelope, batch, created_at, updated_at, due_at, retry_at, ready_since, attempted_at, attempts, failures, strikes, priority, tenant, recipient, channel, kind, subject, rule, gathering, provider, last_error, sealed) FROM stdin;
019e8345-0c6c-715c-8f2e-e5fd41240032	019e8344-1e23-79eb-a63c-9e52a283045d	\N	\N	\N	\N	2026-06-01 12:59:00.00362+00	2026-06-01 13:00:01.004085+00	2026-06-01 13:30:00+00	\N	\N	\N	0	0	0	1		cy	email	reply	\N	\N	\N	\N	\N	\N
019e8345-0c6e-7e49-bf84-c56d0eed4bfc	019e8345-0c6b-740c-9b88-3b82ff000002	\N	\N	\N	\N	2026-06-01 13:00:01.003253+00	2026-06-01 13:00:01.006893+00	2026-06-01 13:30:00+00	\N	\N	\N	0	0	0	1		cy	webhook	news	\N	\N	\N	\N	\N	\N
019e8345-0c6c-715c-ba43-9c7a00393075	019e8344-1e22-7e14-98f8-d345651be597	\N	\N	019e8345-0c6c-715c-ba43-9c7a00393075	\N	2026-06-01 12:59:00.00288+00	2026-06-01 13:00:01.187096+00	2026-06-01 13:00:26.987096+00	2026-06-01 13:00:26.987096+00	2026-06-01 13:00:01.009732+00	2026-06-01 13:00:01.187096+00	1	1	0	1		bob	email	reply	\N	\N	digest 019e8345-0c6c-715c-ba43-9c7a00393075	mail	SMTP 451 later	\\x01a7080000f00210019e83450c6c715cba439c7a003930751100ff6c441e227e1498f8d345651be59788f1c4db98cca9060003626f62066469676573740f626f62406578616d706c652e636f6d1332206e6577206e6f74696669636174696f6e73d101457665207265706c6965640ac387612076613f20f09f918b0a68747470733a2f2f61636d652e746573742f632f370a0a44616e6131001ad4556e7375627363726962653a20550001850026792e5c0016752600f3443f746f6b656e3d314e4e5a4c4e4738355f2d574833715671647645734d5242546b7937463831556d31647354675575365a33583078656a6c513550663565780001e60b3c21646f63747970652068746d6c3e3c0600f30a6561643e3c6d65746120636861727365743d227574662d38221600f1176e616d653d2276696577706f72742220636f6e74656e743d2277696474683d6465766963652d0d009f223e3c7469746c653e550100223c2f1b00223c2f7200f035626f6479207374796c653d226d617267696e3a303b70616464696e673a3234707820313270783b6261636b67726f756e643a23663466346635223e3c7461626c6520726f3c007170726573656e74ba01f1022220616c69676e3d2263656e74657222209600f6083d2231303025222063656c6c73706163696e673d2230227d0021782d2800713a35363070783b5d00f5772d6c61796f75743a66697865643b666f6e743a313670782f312e35202d6170706c652d73797374656d2c275365676f65205549272c526f626f746f2c417269616c2c73616e732d73657269663b636f6c6f723a233366336634363b6f766572666c6f772d777261703a627265616b2d776f7264223e3c74723e3c7464206469723d226175746fa4000518011c381301f30c66663b626f726465723a31707820736f6c696420236534653465371900f4022d7261646975733a31307078223e3c6831550005760100df00702d73697a653a320101f4006c696e652d6865696768743a312e33bf007f31383138316222dc01037a68313e3c6469765b00412d746f70370104d80106110002b4000210000cb800b4223e3c6120687265663d221a0306130335632f37ba0101b8001277a90034363030a900f1023235363365623b746578742d6465636f721c02773a6e6f6e65223eda033f3c2f61b5000531327078f5010216016831357078223e08045f3c2f6469763d00051a343d00343370789a00f309373137313761223e4d6f6e2031204a756e2c2031323a35394f000f550009007e020f47017808f1040f480184302f74640500157257030b1c04037c04045b03016101015202010a03203133f4010d89020fa30548059200032f0487363236323662223e2b06016a0106d800112fab04303e3c2f4c05313e3c2fd105440000016337030fae0048f009a4027b22636f756e74223a322c226974656d73223a5b7b228b0038223a222d03f023222c226964223a2230313965383334342d316532322d376531342d393866382d643334353635316265353937222c226b696e2e00817265706c79222c22360637223a22b9038f222c2275726c223a1f04042f7d2c870016ff09302d376536362d383639332d61323564373630313536366287000708f9020f88000c607d5d7d000002
019e8345-0c6c-715c-9daa-e2d9bffa39da	019e8344-1e20-7e66-8693-a25d7601566b	\N	\N	019e8345-0c6c-715c-ba43-9c7a00393075	\N	2026-06-01 12:59:00.0009+00	2026-06-01 13:00:01.187096+00	2026-06-01 13:00:26.987096+00	2026-06-01 13:00:26.987096+00	2026-06-01 13:00:01.009732+00	2026-06-01 13:00:01.187096+00	1	1	0	1		bob	email	reply	\N	\N	digest 019e8345-0c6c-715c-ba43-9c7a00393075	mail	SMTP 451 later	\N
019e8345-0c6e-7e49-8bc6-74155781ce81	019e8345-0c68-7ef9-9275-a38b538ec98b	\N	\N	019e8345-0c6e-7e49-8bc6-74155781ce81	\N	2026-06-01 13:00:01.000936+00	2026-06-01 13:00:01.189562+00	2026-06-01 13:00:27.889562+00	2026-06-01 13:00:27.889562+00	2026-06-01 13:00:01.006893+00	2026-06-01 13:00:01.189562+00	1	1	0	1		alice	email	reply	\N	\N	\N	mail	SMTP 451 later	\\x01ed050000f20210019e83450c6e7e498bc674155781ce811100f112687ef99275a38b538ec98becfbc5db98cca9060005616c696365057265706c79110c00f440406578616d706c652e636f6d0e44616e6120726573706f6e6465759801c387612076613f20f09f918b0a0a68747470733a2f2f61636d652e746573742f632f370a0a556e7375627363726962653a202400766e6f746966792e2b0016752600f63d3f746f6b656e3d75444c42664a7135486f33346d7a42627235392d5a45424e42365f376d416f322d625a535532717a324f3863684674574e67546b4d315776756577011568747470733a2f2f6100f007632f3701d0083c21646f63747970652068746d6c3e3c0600f317206c616e673d227074223e3c686561643e3c6d65746120636861727365743d227574662d38221600f1176e616d653d2276696577706f72742220636f6e74656e743d2277696474683d6465766963652d0d009a223e3c7469746c653e3701223c2f1600223c2f6d00f035626f6479207374796c653d226d617267696e3a303b70616464696e673a3234707820313270783b6261636b67726f756e643a23663466346635223e3c7461626c6520726f3c00f10e70726573656e746174696f6e2220616c69676e3d2263656e74657222209100f0023d2231303025222063656c6c7370616369f7002630227d0021782d2800713a35363070783b5d00f5772d6c61796f75743a66697865643b666f6e743a313670782f312e35202d6170706c652d73797374656d2c275365676f65205549272c526f626f746f2c417269616c2c73616e732d73657269663b636f6c6f723a233366336634363b6f766572666c6f772d777261703a627265616b2d776f7264223e3c74723e3c7464206469723d226175746fa4000518011c381301f30c66663b626f726465723a31707820736f6c696420236534653465371900c02d7261646975733a31307078eb011431550005760100df00702d73697a653a320101f4006c696e652d6865696768743a312e33bf007d31383138316222d7015b68313e3c70540000bb016820302030223e2c033e3c2f702b0001eb01012b009f3c6120687265663d22c6020205b001a1646973706c61793a696ea90055626c6f636b390200e50030203232260101160104fd0010361200074b0264323536336562db0031666666e401222d77f600e13630303b746578742d6465636f725b02f1003a6e6f6e65223e566965773c2f613ecb00302f746405001572b9010b7e0203de0204bd01004102026700016c0121313390010cf5000f23044b05950003940287363236323662223eae0402df0005db00112f1003303e3c2fb103303e3c2f3b04543e00000166a6010fb1004b20127b0a0370686f72223a2022520448227d0001ca05608b538ec98b01
\.


--
-- Data for Name: watermarks; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.watermarks (recipient, tenant, operator, app, legacy_origins, at, as_of, first_to_come, last_to_come, running, own, own_until, newest, reads, id, done_created_at, done_id) FROM stdin;
fay		f	\N	\N	2026-06-01 13:00:01.790284+00	2026-06-01 13:00:01.790284+00	3143231064927896325	9223372036854775807	{}	\N	ffffffff-ffff-ffff-ffff-ffffffffffff	019e8345-0f78-70d0-b29f-3406ef9bd0a2	t	019e8345-0f7e-748b-a5dd-78e6fd94c7ec	-infinity	00000000-0000-0000-0000-000000000000
\.


--
-- Data for Name: invoices; Type: TABLE DATA; Schema: public; Owner: postgres
--

COPY public.invoices (id, recipient, text, due_on) FROM stdin;
1	di	First invoice	2026-06-01
2	di	Second invoice	2026-06-02
\.


--
-- Data for Name: tasks; Type: TABLE DATA; Schema: public; Owner: postgres
--

COPY public.tasks (id, assignee, text) FROM stdin;
1	di	First task
\.


--
-- Data for Name: users; Type: TABLE DATA; Schema: public; Owner: postgres
--

COPY public.users (id, email) FROM stdin;
bob	bob@example.com
\.


--
-- Name: invoices invoices_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.invoices
    ADD CONSTRAINT invoices_pkey PRIMARY KEY (id);


--
-- Name: tasks tasks_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);


--
-- Name: users users_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);


--
-- Name: tasks easy_ping_assigned; Type: TRIGGER; Schema: public; Owner: postgres
--

CREATE TRIGGER easy_ping_assigned AFTER INSERT ON public.tasks FOR EACH ROW EXECUTE FUNCTION notify_private.row_changed('assigned');
ALTER TRIGGER easy_ping_assigned ON public.tasks DEPENDS ON EXTENSION easy_ping;


--
-- PostgreSQL database dump complete
--

