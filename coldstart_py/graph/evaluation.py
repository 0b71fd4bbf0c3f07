"""Works out the values of expressions: what a call reaches, and what it gives."""

from collections.abc import Callable, Sequence
from typing import Any

from coldstart_py.graph.members import SELF_NAME, substitute, union
from coldstart_py.graph.names import Names
from coldstart_py.graph.reads import TooDeepError
from coldstart_py.graph.receivers import seek
from coldstart_py.languages import outline as o
from coldstart_py.languages.outline import CALLABLE_KINDS, TYPE, TYPE_KINDS, Expression, Formula
from coldstart_py.languages.values import (
    CALLED,
    CLASS,
    FIELDS,
    FOUND,
    GENERIC,
    LIBRARY,
    MODULE,
    NAMESPACE,
    OBJECT,
    PARENT,
    SIGNATURE,
    UNION,
    Definition,
    File,
    Value,
    found,
)

Values = list[Value]
_OR_SUBCLASS = (None,)  # in place of type arguments: the class that a `type[T]` holds
_UNTYPED: Value = (LIBRARY, "", ())


class Evaluator(Names):
    def run(self, file: File, expressions: Sequence[Expression]) -> Values:
        """The value of each expression. Names and calls stay FOUND and CALLED until `resolve` is asked."""
        values: Values = []
        for expression in expressions:
            try:
                values.append(_OPERATIONS[expression[0]](self, file, expression, values))
            except TooDeepError:
                values.append(None)
        return values

    def formula(self, definition: Definition, formula: Formula) -> Value:
        if formula is None:
            return None
        if isinstance(formula, str):
            return self.instance(definition.file, self.name(definition.file, definition.chain, formula, TYPE), ())
        values: Values = []
        for expression in formula:
            value = _OPERATIONS[expression[0]](self, definition.file, expression, values)
            # What is remembered must have no work left in it, whose reads nobody would replay.
            values.append(self.resolve(value) if value is not None and value[0] == CALLED else value)
        return values[-1]

    def declared(self, definition: Definition) -> Value:
        return self.remember(Evaluator._declared, definition) if definition.formula else None

    def _declared(self, definition: Definition) -> Value:
        value = self.formula(definition, definition.formula)
        if value is None or (value[0] == FOUND and definition.kind == "alias"):
            return value
        return self.resolve(value)

    def parameter(self, function: Definition, position: int) -> Value:
        formulas = function.parameters[2:]
        if formulas and position >= len(formulas) and function.parameters[1] == o.MANY:
            position = len(formulas) - 1
        return self.remember(Evaluator.formula, function, formulas[position]) if position < len(formulas) else None

    def resolve(self, value: Value) -> Value:
        if value is None or value[0] < UNION:
            return value
        tag = value[0]
        if tag == CALLED:
            if value[4] is False:
                value[4] = None
                value[4] = self._result(value)
            return value[4]
        if tag == UNION:
            return union([self.resolve(each) for each in value[2]])
        if tag != FOUND:
            return value
        definition = value[1][0]
        if definition.kind in TYPE_KINDS:
            if definition.flags & o.VARIABLE:
                return (GENERIC, definition.name, (self.declared(definition),))
            return (CLASS, definition, ())
        if definition.flags & o.MEMBERS:
            return (OBJECT, definition, ())
        if definition.kind in CALLABLE_KINDS:
            getters = [each for each in value[1] if each.flags & o.GETTER or each.file.rules.bare_calls]
            return self._specialised(getters[0], value, {}) if getters else value
        held = next(filter(None, (self._specialised(each, value, {}) for each in value[1][:4] if each.formula)), None)
        if value[2] is not None and held is not None and held[0] == OBJECT and definition.file.rules.part_methods:
            return self._described(held)
        return held

    def _described(self, held: Value) -> Value:
        """A field that holds a descriptor gives what the descriptor does."""
        for name in held[1].file.rules.part_methods.get("get", ()):
            if method := self.inherited(held, name, o.CALLABLE):
                return union([self._specialised(each, method, {}) for each in method[1]])
        return held

    def _specialised(self, definition: Definition, member: Value, meanings: dict[str, Value]) -> Value:
        return self._in_context(self.declared(definition), definition, member, meanings)

    def _in_context(self, value: Value, definition: Definition, member: Value, meanings: dict[str, Value]) -> Value:
        """A declared type, with the receiver's type arguments put in."""
        if value is None or not value[2]:
            return value
        receiver, arguments = member[2], member[3]
        if receiver is not None:
            meanings[SELF_NAME] = (OBJECT, receiver[1], receiver[2])
        if isinstance(arguments, dict):  # `seek` has worked out what the type variables mean
            meanings = meanings | arguments
        elif arguments and (owner := self.type_at(definition.file, definition.chain)):
            meanings = dict(zip(self.type_parameters(owner), arguments, strict=False)) | meanings
        return substitute(value, meanings) if meanings else value

    def instance(self, file: File, named: Value, arguments: tuple[Value, ...]) -> Value:
        value = self.resolve(named)
        if value is None:
            return None
        tag = value[0]
        if tag == CLASS and file.rules.generics_apart and named[0] == FOUND:
            fitting = (each for each in named[1] if len(each.type_parameters) == len(arguments))
            return (OBJECT, next(fitting, value[1]), arguments)
        if tag == CLASS:
            return (OBJECT, value[1], arguments)
        if tag == LIBRARY and value[1] == "ReturnType" and arguments:
            return self.resolve(self.call(file, arguments[0], ()))
        if tag == NAMESPACE:
            tag, value = LIBRARY, (LIBRARY, value[1][-1].rpartition(".")[2], ())
        if tag == UNION:
            return union([self.instance(file, each, arguments) for each in value[2]])
        if tag == MODULE:
            whole = self.resolve(self.whole_module(value[1]))
            return (OBJECT, whole[1], arguments) if whole is not None and whole[0] in (CLASS, OBJECT) else None
        if tag != LIBRARY or not arguments:
            return value
        if value[1] in file.rules.transparent_types:
            return union(arguments)
        if value[1] in file.rules.class_types:
            return _class_of(arguments[0])
        return (LIBRARY, value[1], arguments)

    def _name_of(self, file: File, expression: Expression, values: Values) -> Value:
        return self.name(file, expression[2], expression[1], expression[3])

    def _member_of(self, file: File, expression: Expression, values: Values) -> Value:
        return self.member(file, self.resolve(values[expression[3]]), expression[1], expression[2])

    def _instance_of(self, file: File, expression: Expression, values: Values) -> Value:
        arguments = tuple([self.resolve(values[at]) for at in expression[2:]]) if len(expression) > 2 else ()
        return self.instance(file, values[expression[1]], arguments)

    def _composite(self, file: File, expression: Expression, values: Values) -> Value:
        operation = expression[0]
        operands = tuple([values[at] for at in expression[o.FIRST_OPERAND[operation] :]])
        if operation == o.RECORD:
            return (FIELDS, expression[1], operands)
        if operation == o.FUNCTION:
            return (SIGNATURE, None, operands)
        operands = tuple([self.resolve(each) for each in operands])
        if operation == o.EITHER:
            return union(operands)
        return (LIBRARY if operation == o.BUILTIN else GENERIC, expression[1], operands)

    def _self(self, file: File, expression: Expression, values: Values) -> Value:
        operation, chain, static = expression
        owner = self.type_at(file, chain)
        if owner is None:
            return (LIBRARY, o.bare_name(chain), ()) if file.rules.extends_libraries else None
        if operation == o.SUPER:
            return (PARENT, owner, static)
        return (CLASS, owner, ()) if static else (GENERIC, SELF_NAME, ((OBJECT, owner, ()),))

    def _import(self, file: File, expression: Expression, values: Values) -> Value:
        return self.imported(file, expression[3], expression[1], expression[2])

    def _local_type(self, file: File, expression: Expression, values: Values) -> Value:
        return found(self.entries(file, expression[1], expression[2]))

    def _part_of(self, file: File, expression: Expression, values: Values) -> Value:
        return self.part(file, expression[1], self.resolve(values[expression[2]]))

    def part(self, file: File, how: int | str, whole: Value, depth: int = 0) -> Value:
        if whole is None or depth > 4:
            return None
        tag = whole[0]
        if tag == UNION:
            return union([self.part(file, how, each, depth + 1) for each in whole[2]])
        if tag == LIBRARY:
            name, arguments = whole[1], whole[2]
            if how == "enter" or (how == "await" and name not in file.rules.promises):
                return arguments[0] if how == "enter" and len(arguments) == 1 else whole
            if not arguments:
                return None if name in file.rules.containers else whole
            if isinstance(how, int) and name.lower() == "tuple":
                return arguments[how] if how < len(arguments) else None
            if how == "element" and len(arguments) == 2 and file.rules.loops_over_pairs:
                return (LIBRARY, "tuple", arguments)
            return arguments[0 if how == "element" else -1]
        if how == "await" or (how == "index" and tag == CLASS):
            return whole
        return self._part_of_ours(file, how, whole, depth)

    def _part_of_ours(self, file: File, how: int | str, whole: Value, depth: int) -> Value:
        receiver = whole[2][0] if whole[0] == GENERIC else whole
        if receiver is None or receiver[0] != OBJECT:
            return None
        for name in file.rules.part_methods.get(how, ()) if isinstance(how, str) else ():
            if method := self.inherited(receiver, name, o.CALLABLE):
                given = self.resolve(self.call(file, method, ()))
                return self.part(file, how, given, depth + 1) if how == "element" else given
        if how == "enter" or (how == "index" and file.rules.separator == "::" and not self.foreign_bases(receiver)):
            return whole  # an index into a pointer
        return union([self.part(file, how, each, depth + 1) for each in self.foreign_bases(receiver)])

    def _call_of(self, file: File, expression: Expression, values: Values) -> Value:
        callee = values[expression[1]]
        if callee is None:
            return None
        if callee[0] == LIBRARY and not callee[2] and callee[1] not in file.rules.known_functions:
            return callee if expression[0] == o.NEW or callee[1][:1].isupper() else _UNTYPED
        arguments = tuple([values[at] for at in expression[2:]])
        if expression[0] == o.NEW:
            made = callee if callee[0] in (OBJECT, LIBRARY) else self.instance(file, callee, ())
            if made is not None and made[0] == GENERIC:
                made = made[2][0]
            if made is not None and made[0] == OBJECT:
                return [CALLED, self._constructed(made[1]), None, (), made, ()]
            if made is not None and made[0] != FOUND:
                return made
        return self.call(file, callee, arguments)

    def _constructed(self, made: Definition) -> Sequence[Definition]:
        """The class itself, not an alias of it."""
        return [each for each in self.ancestors(made) if each.kind != "type"][:1] if made.kind == "type" else (made,)

    def call(self, file: File, callee: Value, arguments: tuple[Value, ...], depth: int = 0) -> Value:
        if callee is None or depth > 6:
            return None
        tag = callee[0]
        if tag == LIBRARY and callee[1] == "type" and callee[2]:
            return callee[2][0]
        if tag == LIBRARY:
            return self._library_result(file, callee, arguments)
        if tag == FOUND and callee[1][0].kind in CALLABLE_KINDS and not callee[1][0].flags & o.GETTER:
            return self._overload(file, callee, arguments)
        held = self.resolve(callee)
        if (
            tag == FOUND
            and callee[1][0].flags & o.GETTER
            and (file.rules.separate_calls or callee[1][0].kind == "constant")
        ):
            return [CALLED, callee[1][:1], None, (), held, ()]
        called = self._call_value(file, held, arguments, depth) if held is not None else None
        if tag != FOUND or callee[1][0].kind in TYPE_KINDS:
            return called
        # A variable is called. It stands for the function or class that it holds, and is a callee itself.
        reached = called[1] if called is not None and called[0] == CALLED else ()
        if file.rules.calls_variables or callee[1][0].flags & o.GETTER:
            reached = (callee[1][0], *reached)
        return [CALLED, reached, None, (), self.resolve(called), ()]

    def _call_value(self, file: File, held: Value, arguments: tuple[Value, ...], depth: int) -> Value:
        tag = held[0]
        if tag == CLASS and file.rules.calls_convert:
            return (OBJECT, held[1], ())
        if tag == CLASS and held[2] and file.rules.dynamic:
            return [CALLED, (), None, (), (OBJECT, held[1], ()), (held[1],)]
        if tag == CLASS:
            return [CALLED, (held[1],), None, (), (OBJECT, held[1], ()), ()]
        if tag == PARENT:
            bases = [each for each in self.ancestors(held[1])[1:] if each.kind != "interface"]
            return [CALLED, tuple(bases[:1]), None, (), None, ()]
        if tag == SIGNATURE:
            return self.resolve(held[2][0])
        if tag == MODULE:
            return self.call(file, self.whole_module(held[1]), arguments, depth + 1)
        if tag == GENERIC:
            return self.call(file, held[2][0], arguments, depth + 1)
        if tag == OBJECT:
            signatures = [each for each in self.foreign_bases(held) if each is not None and each[0] == SIGNATURE]
            return self.resolve(signatures[0][2][0]) if signatures else None
        if tag == UNION:
            calls = [self.call(file, each, arguments, depth + 1) for each in held[2]]
            reached = [target for each in calls if each is not None and each[0] == CALLED for target in each[1]]
            return [CALLED, tuple(reached), None, (), union([self.resolve(each) for each in calls]), ()]
        return _UNTYPED if tag == NAMESPACE else self.call(file, held, arguments, depth + 1)

    def _library_result(self, file: File, callee: Value, arguments: tuple[Value, ...]) -> Value:
        rules, (_, name, held) = file.rules, callee
        if name in rules.identity_functions and arguments and not held:
            return self.resolve(arguments[0])
        if name in rules.zipping_functions and not held:
            elements = [self.part(file, "element", self.resolve(each)) for each in arguments]
            return (LIBRARY, "[]", ((LIBRARY, "tuple", (*[_UNTYPED] * rules.zipping_functions[name], *elements)),))
        if not held and arguments and (name in rules.keeping_methods or name in rules.pair_methods):
            given = self.resolve(arguments[0])  # `Object.values(map)`
            held = given[2] if given is not None and given[0] == LIBRARY else ()
        if name in rules.element_methods:
            return held[-1] if held else None
        if name in rules.opaque_functions:
            return None
        if not held:
            return callee if name[:1].isupper() or name in rules.containers else _UNTYPED
        if name == "Callable":
            return held[-1]
        if name in rules.keeping_methods:
            return (LIBRARY, "[]", held[-1:])
        if name in rules.pair_methods:
            return (LIBRARY, "[]", ((LIBRARY, "tuple", held),))
        return _UNTYPED if all(each is not None and each[0] == LIBRARY for each in held) else None

    def _overload(self, file: File, callee: Value, arguments: tuple[Value, ...]) -> Value:
        candidates = callee[1]
        if candidates[0].flags & o.CONSTRUCTOR and (made := self.type_at(candidates[0].file, candidates[0].chain)):
            return [CALLED, (made,), None, (), (OBJECT, made, ()), ()]
        if not file.rules.overloads:
            # One name, declared for several platforms or in several branches: each is the callee somewhere.
            return [CALLED, candidates, callee, arguments, False, ()]
        if file.rules.labelled:
            return self._by_labels(file, callee, arguments)
        member: Value = callee if len(arguments) < o.ANY_ARGUMENTS else None
        while member is not None:
            count = len(arguments)
            if fitting := [
                each for each in member[1] if each.parameters and each.parameters[0] <= count <= each.parameters[1]
            ]:
                if len(fitting) > 1 or (arguments and fitting[0].flags & o.MAY_OVERLOAD):
                    return self._best_inherited(member, fitting, arguments)
                return _first_of(fitting, member, arguments)
            member = member[2] and self.inherited(member[2], candidates[0].name, o.CALLABLE, member[4] + 1)
        if callee[2] is not None and file.rules.strict_arity and len(arguments) < o.ANY_ARGUMENTS:
            return _UNTYPED  # an overload that a library's base class declares
        return _first_of(candidates, callee, arguments)

    def _by_labels(self, file: File, member: Value, arguments: tuple[Value, ...]) -> Value:
        while member is not None:
            fitting, plain = file.rules.takers(self, file, member[1], arguments)
            if fitting:
                best = self._best(fitting, plain) if len(fitting) > 1 else fitting
                return [CALLED, best[:1], member, plain, False, best[1:]]
            member = member[2] and self.inherited(member[2], member[1][0].name, o.CALLABLE, member[4] + 1)
        return _UNTYPED

    def _best_inherited(self, member: Value, fitting: list[Definition], arguments: tuple[Value, ...]) -> Value:
        """Where the arguments fit none of a type's own overloads, an ancestor's may be meant."""
        scores, above, name = self._scores(fitting, arguments), member, fitting[0].name
        while max(scores) < 0 and above[2] and (above := self.inherited(above[2], name, o.CALLABLE, above[4] + 1)):
            others = [each for each in above[1] if each.parameters[:2] == fitting[0].parameters[:2]]
            if others and max(better := self._scores(others, arguments)) > 0:
                member, fitting, scores = above, others, better
        return _first_of(_highest(fitting, scores), member, arguments)

    def _best(self, candidates: list[Definition], arguments: tuple[Value, ...]) -> list[Definition]:
        """The overloads that the arguments' types fit best."""
        return _highest(candidates, self._scores(candidates, arguments))

    def _scores(self, candidates: list[Definition], arguments: tuple[Value, ...]) -> list[int]:
        given = [self.resolve(each) for each in arguments]
        return [
            sum(self._fit(self.parameter(each, at), value) for at, value in enumerate(given) if value is not None) * 2
            - (each.parameters[1] == o.MANY)
            for each in candidates
        ]

    def _fit(self, expected: Value, given: Value) -> int:
        if given[0] == GENERIC:
            given = given[2][0] or (LIBRARY, "", ())
        if expected is None or expected[0] == GENERIC or given[1] in ("", "null"):
            return 0
        if expected[0] == OBJECT:
            if given[0] == OBJECT:
                return 4 if given[1] is expected[1] else 3 if expected[1] in self.ancestors(given[1]) else -4
            if given[0] == LIBRARY and expected[1].kind == "interface" and expected[1].file.rules.extends_libraries:
                return 0
            return 1 if given[0] == SIGNATURE and expected[1].kind == "interface" else -4
        if expected[0] != LIBRARY:
            return 0
        if given[0] == LIBRARY and given[1].lower() == expected[1].lower():
            return 4
        if given[0] == OBJECT and any(each and each[1] == expected[1] for each in self.foreign_bases(given)):
            return 3
        return 0 if expected[1].lower() in ("object", "any") else -1

    def _result(self, called: Any) -> Value:
        _, reached, member, arguments, _, _ = called
        function = reached[0]
        result = self.declared(function)
        meanings: dict[str, Value] = {}
        if result is not None and result[2] and (function.type_parameters or function.file.rules.dynamic):
            for position, argument in enumerate(arguments[:4]):
                if argument is not None and (expected := self.parameter(function, position)) and expected[2]:
                    _unify(expected, self.resolve(argument), meanings)
        return self._in_context(result, function, member, meanings)

    def _argument(self, file: File, expression: Expression, values: Values) -> Value:
        _, position, count, at = expression
        callee = values[at]
        if callee is not None and callee[0] != FOUND:
            callee = self.resolve(callee)
        if callee is None:
            return None
        if callee[0] == LIBRARY:
            return (SIGNATURE, None, (None, *callee[2])) if callee[2] else None
        if callee[0] == OBJECT or (callee[0] == FOUND and callee[1][0].kind in TYPE_KINDS):
            made = callee if callee[0] == OBJECT else (OBJECT, callee[1][0], ())
            callee = self.inherited(made, o.CONSTRUCTORS + made[1].name, o.ANY) or made
        if callee[0] == FOUND and callee[1][0].kind in CALLABLE_KINDS:
            takers = [
                each for each in callee[1] if each.parameters and each.parameters[0] <= count <= each.parameters[1]
            ]
            function = (takers or callee[1])[0]
            if file.rules.labelled and position == count - 1:
                for each in callee[1]:
                    last = self.parameter(each, len(each.parameters) - 3) if each.parameters[2:] else None
                    if last is not None and last[0] == SIGNATURE and count <= each.parameters[1]:
                        return self._in_context(last, each, callee, {})
            return self._in_context(self.parameter(function, position), function, callee, {})
        return self._parameter_at(self.resolve(callee), position)

    def _parameter_of(self, file: File, expression: Expression, values: Values) -> Value:
        return self._parameter_at(self.resolve(values[expression[2]]), expression[1])

    def _parameter_at(self, function: Value, position: int, depth: int = 0) -> Value:
        if function is None or depth > 3:
            return None
        tag = function[0]
        if tag == SIGNATURE:
            return function[2][position + 1] if position + 1 < len(function[2]) else None
        if tag == LIBRARY:  # `Consumer<T>`, `Function<T, R>`
            return function[2][position] if position < len(function[2]) else None
        if tag == FOUND:
            return self._in_context(self.parameter(function[1][0], position), function[1][0], function, {})
        if tag == OBJECT and (sole := self.published(function[1].file.path, o.SOLE_METHOD + function[1].name)):
            return self._parameter_at(self.inherited(function, sole, o.CALLABLE), position, depth + 1)
        inner = self.foreign_bases(function) if tag == OBJECT else function[2] if tag in (UNION, GENERIC) else ()
        return next(filter(None, (self._parameter_at(each, position, depth + 1) for each in inner)), None)


def _highest(candidates: list[Definition], scores: list[int]) -> list[Definition]:
    best = max(scores)
    return [each for each, score in zip(candidates, scores, strict=True) if score == best]


def _first_of(equals: Sequence[Definition], member: Value, arguments: tuple[Value, ...]) -> Value:
    """A call of the first, and of its variants for other platforms. The other overloads are possible."""
    if equals[0].flags & o.PROTOTYPE:
        equals = [each for each in equals if not each.flags & o.PROTOTYPE] or equals
        if equals[0].flags & o.PROTOTYPE and equals[0].kind == "function" and not equals[0].file.rules.uses_import:
            return [CALLED, (), member, arguments, None, equals]  # defined out of sight: by a macro, in a library
    if len(equals) == 1:
        return [CALLED, equals, member, arguments, False, ()]
    firsts: dict[File, Definition] = {}
    for each in equals:
        if each.parameters[1:2] == equals[0].parameters[1:2]:
            firsts.setdefault(each.file, each)
    reached = list(firsts.values())
    others = [each for each in equals if each.file not in firsts or each.key != firsts[each.file].key]
    return [CALLED, reached, member, arguments, False, others]


def _class_of(value: Value) -> Value:
    if value is not None and value[0] == UNION:
        return union([_class_of(each) for each in value[2]])
    if value is not None and value[0] == GENERIC:
        return _class_of(value[2][0]) if value[1] == SELF_NAME else (LIBRARY, "type", (value,))
    return (CLASS, value[1], _OR_SUBCLASS) if value is not None and value[0] == OBJECT else value


def _unify(expected: Value, given: Value, meanings: dict[str, Value], depth: int = 0) -> None:
    """Learns what the type variables in a parameter's type stand for."""
    if expected is None or given is None or depth > 3:
        return
    if expected[0] == GENERIC:
        meanings.setdefault(expected[1], given)
    elif given[0] == CLASS and expected[0] == LIBRARY and expected[2]:
        _unify(expected[2][0], (OBJECT, given[1], ()), meanings, depth + 1)
    elif expected[0] == given[0] and expected[0] in (LIBRARY, OBJECT):
        for inner, other in zip(expected[2], given[2], strict=False):
            _unify(inner, other, meanings, depth + 1)


_OPERATIONS: dict[int, Callable[[Evaluator, File, Expression, Values], Value]] = {
    o.UNKNOWN: lambda *_: None,
    o.TOP: lambda *_: (NAMESPACE, ("",), ()),
    o.NAME: Evaluator._name_of,
    o.SOUGHT: seek,
    o.MEMBER: Evaluator._member_of,
    o.CALL: Evaluator._call_of,
    o.NEW: Evaluator._call_of,
    o.INSTANCE: Evaluator._instance_of,
    o.SELF: Evaluator._self,
    o.SUPER: Evaluator._self,
    o.IMPORT: Evaluator._import,
    o.LOCAL_TYPE: Evaluator._local_type,
    o.PART: Evaluator._part_of,
    o.ARGUMENT: Evaluator._argument,
    o.PARAMETER: Evaluator._parameter_of,
    **dict.fromkeys((o.BUILTIN, o.TYPE_VARIABLE, o.EITHER, o.FUNCTION, o.RECORD), Evaluator._composite),
}
