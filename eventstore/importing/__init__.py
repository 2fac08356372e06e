"""Recorded A2A traffic in, events out.

scan        splits text into JSON objects and what is between them, however it was saved
cassette    parses a YAML cassette, within limits
recordings  takes the bodies out of a cassette or a HAR file, and the outputs out of a notebook
shapes      tells a frame from other JSON by its keys
envelopes   finds the frames and requests in text and JSON, at any depth
notations   recognizes traffic that is not readable JSON, so that a warning can name it
traffic     runs those over a file
normalize   tells each frame as A2A 1.0, whichever version it was
pairing     ties requests to their answers, and cancel requests to their tasks
plan        orders a whole file into steps, and so checks it before anything is stored
read        makes a file's plan
apply       stores the steps, each once
scratch     holds on disk what grows with the file
"""
