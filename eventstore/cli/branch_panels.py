"""A context's branches in a terminal: siblings side by side."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from eventstore.audit.branch import Branch, ContextBranches, Reference
from eventstore.audit.delegation_tree import TreeNode
from eventstore.audit.succession import Successor
from eventstore.cli.step_lines import step_lines
from eventstore.cli.terminal import console, excerpt, one_line, say, show, state_colour, state_text
from eventstore.model.events import EventType
from eventstore.model.formatting import (
    blocks_text,
    count,
    loss_cause,
    parts_text,
    role_of,
    span,
    state_sign,
    when,
    with_role,
)
from eventstore.model.lifecycle import state_label
from eventstore.model.protocol import Message
from eventstore.model.reading import Block, by_attempt, read
from eventstore.model.step_text import steps_at_cancel

# A UUID, and the frame around it.
_NARROWEST = 40
_EXCERPT = 500
_MESSAGES = 8
_DELEGATES = 3
_TREE_NODES = 50
_WHERE = {"other-context": "in context {}", "unknown": "unknown", "self": "itself"}


def show_branches(context: ContextBranches, *, full: bool = False) -> None:
    say(Text(f"Context {one_line(context.context_id)}", "bold"))
    numbers = {branch.task_id: n for n, branch in enumerate(context.branches, start=1)}
    drawing = _Drawing(numbers, None if full else _EXCERPT)
    siblings: dict[frozenset[str], list[Branch]] = {}
    for branch in context.branches:
        siblings.setdefault(frozenset(branch.references) - {branch.task_id}, []).append(branch)
    across = max(1, console().width // _NARROWEST)
    for parents, group in siblings.items():
        if parents:
            names = [drawing.name(task_id) for task_id in group[0].references if task_id in parents]
            say(f"  ↓ from {', '.join(names)}")
        for start in range(0, len(group), across):
            row = Table.grid(expand=True)
            for _ in group[start : start + across]:
                row.add_column(ratio=1)
            row.add_row(*map(drawing.panel, group[start : start + across]))
            show(row)
    if context.delegations:
        say(Text("Delegation", "bold"))
        show_tree(context.delegations, None if full else _TREE_NODES)
    for remark in drawing.remarks(context):
        show(remark)
    if context.steps:
        say(Text("Steps of requests that made no task", "bold"))
        show(Group(*step_lines(context.steps, full=full)))
    if context.messages:
        say(Text("Messages without a task", "bold"))
    for taskless in context.messages:
        said = drawing.said(taskless.message, read(taskless.message.parts), taskless.sender)
        show(Text.assemble((f"{when(taskless.at)} ", "dim"), said))


class _Drawing:
    def __init__(self, numbers: dict[str, int], limit: int | None) -> None:
        self._numbers = numbers
        self._limit = limit

    def name(self, task_id: str) -> str:
        return f"#{self._numbers[task_id]}" if task_id in self._numbers else one_line(task_id)

    def said(
        self,
        first: Message,
        blocks: list[Block],
        sender: str | None,
        lost_attempt: int | None = None,
    ) -> Text:
        label = role_of(first) + (f" {one_line(sender)}" if sender else "") + _lost(lost_attempt)
        said = self._field(label, excerpt(blocks_text(blocks), self._limit))
        said.stylize("dim" if lost_attempt else "")
        return said

    def remarks(self, holder: Branch | ContextBranches) -> Iterator[Text]:
        for redaction in holder.redactions:
            by = with_role(redaction.actor, redaction.database_role)
            who = f"{when(redaction.at)} by {by}: {redaction.reason}"
            yield self._field("redacted", excerpt(who, self._limit))
        for note in holder.notes:
            label = (
                f"note {note.sequence} by {one_line(with_role(note.author, note.database_role))}"
            )
            label += f", on event {note.about}" if note.about else ""
            label += f", in reply to {note.reply_to}" if note.reply_to else ""
            gone = "(damaged)" if note.damaged else "(redacted)"
            yield self._field(label, excerpt(note.text or gone, self._limit))

    def panel(self, branch: Branch) -> Panel:
        title = Text.assemble(f"{self.name(branch.task_id)} ", state_text(branch.state))
        steps = [Text()] * bool(branch.steps) + [*step_lines(branch.steps, full=not self._limit)]
        body = Group(*self._facts(branch), *steps, *self._thread(branch), *self._artifacts(branch))
        return Panel(body, title=title, title_align="left", border_style=state_colour(branch.state))

    def _facts(self, branch: Branch) -> Iterator[RenderableType]:
        gone = "(damaged)" if branch.damaged else "(redacted)"
        yield Text(one_line(branch.task_id), "dim", overflow="fold")
        if branch.damaged:
            yield self._field("damaged", "stored content is missing or altered: run `verify`")
        if branch.asked:
            yield self._field("asked", excerpt(parts_text(branch.asked.parts), self._limit))
        if branch.subject:
            yield self._field("on behalf of", one_line(branch.subject))
        if branch.retries:
            yield self._field("sent again", f"{count(len(branch.retries), 'time')}, and run once")
        if branch.agent:
            yield self._field("run by", one_line(branch.agent))
        for reference in branch.resolved_references:
            if reference.found != "here":
                yield self._field("references", _elsewhere(reference))
        if branch.ended_at:
            seconds = branch.duration_seconds
            took = "" if seconds is None else f", after {span(timedelta(seconds=seconds))}"
            yield self._field("ended", when(branch.ended_at) + took)
        else:
            yield self._field("started", when(branch.created_at))
        if branch.spending:
            yield self._field("spent", branch.spending.spending_text)
        if branch.imported_at:
            yield self._field("imported", f"{when(branch.imported_at)}; shown with its own times")
        if original := branch.rerun_of:
            name = one_line(original.task_id or original.context_id)
            yield self._field(
                "fork of" if original.at else "rerun of",
                name + (f", after event {original.at}" if original.at else ""),
            )
        for fork in branch.forks:
            name = self._relative(fork.task_id, fork.context_id)
            yield self._field(f"forked after event {fork.at}", name)
        if cancellation := branch.cancellation:
            yield self._field("canceled by", one_line(cancellation.who))
            absent = gone if branch.redacted or branch.damaged else "not given"
            yield self._field("why", excerpt(cancellation.reason or absent, self._limit))
            for label, names in steps_at_cancel(branch.steps).items():
                yield self._field(label, excerpt(names, self._limit))
            if cancellation.caused_by:
                yield self._field("caused by", self.name(cancellation.caused_by))
            if cancellation.replica:
                yield self._field("from", one_line(cancellation.replica))
            if stopped_at := cancellation.worker_stopped_at:
                yield self._field(
                    "execute() had ended", f"{span(stopped_at - cancellation.at)} later"
                )
        for loss in branch.lost_executions:
            yield self._field("lost on", one_line(f"{loss.replica}, {loss_cause(loss.cause)}"))
            if loss.resumed_on:
                yield self._field("resumed on", one_line(loss.resumed_on))
        if failure := branch.failure:
            raised = ": ".join(filter(None, (failure.type, failure.message)))
            yield self._field("raised", excerpt(raised or gone, self._limit))
        if boss := branch.delegated_from:
            yield self._field("delegated from", self._relative(boss.task_id, boss.context_id))
        for delegate in branch.delegated_to[: self._limit and _DELEGATES]:
            name = self._relative(delegate.task_id, delegate.context_id)
            yield self._field("delegated to", f"{name}, {state_label(delegate.state)}")
        if self._limit and (more := len(branch.delegated_to[_DELEGATES:])):
            yield self._field("delegated to", count(more, "more task"))
        if branch.superseded_by:
            yield self._field("superseded by", self._successor(branch.superseded_by))
        if branch.continued_by:
            yield self._field("continued by", self._successor(branch.continued_by))
        if refused := [r for r in branch.refused_writes if r.attempted != EventType.STEP_STARTED]:
            tried = (state_label(r.attempted_state or r.attempted.split(".")[-1]) for r in refused)
            what = ", ".join(dict.fromkeys(tried))
            yield self._field("refused", f"{count(len(refused), 'late write')} ({one_line(what)})")
        yield from self.remarks(branch)
        if branch.version == 0:
            yield self._field("note", "the agent has sent nothing yet")
        if branch.hidden:
            yield self._field("hidden", "servers no longer see this task")

    def _thread(self, branch: Branch) -> Iterator[RenderableType]:
        thread = [
            one for one in branch.thread if branch.messages[one.numbers[0]] is not branch.asked
        ]
        if thread:
            yield ""
        if self._limit is not None and len(thread) > _MESSAGES:
            yield Text(f"({count(len(thread) - _MESSAGES, 'earlier message')}: use --full)", "dim")
            thread = thread[-_MESSAGES:]
        for said in thread:
            first, came = branch.messages[said.numbers[0]], branch.message_moments[said.numbers[0]]
            yield self.said(first, said.blocks, came.sender, came.lost_attempt)

    def _artifacts(self, branch: Branch) -> Iterator[RenderableType]:
        for summary, artifact in zip(branch.artifacts, branch.task.artifacts, strict=True):
            yield ""
            yield Text.assemble(
                (f"▤ {one_line(summary.name or summary.artifact_id)}", "bold"),
                (" [partial]" * summary.partial + _lost(summary.lost_attempt), "bold yellow"),
            )
            for number, blocks in enumerate(
                by_attempt(artifact.parts, summary.breaks, summary.resumed_at)
            ):
                if number:
                    yield Text(
                        "[the attempt was lost here, and the next one went on]", "bold yellow"
                    )
                yield Text.assemble(excerpt(blocks_text(blocks), self._limit), overflow="fold")

    def _relative(self, task_id: str, context_id: str | None) -> str:
        is_elsewhere = context_id and task_id not in self._numbers
        return self.name(task_id) + (one_line(f" in context {context_id}") if is_elsewhere else "")

    def _successor(self, successor: Successor) -> str:
        return self.name(successor.task_id) + (" (inferred)" if successor.inferred else "")

    @staticmethod
    def _field(label: str, value: str | Text) -> Text:
        return Text.assemble((f"{label}: ", "bold"), value, overflow="fold")


def _lost(attempt: int | None) -> str:
    return f" [from lost attempt {attempt}]" if attempt else ""


def _elsewhere(reference: Reference) -> str:
    return one_line(f"{reference.task_id} ({_WHERE[reference.found].format(reference.context_id)})")


_DEEPEST = 12


def show_tree(nodes: Sequence[TreeNode], limit: int | None = None) -> None:
    for node in nodes[:limit]:
        indent = "  " * min(node.depth, _DEEPEST) + (f"{node.depth} " * (node.depth > _DEEPEST))
        facts = [
            node.agent and f"run by {node.agent}",
            "elsewhere" if node.remote else f"in context {node.context_id}",
            "plain link" if node.depth and not node.cascade else "",
        ]
        say(
            Text.assemble(
                indent + ("└ " if node.depth else ""),
                one_line(node.task_id or "(no id)"),
                (
                    f"  {state_sign(node.state or '')} {node.summary}",
                    f"bold {state_colour(node.state)}" if node.state else "bold",
                ),
                (one_line(f"  {', '.join(filter(None, facts))}"), "dim"),
            )
        )
    if limit is not None and len(nodes) > limit:
        say(Text(f"({count(len(nodes) - limit, 'more task')}: use --full)", "dim"))
