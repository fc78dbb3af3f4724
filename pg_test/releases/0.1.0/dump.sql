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
2026-06-02 00:00:00+00	-8481671597091563237
2026-06-02 00:00:00+00	-8481671597091563237
\.


--
-- Data for Name: attachments; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.attachments (id, files) FROM stdin;
019e8345-0c68-7fb2-95f7-db9dbbad9efd	[{"content": "aGk=", "filename": "hi.txt"}]
\.


--
-- Data for Name: captures; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.captures (id, notification_id, created_at, tenant, recipient, kind, channel, address, title, body, url, html, unsubscribe_url) FROM stdin;
019e8345-0c6e-71be-9fc6-f23a63bbc864	019e8345-0c6b-7f1e-87b3-5ed02aaa1bc1	2026-06-01 13:00:01.006109+00		alice	alert	sms	+14155550100	Billing is down	\N	\N	\N	\N
\.


--
-- Data for Name: devices; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.devices (id, created_at, used_at, checked_at, place, claim, recipient, tenant, type, endpoint, subscription) FROM stdin;
019e830e-1a28-7062-b06a-3f9870894461	2026-06-01 12:00:00.040024+00	2026-06-01 12:00:00.040024+00	2026-06-01 12:00:00.040024+00	1	t	alice		fcm	token-of-alice	{"token": "token-of-alice"}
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
019e8345-0e85-712b-8708-46b396dba2b0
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
1524779672951022838	\N	2026-07-01 13:00:01.541814+00	LEmY3hj2Ukuat3UqMpkgNJ9YMn_2eoU8	f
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
2026-06-01 12:00:00.041683+00
\.


--
-- Data for Name: items; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.items (id, identity, message, attachments, revision, content_hash, arrival, fold, created_at, updated_at, send_at, expires_at, snoozed_until, delivered_at, seen_at, read_at, archived_at, resolved_at, realerted_at, version, box, operator, open, action_requested, live, borrowed, revised, tenant, recipient, kind, key, actor, subject, source, rule, severity, resolution, app, visibility, origin_system, origin_scope, origin_subject, mirror, title, body, url, data, address, past_watermarks) FROM stdin;
019e830e-1a2e-7a51-bad2-263ff238b847	\N	\N	\N	0	203080210651628691	7752383808564888294	\N	2026-06-01 12:00:00.046645+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		di	note	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	First task	\N	\N	{"text": "First task"}	\N	\N
019e830e-1a34-77ae-808c-bbfa0bb0211e	86a2dc37-2613-b5ee-19b7-590d12e5076a	\N	\N	2	-7866037272906092125	7752383808564888299	\N	2026-06-01 12:00:00.05248+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	note	unread	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	unread	\N	\N	{"text": "unread"}	\N	\N
019e830e-1a35-7595-a7b7-c944540befb3	42dc7864-2546-49ca-350a-c4a410870bb9	\N	\N	2	2083098630815867924	7752383808564888299	\N	2026-06-01 12:00:00.053349+00	2026-06-01 12:00:00.056037+00	\N	\N	\N	\N	2026-06-01 12:00:00.056037+00	2026-06-01 12:00:00.056037+00	\N	\N	\N	2	i	f	f	f	\N	\N	\N		alice	note	read	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	read	\N	\N	{"text": "read"}	\N	\N
019e830e-1a35-7978-b273-f1adc22b8595	e0a10869-f63d-d654-2517-d3dfd68641b2	\N	\N	2	4680358037740145179	7752383808564888299	\N	2026-06-01 12:00:00.053592+00	2026-06-01 12:00:00.057356+00	\N	\N	\N	\N	\N	\N	2026-06-01 12:00:00.057356+00	\N	\N	2	a	f	f	f	\N	\N	\N		alice	note	archived	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	archived	\N	\N	{"text": "archived"}	\N	\N
019e830e-1a35-7c14-ab31-a81b6854146e	9f30173e-28e7-a168-853d-5a004a6214a0	\N	\N	2	2178668436652810770	7752383808564888299	\N	2026-06-01 12:00:00.053755+00	2026-06-01 12:00:00.057505+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	2	d	f	f	f	\N	\N	\N		alice	note	deleted	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	\N	\N	\N	\N	\N	\N
019e830e-1a38-7845-9bfe-6e79bed45c3c	8f95f261-a2f9-345f-b7d7-d8b14ffb4735	\N	\N	0	-1010662507077815076	7752383808564888301	\N	2026-06-01 12:00:00.056517+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		di	note	1/2026-06-01	\N	\N	\N	due	\N	\N	\N	\N	reminder	due	1	\N	First invoice	\N	\N	{"id": 1, "text": "First invoice", "due_on": "2026-06-01", "reminder": {"date": "2026-06-01", "offset": 0, "days_left": 0, "occurrence": 1, "days_overdue": 0}}	\N	\N
019e830e-1a36-714f-924a-304ab85b55db	cee109da-02bc-56ef-2ce6-9fc60291537c	\N	\N	2	-593241103295301014	7752383808564888299	\N	2026-06-01 12:00:00.054082+00	2026-06-01 12:00:00.058164+00	\N	\N	2026-06-02 00:00:00+00	\N	\N	\N	\N	\N	\N	2	i	f	f	f	\N	\N	\N		alice	note	snoozed	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	snoozed	\N	\N	{"text": "snoozed"}	\N	\N
019e830e-1a35-7f02-bcff-3f5581797a35	5268e205-d17e-324f-3aed-8379ef0d1b87	\N	\N	3	\N	7752383808564888299	\N	2026-06-01 12:00:00.053938+00	2026-06-01 12:00:00.05853+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	2	w	f	f	f	\N	\N	\N		alice	note	withdrawn	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	\N	\N	\N	\N	\N	\N
019e830e-1a3b-7ee9-8306-b639e216c02d	\N	\N	\N	0	-1802440531967192957	7752383808564888306	\N	2026-06-02 00:00:00+00	2026-06-01 12:00:00.059932+00	2026-06-02 00:00:00+00	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	note	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	scheduled	\N	\N	{"text": "scheduled"}	\N	\N
019e830e-1a3c-758d-b3c2-34154caca008	\N	\N	\N	0	155757450266696155	7752383808564888306	\N	2026-06-01 12:00:00.060347+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	t	f	\N	\N	\N	acme	alice	note	\N	\N	\N	\N	\N	\N	\N	crm	app		\N	\N	\N	open	\N	\N	{"text": "open"}	\N	\N
019e830e-1a3c-7814-8119-f6fc6a55e77c	\N	\N	\N	0	4886366753001108395	7752383808564888306	\N	2026-06-01 12:00:00.060505+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	t	f	f	\N	\N	\N		alice	note	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	for staff	\N	\N	{"text": "for staff"}	\N	\N
019e830e-1a3c-7a83-9d63-2bb364286d05	\N	\N	\N	0	357355292659911928	7752383808564888306	\N	2026-06-01 12:00:00.060657+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	undefined	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	Of no defined kind	\N	\N	{"title": "Of no defined kind"}	\N	\N
019e830e-1a3d-7a76-8853-bfcd3abd8a62	\N	\N	\N	0	6903013724993323733	7752383808564888306	-6368276838732926515	2026-06-01 12:00:00.061654+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	like	\N	bob	post:7	\N	\N	\N	\N	\N	\N		\N	\N	\N	1 likes	\N	\N	{}	\N	\N
019e830e-1a3e-75db-8a11-c9ce2284d900	\N	\N	\N	0	-2429986583189360759	7752383808564888306	-6368276838732926515	2026-06-01 12:00:00.062366+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	like	\N	cy	post:7	\N	\N	\N	\N	\N	\N		\N	\N	\N	1 likes	\N	\N	{}	\N	\N
019e8344-1e21-7097-a1cd-b3d7044a3727	\N	\N	\N	0	-5197711187140562475	7752383808564888311	\N	2026-06-01 12:59:00.001037+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		bob	reply	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	Dana replied	Ça va? 👋	https://acme.test/c/7	{"author": "Dana"}	\N	\N
019e8344-1e23-7604-9017-0c9e157e9084	\N	\N	\N	0	-986499658453755312	7752383808564888311	\N	2026-06-01 12:59:00.003376+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		bob	reply	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	Eve replied	Ça va? 👋	https://acme.test/c/7	{"author": "Eve"}	\N	\N
019e8344-1e24-7014-b401-a75ca4462a3f	\N	\N	\N	0	-5197711187140562475	7752383808564888311	\N	2026-06-01 12:59:00.004005+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		cy	reply	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	Dana replied	Ça va? 👋	https://acme.test/c/7	{"author": "Dana"}	\N	\N
019e8345-0c68-7fb2-95f7-db9dbbad9efd	89ba4364-e1cf-7485-c13a-4b3599687018	\N	019e8345-0c68-7fb2-95f7-db9dbbad9efd	0	-4568567584760835158	7752383808564888315	\N	2026-06-01 13:00:01.000981+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	reply	7	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	Dana respondeu	Ça va? 👋	https://acme.test/c/7	{"author": "Dana"}	\N	\N
019e8345-0c6b-74fd-9426-cc39cd000000	20eae768-0b55-0e89-d09e-4bbcbac78934	019e8345-0c6b-74fd-9426-cc39cd000000	\N	0	5924905249239959964	7752383808564888315	\N	2026-06-01 13:00:01.003312+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	news	june	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	\N	\N	\N	\N	\N	\N
019e8345-0c6b-74fd-9426-cc39cd000001	20eae768-0b55-0e89-d09e-4bbcbac78934	019e8345-0c6b-74fd-9426-cc39cd000000	\N	0	5924905249239959964	7752383808564888315	\N	2026-06-01 13:00:01.003312+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		bob	news	june	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	\N	\N	\N	\N	\N	\N
019e8345-0c6b-74fd-9426-cc39cd000002	20eae768-0b55-0e89-d09e-4bbcbac78934	019e8345-0c6b-74fd-9426-cc39cd000000	\N	0	5924905249239959964	7752383808564888315	\N	2026-06-01 13:00:01.003312+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	u	f	f	f	\N	\N	\N		cy	news	june	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	\N	\N	\N	\N	\N	\N
019e8345-0c6b-7f1e-87b3-5ed02aaa1bc1	\N	\N	\N	0	4632327924970053970	7752383808564888315	\N	2026-06-01 13:00:01.003945+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	u	f	f	f	\N	\N	\N		alice	alert	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	\N	\N	\N	{"what": "Billing"}	\N	\N
019e8345-0d48-7a62-bb5b-d9153f7b832f	8c20251e-5c5f-1fe7-9196-481f13ccf169	\N	\N	0	2806989153535441290	7752383808564888323	\N	2026-06-01 13:00:01.224649+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		fay	note	1	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	note	\N	\N	{}	\N	\N
019e8345-0e7a-7d47-b484-2af6a240ae60	\N	\N	\N	0	-986499658453755312	7752383808564888329	\N	2026-06-01 13:00:01.53083+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		cy	reply	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	Eve replied	Ça va? 👋	https://acme.test/c/7	{"author": "Eve"}	\N	\N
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
eb4fe0bf-9f7d-48db-9652-ec94f9361894	7bac1c91-3b00-424a-881e-6516ee89b1f7	2	0	\N	\N	\N	\N
\.


--
-- Data for Name: log; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.log (id, item, device, created_at, updated_at, duration, attempts, status, reason, tenant, recipient, channel, kind, subject, rule, provider, provider_message_id, last_error) FROM stdin;
019e8345-0c6e-71be-95b9-2381017bb9e0	019e8345-0c6b-7f1e-87b3-5ed02aaa1bc1	\N	2026-06-01 13:00:01.003945+00	2026-06-01 13:00:01.006109+00	\N	1	sent	\N		alice	sms	alert	\N	\N	texts	\N	\N
019e8345-0c6e-71be-80e5-79e0370fa59e	019e8345-0c6b-74fd-9426-cc39cd000002	\N	2026-06-01 13:00:01.003312+00	2026-06-01 13:00:01.006109+00	\N	0	skipped	opted_out		cy	inbox	news	\N	\N	\N	\N	\N
\.


--
-- Data for Name: messages; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.messages (id, last_item, title, body, url, data) FROM stdin;
019e8345-0c6b-74fd-9426-cc39cd000000	019e8345-0c6b-74fd-9426-cc39cd000002	News of June	\N	\N	{"what": "June"}
\.


--
-- Data for Name: origin; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.origin (installation, database, secret, token_secret) FROM stdin;
1838956e-4564-45cf-9cfc-e12266402676	16385	\\xb8055b2e76d269bbdcd424724059fc9b0bcd60ff3b05cb1eeb9b7f26dac14a1a	\\xa0779ffadf3826a517a754683c8c29503b2df1f4999c6628ca2507b98e18b4b7
\.


--
-- Data for Name: outbox; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.outbox (id, first_item, last_item, created_at, priority, tenant, channel, reason, items) FROM stdin;
019e8345-0e7a-7d47-b484-2af6a240ae60	019e8345-0e7a-7d47-b484-2af6a240ae60	019e8345-0e7a-7d47-b484-2af6a240ae60	2026-06-01 13:00:01.53083+00	1		email	\N	\N
019e8345-0e85-712b-8708-46b396dba2b0	019e8345-0e85-712b-8708-46b396dba2b0	019e8345-0e85-712b-8708-46b396dba2b0	2026-06-01 13:00:01.541073+00	1		email	\N	\N
\.


--
-- Data for Name: paces; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.paces (recipient, tenant, channel, name, times, expires_at) FROM stdin;
alice		sms	throttle alert 00000000-0000-0000-0000-000000000000	{"2026-06-01 13:00:01.006109+00"}	2026-06-02 13:00:01.006109+00
bob		email	hourly 00000000-0000-0000-0000-000000000000	{"2026-06-01 13:00:00+00","2026-06-01 13:00:00+00"}	2026-06-16 13:00:00+00
\.


--
-- Data for Name: parcels; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.parcels (id, lane, created_at, expires_at, size, channel, provider, settled, ids, items, attempts, tenants, recipients, contents) FROM stdin;
019e8345-0c6e-71be-b9e5-078b7b0b3751	aa694f11-7e37-40d3-9222-6f8b6ce7ba8d	2026-06-01 13:00:01.006109+00	\N	2	webhook	hook	{}	{019e8345-0c6e-71be-8d42-9c76c4ee8bbd,019e8345-0c6e-71be-aa63-a1ebfa920ce2}	{019e8345-0c6b-74fd-9426-cc39cd000000,019e8345-0c6b-74fd-9426-cc39cd000001}	{1,1}	{"",""}	{alice,bob}	\\x0191010000f204020110019e83450c6e71be8d429c76c4ee8bbd1100ce6b74fd9426cc39cd000000002400d300e08cc4db98cca9060001bab80a00f0080200010005616c69636507776562686f6f6b046e657773400010040e00120059000f6a0009054c00024800024000d00c4e657773206f66204a756e658f00d00000107b2277686174223a2022150057227d000001ca0082aa63a1ebfa920ce2710006ca001701ca000424000fca00054f03626f62c8000d0444000d680005c8000046000fc6001560227d00000104
019e8345-0c78-796c-aa73-a2ef8c2744c2	aa211103-0bdc-472c-abe0-8da4e716a540	2026-06-01 13:00:01.016589+00	2026-06-01 13:10:01.016589+00	1	pager	pagers	{}	{019e8345-0c6e-71be-811b-513664c05ffb}	{019e8345-0c6b-7f1e-87b3-5ed02aaa1bc1}	{1}	{""}	{alice}	\\x01da000000f204010110019e83450c6e71be811b513664c05ffb1100ce6b7f1e87b35ed02aaa1bc1002400d300d296c4db98cca9060001bab80a00f10c0200000005616c69636505706167657205616c657274000000010610002273005a000f6b0009329adcc55700034900014300f10a07353535303130300f42696c6c696e6720697320646f776e000100b3137b2277686174223a2022200060227d01000102
\.


--
-- Data for Name: preferences; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.preferences (recipient, tenant, kind, category, channel, enabled, digest, decided_at) FROM stdin;
bob				email	\N	hourly	\N
cy		news		inbox	f	\N	2026-06-01 12:00:00.041683+00
\.


--
-- Data for Name: providers; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.providers (id, edition, name, tenant, type, channel, paused, config, redacted) FROM stdin;
eb4fe0bf-9f7d-48db-9652-ec94f9361894	7bac1c91-3b00-424a-881e-6516ee89b1f7	mail		smtp	email	f	{"url": {"env": "EASY_PING_SMTP_URL"}, "from": "Acme <hi@acme.test>"}	{"url": {"env": "EASY_PING_SMTP_URL"}, "from": "Acme <hi@acme.test>"}
aa694f11-7e37-40d3-9222-6f8b6ce7ba8d	c0ffa16d-7f5e-4c5d-ac9b-65c62b82b9a5	hook		webhook	webhook	f	{"url": {"env": "EASY_PING_HOOK_URL"}, "secret": "whsec_YSBzZWNyZXQgb2YgdGhlIHRlc3QgZHVtcA==", "timeout": 600}	{"url": {"env": "EASY_PING_HOOK_URL"}, "secret": "[redacted]", "timeout": 600}
d05a4ea6-172f-4a7f-ad87-81c1fd6096ae	edab69ed-0248-47fd-a05b-dce43975de45	browsers		web_push	push	f	{"subject": "mailto:ops@acme.test", "private_key": "XHfbo7uWURmmEsv0N6uGgm3Axd2GwtfZ9xISbm6OpzM"}	{"subject": "mailto:ops@acme.test", "private_key": "[redacted]"}
8571eb21-da4a-4fc7-90ac-2cd4187a15cd	b40f5a19-08db-4a78-8f30-a8b402a4d23e	texts		capture	sms	f	{"channel": "sms"}	{"channel": "sms"}
aa211103-0bdc-472c-abe0-8da4e716a540	ca19a0eb-ad17-4293-8446-bdddc9fa2afb	pagers		external	pager	f	{"channel": "pager", "timeout": 600}	{"channel": "pager", "timeout": 600}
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
due		019e830e-1a31-7ddb-ab0d-0397bc9219e3	public.invoices	due_on	note	{0}	\N	\N	\N	1	09:00	\N	t	postgres	"$user", public, pg_temp	\N
\.


--
-- Data for Name: remote_keys; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.remote_keys (name, hash, tenant, origin_system, app, created_at) FROM stdin;
erp	\\xa6db80e4989fb02297e0db9df377882933802a57b7d0c28c321c462858899b9c	acme	\N	\N	2026-06-01 13:00:01.552498+00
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
email	gone@example.com	\N	manual	2026-06-01 12:00:00.042265+00
\.


--
-- Data for Name: sweeps; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.sweeps (chore, "position", batches, rests_until) FROM stdin;
inbox	00000000-0000-0000-0000-000000000000	0	2026-06-01 13:00:00.068662+00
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
019e8345-0c69-741c-ab80-f80af5b40fb2	019e8344-1e24-7014-b401-a75ca4462a3f	\N	\N	\N	\N	2026-06-01 12:59:00.004005+00	2026-06-01 13:00:01.001257+00	2026-06-01 13:30:00+00	\N	\N	\N	0	0	0	1		cy	email	reply	\N	\N	\N	\N	\N	\N
019e8345-0c6e-71be-9988-b11c40c2d191	019e8345-0c6b-74fd-9426-cc39cd000002	\N	\N	\N	\N	2026-06-01 13:00:01.003312+00	2026-06-01 13:00:01.006109+00	2026-06-01 13:30:00+00	\N	\N	\N	0	0	0	1		cy	webhook	news	\N	\N	\N	\N	\N	\N
019e8345-0c69-741c-bd82-0ab44bff2577	019e8344-1e23-7604-9017-0c9e157e9084	\N	\N	019e8345-0c69-741c-bd82-0ab44bff2577	\N	2026-06-01 12:59:00.003376+00	2026-06-01 13:00:01.166383+00	2026-06-01 13:00:28.766383+00	2026-06-01 13:00:28.766383+00	2026-06-01 13:00:01.006084+00	2026-06-01 13:00:01.166383+00	1	1	0	1		bob	email	reply	\N	\N	digest 019e8345-0c69-741c-bd82-0ab44bff2577	mail	SMTP 451 later	\\x01a7080000f00210019e83450c69741cbd820ab44bff25771100ff6c441e23760490170c9e157e9084a4a8c5db98cca9060003626f62066469676573740f626f62406578616d706c652e636f6d1332206e6577206e6f74696669636174696f6e73d101457665207265706c6965640ac387612076613f20f09f918b0a68747470733a2f2f61636d652e746573742f632f370a0a44616e6131001ad4556e7375627363726962653a20550001850026792e5c0016752600f3443f746f6b656e3d47746e2d5030704b796d70575f586841374c2d505f68627766437a7a49554f73355262715657595365375261465038584f4b3642666b53610001e60b3c21646f63747970652068746d6c3e3c0600f30a6561643e3c6d65746120636861727365743d227574662d38221600f1176e616d653d2276696577706f72742220636f6e74656e743d2277696474683d6465766963652d0d009f223e3c7469746c653e550100223c2f1b00223c2f7200f035626f6479207374796c653d226d617267696e3a303b70616464696e673a3234707820313270783b6261636b67726f756e643a23663466346635223e3c7461626c6520726f3c007170726573656e74ba01f1022220616c69676e3d2263656e74657222209600f6083d2231303025222063656c6c73706163696e673d2230227d0021782d2800713a35363070783b5d00f5772d6c61796f75743a66697865643b666f6e743a313670782f312e35202d6170706c652d73797374656d2c275365676f65205549272c526f626f746f2c417269616c2c73616e732d73657269663b636f6c6f723a233366336634363b6f766572666c6f772d777261703a627265616b2d776f7264223e3c74723e3c7464206469723d226175746fa4000518011c381301f30c66663b626f726465723a31707820736f6c696420236534653465371900f4022d7261646975733a31307078223e3c6831550005760100df00702d73697a653a320101f4006c696e652d6865696768743a312e33bf007f31383138316222dc01037a68313e3c6469765b00412d746f70370104d80106110002b4000210000cb800b4223e3c6120687265663d221a0306130335632f37ba0101b8001277a90034363030a900f1023235363365623b746578742d6465636f721c02773a6e6f6e65223eda033f3c2f61b5000531327078f5010216016831357078223e08045f3c2f6469763d00051a343d00343370789a00f309373137313761223e4d6f6e2031204a756e2c2031323a35394f000f550009007e020f47017808f1040f480184302f74640500157257030b1c04037c04045b03016101015202010a03203133f4010d89020fa30548059200032f0487363236323662223e2b06016a0106d800112fab04303e3c2f4c05313e3c2fd105440000016337030fae0048f009a4027b22636f756e74223a322c226974656d73223a5b7b228b0038223a222d03f023222c226964223a2230313965383334342d316532332d373630342d393031372d306339653135376539303834222c226b696e2e00817265706c79222c22360637223a22b9038f222c2275726c223a1f04042f7d2c870016ff09312d373039372d613163642d62336437303434613337323787000708f9020f88000c607d5d7d000002
019e8345-0c69-741c-b4b0-09ee2e8f13d2	019e8344-1e21-7097-a1cd-b3d7044a3727	\N	\N	019e8345-0c69-741c-bd82-0ab44bff2577	\N	2026-06-01 12:59:00.001037+00	2026-06-01 13:00:01.166383+00	2026-06-01 13:00:28.766383+00	2026-06-01 13:00:28.766383+00	2026-06-01 13:00:01.006084+00	2026-06-01 13:00:01.166383+00	1	1	0	1		bob	email	reply	\N	\N	digest 019e8345-0c69-741c-bd82-0ab44bff2577	mail	SMTP 451 later	\N
019e8345-0c6e-71be-ad5e-2cd047c7e9a9	019e8345-0c68-7fb2-95f7-db9dbbad9efd	\N	\N	019e8345-0c6e-71be-ad5e-2cd047c7e9a9	\N	2026-06-01 13:00:01.000981+00	2026-06-01 13:00:01.167622+00	2026-06-01 13:00:31.467622+00	2026-06-01 13:00:31.467622+00	2026-06-01 13:00:01.006109+00	2026-06-01 13:00:01.167622+00	1	1	0	1		alice	email	reply	\N	\N	\N	mail	SMTP 451 later	\\x01ed050000f20210019e83450c6e71bead5e2cd047c7e9a91100f112687fb295f7db9dbbad9efdbab8c4db98cca9060005616c696365057265706c79110c00f440406578616d706c652e636f6d0e44616e6120726573706f6e6465759801c387612076613f20f09f918b0a0a68747470733a2f2f61636d652e746573742f632f370a0a556e7375627363726962653a202400766e6f746966792e2b0016752600f63d3f746f6b656e3d3066696a6a5f5674374974423954384346536b546f4e7a7336505362642d5864433278644a333065324e68685669533152676d48665f7a71755667011568747470733a2f2f6100f007632f3701d0083c21646f63747970652068746d6c3e3c0600f317206c616e673d227074223e3c686561643e3c6d65746120636861727365743d227574662d38221600f1176e616d653d2276696577706f72742220636f6e74656e743d2277696474683d6465766963652d0d009a223e3c7469746c653e3701223c2f1600223c2f6d00f035626f6479207374796c653d226d617267696e3a303b70616464696e673a3234707820313270783b6261636b67726f756e643a23663466346635223e3c7461626c6520726f3c00f10e70726573656e746174696f6e2220616c69676e3d2263656e74657222209100f0023d2231303025222063656c6c7370616369f7002630227d0021782d2800713a35363070783b5d00f5772d6c61796f75743a66697865643b666f6e743a313670782f312e35202d6170706c652d73797374656d2c275365676f65205549272c526f626f746f2c417269616c2c73616e732d73657269663b636f6c6f723a233366336634363b6f766572666c6f772d777261703a627265616b2d776f7264223e3c74723e3c7464206469723d226175746fa4000518011c381301f30c66663b626f726465723a31707820736f6c696420236534653465371900c02d7261646975733a31307078eb011431550005760100df00702d73697a653a320101f4006c696e652d6865696768743a312e33bf007d31383138316222d7015b68313e3c70540000bb016820302030223e2c033e3c2f702b0001eb01012b009f3c6120687265663d22c6020205b001a1646973706c61793a696ea90055626c6f636b390200e50030203232260101160104fd0010361200074b0264323536336562db0031666666e401222d77f600e13630303b746578742d6465636f725b02f1003a6e6f6e65223e566965773c2f613ecb00302f746405001572b9010b7e0203de0204bd01004102026700016c0121313390010cf5000f23044b05950003940287363236323662223eae0402df0005db00112f1003303e3c2fb103303e3c2f3b04543e00000166a6010fb1004b20127b0a0370686f72223a2022520448227d0001ca05609dbbad9efd01
\.


--
-- Data for Name: watermarks; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.watermarks (recipient, tenant, operator, app, legacy_origins, at, as_of, first_to_come, last_to_come, running, own, own_until, newest, reads, id, done_created_at, done_id) FROM stdin;
fay		f	\N	\N	2026-06-01 13:00:01.448748+00	2026-06-01 13:00:01.448748+00	7752383808564888325	9223372036854775807	{}	\N	ffffffff-ffff-ffff-ffff-ffffffffffff	019e8345-0e21-78d4-94c2-4d133bc04863	t	019e8345-0e28-7bf7-b97a-98dfb38d1230	-infinity	019e8345-0e28-7bf7-b97a-98dfb38d1230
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

