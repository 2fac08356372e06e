"""The fork server imports this last. A fork's collector would else copy every page that it has."""

import gc

gc.freeze()
