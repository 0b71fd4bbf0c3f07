; What Groovy adds to Java's query. The text that both read is Java: see statements.py.
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @name value: (_) @value)) @define.property
(formal_parameter (modifiers (marker_annotation)) type: (_) @type name: (_) @name) @parameter.optional
(assignment_expression left: (identifier) @name right: (_) @value) @assign
(assignment_expression left: (field_access object: (_) @object field: (identifier) @name) @member.reuse)
(return_statement (_) @return)
(method_declaration body: (block (expression_statement (_) @return) .))
(method_invocation name: (_) @_list arguments: (argument_list . (_) @value) (#eq? @_list "$list")) @builtin.array

; Gradle's tasks and a pipeline's stages
(method_invocation
  !object
  name: (_) @_word
  arguments: (argument_list . [(identifier) @name (method_invocation name: (_) @name) (string_literal (string_fragment) @name)])
  (#eq? @_word "task")) @define.key
(method_invocation
  !object
  name: (_) @_word
  arguments: (argument_list . (string_literal (string_fragment) @name) . (parenthesized_expression))
  (#eq? @_word "stage")) @define.key
(method_invocation
  object: (identifier) @_tasks
  name: (_) @_word
  arguments: (argument_list . (string_literal (string_fragment) @name))
  (#eq? @_tasks "tasks")
  (#any-of? @_word "register" "create")) @define.key
