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
2026-06-02 00:00:00+00	1048631056427788285
2026-06-02 00:00:00+00	1048631056427788285
\.


--
-- Data for Name: attachments; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.attachments (id, files) FROM stdin;
019e8345-0c68-7ffb-97da-f42f1769d178	[{"content": "aGk=", "filename": "hi.txt"}]
\.


--
-- Data for Name: captures; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.captures (id, notification_id, created_at, tenant, recipient, kind, channel, address, title, body, url, html, unsubscribe_url) FROM stdin;
019e8345-0c77-7f2b-bf2a-db17dad9a5c5	019e8345-0c70-722d-9237-9ddd6356249c	2026-06-01 13:00:01.015948+00		alice	alert	sms	+14155550100	Billing is down	\N	\N	\N	\N
\.


--
-- Data for Name: devices; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.devices (id, created_at, used_at, checked_at, place, claim, recipient, tenant, type, endpoint, subscription) FROM stdin;
019e830e-1a38-7768-b6bd-fbfc809c2e13	2026-06-01 12:00:00.056463+00	2026-06-01 12:00:00.056463+00	2026-06-01 12:00:00.056463+00	1	t	alice		fcm	token-of-alice	{"token": "token-of-alice"}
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
019e8345-12a4-75df-b23f-0f010f0428a4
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
5539052009660564204	\N	2026-07-01 13:00:02.597283+00	3px0FHI8nAv1URhYFDKUlDRha3Ez1Tdm	f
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
2026-06-01 12:00:00.058756+00
\.


--
-- Data for Name: items; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.items (id, identity, message, attachments, revision, content_hash, arrival, fold, created_at, updated_at, send_at, expires_at, snoozed_until, delivered_at, seen_at, read_at, archived_at, resolved_at, realerted_at, version, box, operator, open, action_requested, live, borrowed, revised, tenant, recipient, kind, key, actor, subject, source, rule, severity, resolution, app, visibility, origin_system, origin_scope, origin_subject, mirror, title, body, url, data, address, past_watermarks) FROM stdin;
019e830e-1a42-760c-a195-02c1885767d7	\N	\N	\N	0	203080210651628691	3143231064927896294	\N	2026-06-01 12:00:00.066378+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		di	note	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	First task	\N	\N	{"text": "First task"}	\N	\N
019e830e-1a56-7fc6-9835-f4539e37ead5	86a2dc37-2613-b5ee-19b7-590d12e5076a	\N	\N	2	-7866037272906092125	3143231064927896299	\N	2026-06-01 12:00:00.086986+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	note	unread	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	unread	\N	\N	{"text": "unread"}	\N	\N
019e830e-1a57-7b81-a30d-5c3e6ddc085e	42dc7864-2546-49ca-350a-c4a410870bb9	\N	\N	2	2083098630815867924	3143231064927896299	\N	2026-06-01 12:00:00.087719+00	2026-06-01 12:00:00.10801+00	\N	\N	\N	\N	2026-06-01 12:00:00.10801+00	2026-06-01 12:00:00.10801+00	\N	\N	\N	2	i	f	f	f	\N	\N	\N		alice	note	read	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	read	\N	\N	{"text": "read"}	\N	\N
019e830e-1a58-709f-adce-838c96713ef4	e0a10869-f63d-d654-2517-d3dfd68641b2	\N	\N	2	4680358037740145179	3143231064927896299	\N	2026-06-01 12:00:00.088039+00	2026-06-01 12:00:00.10947+00	\N	\N	\N	\N	\N	\N	2026-06-01 12:00:00.10947+00	\N	\N	2	a	f	f	f	\N	\N	\N		alice	note	archived	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	archived	\N	\N	{"text": "archived"}	\N	\N
019e830e-1a6f-7d89-924b-df8a1e84eaec	8f95f261-a2f9-345f-b7d7-d8b14ffb4735	\N	\N	0	-1010662507077815076	3143231064927896302	\N	2026-06-01 12:00:00.111846+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		di	note	1/2026-06-01	\N	\N	\N	due	\N	\N	\N	\N	reminder	due	1	\N	First invoice	\N	\N	{"id": 1, "text": "First invoice", "due_on": "2026-06-01", "reminder": {"date": "2026-06-01", "offset": 0, "days_left": 0, "occurrence": 1, "days_overdue": 0}}	\N	\N
019e830e-1a58-75a1-bb02-dcfceaad3124	9f30173e-28e7-a168-853d-5a004a6214a0	\N	\N	2	2178668436652810770	3143231064927896299	\N	2026-06-01 12:00:00.088352+00	2026-06-01 12:00:00.10975+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	2	d	f	f	f	\N	\N	\N		alice	note	deleted	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	\N	\N	\N	\N	\N	\N
019e830e-1a59-7024-85e5-602e62f272e7	cee109da-02bc-56ef-2ce6-9fc60291537c	\N	\N	2	-593241103295301014	3143231064927896299	\N	2026-06-01 12:00:00.089009+00	2026-06-01 12:00:00.1171+00	\N	\N	2026-06-02 00:00:00+00	\N	\N	\N	\N	\N	\N	2	i	f	f	f	\N	\N	\N		alice	note	snoozed	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	snoozed	\N	\N	{"text": "snoozed"}	\N	\N
019e830e-1a58-7b33-8dd3-43e2ecdc2462	5268e205-d17e-324f-3aed-8379ef0d1b87	\N	\N	3	\N	3143231064927896299	\N	2026-06-01 12:00:00.0887+00	2026-06-01 12:00:00.120364+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	2	w	f	f	f	\N	\N	\N		alice	note	withdrawn	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	\N	\N	\N	\N	\N	\N
019e830e-1a7c-7431-85bd-b46b51d7c8a8	\N	\N	\N	0	-1802440531967192957	3143231064927896306	\N	2026-06-02 00:00:00+00	2026-06-01 12:00:00.124262+00	2026-06-02 00:00:00+00	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	note	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	scheduled	\N	\N	{"text": "scheduled"}	\N	\N
019e830e-1a7c-7a97-9912-77cb3d4e71b4	\N	\N	\N	0	155757450266696155	3143231064927896306	\N	2026-06-01 12:00:00.124662+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	t	f	\N	\N	\N	acme	alice	note	\N	\N	\N	\N	\N	\N	\N	crm	app		\N	\N	\N	open	\N	\N	{"text": "open"}	\N	\N
019e830e-1a7c-7f26-931b-3adfa8b5b4a9	\N	\N	\N	0	4886366753001108395	3143231064927896306	\N	2026-06-01 12:00:00.124947+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	t	f	f	\N	\N	\N		alice	note	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	for staff	\N	\N	{"text": "for staff"}	\N	\N
019e830e-1a7d-7483-a6ca-4d2ea4f9a808	\N	\N	\N	0	357355292659911928	3143231064927896306	\N	2026-06-01 12:00:00.125282+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	undefined	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	Of no defined kind	\N	\N	{"title": "Of no defined kind"}	\N	\N
019e830e-1a7e-7981-9301-e156e381aa48	\N	\N	\N	0	6903013724993323733	3143231064927896306	-6368276838732926515	2026-06-01 12:00:00.126594+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	like	\N	bob	post:7	\N	\N	\N	\N	\N	\N		\N	\N	\N	1 likes	\N	\N	{}	\N	\N
019e830e-1a7f-756c-8c6b-12bfd4f9feea	\N	\N	\N	0	-2429986583189360759	3143231064927896306	-6368276838732926515	2026-06-01 12:00:00.127339+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	like	\N	cy	post:7	\N	\N	\N	\N	\N	\N		\N	\N	\N	1 likes	\N	\N	{}	\N	\N
019e8344-1e20-7f06-bfdd-92f587657559	\N	\N	\N	0	-5197711187140562475	3143231064927896311	\N	2026-06-01 12:59:00.000939+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		bob	reply	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	Dana replied	Ça va? 👋	https://acme.test/c/7	{"author": "Dana"}	\N	\N
019e8344-1e26-7f7c-aee5-1b6cfde97f98	\N	\N	\N	0	-986499658453755312	3143231064927896311	\N	2026-06-01 12:59:00.006968+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		bob	reply	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	Eve replied	Ça va? 👋	https://acme.test/c/7	{"author": "Eve"}	\N	\N
019e8344-1e27-7b53-a90d-2433344b3bd9	\N	\N	\N	0	-5197711187140562475	3143231064927896311	\N	2026-06-01 12:59:00.007708+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		cy	reply	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	Dana replied	Ça va? 👋	https://acme.test/c/7	{"author": "Dana"}	\N	\N
019e8345-0c68-7ffb-97da-f42f1769d178	89ba4364-e1cf-7485-c13a-4b3599687018	\N	019e8345-0c68-7ffb-97da-f42f1769d178	0	-4568567584760835158	3143231064927896314	\N	2026-06-01 13:00:01.000999+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	reply	7	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	Dana respondeu	Ça va? 👋	https://acme.test/c/7	{"author": "Dana"}	\N	\N
019e8345-0c6f-74a7-a2a3-bad1b9000000	20eae768-0b55-0e89-d09e-4bbcbac78934	019e8345-0c6f-74a7-a2a3-bad1b9000000	\N	0	5924905249239959964	3143231064927896314	\N	2026-06-01 13:00:01.007291+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		alice	news	june	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	\N	\N	\N	\N	\N	\N
019e8345-0c6f-74a7-a2a3-bad1b9000001	20eae768-0b55-0e89-d09e-4bbcbac78934	019e8345-0c6f-74a7-a2a3-bad1b9000000	\N	0	5924905249239959964	3143231064927896314	\N	2026-06-01 13:00:01.007291+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		bob	news	june	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	\N	\N	\N	\N	\N	\N
019e8345-0c6f-74a7-a2a3-bad1b9000002	20eae768-0b55-0e89-d09e-4bbcbac78934	019e8345-0c6f-74a7-a2a3-bad1b9000000	\N	0	5924905249239959964	3143231064927896314	\N	2026-06-01 13:00:01.007291+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	u	f	f	f	\N	\N	\N		cy	news	june	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	\N	\N	\N	\N	\N	\N
019e8345-0c70-722d-9237-9ddd6356249c	\N	\N	\N	0	4632327924970053970	3143231064927896314	\N	2026-06-01 13:00:01.008136+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	u	f	f	f	\N	\N	\N		alice	alert	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	\N	\N	\N	{"what": "Billing"}	\N	\N
019e8345-0dec-72c4-9686-f6bcbf44f7af	8c20251e-5c5f-1fe7-9196-481f13ccf169	\N	\N	0	2806989153535441290	3143231064927896321	\N	2026-06-01 13:00:01.388173+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		fay	note	1	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	note	\N	\N	{}	\N	\N
019e8345-128c-731a-a7ce-de739c86a594	\N	\N	\N	0	-986499658453755312	3143231064927896327	\N	2026-06-01 13:00:02.572194+00	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	i	f	f	f	\N	\N	\N		cy	reply	\N	\N	\N	\N	\N	\N	\N	\N	\N		\N	\N	\N	Eve replied	Ça va? 👋	https://acme.test/c/7	{"author": "Eve"}	\N	\N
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
ea7a7961-3842-4aea-83c8-eaee51711446	dc657b4a-9ee8-4ed3-9684-b9c78dc16577	2	0	\N	\N	\N	\N
\.


--
-- Data for Name: log; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.log (id, item, device, created_at, updated_at, duration, attempts, status, reason, tenant, recipient, channel, kind, subject, rule, provider, provider_message_id, last_error) FROM stdin;
019e8345-0c77-7f2b-9deb-5aae824a1f29	019e8345-0c70-722d-9237-9ddd6356249c	\N	2026-06-01 13:00:01.008136+00	2026-06-01 13:00:01.015948+00	\N	1	sent	\N		alice	sms	alert	\N	\N	texts	\N	\N
019e8345-0c77-7f2b-9c60-d934b076a3e1	019e8345-0c6f-74a7-a2a3-bad1b9000002	\N	2026-06-01 13:00:01.007291+00	2026-06-01 13:00:01.015948+00	\N	0	skipped	opted_out		cy	inbox	news	\N	\N	\N	\N	\N
\.


--
-- Data for Name: messages; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.messages (id, last_item, title, body, url, data) FROM stdin;
019e8345-0c6f-74a7-a2a3-bad1b9000000	019e8345-0c6f-74a7-a2a3-bad1b9000002	News of June	\N	\N	{"what": "June"}
\.


--
-- Data for Name: origin; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.origin (installation, database, secret, token_secret) FROM stdin;
2447b73b-ecfe-4457-9e4f-2d79ae451072	16385	\\xbda2d1cc3025541cde2871fe06f1114d4539ccb992f3f41a4e09d467cb908ab1	\\xd1fbc2dc8352c75718262f1c418f5ee4206b3717d983b2cf8c71317c316b45da
\.


--
-- Data for Name: outbox; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.outbox (id, first_item, last_item, created_at, priority, tenant, channel, reason, items) FROM stdin;
019e8345-128c-731a-a7ce-de739c86a594	019e8345-128c-731a-a7ce-de739c86a594	019e8345-128c-731a-a7ce-de739c86a594	2026-06-01 13:00:02.572194+00	1		email	\N	\N
019e8345-12a4-75df-b23f-0f010f0428a4	019e8345-12a4-75df-b23f-0f010f0428a4	019e8345-12a4-75df-b23f-0f010f0428a4	2026-06-01 13:00:02.596367+00	1		email	\N	\N
\.


--
-- Data for Name: paces; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.paces (recipient, tenant, channel, name, times, expires_at) FROM stdin;
alice		sms	throttle alert 00000000-0000-0000-0000-000000000000	{"2026-06-01 13:00:01.015948+00"}	2026-06-02 13:00:01.015948+00
bob		email	hourly 00000000-0000-0000-0000-000000000000	{"2026-06-01 13:00:00+00","2026-06-01 13:00:00+00"}	2026-06-16 13:00:00+00
\.


--
-- Data for Name: parcels; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.parcels (id, lane, created_at, expires_at, size, channel, provider, settled, ids, items, attempts, tenants, recipients, contents) FROM stdin;
019e8345-0c83-7b12-b334-e90a22070ef6	1c25fbf9-5047-4d68-b362-c7a6c3ae7f67	2026-06-01 13:00:01.027692+00	\N	2	webhook	hook	{}	{019e8345-0c77-7f2b-9de2-b19d93423c9d,019e8345-0c77-7f2b-8a1f-248ad011f91f}	{019e8345-0c6f-74a7-a2a3-bad1b9000000,019e8345-0c6f-74a7-a2a3-bad1b9000001}	{1,1}	{"",""}	{alice,bob}	\\x0191010000f204020110019e83450c777f2b9de2b19d93423c9d1100ce6f74a7a2a3bad1b9000000002400e200f6cac4db98cca906000198d2c50a00f0080200010005616c69636507776562686f6f6b046e657773400010040e00120059000f6a000932d889c74c00024800024000d00c4e657773206f66204a756e658f00d00000107b2277686174223a2022150057227d000001ca00828a1f248ad011f91f710006ca001701ca000424000fca00054f03626f62c8000d0444000d680005c8000046000fc6001560227d00000104
019e8345-0c8c-74f9-9504-e65d422002ea	81dfda8e-c82d-4822-bf9a-90df917193d2	2026-06-01 13:00:01.036311+00	2026-06-01 13:10:01.036311+00	1	pager	pagers	{}	{019e8345-0c77-7f2b-a9df-88b334070f83}	{019e8345-0c70-722d-9237-9ddd6356249c}	{1}	{""}	{alice}	\\x01da000000f204010110019e83450c777f2ba9df88b334070f831100ce70722d92379ddd6356249c002400e20090d8c4db98cca906000198d2c50a00f10c0200000005616c69636505706167657205616c657274000000010610002273005a000f6b000932ae90c84d00034900014300f10a07353535303130300f42696c6c696e6720697320646f776e000100b3137b2277686174223a2022200060227d01000102
\.


--
-- Data for Name: preferences; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.preferences (recipient, tenant, kind, category, channel, enabled, digest, decided_at) FROM stdin;
bob				email	\N	hourly	\N
cy		news		inbox	f	\N	2026-06-01 12:00:00.058756+00
\.


--
-- Data for Name: providers; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.providers (id, edition, name, tenant, type, channel, paused, config, redacted) FROM stdin;
ea7a7961-3842-4aea-83c8-eaee51711446	dc657b4a-9ee8-4ed3-9684-b9c78dc16577	mail		smtp	email	f	{"url": {"env": "EASY_PING_SMTP_URL"}, "from": "Acme <hi@acme.test>"}	{"url": {"env": "EASY_PING_SMTP_URL"}, "from": "Acme <hi@acme.test>"}
1c25fbf9-5047-4d68-b362-c7a6c3ae7f67	6ea61cb6-5bc7-4458-bbf1-0b3711644722	hook		webhook	webhook	f	{"url": {"env": "EASY_PING_HOOK_URL"}, "secret": "whsec_YSBzZWNyZXQgb2YgdGhlIHRlc3QgZHVtcA==", "timeout": 600}	{"url": {"env": "EASY_PING_HOOK_URL"}, "secret": "[redacted]", "timeout": 600}
3065cf5a-7712-4bf9-94e5-415e0f9fed43	bbd01756-2c8c-4a63-8daa-ebd347fecb18	browsers		web_push	push	f	{"subject": "mailto:ops@acme.test", "private_key": "0RAfoTebtH1dmWPIURrVXUNlMLJCDnJKibH13DHvcjY"}	{"subject": "mailto:ops@acme.test", "private_key": "[redacted]"}
9665b72a-416a-4b45-b4dc-271299334a8d	6cf8c93e-f01b-4ba6-bdd2-b3fe247eb8ca	texts		capture	sms	f	{"channel": "sms"}	{"channel": "sms"}
81dfda8e-c82d-4822-bf9a-90df917193d2	d4b577b6-adef-4c9b-80e5-e87a400cb6a7	pagers		external	pager	f	{"channel": "pager", "timeout": 600}	{"channel": "pager", "timeout": 600}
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
due		019e830e-1a54-765a-a113-3ee5cbb72ca2	public.invoices	due_on	note	{0}	\N	\N	\N	1	09:00	\N	t	postgres	"$user", public, pg_temp	\N
\.


--
-- Data for Name: remote_keys; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.remote_keys (name, hash, tenant, origin_system, app, created_at) FROM stdin;
erp	\\x9dbfd0979be9d04b70de9db38e99854bee19af2e7721e1291ab8f269ae6dd6bf	acme	\N	\N	2026-06-01 13:00:02.626625+00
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
email	gone@example.com	\N	manual	2026-06-01 12:00:00.059613+00
\.


--
-- Data for Name: sweeps; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.sweeps (chore, "position", batches, rests_until) FROM stdin;
inbox	00000000-0000-0000-0000-000000000000	0	2026-06-01 13:00:00.141291+00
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
019e8345-0c6d-7a35-aecf-3e7ba442a5b7	019e8344-1e27-7b53-a90d-2433344b3bd9	\N	\N	\N	\N	2026-06-01 12:59:00.007708+00	2026-06-01 13:00:01.005638+00	2026-06-01 13:30:00+00	\N	\N	\N	0	0	0	1		cy	email	reply	\N	\N	\N	\N	\N	\N
019e8345-0c77-7f2b-a476-16abb3bddb21	019e8345-0c6f-74a7-a2a3-bad1b9000002	\N	\N	\N	\N	2026-06-01 13:00:01.007291+00	2026-06-01 13:00:01.015948+00	2026-06-01 13:30:00+00	\N	\N	\N	0	0	0	1		cy	webhook	news	\N	\N	\N	\N	\N	\N
019e8345-0c6d-7a35-aea5-ad99e6ab1510	019e8344-1e26-7f7c-aee5-1b6cfde97f98	\N	\N	019e8345-0c6d-7a35-aea5-ad99e6ab1510	\N	2026-06-01 12:59:00.006968+00	2026-06-01 13:00:01.30321+00	2026-06-01 13:00:26.80321+00	2026-06-01 13:00:26.80321+00	2026-06-01 13:00:01.015948+00	2026-06-01 13:00:01.30321+00	1	1	0	1		bob	email	reply	\N	\N	digest 019e8345-0c6d-7a35-aea5-ad99e6ab1510	mail	SMTP 451 later	\\x01a7080000f00210019e83450c6d7a35aea5ad99e6ab15101100ff6c441e267f7caee51b6cfde97f98d889c7db98cca9060003626f62066469676573740f626f62406578616d706c652e636f6d1332206e6577206e6f74696669636174696f6e73d101457665207265706c6965640ac387612076613f20f09f918b0a68747470733a2f2f61636d652e746573742f632f370a0a44616e6131001ad4556e7375627363726962653a20550001850026792e5c0016752600f3443f746f6b656e3d734d4251597a62646c4d3366546532795364753861346574534958733037654c4a66516a464636434649754b684b315a6a427955777034770001e60b3c21646f63747970652068746d6c3e3c0600f30a6561643e3c6d65746120636861727365743d227574662d38221600f1176e616d653d2276696577706f72742220636f6e74656e743d2277696474683d6465766963652d0d009f223e3c7469746c653e550100223c2f1b00223c2f7200f035626f6479207374796c653d226d617267696e3a303b70616464696e673a3234707820313270783b6261636b67726f756e643a23663466346635223e3c7461626c6520726f3c007170726573656e74ba01f1022220616c69676e3d2263656e74657222209600f6083d2231303025222063656c6c73706163696e673d2230227d0021782d2800713a35363070783b5d00f5772d6c61796f75743a66697865643b666f6e743a313670782f312e35202d6170706c652d73797374656d2c275365676f65205549272c526f626f746f2c417269616c2c73616e732d73657269663b636f6c6f723a233366336634363b6f766572666c6f772d777261703a627265616b2d776f7264223e3c74723e3c7464206469723d226175746fa4000518011c381301f30c66663b626f726465723a31707820736f6c696420236534653465371900f4022d7261646975733a31307078223e3c6831550005760100df00702d73697a653a320101f4006c696e652d6865696768743a312e33bf007f31383138316222dc01037a68313e3c6469765b00412d746f70370104d80106110002b4000210000cb800b4223e3c6120687265663d221a0306130335632f37ba0101b8001277a90034363030a900f1023235363365623b746578742d6465636f721c02773a6e6f6e65223eda033f3c2f61b5000531327078f5010216016831357078223e08045f3c2f6469763d00051a343d00343370789a00f309373137313761223e4d6f6e2031204a756e2c2031323a35394f000f550009007e020f47017808f1040f480184302f74640500157257030b1c04037c04045b03016101015202010a03203133f4010d89020fa30548059200032f0487363236323662223e2b06016a0106d800112fab04303e3c2f4c05313e3c2fd105440000016337030fae0048f009a4027b22636f756e74223a322c226974656d73223a5b7b228b0038223a222d03f023222c226964223a2230313965383334342d316532362d376637632d616565352d316236636664653937663938222c226b696e2e00817265706c79222c22360637223a22b9038f222c2275726c223a1f04042f7d2c870016ff09302d376630362d626664642d39326635383736353735353987000708f9020f88000c607d5d7d000002
019e8345-0c6d-7a35-861e-aac1a98bc861	019e8344-1e20-7f06-bfdd-92f587657559	\N	\N	019e8345-0c6d-7a35-aea5-ad99e6ab1510	\N	2026-06-01 12:59:00.000939+00	2026-06-01 13:00:01.30321+00	2026-06-01 13:00:26.80321+00	2026-06-01 13:00:26.80321+00	2026-06-01 13:00:01.015948+00	2026-06-01 13:00:01.30321+00	1	1	0	1		bob	email	reply	\N	\N	digest 019e8345-0c6d-7a35-aea5-ad99e6ab1510	mail	SMTP 451 later	\N
019e8345-0c77-7f2b-afea-910571f821e8	019e8345-0c68-7ffb-97da-f42f1769d178	\N	\N	019e8345-0c77-7f2b-afea-910571f821e8	\N	2026-06-01 13:00:01.000999+00	2026-06-01 13:00:01.30321+00	2026-06-01 13:00:29.80321+00	2026-06-01 13:00:29.80321+00	2026-06-01 13:00:01.015948+00	2026-06-01 13:00:01.30321+00	1	1	0	1		alice	email	reply	\N	\N	\N	mail	SMTP 451 later	\\x01ed050000f20210019e83450c777f2bafea910571f821e81100f112687ffb97daf42f1769d178d889c7db98cca9060005616c696365057265706c79110c00f440406578616d706c652e636f6d0e44616e6120726573706f6e6465759801c387612076613f20f09f918b0a0a68747470733a2f2f61636d652e746573742f632f370a0a556e7375627363726962653a202400766e6f746966792e2b0016752600f63d3f746f6b656e3d654f445a726e5737377a776434554c7a796d73673076754a30724f564b5148754868436a7757317a2d2d4e313076653842536f5567434334334841011568747470733a2f2f6100f007632f3701d0083c21646f63747970652068746d6c3e3c0600f317206c616e673d227074223e3c686561643e3c6d65746120636861727365743d227574662d38221600f1176e616d653d2276696577706f72742220636f6e74656e743d2277696474683d6465766963652d0d009a223e3c7469746c653e3701223c2f1600223c2f6d00f035626f6479207374796c653d226d617267696e3a303b70616464696e673a3234707820313270783b6261636b67726f756e643a23663466346635223e3c7461626c6520726f3c00f10e70726573656e746174696f6e2220616c69676e3d2263656e74657222209100f0023d2231303025222063656c6c7370616369f7002630227d0021782d2800713a35363070783b5d00f5772d6c61796f75743a66697865643b666f6e743a313670782f312e35202d6170706c652d73797374656d2c275365676f65205549272c526f626f746f2c417269616c2c73616e732d73657269663b636f6c6f723a233366336634363b6f766572666c6f772d777261703a627265616b2d776f7264223e3c74723e3c7464206469723d226175746fa4000518011c381301f30c66663b626f726465723a31707820736f6c696420236534653465371900c02d7261646975733a31307078eb011431550005760100df00702d73697a653a320101f4006c696e652d6865696768743a312e33bf007d31383138316222d7015b68313e3c70540000bb016820302030223e2c033e3c2f702b0001eb01012b009f3c6120687265663d22c6020205b001a1646973706c61793a696ea90055626c6f636b390200e50030203232260101160104fd0010361200074b0264323536336562db0031666666e401222d77f600e13630303b746578742d6465636f725b02f1003a6e6f6e65223e566965773c2f613ecb00302f746405001572b9010b7e0203de0204bd01004102026700016c0121313390010cf5000f23044b05950003940287363236323662223eae0402df0005db00112f1003303e3c2fb103303e3c2f3b04543e00000166a6010fb1004b20127b0a0370686f72223a2022520448227d0001ca05602f1769d17801
\.


--
-- Data for Name: watermarks; Type: TABLE DATA; Schema: notify_private; Owner: postgres
--

COPY notify_private.watermarks (recipient, tenant, operator, app, legacy_origins, at, as_of, first_to_come, last_to_come, running, own, own_until, newest, reads, id, done_created_at, done_id) FROM stdin;
fay		f	\N	\N	2026-06-01 13:00:02.372736+00	2026-06-01 13:00:02.372736+00	3143231064927896323	9223372036854775807	{}	\N	ffffffff-ffff-ffff-ffff-ffffffffffff	019e8345-11bd-7964-bd6b-2520ab8481c3	t	019e8345-11c4-7bc6-84ed-7709b145c0f9	-infinity	00000000-0000-0000-0000-000000000000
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

