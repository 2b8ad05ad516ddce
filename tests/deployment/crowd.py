"""Simulated participants who use the HTTP interface as the page does, retries included."""

import asyncio
import random
import secrets
import time
from collections import Counter
from dataclasses import dataclass, field

import aiohttp
from sqlalchemy import select

from antiphon.judgements.tasks import choice_of
from antiphon.storage.tables import judgements, steps
from antiphon.studies.collected.judgements import OF_ITS_STEP


@dataclass
class Crowd:
    """What the participants saw. Each request goes to any of `urls`."""

    urls: list
    slug: str
    think_seconds: float = 0.0
    fetch_clips: bool = False
    over: bool = False
    acknowledged: dict = field(default_factory=dict)
    waits: list = field(default_factory=list)
    enrolments: list = field(default_factory=list)
    failures: Counter = field(default_factory=Counter)
    clips_fetched: int = 0
    resumed: int = 0

    async def take_part(self, number, delay=0.0):
        """Answer until the crowd is told it is over, starting another run after each finish."""
        rng = random.Random(number)
        await asyncio.sleep(delay)
        async with aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(total=60), read_bufsize=2**21
        ) as session:
            while not self.over:
                await self._run(session, rng)
        self.resumed += 1

    async def _run(self, session, rng):
        started = time.perf_counter()
        newcomer = {"enrolment_key": secrets.token_hex(16)}
        token = (
            await self._call(session, rng, "POST", f"/api/studies/{self.slug}/participants", json=newcomer)
        )["token"]
        headers, held = {"Authorization": f"Bearer {token}"}, set()
        step = await self._call(session, rng, "GET", "/api/participant/step", headers=headers)
        self.enrolments.append(time.perf_counter() - started)
        # Otherwise everyone who arrived together would answer in step for ever.
        pause = self.think_seconds * rng.random()
        while step["kind"] == "compare" and not self.over:
            await asyncio.gather(asyncio.sleep(pause), self._fetch(session, rng, step, held))
            pause, choice, started = self.think_seconds, rng.choice("ab"), time.perf_counter()
            path = f"/api/participant/steps/{step['id']}"
            following = await self._call(session, rng, "PUT", path, json={"choice": choice}, headers=headers)
            self.waits.append((started, time.perf_counter() - started))
            assert step["id"] not in self.acknowledged, (
                "a step was issued again after its answer was acknowledged"
            )
            self.acknowledged[step["id"]] = choice
            step = following

    async def _fetch(self, session, rng, step, held):
        for url in [*step["clips"], *step["prefetch"]] if self.fetch_clips else []:
            if url not in held:
                await self._call(session, rng, "GET", url)
                held.add(url)
                self.clips_fetched += 1

    async def _call(self, session, rng, method, path, **options):
        for _ in range(1200):
            try:
                async with session.request(method, rng.choice(self.urls) + path, **options) as reply:
                    if reply.status == 200 and reply.content_type != "application/json":
                        async for _ in reply.content.iter_any():
                            pass
                        return None
                    if reply.status == 200:
                        return await reply.json()
                    assert reply.status >= 500, await reply.text()
                    self.failures[reply.status] += 1
            except (aiohttp.ClientError, TimeoutError):
                self.failures["no reply"] += 1
            await asyncio.sleep(0.1)
        raise TimeoutError(f"{method} never went through")

    def survive(self, mishaps, people=6):
        """Let each mishap strike while answers flow, and see that they flow again after it."""

        async def scenario():
            everyone = asyncio.gather(*(self.take_part(number) for number in range(people)))
            for mishap in [*mishaps, lambda: None]:
                target = len(self.acknowledged) + 25
                while len(self.acknowledged) < target and not everyone.done():
                    await asyncio.sleep(0.01)
                await asyncio.to_thread(mishap)
            self.over = True
            await everyone

        asyncio.run(scenario())

    def differences(self, site):
        """The steps whose stored answer is not the acknowledged one, either way round."""
        with site.database.read() as connection:
            answered = select(steps.c.id, judgements.c.grade).join(judgements, OF_ITS_STEP)
            stored = {(step, choice_of(grade)) for step, grade in connection.execute(answered)}
        return stored ^ set(self.acknowledged.items())
