(comment) @comment
(function_declaration name: (identifier) @name parameters: (_) @detail) @define.function
(function_declaration name: (dot_index_expression table: (_) @owner field: (_) @name) parameters: (_) @detail) @define.function
(function_declaration name: (method_index_expression table: (_) @owner method: (_) @name) parameters: (_) @detail) @define.function
(assignment_statement
  (variable_list . [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)] .)
  (expression_list . (function_definition parameters: (_) @detail) .)) @define.function
(field name: (identifier) @name value: (function_definition parameters: (_) @detail)) @define.function
(chunk (variable_declaration (assignment_statement (variable_list (identifier) @name) (expression_list . (_) @_value)) @define.variable) (#not-match? @_value "^require\\b"))
(chunk (assignment_statement (variable_list (identifier) @name)) @define.variable)
(function_definition) @scope
