"""Protocol Buffers: symbols only."""

from coldstart_py.languages.rules import Rules


class Protobuf(Rules):
    tolerant = True

    def grammar(self, language: str, path: str, text: str) -> str:
        return "proto"


RULES = Protobuf()
