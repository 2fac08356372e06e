"""Agent cards for the servers that this package runs itself."""

from a2a.types import a2a_pb2 as pb


def plain_card(name: str, about: str, interfaces: list[pb.AgentInterface]) -> pb.AgentCard:
    return pb.AgentCard(
        name=name,
        description=about,
        version="1",
        supported_interfaces=interfaces,
        capabilities=pb.AgentCapabilities(streaming=True),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[pb.AgentSkill(id=name, name=name, description=about, tags=[name])],
    )
