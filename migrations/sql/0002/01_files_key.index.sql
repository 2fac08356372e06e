-- Every unique key of an owner's data is to include the owner, so that the store can be sharded.
CREATE UNIQUE INDEX CONCURRENTLY files_by_id_and_owner ON eventstore.files (id, owner);
