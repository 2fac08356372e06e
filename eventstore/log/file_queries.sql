-- name: find_file, of owner $3
-- An owner's digest, and the id under which they have these bytes, if they do.
SELECT o.digest, (SELECT id FROM eventstore.files WHERE sha256 = %s AND owner = o.digest AND (%s OR segment IS NULL OR bytes IS NOT NULL))
FROM eventstore.owners o WHERE o.name = %s

-- name: put_file
-- The row of a file whose bytes go to a bucket.
SELECT eventstore.put_file(%s, %s, %s::bytea, %s::bytea, %s::text, NULL)

-- name: hold_piece
-- Keep a piece of a file until the transaction ends. A setting needs no table and no privilege.
SELECT set_config('eventstore.piece_' || %s::integer, encode(%b::bytea, 'hex'), true) IS NULL

-- name: put_pieces
-- Store the file that those pieces make.
SELECT eventstore.put_file(%s, %s, %s::bytea, %s::bytea, NULL, (
    SELECT string_agg(decode(current_setting('eventstore.piece_' || n), 'hex'), '')
    FROM generate_series(1, %s::integer) n
))

-- name: file, of owner $4
-- A file's bucket or folder, or a piece of its bytes and their number.
SELECT CASE WHEN bytes IS NULL THEN eventstore.file_place(bucket, segment) END, substring(bytes FROM %s::integer FOR %s::integer), octet_length(bytes)
FROM eventstore.files
WHERE id = %s AND owner = (SELECT digest FROM eventstore.owners WHERE name = %s)

-- name: is_file_used
-- Whether any payload still names it.
SELECT eventstore.is_file_used(%s, eventstore.owner_named(%s))

-- name: unused_files
-- Those of one owner, or of all, that nothing uses. An upgrade leaves some whose owner it has removed.
SELECT id FROM eventstore.files f
WHERE (owner = coalesce(%s::bytea, owner) OR created_at = '-infinity' AND NOT EXISTS (SELECT FROM eventstore.names WHERE digest = f.owner))
  AND eventstore.is_file_abandoned(id, owner, sha256, created_at)

-- name: drop_unused_files
-- Those of these that nothing uses.
SELECT * FROM eventstore.drop_unused_files(%s::bytea[])

-- name: forget_file
-- Once its object is gone from the bucket.
SELECT eventstore.forget_file(%s)
