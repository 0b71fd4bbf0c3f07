[(comment) (block_comment)] @comment
(class_definition name: (_) @name body: (_)? @body) @define.class
(object_definition name: (_) @name body: (_)? @body) @define.module
(package_object name: (_) @name body: (_)? @body) @define.module
(trait_definition name: (_) @name body: (_)? @body) @define.interface
(enum_definition name: (_) @name body: (_) @body) @define.enum
(simple_enum_case name: (_) @name) @define.constant
(full_enum_case name: (_) @name) @define.class
(type_definition name: (_) @name) @define.type
(given_definition name: (_) @name body: (with_template_body) @body) @define.module
(given_definition name: (_) @name return_type: (_) @type) @define.variable
(function_definition name: (_) @name body: (_) @body) @define.function
(function_declaration name: (_) @name) @define.function
(val_definition pattern: [(identifier) (tuple_pattern) (identifiers)] @name type: (_)? @type) @define.variable
(var_definition pattern: [(identifier) (tuple_pattern) (identifiers)] @name type: (_)? @type) @define.variable
(val_declaration name: (_) @name type: (_) @type) @define.variable
(var_declaration name: (_) @name type: (_) @type) @define.variable
(class_parameter ["val" "var"] name: (_) @name type: (_) @type) @define.property
(class_definition "case" class_parameters: (class_parameters (class_parameter name: (_) @name type: (_) @type) @define.property))
[(tuple_pattern) (identifiers)] @unpack
[(block) (indented_block) (lambda_expression) (case_block) (instance_expression)] @scope
