(comment) @comment
(unary_operator operand: (call target: (identifier) @_attribute) (#any-of? @_attribute "doc" "moduledoc" "typedoc")) @comment
(call target: (identifier) @_keyword (arguments . (alias) @name) (do_block) @body (#eq? @_keyword "defmodule")) @define.module
(call target: (identifier) @_keyword (arguments . (alias) @name) (do_block) @body (#eq? @_keyword "defimpl")) @define.module
(call target: (identifier) @_keyword (arguments . (alias) @name) (do_block) @body (#eq? @_keyword "defprotocol")) @define.interface
(call
  target: (identifier) @_keyword
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name (arguments) @detail)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name (arguments) @detail)] operator: "when")
  ])
  (#any-of? @_keyword "def" "defp" "defdelegate" "defmacro" "defmacrop" "defguard" "defguardp" "defn" "defnp")) @define.function
(unary_operator
  operand: (call target: (identifier) @_attribute (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)])))
  (#any-of? @_attribute "type" "typep" "opaque")) @define.type
(unary_operator
  operand: (call target: (identifier) @_attribute (arguments (binary_operator left: (call target: (identifier) @name (arguments) @detail))))
  (#eq? @_attribute "callback")) @define.function
