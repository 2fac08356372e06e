"""Webhooks that are kept in the store, and told from the log.

options     `Webhooks`, which a handler is given
configs     the protocol's methods for setting and reading them
addresses   which addresses they may be called at
dispatcher  finds those that are owed something, and shares the connections among receivers
delivery    one webhook's notifications, in order
request     one notification
"""
