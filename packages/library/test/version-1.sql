-- A library of version 1, by pg_dump, with one video of the encoder in rgb.mjs. Every later release must open it: never edit it.
CREATE EXTENSION vector;
CREATE SCHEMA vtg;
CREATE TABLE vtg.cues (
    video integer NOT NULL,
    "position" integer NOT NULL,
    start double precision NOT NULL,
    "end" double precision NOT NULL,
    text text NOT NULL
);
CREATE TABLE vtg.library (
    version integer NOT NULL,
    settings jsonb DEFAULT '{}'::jsonb NOT NULL
);
CREATE TABLE vtg.parts (
    video integer NOT NULL,
    reads text NOT NULL,
    first integer NOT NULL,
    steps integer NOT NULL,
    space integer,
    places integer NOT NULL,
    vectors bytea
);
ALTER TABLE ONLY vtg.parts ALTER COLUMN vectors SET STORAGE EXTERNAL;
CREATE TABLE vtg.places (
    video integer NOT NULL,
    space integer NOT NULL,
    first integer NOT NULL,
    steps integer NOT NULL,
    vector public.halfvec NOT NULL
);
ALTER TABLE ONLY vtg.places ALTER COLUMN vector SET STATISTICS 0;
ALTER TABLE ONLY vtg.places ALTER COLUMN vector SET STORAGE MAIN;
CREATE TABLE vtg.spaces (
    id integer NOT NULL,
    reads text NOT NULL,
    encoder text NOT NULL,
    model text,
    settings jsonb,
    dim integer NOT NULL,
    lists integer DEFAULT 0 NOT NULL,
    places_indexed integer DEFAULT 0 NOT NULL,
    places_added integer DEFAULT 0 NOT NULL,
    CONSTRAINT spaces_reads_check CHECK ((reads = ANY (ARRAY['frames'::text, 'words'::text])))
);
ALTER TABLE vtg.spaces ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME vtg.spaces_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE vtg.videos (
    key integer NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    path text,
    metadata jsonb NOT NULL,
    reading jsonb NOT NULL,
    stamps jsonb,
    restarts integer NOT NULL,
    cause text,
    duration double precision,
    step double precision,
    notes jsonb DEFAULT '[]'::jsonb NOT NULL,
    frames_space integer,
    words_space integer,
    frames_places integer DEFAULT 0 NOT NULL,
    words_places integer DEFAULT 0 NOT NULL,
    CONSTRAINT videos_state_check CHECK ((state = ANY (ARRAY['adding'::text, 'queued'::text, 'failed'::text, 'ready'::text])))
);
ALTER TABLE vtg.videos ALTER COLUMN key ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME vtg.videos_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
INSERT INTO vtg.cues VALUES (1, 0, 0, 6, '0 255 0');
INSERT INTO vtg.library VALUES (1, '{}');
INSERT INTO vtg.parts VALUES (1, 'frames', 0, 12, 1, 2, '\x0000fe42000000c3000000c30000fe42000000c3000000c30000fe42000000c3000000c30000fe42000000c3000000c30000fe42000000c3000000c30000fe42000000c3000000c30000fe42000000c3000000c3000000c3000000c30000fe42000000c3000000c30000fe42000000c3000000c30000fe42000000c3000000c30000fe42000000c3000000c30000fe42');
INSERT INTO vtg.parts VALUES (1, 'words', 0, 12, 2, 1, '\x000000c30000fe42000000c3000000c30000fe42000000c3000000c30000fe42000000c3000000c30000fe42000000c3000000c30000fe42000000c3000000c30000fe42000000c3000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO vtg.places VALUES (1, 1, 0, 7, '[1176,-1185,-1185]');
INSERT INTO vtg.places VALUES (1, 1, 7, 5, '[-1185,-1185,1176]');
INSERT INTO vtg.places VALUES (1, 2, 0, 6, '[-1185,1176,-1185]');
INSERT INTO vtg.spaces OVERRIDING SYSTEM VALUE VALUES (1, 'frames', 'rgb', NULL, NULL, 3, 0, 0, 2);
INSERT INTO vtg.spaces OVERRIDING SYSTEM VALUE VALUES (2, 'words', 'rgb-words', NULL, NULL, 3, 0, 0, 1);
INSERT INTO vtg.videos OVERRIDING SYSTEM VALUE VALUES (1, 'talk', 'ready', NULL, '{"year": 2024}', '{}', NULL, 0, NULL, 12, 1, '[]', 1, 2, 2, 1);
SELECT pg_catalog.setval('vtg.spaces_id_seq', 2, true);
SELECT pg_catalog.setval('vtg.videos_key_seq', 1, true);
ALTER TABLE ONLY vtg.cues
    ADD CONSTRAINT cues_pkey PRIMARY KEY (video, "position");
ALTER TABLE ONLY vtg.parts
    ADD CONSTRAINT parts_pkey PRIMARY KEY (video, reads, first);
ALTER TABLE ONLY vtg.places
    ADD CONSTRAINT places_pkey PRIMARY KEY (video, space, first);
ALTER TABLE ONLY vtg.spaces
    ADD CONSTRAINT spaces_pkey PRIMARY KEY (id);
ALTER TABLE ONLY vtg.videos
    ADD CONSTRAINT videos_pkey PRIMARY KEY (key);
CREATE UNIQUE INDEX videos_id_expr_idx ON vtg.videos USING btree (id, ((state = 'ready'::text)));
CREATE INDEX videos_metadata_idx ON vtg.videos USING gin (metadata jsonb_path_ops);
CREATE INDEX videos_state_idx ON vtg.videos USING btree (state) WHERE (state <> 'ready'::text);
ALTER TABLE ONLY vtg.cues
    ADD CONSTRAINT cues_video_fkey FOREIGN KEY (video) REFERENCES vtg.videos(key) ON DELETE CASCADE;
ALTER TABLE ONLY vtg.parts
    ADD CONSTRAINT parts_space_fkey FOREIGN KEY (space) REFERENCES vtg.spaces(id);
ALTER TABLE ONLY vtg.parts
    ADD CONSTRAINT parts_video_fkey FOREIGN KEY (video) REFERENCES vtg.videos(key) ON DELETE CASCADE;
ALTER TABLE ONLY vtg.places
    ADD CONSTRAINT places_video_fkey FOREIGN KEY (video) REFERENCES vtg.videos(key) ON DELETE CASCADE;
ALTER TABLE ONLY vtg.videos
    ADD CONSTRAINT videos_frames_space_fkey FOREIGN KEY (frames_space) REFERENCES vtg.spaces(id);
ALTER TABLE ONLY vtg.videos
    ADD CONSTRAINT videos_words_space_fkey FOREIGN KEY (words_space) REFERENCES vtg.spaces(id);
