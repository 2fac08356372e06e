"""Recorded A2A traffic in, events out.

scan        finds the JSON objects in a file, however it was saved
normalize   tells each as A2A 1.0, whichever version it was
plan        orders a whole file into steps, and so checks it before anything is stored
read        runs those three over a file
apply       stores the steps, each once
scratch     holds on disk what grows with the file
"""
