"""A request to an ASGI application, with no server."""

import asyncio


class AsgiRequest:
    def __init__(self, gateway, path, *chunks, method="GET", headers=(), is_complete=True):
        self.to_server, self.from_server = asyncio.Queue(), asyncio.Queue(1)
        for chunk in chunks:
            self.to_server.put_nowait({"type": "http.request", "body": chunk, "more_body": True})
        if is_complete:
            self.to_server.put_nowait({"type": "http.request"})
        path, _, query = path.partition("?")
        scope = {"type": "http", "http_version": "1.1", "query_string": query.encode()}
        scope |= {"method": method, "path": path, "headers": list(headers)}
        self.task = asyncio.create_task(gateway(scope, self.to_server.get, self.from_server.put))

    async def read_message(self):
        return await self.from_server.get()

    async def read_body(self):
        return (await self.read_message())["body"]

    async def drain_response(self):
        while (message := await self.read_message()).get("more_body") or "status" in message:
            pass
        await self.task
