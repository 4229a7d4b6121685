"""PTB's requests, over aiohttp. Its own transport, httpx, takes several times the CPU for each."""

from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx
from telegram.error import NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData

_UPLOAD_SECONDS = 300


class Transport(BaseRequest):
    """It trusts the certificates and obeys the proxy variables that PTB's own would."""

    def __init__(self, root: str, seconds: float) -> None:
        server, proxies = urlsplit(root), getproxies()
        proxy = proxies.get(server.scheme) or proxies.get("all")
        self._seconds = seconds
        self.session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                ssl=httpx.create_ssl_context() if server.scheme == "https" else True
            ),
            headers={"User-Agent": self.USER_AGENT},
            cookie_jar=aiohttp.DummyCookieJar(),
            proxy=_as_url(proxy) if proxy and not proxy_bypass(server.hostname or "") else None,
        )

    @property
    def read_timeout(self) -> float:
        return self._seconds

    async def initialize(self) -> None:
        """It is ready as soon as it is made."""

    async def shutdown(self) -> None:
        await self.session.close()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: object = None,
        write_timeout: object = None,
        connect_timeout: object = None,
        pool_timeout: object = None,
    ) -> tuple[int, bytes]:
        form = _form(request_data) if request_data else aiohttp.FormData()
        reading = read_timeout if isinstance(read_timeout, int | float) else self._seconds
        timeout = aiohttp.ClientTimeout(
            total=_UPLOAD_SECONDS if form.is_multipart else self._seconds + reading,
            connect=self._seconds,
            sock_read=reading,
        )
        try:
            async with self.session.request(
                method, url, data=form, timeout=timeout, allow_redirects=False
            ) as response:
                return response.status, await response.read()
        except TimeoutError as error:
            raise TimedOut from error
        except aiohttp.ClientError as error:
            raise NetworkError(f"{type(error).__name__}: {error}") from error


def _form(data: RequestData) -> aiohttp.FormData:
    form = aiohttp.FormData(data.json_parameters, quote_fields=False)
    for field, (name, content, kind) in data.multipart_data.items():
        form.add_field(field, content, filename=name, content_type=kind)
    return form


def _as_url(proxy: str) -> str:
    return proxy if "://" in proxy else f"http://{proxy}"
