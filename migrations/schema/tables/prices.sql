-- Users' own prices, in US dollars for a million tokens. They are for the whole store, and are applied
-- when usage is read.
CREATE TABLE eventstore.prices (
    model       text COLLATE "C" NOT NULL,
    -- These two are empty for any.
    provider    text COLLATE "C" NOT NULL,
    agent       text COLLATE "C" NOT NULL,
    input       numeric NOT NULL CHECK (input >= 0),
    output      numeric NOT NULL CHECK (output >= 0),
    -- NULL where cached tokens cost as much as other input.
    cache_read  numeric CHECK (cache_read >= 0),
    cache_write numeric CHECK (cache_write >= 0),
    PRIMARY KEY (model, provider, agent)
);
