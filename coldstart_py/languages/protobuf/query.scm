(comment) @comment
(message (message_name) @name (message_body) @body) @define.class
(enum (enum_name) @name (enum_body) @body) @define.enum
(service (service_name) @name "{" @body) @define.interface
(rpc (rpc_name) @name) @define.method
(field (type) @type (identifier) @name) @define.property
(oneof_field (type) @type (identifier) @name) @define.property
(map_field (identifier) @name) @define.property
(enum_field . (identifier) @name) @define.constant
