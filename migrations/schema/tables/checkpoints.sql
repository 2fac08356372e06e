-- The latest checkpoints that were handed out. An export proves that it extends each, and a signer
-- that has lost its own memory looks here. Nothing rests on these rows: the notes are signed.
CREATE TABLE eventstore.checkpoints (
    size       bigint NOT NULL,
    public_key text COLLATE "C" NOT NULL,
    note       text NOT NULL,
    PRIMARY KEY (public_key, size)
);
