[(comment) (description)] @comment
((comment) @import (#match? @import "^#\\s*import\\s"))

(object_type_definition (name) @name (fields_definition)? @body) @define.class
(object_type_extension (name) @name (fields_definition)? @body) @define.class.prototype
(input_object_type_definition (name) @name (input_fields_definition)? @body) @define.class
(input_object_type_extension (name) @name (input_fields_definition)? @body) @define.class.prototype
(interface_type_definition (name) @name (fields_definition)? @body) @define.interface
(interface_type_extension (name) @name (fields_definition)? @body) @define.interface.prototype
(enum_type_definition (name) @name (enum_values_definition)? @body) @define.enum
(enum_type_extension (name) @name (enum_values_definition)? @body) @define.enum.prototype
(union_type_definition (name) @name) @define.type
(scalar_type_definition (name) @name) @define.type
(directive_definition (name) @name) @define.macro
(field_definition (name) @name (arguments_definition)? @detail (type) @detail) @define.property
(input_fields_definition (input_value_definition (name) @name (type) @detail) @define.property)
(enum_value_definition (enum_value (name) @name)) @define.constant
(operation_definition (name) @name (selection_set) @body) @define.function
(fragment_definition (fragment_name (name) @name) (selection_set) @body) @define.function

(implements_interfaces (named_type (name) @base))
(named_type (name) @use.type)
(fragment_spread (fragment_name (name) @name)) @call
