"""A pool, and on a cluster one more for each worker.

They all connect to the coordinator. But each connection then keeps to one worker, and a worker that
hangs takes none from the others.
"""

from collections.abc import Callable

from eventstore.errors import DatabaseUnavailableError
from eventstore.postgres.homes import Homes, Need, Node
from eventstore.postgres.pool import Pool


class Pools:
    def __init__(self, homes: Homes, new_pool: Callable[[], Pool]) -> None:
        self.homes = homes
        self.main = new_pool()
        self._new_pool = new_pool
        self._pools: dict[Node, Pool] = {None: self.main}
        self._is_closed = False

    async def of(self, node: Node) -> Pool:
        if node not in self._pools:
            if self._is_closed:
                raise DatabaseUnavailableError("The store was closed.")
            self._pools[node] = self._new_pool()
            await self._pools[node].open()
        return self._pools[node]

    async def near(self, *needs: Need) -> Pool:
        return await self.of(await self.homes.node_for(needs))

    async def close(self) -> None:
        self._is_closed = True
        for pool in self._pools.values():
            await pool.close()
