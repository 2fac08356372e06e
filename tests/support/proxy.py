"""A loopback proxy in front of the test database, to cut real connections at chosen moments."""

import asyncio
from contextlib import suppress

from psycopg.conninfo import conninfo_to_dict, make_conninfo

_CANCEL_REQUEST = (80877102).to_bytes(4)


class Proxy:
    def __init__(self, url):
        self.target = conninfo_to_dict(url)
        self._real_url = url
        self._writers = set()
        self._links = set()
        self.is_down = False
        self.lose_answer_to = None
        self.lose_request = None
        self.cuts = 0
        self.sent = None
        """Set it to a bytearray, to keep what clients send."""
        self.drops_cancels = False
        self.stays_down = False
        """Whether it goes down when it loses an answer."""
        self.hangs = False
        """Whether what is lost leaves its connection open and silent, and not cut."""
        self.hides_closes = False
        """Whether a client hears nothing when Postgres closes its connection."""

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._link, "127.0.0.1", 0)
        self.port = port = self._server.sockets[0].getsockname()[1]
        self.url = make_conninfo(self._real_url, host="127.0.0.1", port=port, sslmode="disable")
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.go_down()
        await asyncio.gather(*self._links)

    def go_down(self):
        self.is_down = True
        for writer in self._writers:
            writer.transport.abort()

    async def _link(self, client_reader, client_writer):
        if self.is_down:
            client_writer.transport.abort()
            return
        self._links.add(asyncio.current_task())
        host, port = self.target.get("host", "localhost"), self.target.get("port", 5432)
        if host.startswith("/"):
            reader, writer = await asyncio.open_unix_connection(f"{host}/.s.PGSQL.{port}")
        else:
            reader, writer = await asyncio.open_connection(host, port)
        self._writers |= {client_writer, writer}
        is_doomed = False

        def on_request(data):
            nonlocal is_doomed
            if self.sent is not None:
                self.sent += data
            if self.drops_cancels and data[4:8] == _CANCEL_REQUEST:
                return False
            if self.lose_request and self.lose_request in data:
                self.lose_request = None
                self.cuts += 1
                return False
            if self.lose_answer_to and self.lose_answer_to in data:
                self.lose_answer_to, is_doomed = None, True
            return not self.is_down

        def on_answer(data):
            # Postgres sends nothing of a one-statement transaction before it has committed.
            self.cuts += is_doomed
            if is_doomed and self.stays_down:
                self.go_down()
            return not is_doomed and not (self.hides_closes and b"SFATAL" in data)

        await asyncio.gather(
            self._pump(client_reader, writer, on_request, client_writer),
            self._pump(reader, client_writer, on_answer, writer, is_from_postgres=True),
        )
        self._writers -= {client_writer, writer}

    async def _pump(self, reader, writer, may_pass, other, is_from_postgres=False):
        with suppress(ConnectionError):
            while (data := await reader.read(65536)) and may_pass(data):
                writer.write(data)
                await writer.drain()
            is_hanging = self.hangs and not self.is_down
            while data and is_hanging:
                data = await reader.read(65536)
        if not (is_from_postgres and self.hides_closes and not self.is_down):
            writer.transport.abort()
            other.transport.abort()
