(comment) @comment
(function_definition name: (_) @name body: (_) @body) @define.function
(program (variable_assignment name: (variable_name) @name) @define.variable)
(program (declaration_command (variable_assignment name: (variable_name) @name)) @define.variable)
