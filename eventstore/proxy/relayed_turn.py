"""One message's way to the upstream, called as its client called, and the answer's way back."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from a2a.server.agent_execution import RequestContext

from eventstore.a2a.handler import ExecutorQueue, Parent, RequestRefusedError
from eventstore.a2a.payloads import card_identity
from eventstore.a2a.relayed_errors import RelayedError
from eventstore.a2a.versions import Dialect, speaks_0_3
from eventstore.errors import DatabaseError, InvalidInputError
from eventstore.model.document import Document, present, to_text
from eventstore.model.fold import state_of, state_set_by
from eventstore.model.lifecycle import RESTING, TERMINAL
from eventstore.proxy.blocking_wait import BlockingWait
from eventstore.proxy.calls import CALL, Call
from eventstore.proxy.dialects import SEND, STREAM, Method
from eventstore.proxy.follower import Follower
from eventstore.proxy.headers import answer_headers, naming_extensions, passed_headers
from eventstore.proxy.last_check import LOOK_SECONDS, task_at
from eventstore.proxy.mirror import Form, Mirror
from eventstore.proxy.renaming import Renaming
from eventstore.proxy.upstream import Answer, Heard, Upstream
from eventstore.proxy.upstream_errors import (
    AnsweredError,
    InvalidAnswerError,
    SilenceError,
    UndeliveredError,
    UpstreamError,
)
from eventstore.proxy.upstream_tasks import UpstreamTask, UpstreamTasks

# After a pause, a stream ends at once or is meant to go on.
_CLOSING_SECONDS = 0.05
# What comes after the ending is recorded too.
_TRAILING_SECONDS = 0.5
# A refusal comes at once, and must find the client's stream unopened.
_REFUSAL_SECONDS = 0.5
_SEARCH_SECONDS = 2
_KEPT_CHARACTERS = 1024 * 1024
_MAY_HAVE_ARRIVED = "The message may have reached it. The task is as it was."
_OVERTAKEN = "It came after a pause, when the record had gone on without this stream."
_RESTARTED = UpstreamError("had not answered when the proxy stopped")


class RelayedTurn:
    def __init__(
        self,
        upstream: Upstream,
        tasks: UpstreamTasks,
        follower: Follower,
        parent: Parent,
        request: RequestContext,
        queue: ExecutorQueue,
    ) -> None:
        self._upstream = upstream
        self._tasks = tasks
        self._follower = follower
        self._parent = parent
        self._request = request
        self._sent = queue.sent or {}
        self._call: Call | None = request.call_context.state.get(CALL)
        """None if the request is resumed."""
        self._task = task = UpstreamTask(*parent.key, parent.context_id, parent.subject or "")
        task.caller, stored = self._call.caller if self._call else None, request.current_task
        self._references: dict[str, str] = {}
        self._message: Document = {}
        """As the upstream gets it."""
        self.mirror = Mirror(
            parent,
            queue,
            task,
            Renaming(task.task_id, task.context_id, self._references),
            card_identity(upstream.card)["name"],
            tasks.asking(task.key, task),
            {artifact.artifact_id for artifact in stored.artifacts} if stored else None,
        )
        self._giving_way: asyncio.Task[None] | None = None
        self.has_given_way: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.waiting: BlockingWait | None = None
        self.is_canceled = False
        self.is_unanswered = False
        """Whether the upstream may have a task for this request, which it has not named."""

    async def run(self) -> None:
        try:
            try:
                params = await self._prepare()
            except DatabaseError:
                away = RelayedError("The task store is not available.", 503)
                raise RequestRefusedError(away, is_unreached=self._call is not None) from None
            if self._call is None:
                await self._recover(_RESTARTED)
            elif not self.is_canceled:
                await self._relay(self._call, params)
        finally:
            self.is_unanswered &= self._task.link is None and not self.mirror.has_replied
            if self._giving_way is not None:
                self._giving_way.cancel()
            if self._task.link and not self.is_canceled and self.mirror.state not in TERMINAL:
                self._follower.follow(self._task.key, self._task.caller, self.mirror.state)

    async def find_task(self, seconds: float) -> None:
        """If the upstream may have one for this message, and has not named it."""
        if self.is_unanswered and self._task.link is None and not self.mirror.has_replied:
            with suppress(TimeoutError, InvalidInputError):
                async with asyncio.timeout(seconds):
                    found = await self._tasks.begun_by(self._task, self._message)
                if found is not None and self._task.link is None:
                    await self.mirror.adopt(found)
                    self.is_unanswered = False

    async def _prepare(self) -> Document:
        """Gives the request for the upstream, with its ids."""
        tasks, task, stored = self._tasks, self._task, self._request.current_task
        message, owner, context_id = dict(self._sent["message"]), task.owner, ""
        if (stored or not self._call) and (recorded := await tasks.read(task.key, None)):
            task.affinity = recorded.task.affinity
            if link := recorded.task.link:
                await self.mirror.follow(link)
                context_id = link.get("contextId", "")
        if task.link is None and self._call and (stored or self._call.names_context):
            context_id, task.affinity = await tasks.context(owner, task.context_id)
        if named := message.get("referenceTaskIds"):
            theirs = await tasks.upstream_ids(owner, named)
            self._references |= {upstream_id: ours for ours, upstream_id in theirs.items()}
            message["referenceTaskIds"] = [theirs.get(ours, ours) for ours in named]
        del message["taskId"], message["contextId"]
        message |= present(taskId=(task.link or {}).get("taskId"), contextId=context_id)
        self._message = message
        # The record needs the whole history, and the proxy calls the webhooks itself.
        configuration = {
            key: value
            for key, value in self._sent.get("configuration", {}).items()
            if key not in ("historyLength", "taskPushNotificationConfig")
        }
        return {**self._sent, "message": message, "configuration": configuration}

    async def _relay(self, call: Call, params: Document) -> None:
        self.is_unanswered = True
        try:
            if not call.is_stream:
                heard = await self._send_once(call, params)
                is_immediate = params["configuration"].get("returnImmediately")
                await self._take(heard, Form.IMMEDIATE if is_immediate else Form.BLOCKING)
            elif self._upstream.streams:
                await self._stream(call, params)
            else:
                await self._stream_by_polling(call, params)
        except (AnsweredError, UndeliveredError) as error:
            is_refusal = error.status == 503 or not (error.is_transient or error.is_internal)
            self.is_unanswered = not (is_refusal or isinstance(error, UndeliveredError))
            # A gateway may have given up on an agent that goes on.
            await self.find_task(_SEARCH_SECONDS)
            if not self.mirror.is_overtaken:
                is_unreached = not self.mirror.has_changed
                raise RequestRefusedError(error.for_client(), is_unreached=is_unreached) from None
        except UpstreamError as error:
            if isinstance(error, InvalidAnswerError):
                await self._parent.skipped(error.text, error.why)
            if not (self.mirror.is_at_rest or self.mirror.is_overtaken or self.is_canceled):
                await self._recover(error)

    @asynccontextmanager
    async def _calling(
        self, call: Call, method: Method, params: Document, seconds: float | None
    ) -> AsyncIterator[Answer]:
        context, task, credentials = self._request.call_context, self._task, call.caller.credentials
        given, stored = context.state["headers"], task.affinity if task.link else None
        own = task.affinity.for_message_of(call.caller.subject)
        task.affinity = own.after(given.items(), credentials, is_answer=False)
        headers = passed_headers(given) | naming_extensions(context.requested_extensions)
        headers |= task.affinity.beside(credentials)
        client = Dialect("request_id" in context.state, speaks_0_3(context))
        async with self._upstream.calling(
            method, params, headers, client, task.owner, seconds
        ) as answer:
            answered = answer.exchange.headers
            call.answer_headers |= answer_headers(answered)
            task.affinity = task.affinity.after(answered.items(), credentials, is_answer=True)
            if (task.affinity or stored) and task.affinity != stored:
                await self._tasks.keep_affinity(task)
            yield answer

    async def _send(self, call: Call, params: Document, seconds: float | None) -> Heard:
        async with self._calling(call, SEND, params, seconds) as answer:
            heard = await answer.next_frame(seconds)
        if not isinstance(heard, Heard):
            raise heard or InvalidAnswerError("It is empty.")
        return heard

    async def _take(self, heard: Heard, form: Form) -> None:
        try:
            await self.mirror.take(heard, form)
        except InvalidInputError as error:
            raise InvalidAnswerError(str(error), _kept(heard)) from None

    async def _stream(self, call: Call, params: Document) -> None:
        mirror, timeout = self.mirror, self._upstream.timeout
        async with self._calling(call, STREAM, params, timeout) as answer:
            is_last, deadline = False, time.monotonic() + timeout
            while not is_last or time.monotonic() < deadline:
                heard = await answer.next_frame(_TRAILING_SECONDS if is_last else timeout)
                if heard is None:
                    break
                if not await self._take_streamed(answer, heard):
                    if time.monotonic() > deadline:
                        raise SilenceError(self._upstream.timeout)
                elif not is_last:
                    is_last = mirror.has_replied or mirror.state in TERMINAL
                    deadline = time.monotonic() + (_TRAILING_SECONDS if is_last else timeout)
        if mirror.is_overtaken:
            task = self._task
            self._parent.saw(await self._follower.refresh(task.key, task.caller, LOOK_SECONDS))
        elif not (mirror.has_task or mirror.has_replied):
            raise UpstreamError("closed its stream without a valid answer")

    async def _take_streamed(self, answer: Answer, heard: Heard | InvalidAnswerError) -> bool:
        """False if it is skipped."""
        if isinstance(heard, InvalidAnswerError):
            await self._parent.skipped(heard.text, heard.why)
            return False
        mirror, snapshot = self.mirror, None
        if (state := state_set_by(heard.frame)) in RESTING and self._is_checked(heard.frame):
            # While a stream goes on, the agent's task may be ahead of it.
            is_last = state in TERMINAL or await answer.ends_within(_CLOSING_SECONDS)
            if is_last:
                snapshot = await task_at(
                    self._tasks, self._task, state, has_artifacts=mirror.has_artifacts
                )
        try:
            await mirror.take(heard, Form.STREAM, snapshot)
        except InvalidInputError as error:
            await self._parent.skipped(_kept(heard), str(error))
            return False
        if mirror.is_overtaken:
            await self._parent.skipped(_kept(heard), _OVERTAKEN)
        if mirror.is_paused.is_set() or mirror.is_overtaken:
            task, state = self._task, None if mirror.is_overtaken else mirror.state
            self._follower.follow(task.key, task.caller, state, is_streamed=bool(state))
            self._giving_way = self._giving_way or asyncio.create_task(self._give_way())
        return True

    def _is_checked(self, frame: Document) -> bool:
        if "task" in frame and state_set_by(frame) not in TERMINAL:
            return False
        task_id = frame["task"]["id"] if "task" in frame else frame["statusUpdate"]["taskId"]
        is_ours = self._task.link is not None and task_id in ("", self._task.link["taskId"])
        is_over = self.is_canceled or self.mirror.is_overtaken or self.mirror.state in TERMINAL
        return is_ours and not is_over

    async def _give_way(self) -> None:
        """A turn that only listens, while its task waits, must not hold up the next message."""
        mirror, is_wanted = self.mirror, self._parent.is_wanted
        while not (is_wanted.is_set() and mirror.is_paused.is_set()):
            await mirror.is_paused.wait()
            await is_wanted.wait()
        mirror.is_overtaken = True
        self.has_given_way.set_result(None)

    async def _stream_by_polling(self, call: Call, params: Document) -> None:
        # A new task's id is needed at once. To a follow-up, an answer that came at once could still
        # have the question in it, and nothing would say when the same one is asked again.
        mirror, is_new = self.mirror, not self.mirror.has_task
        params["configuration"] |= {"returnImmediately": is_new}
        heard = await self._send_once(call, params)
        if not (is_new or mirror.has_begun or "message" in heard.frame):
            await mirror.open_stream()
        await self._take(heard, Form.BLOCKING)
        if not mirror.is_at_rest:
            self._parent.hand_over()

    async def _send_once(self, call: Call, params: Document) -> Heard:
        if not self.mirror.has_task or params["configuration"].get("returnImmediately"):
            return await self._send(call, params, self._upstream.timeout)
        sending = asyncio.create_task(self._send(call, params, None))
        first_look = 0.1 if call.is_stream else 0.5
        self.waiting = BlockingWait(self._look, self._upstream.timeout, first_look)
        try:
            if call.is_stream and not (await asyncio.wait([sending], timeout=_REFUSAL_SECONDS))[0]:
                await self.mirror.open_stream()
            await self.waiting.until(sending)
            return sending.result()
        finally:
            self.waiting = None
            if not sending.cancel() and not sending.cancelled():
                sending.exception()

    async def _look(self) -> bool:
        with suppress(UpstreamError, InvalidInputError):
            snapshot = await self._tasks.snapshot(self._task, LOOK_SECONDS)
            # One that waits may still have the question that this message answers.
            if state_of(snapshot) not in RESTING and await self.mirror.catch_up(snapshot):
                await self._parent.flush()
                return True
        return False

    async def _recover(self, error: UpstreamError) -> None:
        """The answer is lost. The upstream's task says what became of the message.

        That is never sent again from here, since the agent may have acted on it.
        """
        mirror, task, message_id = self.mirror, self._task, self._sent["message"]["messageId"]
        self.is_unanswered = True
        await self.find_task(LOOK_SECONDS)
        if task.link is None:
            await mirror.end_unknown(f"{error} {error.why}".strip())
            return
        snapshot = None
        with suppress(UpstreamError):
            snapshot = await self._tasks.snapshot(self._task, LOOK_SECONDS)
        if mirror.has_task and not await self._was_taken(snapshot, message_id):
            raise RequestRefusedError(error.for_client(_MAY_HAVE_ARRIVED), is_unreached=True)
        has_news = snapshot is not None and await mirror.catch_up(snapshot)
        await mirror.create()
        if isinstance(error, SilenceError) and not has_news:
            await mirror.end_unknown(str(error))
        elif not mirror.is_at_rest:
            self._parent.hand_over()

    async def _was_taken(self, snapshot: Document | None, message_id: str) -> bool:
        mirror = self.mirror
        if mirror.has_changed:
            return True
        history = (await mirror.known()).get("history", ())
        if self._call is None and any(one.get("messageId") == message_id for one in history):
            return True
        # That it has the message is no answer: an executor of a2a-sdk 0.3 may have raised since.
        return snapshot is not None and not await mirror.still_waits(snapshot)


def _kept(heard: Heard) -> str:
    return to_text(heard.frame)[:_KEPT_CHARACTERS]
