"""Turns syntax nodes into the linker's expressions, with local variables replaced by what they hold."""

import re
from collections.abc import Callable
from functools import cache

from tree_sitter import Language, Node

from coldstart_py.languages import outline as o
from coldstart_py.languages.declarations import Declarer
from coldstart_py.languages.draft import Declaration, Import, dotted
from coldstart_py.languages.implicit import sought
from coldstart_py.languages.matches import Match, first
from coldstart_py.languages.outline import CALLABLE, TYPE, VALUE, Expression
from coldstart_py.languages.rules import Rules
from coldstart_py.languages.scopes import Binding, Scope

MAX_DEPTH = 60
MAX_OPERANDS = 40
NOTHING, NULL = 0, 1  # the first two expressions of every file
_NAME, _TYPE_NAME, _SELF, _SUPER, _NULL, _BUILTIN = range(6)
_STRING = re.compile(r'"(?:[^"\\\n]|\\.)*"')
_PLAIN_CALL = re.compile(r"(?<![\w.>#:])([A-Za-z_]\w*)[ \t]*\(")
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>")
_PLACE = ~o.WANT
_NAMING = frozenset((o.NAME, o.MEMBER, o.IMPORT, o.LOCAL_TYPE))
_PARTS = ((o.ELEMENT, "element"), (o.INDEX, "index"), (o.ENTER, "enter"))


@cache
def _leaves(rules: Rules, language: Language) -> dict[int, int | str]:
    """What each kind of node is that needs no pattern; a string is a built-in type."""
    named: dict[str, int | str] = dict(rules.literals)
    for leaf, types in enumerate(
        (rules.names, rules.type_names, rules.selves, rules.supers, rules.nulls, rules.builtin_types)
    ):
        named |= dict.fromkeys(types, leaf)
    kinds = {kind: language.node_kind_for_id(kind) or "" for kind in range(language.node_kind_count)}
    return {kind: named[name] for kind, name in kinds.items() if name in named}


class Expressions:
    def __init__(self, declarer: Declarer, language: Language) -> None:
        self.declarer, self.rules, self.matches = declarer, declarer.rules, declarer.matches
        self.forms, self.leaves = declarer.matches.forms, _leaves(declarer.rules, language)
        self.table: list[Expression] = [(o.UNKNOWN,), (o.BUILTIN, "null")]
        self.indexes = {expression: index for index, expression in enumerate(self.table)}
        self.calls: list[tuple[int, int, Declaration | None]] = []  # expression, row, inside
        self.uses: dict[tuple[int, Declaration | None], int] = {}  # (expression, inside): first row
        self.imported: dict[int, Import] = {}  # by node, for `require("x")`
        self.done: dict[int, int] = {}
        self.receivers: dict[Scope, tuple[int, ...]] = {}
        self.depth = 0
        self.raw, self.is_ascii = self.matches.raw, self.matches.raw.isascii()
        self._builders: dict[str, Callable[[Match, Scope, int], int]] = {
            "call": self._call, "new": self._call, "member": self._member, "same": self._same, "cast": self._cast,
            "typeof": self._typeof, "index": self._part, "await": self._part, "either": self._either,
            "apply": self._apply, "builtin": self._builtin, "signature": self._signature, "record": self._record,
            "function": self._function, "import": self._import, "quoted": self._quoted, "self": self._self,
            "super": self._self, "identifier": self._identifier, "unpack": self._unpack, "pair": self._same,
            "expected": lambda match, scope, _: self._expected(match[2]["value"][0], scope),
        }  # fmt: skip

    def add(self, expression: Expression) -> int:
        index = self.indexes.get(expression)
        if index is None:
            index = self.indexes[expression] = len(self.table)
            self.table.append(expression)
        return index

    def of(self, node: Node, scope: Scope, want: int = VALUE) -> int:
        key, done = node.id, self.done
        if key in done:
            return done[key]
        if key in self.forms:
            depth = self.depth
            if depth > MAX_DEPTH:
                return NOTHING
            form = self.forms[key]
            done[key], self.depth = NOTHING, depth + 1
            index = done[key] = self._builders[form[1][1]](form, scope, want)
            self.depth = depth
            return index
        leaf = self.leaves.get(node.kind_id)
        if leaf is None:
            return NOTHING
        if isinstance(leaf, str):
            return self.add((o.BUILTIN, leaf))
        if leaf > _TYPE_NAME:
            return self._word(leaf, node, scope)
        text = self.raw[node.start_byte : node.end_byte] if self.is_ascii else self.matches.text(node)
        index = done[key] = self.name(text, node, scope, TYPE | want & _PLACE if leaf else want)
        return index

    def _word(self, leaf: int, node: Node, scope: Scope) -> int:
        if leaf == _BUILTIN:
            text = self.matches.text(node)
            return NOTHING if text in self.rules.untyped_words else self.add((o.BUILTIN, text))
        if leaf == _SELF and o.THIS in scope.bound and not self.rules.has_extensions:
            holder = scope.holder(o.THIS)  # a function with a `this` of its own
            if holder is not None and holder.chain == scope.chain:
                return self.bound(holder.names[o.THIS][-1])
        return NULL if leaf == _NULL else self._receiver(o.SELF if leaf == _SELF else o.SUPER, scope)

    def typed(self, node: Node, scope: Scope, place: int = 0) -> int:
        """A value of the type that this node names."""
        index = self.of(node, scope, TYPE | place)
        return self.add((o.INSTANCE, index)) if self.table[index][0] in _NAMING else index

    def _operand(self, node: Node, scope: Scope, want: int) -> int:
        return self.typed(node, scope, want & ~o.WANT) if want & o.WANT == TYPE else self.of(node, scope)

    def _receiver(self, operation: int, scope: Scope) -> int:
        return self.add((operation, scope.chain, bool(scope.place & o.IN_STATIC)))

    def name(self, text: str, node: Node, scope: Scope, want: int, call: Match | None = None) -> int:
        rules, wanted = self.rules, want & o.WANT
        if text in rules.self_words:
            return self.add((o.SELF, scope.chain, wanted != TYPE and bool(scope.place & o.IN_STATIC)))
        if wanted == TYPE and text in rules.untyped_words:
            return NOTHING
        may_be_local = text in scope.bound and (wanted != CALLABLE or not rules.separate_calls)
        bindings = scope.bindings(text, node.start_byte, rules.hoists) if may_be_local else None
        if bindings and wanted == TYPE and not rules.dynamic:
            bindings = [each for each in bindings if each.flags & o.HOISTED]
        if bindings:
            if rules.lambda_receivers and (call or text == o.THIS):
                # A variable hides a function only if it can be called, and a lambda may have a nearer `this`.
                held = self.bound(bindings[0]) if call else None
                return held if held == NOTHING else sought(self, text, scope, call, variable=held)
            known = bindings[0].expression
            return known if known is not None and known > NULL else self._local(bindings)
        if rules.has_extensions and (call or (rules.lambda_receivers and wanted == VALUE)):
            return self._used(sought(self, text, scope, call), node, scope, wanted)
        index = self.add((o.NAME, text, scope.chain, want | scope.place))
        return index if wanted == CALLABLE else self._used(index, node, scope, wanted)

    def _local(self, bindings: list[Binding]) -> int:
        """The value of the likeliest binding that isn't null."""
        for binding in bindings[:4]:
            index = self.bound(binding)
            if index > NULL or (index == NOTHING and binding.value is not None):
                return index
        return NOTHING

    def _used(self, index: int, node: Node, scope: Scope, wanted: int) -> int:
        if wanted != CALLABLE:
            row = node.start_point[0]
            if self.rules.bare_calls and wanted == VALUE:
                self.calls.append((index, row, scope.inside))
            elif self.uses.setdefault((index, scope.inside), row) > row:
                self.uses[index, scope.inside] = row
        return index

    def bound(self, binding: Binding) -> int:
        if binding.expression is None:
            if self.depth > MAX_DEPTH:
                return NOTHING
            binding.expression = NOTHING
            self.depth += 1
            binding.expression = self._held(binding)
            self.depth -= 1
        return binding.expression

    def _held(self, binding: Binding) -> int:
        scope, flags = binding.scope, binding.flags
        is_variable = flags & o.VARIABLE and flags & o.HOISTED
        place = o.IN_BASE if is_variable and scope.body is scope else 0  # the bases may mention it
        index = self.typed(binding.type, scope, place) if binding.type is not None else NOTHING
        if is_variable:
            return self.add((o.TYPE_VARIABLE, binding.steps[0], index))
        if flags & o.REST:
            return self.add((o.BUILTIN, "[]", index))
        if index == NOTHING:
            index = self._inferred(binding)
        for step in binding.steps if index > NULL else ():
            index = self.add((o.PART, step, index) if isinstance(step, int) else (o.MEMBER, step, o.ANY, index))
        return index

    def _inferred(self, binding: Binding) -> int:
        scope, flags = binding.scope, binding.flags
        if flags & o.RECEIVER:
            return self._receiver(o.SELF, scope)
        if binding.position >= 0 and (expected := self._expected(scope.node, scope)):
            return self.add((o.PARAMETER, binding.position, expected))
        if binding.value is None:
            local = self.declarer.local_types.get(id(binding))
            return self.add((o.LOCAL_TYPE, local.chain, local.name)) if local else NOTHING
        index = self.of(binding.value, scope)
        for flag, how in _PARTS:
            if flags & flag and index:
                index = self.add((o.PART, how, index))
        return index

    def _expected(self, node: Node, scope: Scope, hops: int = 0) -> int:
        """The type that its surroundings expect of a function or record."""
        if binding := self.declarer.expected.get(node.id):
            return self.typed(binding.type, binding.scope) if binding.type else NOTHING
        declared = scope.declaration
        if hops > 6 or (declared is not None and declared.node == node and not declared.local) or (parent := node.parent) is None:
            return NOTHING
        if scope.function is scope and scope.node == node:
            scope = scope.parent or scope
        function = scope.function
        if function is not None and any(value == node for value, _ in function.returns):
            if function.result is not None:
                return self.add((o.PART, "await", self.typed(function.result, function)))
            outer = self._expected(function.node, function, hops + 1)
            return outer and self.add((o.CALL, outer))
        form = self.forms.get(parent.id)
        role = form[1].role if form else ""
        if self.rules.labelled and (by_label := self._expected_by_label(parent, role, scope)):
            return by_label
        if role in ("same", "either"):
            return self._expected(parent, scope, hops + 1)
        if role == "builtin" and (outer := self._expected(parent, scope, hops + 1)):
            return self.add((o.PART, "index", outer))
        if role == "record" or (role == "pair" and parent.parent is not None):
            pair = form if role == "pair" else self.forms.get(node.id)
            outer = self._expected(parent if role == "record" else parent.parent or parent, scope, hops + 1)
            return outer and pair is not None and self.add((o.MEMBER, self.matches.part(pair, "name"), o.ANY, outer))
        return self._expected_argument(node, parent, scope)

    def _expected_by_label(self, argument: Node, role: str, scope: Scope) -> int:
        around = argument.parent and argument.parent.parent
        call = self.forms.get(around.id) if around is not None and role in ("same", "record") else None
        if call is None or call[1].role not in ("call", "new") or argument not in self._arguments(call):
            return NOTHING
        label = self.matches.text(argument.named_children[0]) if role == "record" else ""
        return self.add((o.ARGUMENT, label, 0, self._callee(call, scope)))

    def _expected_argument(self, node: Node, parent: Node, scope: Scope) -> int:
        outer = parent.parent
        for around in (parent, outer, outer and outer.parent) if self.rules.lambda_receivers else (parent, outer):
            call = self.forms.get(around.id) if around is not None else None
            if call is not None and call[1].role in ("call", "new"):
                arguments = self._arguments(call)
                if node in arguments:
                    return self.add((o.ARGUMENT, arguments.index(node), len(arguments), self._callee(call, scope)))
        return NOTHING

    def result(self, function: Scope) -> int:
        if function.result is not None and (index := self.typed(function.result, function)):
            return index
        return self.union([self.of(value, scope) for value, scope in function.returns[:4]])

    def union(self, alternatives: list[int]) -> int:
        known = [index for index in dict.fromkeys(alternatives) if index > NULL][:8]
        return self.add((o.EITHER, *known)) if len(known) > 1 else known[0] if known else NOTHING

    def _arguments(self, call: Match) -> list[Node]:
        captures = call[2]
        nodes = captures["arguments"][0].named_children if "arguments" in captures else []
        for node in nodes:
            if node.is_extra:
                nodes = [each for each in nodes if not each.is_extra]
                break
        return nodes + captures["argument"] if "argument" in captures else nodes

    def _callee(self, call: Match, scope: Scope) -> int:
        _, pattern, captures = call
        if "callee" in captures:
            return self.of(captures["callee"][0], scope, CALLABLE if pattern[1] == "call" else TYPE)
        if "name" not in captures:
            return self._receiver(o.SUPER, scope) if pattern.settings.get("callee") == "super" else NOTHING
        name = captures["name"][0]
        text = self.raw[name.start_byte : name.end_byte] if self.is_ascii else self.matches.text(name)
        if pattern.settings:
            text = text.removeprefix(pattern.settings.get("prefix") or "") + (pattern.settings.get("suffix") or "")
        if "object" not in captures:
            return self.name(text, name, scope, CALLABLE, call)
        receiver = self.of(captures["object"][0], scope)
        if self.rules.has_extensions:
            return sought(self, text, scope, call, receiver)
        return self.add((o.MEMBER, text, CALLABLE, receiver))

    def _call(self, call: Match, scope: Scope, want: int) -> int:
        node, pattern, captures = call
        callee = self._callee(call, scope)
        expression: Expression = (o.CALL if pattern[1] == "call" else o.NEW, callee)
        for argument in self._arguments(call)[:MAX_OPERANDS]:
            expression += (self.of(argument, scope),)
        if not callee:
            return NOTHING
        flags = pattern.flags
        index = self.add(expression[:2] + (NOTHING,) * o.ANY_ARGUMENTS if flags & o.REST else expression)
        if "name" in captures:
            row = captures["name"][0].start_point[0]
        elif "callee" in captures and self.table[callee][0] == o.MEMBER:
            row = captures["callee"][0].end_point[0]
        else:
            row = node.start_point[0]
        if not flags & o.QUIET:
            self.calls.append((index, row, scope.inside))
        return index

    def _member(self, match: Match, scope: Scope, want: int) -> int:
        captures = match[2]
        wanted = TYPE if match[1].flags & o.AS_TYPE else want & o.WANT
        receiver = self.of(captures["object"][0], scope, TYPE | want & ~o.WANT if wanted == TYPE else VALUE)
        name = captures["name"][0]
        if not receiver and wanted != CALLABLE and not self.rules.bare_calls:
            return NOTHING
        text = self.matches.text(name)
        if wanted == TYPE and text in self.rules.untyped_words:
            return NOTHING
        if wanted == VALUE and self.rules.has_extensions:
            return self._used(sought(self, text, scope, None, receiver), name, scope, wanted)
        return self._used(self.add((o.MEMBER, text, wanted, receiver)), name, scope, wanted)

    def _identifier(self, match: Match, scope: Scope, want: int) -> int:
        want = TYPE | want & ~o.WANT if match[1].flags & o.AS_TYPE else want
        text = self.matches.part(match, "name") or self.matches.text(match[0])
        if not match[1].flags & o.ALL:
            return self.name(text, match[0], scope, want)
        for _ in range(min(text.count("<"), 8)):
            text = _TYPE_ARGUMENTS.sub("", text)
        index = self._path(text, match[0], scope, want)
        if "arguments" not in match[2] or not index:
            return index
        arguments = match[2]["arguments"][0].named_children[:MAX_OPERANDS]
        return self.add((o.INSTANCE, index, *[self.typed(each, scope) for each in arguments]))

    def _path(self, text: str, node: Node, scope: Scope, want: int) -> int:
        """`a::b::c`, where all but the last are types or namespaces. A leading separator starts at the top."""
        names = dotted(text).split(".")[:MAX_OPERANDS]
        wants = [TYPE] * (len(names) - 1) + [want & o.WANT]
        if text.startswith(("::", "\\")):
            index = self._used(self.add((o.MEMBER, names[0], wants[0], self.add((o.TOP,)))), node, scope, wants[0])
        else:
            index = self.name(names[0], node, scope, wants[0] | want & ~o.WANT)
        for name, wanted in zip(names[1:], wants[1:], strict=True):
            index = self._used(self.add((o.MEMBER, name, wanted, index)), node, scope, wanted)
        return index

    def _self(self, match: Match, scope: Scope, want: int) -> int:
        if match[1].flags & o.STATIC:
            return self.add((o.SELF if match[1].role == "self" else o.SUPER, scope.chain, True))
        return self._receiver(o.SELF if match[1].role == "self" else o.SUPER, scope)

    def _same(self, match: Match, scope: Scope, want: int) -> int:
        return self.of(match[2]["value"][0], scope, want) if "value" in match[2] else NOTHING

    def _cast(self, match: Match, scope: Scope, want: int) -> int:
        if match[1].flags & o.HIDDEN:
            return self._anonymous(match)
        return self.typed(match[2]["type"][0], scope) or self._same(match, scope, VALUE)

    def _anonymous(self, match: Match) -> int:
        """An object of the class that this node declares. Outside a function, others know it by its base."""
        node, _, captures = match
        made = next((each for each in self.declarer.local_types.values() if each.node == node), None)
        outer = made.scope.parent if made and made.scope else None
        if made is None or outer is None:
            return NOTHING
        if outer.local or "type" not in captures:
            return self.add((o.INSTANCE, self.add((o.LOCAL_TYPE, made.chain, made.name))))
        return self.add((o.INSTANCE, self._path(self.matches.text(captures["type"][0]), node, outer, TYPE)))

    def _typeof(self, match: Match, scope: Scope, want: int) -> int:
        return self.add((o.EITHER, self._same(match, scope, VALUE)))

    def _part(self, match: Match, scope: Scope, want: int) -> int:
        if want & o.WANT == TYPE and "arguments" in match[2]:  # Python writes `list[T]` and `items[0]` alike
            return self._apply(match, scope, want)
        whole = self._same(match, scope, VALUE)
        return whole and self.add((o.PART, "element" if match[1].flags & o.ELEMENT else match[1].role, whole))

    def _operands(self, match: Match, scope: Scope, want: int) -> list[int]:
        node, _, captures = match
        nodes = captures.get("value") or (node.named_children if match[1].flags & o.ALL else [])
        return [self._operand(each, scope, want) for each in nodes[:MAX_OPERANDS] if not each.is_extra]

    def _either(self, match: Match, scope: Scope, want: int) -> int:
        return self.union(self._operands(match, scope, want))

    def _builtin(self, match: Match, scope: Scope, want: int) -> int:
        types = [self.typed(each, scope) for each in match[2].get("type", ())]
        operands = types or self._operands(match, scope, want)
        return self.add((o.BUILTIN, match[1].kind, *operands))

    def _unpack(self, match: Match, scope: Scope, want: int) -> int:
        items = [self._operand(each, scope, want) for each in match[0].named_children[:8] if not each.is_extra]
        return self.add((o.BUILTIN, "tuple", *items))

    def _apply(self, match: Match, scope: Scope, want: int) -> int:
        node, _, captures = match
        base = first(captures, "value")
        generic = self.of(base, scope, TYPE | want & ~o.WANT)
        nodes = captures["arguments"][0].named_children if "arguments" in captures else captures.get("argument", [])
        if "arguments" in captures and captures["arguments"][0] == node:
            nodes = [each for each in nodes if each != base]
        arguments = [self.typed(each, scope, want & ~o.WANT) for each in nodes[:MAX_OPERANDS] if not each.is_extra]
        return generic and self.add((o.INSTANCE, generic, *arguments))

    def _signature(self, match: Match, scope: Scope, want: int) -> int:
        result = first(match[2], "type")
        parameters = [self.typed(each, scope) for each in self._arguments(match)[:MAX_OPERANDS]]
        return self.add((o.FUNCTION, self.typed(result, scope) if result else NOTHING, *parameters))

    def _function(self, match: Match, scope: Scope, want: int) -> int:
        function = self.declarer.functions[match[0].id]
        named = function.declaration
        if named is not None and not named.local:
            return self.add((o.LOCAL_TYPE, named.chain, named.name))
        return self.function(function)

    def function(self, scope: Scope) -> int:
        parameters = [self.typed(each.type, scope) if each.type else NOTHING for each in scope.parameters]
        return self.add((o.FUNCTION, self.result(scope), *parameters[:MAX_OPERANDS]))

    def _record(self, match: Match, scope: Scope, want: int) -> int:
        fields: dict[str, int] = {}
        spread: list[int] = []
        for child in match[0].named_children[: 4 * MAX_OPERANDS]:
            pair = self.forms.get(child.id)
            if pair is not None and "name" in pair[2] and pair[1].role in ("pair", "function"):
                fields[self.matches.part(pair, "name").strip("'\"")] = self._operand(child, scope, want)
            elif self.leaves.get(child.kind_id) == _NAME:
                fields[self.matches.text(child)] = self.of(child, scope)
            elif pair is not None and pair[1].capture == "same.rest":
                spread.append(self.of(child, scope))
        return self.union([self.add((o.RECORD, tuple(fields), *fields.values())), *spread])

    def _import(self, match: Match, scope: Scope, want: int) -> int:
        written = self.imported.get(match[0].id)
        return self.add((o.IMPORT, written.module, written.name, scope.chain)) if written else NOTHING

    def _quoted(self, match: Match, scope: Scope, want: int) -> int:
        """A type's name in a string."""
        if want & o.WANT != TYPE:
            return self.add((o.BUILTIN, "string"))
        path = re.match(r"""\s*["']+(?:Optional\[)?([\w.]+)""", self.matches.text(match[0])[:200])
        return self._path(path[1], match[0], scope, want) if path else NOTHING

    def unparsed(self, node: Node, scope: Scope) -> None:
        """The plain calls in code that the grammar leaves as text: a macro's body."""
        text = _STRING.sub("", self.matches.text(node)[:20_000])
        for row, line in enumerate(text.split("\n"), node.start_point[0]):
            for name in _PLAIN_CALL.findall(line):
                if callee := self.name(name, node, scope, CALLABLE):
                    self.calls.append((self.add((o.CALL, callee, *[NOTHING] * o.ANY_ARGUMENTS)), row, scope.inside))
