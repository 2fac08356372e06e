"""About how much memory a protobuf message takes.

That is its bytes, and a good deal more for each message inside it, such as a part or a JSON value.
To visit those from Python is slow. So it is parsed as its skeleton: a type with the same nested
messages and no other field. Each of them is two or three bytes of that.
"""

from functools import cache, partial
from typing import Any

from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto
from google.protobuf.message import DecodeError, EncodeError, Message
from google.protobuf.message_factory import GetMessages

from eventstore.a2a.conversions import wire_size
from eventstore.capacity.budget import Work
from eventstore.capacity.offload import offload

_FOR_EACH_SKELETON_BYTE = 45


async def memory_of(owner: str, content: Message) -> int:
    """In bytes."""
    size = wire_size(content)
    skeleton = await offload(Work(owner), partial(_skeleton_size, content, size), size)
    return size + _FOR_EACH_SKELETON_BYTE * skeleton


def _skeleton_size(content: Message, wire: int) -> int:
    try:
        skeleton = _skeleton_type(content.DESCRIPTOR).FromString(content.SerializeToString())
    except (DecodeError, EncodeError):
        # Protobuf builds deeper messages than it parses. Such a one counts as the densest would.
        return wire // 2
    skeleton.DiscardUnknownFields()
    return skeleton.ByteSize()


@cache
def _skeleton_type(root: Any) -> type[Message]:
    file, types = FileDescriptorProto(name="skeleton.proto"), [root]
    for number, whole in enumerate(types):
        skeleton = file.message_type.add(name=f"M{number}")
        for field in whole.fields:
            if inner := field.message_type:
                types += [] if inner in types else [inner]
                skeleton.field.add(
                    name=field.name,
                    number=field.number,
                    label=FieldDescriptorProto.LABEL_REPEATED,
                    type=FieldDescriptorProto.TYPE_MESSAGE,
                    type_name=f"M{types.index(inner)}",
                )
    return GetMessages([file])["M0"]
