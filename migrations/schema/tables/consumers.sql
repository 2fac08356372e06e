-- Where each named reader of the feed has got to.
CREATE TABLE eventstore.consumers (
    name     text COLLATE "C" PRIMARY KEY,
    position bigint NOT NULL,
    cursor   text   NOT NULL
);
