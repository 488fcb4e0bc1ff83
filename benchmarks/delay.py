"""A loopback proxy that holds every byte for half a round trip in each direction."""

import asyncio
import threading
from contextlib import contextmanager, suppress


@contextmanager
def delayed(port, round_trip):
    """Yields the address of a proxy for this local port."""

    async def relay(reader, writer):
        line = asyncio.Queue()

        async def deliver():
            while True:
                due, chunk = await line.get()
                await asyncio.sleep(due - loop.time())
                if not chunk:
                    return writer.close()
                writer.write(chunk)

        delivery = asyncio.create_task(deliver())
        with suppress(ConnectionError):
            while chunk := await reader.read(1 << 20):
                line.put_nowait((loop.time() + round_trip / 2, chunk))
        line.put_nowait((0, b""))
        await delivery

    async def serve(from_browser, to_browser):
        from_app, to_app = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(relay(from_browser, to_app), relay(from_app, to_browser))

    loop = asyncio.new_event_loop()
    proxy = loop.run_until_complete(asyncio.start_server(serve, "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
    finally:
        loop.call_soon_threadsafe(proxy.close)
