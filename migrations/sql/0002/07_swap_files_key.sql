ALTER TABLE eventstore.files
    DROP CONSTRAINT files_pkey,
    ADD CONSTRAINT files_pkey PRIMARY KEY USING INDEX files_by_id_and_owner;
