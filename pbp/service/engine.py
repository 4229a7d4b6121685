"""The engine: takes inputs from adapters, commits them, and has the outbox delivered."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypeVar

from sqlalchemy import Connection

from pbp.api.adapter import Adapter, CommandMenu, Suggestion, Toast
from pbp.api.incoming import Chat, Incoming, Sender
from pbp.chat.commands.settings import setting
from pbp.chat.commands.sheet_files import sheets
from pbp.chat.dispatch import lookup
from pbp.chat.sheet_files.reading import is_sheet_file
from pbp.chat.system import RuleSystem
from pbp.chat.typed import split_command
from pbp.game import limits
from pbp.game.dice import Script
from pbp.service import clockwork
from pbp.service.command_menus import command_menus
from pbp.service.courier import FIRST_RETRY, LONGEST_RETRY, Courier
from pbp.service.exporting import Exporter
from pbp.service.handling import handle, set_aside
from pbp.service.suggesting import suggest
from pbp.service.supervising import Report, supervise
from pbp.service.waking import Waker
from pbp.service.work import Entrance, Work
from pbp.store.database import Database, is_fault

log = logging.getLogger(__name__)

T = TypeVar("T")

_FAREWELL_SECONDS = 2


class Engine:
    def __init__(
        self,
        database: Database,
        systems: Mapping[str, RuleSystem],
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        self.systems = systems
        self.script = Script()
        self._database = database
        self._clock = clock
        self.waker = Waker(self.transact)
        self.exporter = Exporter(self.transact)
        self.entrance: Entrance | None = None
        self._couriers: dict[str, Courier] = {}

    async def serve(self, adapters: Sequence[Adapter], report: Report) -> None:
        """Runs until cancelled, or until every adapter has found that it is misconfigured."""
        await self.recover(adapters)
        async with asyncio.TaskGroup() as group:
            group.create_task(self.waker.serve())
            group.create_task(self.exporter.serve())
            group.create_task(supervise(adapters, self._host, report))

    async def recover(self, adapters: Sequence[Adapter]) -> None:
        """Makes up for the time since the engine last ran."""

        def make_up(work: Work) -> None:
            outage = clockwork.recover(work)
            for adapter in adapters:
                if adapter.keeps_input and outage > adapter.keeps_input:
                    clockwork.warn_of_gap(work, adapter.name, adapter.keeps_input)

        await self.transact(make_up)

    async def attach(self, adapter: Adapter) -> "Port":
        """Connects an adapter and starts delivering through it."""
        port = Port(self, adapter.name)
        await adapter.connect(port)
        self._couriers[adapter.name] = Courier(adapter, self.transact)
        await self._couriers[adapter.name].resume()
        return port

    async def receive(self, adapter: str, incoming: Incoming) -> Toast:
        try:
            return await self.transact(lambda work: handle(work, adapter, incoming))
        except Exception:
            log.exception("set aside %s input %s", adapter, incoming.key)
            return await self.transact(lambda work: set_aside(work, adapter, incoming))

    async def drain(self) -> None:
        """Returns once nothing more can be delivered."""
        for courier in self._couriers.values():
            await courier.drain()

    async def transact(self, job: Callable[[Work], T]) -> T:
        """Runs a job in one transaction, again and again while the storage is at fault."""

        def run(db: Connection) -> tuple[T, Work]:
            work = Work(db, self._clock(), self.systems, self.script, self.entrance)
            return job(work), work

        pause = FIRST_RETRY
        while True:
            try:
                result, work = await self._database.run(run)
                break
            except Exception as fault:
                if not is_fault(fault):
                    raise
                cause = getattr(fault, "orig", fault)
                log.warning("database fault (%s); trying again in %g s", cause, pause)
                await asyncio.sleep(pause)
                pause = min(2 * pause, LONGEST_RETRY)
        self.script = work.script
        if pause > FIRST_RETRY:
            # The fault may have hidden a commit that did happen, and whose work is still to do.
            work.due(work.now)
            for courier in list(self._couriers.values()):
                await courier.resume()
        if work.errands:
            self.exporter.wake()
        if work.soonest is not None:
            self.waker.expect(work.soonest)
        for lane in work.lanes:
            if lane.adapter in self._couriers:
                self._couriers[lane.adapter].wake(lane)
        return result

    async def _host(self, adapter: Adapter) -> None:
        try:
            port = await self.attach(adapter)
            log.info("%s is ready", adapter.name)
            await adapter.listen(port)
        finally:
            if courier := self._couriers.get(adapter.name):
                # A send cut off before it is recorded would be repeated at the next start.
                await asyncio.wait(
                    [asyncio.create_task(courier.drain())], timeout=_FAREWELL_SECONDS
                )
                del self._couriers[adapter.name]
                await courier.stop()
            await adapter.close()


@dataclass(frozen=True)
class Port:
    """The `Host` that one adapter is given."""

    engine: Engine
    adapter: str

    async def receive(self, incoming: Incoming) -> Toast:
        return await self.engine.receive(self.adapter, incoming)

    def takes(self, file_name: str, text: str) -> int:
        command = split_command(text)
        if lookup(command[0], [sheets]) if command else is_sheet_file(file_name):
            return limits.SHEET_FILE
        named = command and lookup(command[0], [setting])
        return limits.SETTING_FILE if named or ".toml" in file_name.lower() else 0

    async def suggest(
        self, chat: Chat, sender: Sender, command: str, text: str
    ) -> Sequence[Suggestion]:
        return await self.engine.transact(
            lambda work: suggest(work, self.adapter, chat, sender, command, text)
        )

    def menus(self) -> Sequence[CommandMenu]:
        return command_menus(self.engine.systems.values())
